import { abbreviate, formatBytes, formatCount, formatSeconds, plural } from '../../core/format';
import type { Both, Case, Difference, Finding, Ratio, Review, Timing } from '../format';
import { linesOf } from '../versions/changes';
import { right, unjudged, wrong, type Mark } from '../../document/words';
import { fileView, type FileView } from './diff-view';
import { growthView, type GrowthView } from './growth-view';
import * as words from './words';

/** A review in words and figures. The terminal, Markdown and the page only lay this out. */

export interface FindingView {
  /** What the input is, such as "The smallest input found". Null when there is none. */
  caption: string | null;
  input: string;
  differences: Difference[];
  origin: string | null;
  test: string | null;
}

export interface TimingView {
  seconds: Both<string>;
  ratio: Ratio;
  text: string;
  tone: Mark['tone'];
}

export interface CaseView {
  label: string;
  mark: Mark;
  first: TimingView | null;
  /** Null for a test, which is only ever timed as a first call. */
  steady: TimingView | null;
  memory: Both<string> | null;
}

export interface ClaimView {
  model: string;
  line: string;
  rows: words.ClaimRow[];
  reason: string | null;
  prompt: string | null;
  reply: string | null;
}

export interface ReviewView {
  id: string;
  title: string;
  facts: string[];
  language: string;
  /** Its ending says how to colour code. */
  file: string;
  labels: Both<string>;
  verdict: Mark;
  detail: string;
  behaviour: Mark;
  /** Where the inputs came from, and the rules. */
  coverage: string[];
  finding: FindingView | null;
  rejected: { text: string; example: { input: string; difference: Difference } | null } | null;
  unreached: { file: string; line: number; code: string }[];
  cases: CaseView[];
  method: string | null;
  growth: GrowthView[];
  claims: ClaimView[];
  files: FileView[];
  heatCase: string | null;
  notes: string[];
  actions: { id: string; label: string }[];
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function findingView({
  input,
  earlier,
  foundWith,
  origin,
  differences,
  test,
}: Finding): FindingView {
  const shrunk = input && foundWith && foundWith.call !== input.call;
  const from = origin && foundWith && `Found with ${words.originText(origin)}`;
  return {
    caption:
      input &&
      (earlier.length > 0
        ? 'The last of these calls, made one after another'
        : 'The smallest input found'),
    input: input ? [...earlier, input].map(words.inputText).join('\n') : '',
    differences,
    origin:
      from &&
      `${from}${shrunk && origin !== 'search' ? `: ${abbreviate(foundWith.call, 100)}` : '.'}`,
    test,
  };
}

function timingView(timing: Timing): TimingView {
  const { speedup, low, high, seconds, verdict } = timing;
  return {
    seconds: { old: formatSeconds(seconds.old), new: formatSeconds(seconds.new) },
    ratio: { speedup, low, high },
    text: words.ratioText(timing),
    tone: words.CASE_VERDICTS[verdict].tone,
  };
}

function caseView(one: Case, all: readonly Case[]): CaseView {
  const { speed, peakBytes, test } = one;
  const bytes = (count: number | null): string =>
    count === null ? 'not measured' : formatBytes(count);
  return {
    label: words.caseLabel(one, all),
    mark: speed ? words.CASE_VERDICTS[speed.verdict] : unjudged('not timed'),
    first: speed && timingView(speed.first),
    steady: speed && test === null ? timingView(speed.steady) : null,
    memory:
      peakBytes.old === null && peakBytes.new === null
        ? null
        : { old: bytes(peakBytes.old), new: bytes(peakBytes.new) },
  };
}

function rejectedView({ behaviour }: Review): ReviewView['rejected'] {
  const { rejectedInputs, rejectedDiffering, rejectedExample, finding } = behaviour;
  if (rejectedInputs === 0 || finding) return null;
  const differing =
    rejectedDiffering > 0
      ? ` On ${formatCount(rejectedDiffering)} of them the new version ends differently, such as this one.`
      : '';
  return {
    text: `Kept apart: ${plural(rejectedInputs, 'input')} that the original itself rejects.${differing}`,
    example: rejectedExample && {
      ...rejectedExample,
      input: words.inputText(rejectedExample.input),
    },
  };
}

export function reviewView(review: Review, actions: ReviewView['actions'] = []): ReviewView {
  const { behaviour, cases, files, labels, heatCase } = review;
  const names = files.flatMap(({ functions }) => functions);
  const pairs = cases.flatMap(({ speed }) => speed?.pairs ?? []);
  const said = capitalized(words.behaviourText(behaviour));
  const origins = words.originsText(behaviour);
  const passed = behaviour.tests.filter((test) => test.new === 'passed').length;
  return {
    id: review.createdAt,
    title:
      names.length === 0
        ? files[0]!.file.new
        : names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : ''),
    facts: [
      ...new Set([
        ...([labels.old, labels.new].some((label) => files[0]!.file.new.endsWith(label))
          ? []
          : [files[0]!.file.new]),
        `${labels.old} → ${labels.new}`,
        review.runtime.version,
      ]),
    ],
    language: review.language,
    file: files[0]!.file.old,
    labels,
    verdict: words.verdictMark(review),
    detail: words.verdictDetail(review),
    behaviour: behaviour.finding
      ? wrong(said)
      : behaviour.validInputs + passed > 0
        ? right(said)
        : unjudged(said),
    coverage: behaviour.finding
      ? []
      : [
          ...(origins
            ? [
                `Tried ${origins}. Floats may differ by ${behaviour.tolerance} of their size; the search's seed is ${behaviour.seed}.`,
              ]
            : []),
          ...(behaviour.tests.length > 0
            ? [`${passed} of ${plural(behaviour.tests.length, 'test')} passed in both versions.`]
            : []),
        ],
    finding: behaviour.finding && findingView(behaviour.finding),
    rejected: rejectedView(review),
    unreached: files.flatMap(({ file, text, unreached }) => {
      const lines = linesOf(text.new);
      return (unreached ?? []).map((line) => ({
        file: file.new,
        line,
        code: lines[line - 1]?.trim() ?? '',
      }));
    }),
    cases: cases.map((one) => caseView(one, cases)).filter(({ first, memory }) => first ?? memory),
    method:
      pairs.length === 0
        ? null
        : `Speed-up is old time over new, with a 95% interval from ${[...new Set([Math.min(...pairs), Math.max(...pairs)])].join(' to ')} pairs of processes that took turns (${review.runtime.machine}).`,
    growth: review.growth.map((growth) => growthView(review, growth)),
    claims: review.claims.map((claim) => ({
      ...claim,
      line: words.claimLine(claim, review),
      rows: words.claimRows(claim, review),
    })),
    files: files.map((file) => fileView(review, file)),
    heatCase: heatCase && words.caseLabel(cases[heatCase.index]!, cases),
    notes: review.notes.map(({ text }) => text),
    actions,
  };
}
