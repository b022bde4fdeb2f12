/** A review as a document. */
import {
  abbreviate,
  capitalized,
  formatBytes,
  formatCount,
  formatSeconds,
  plural,
  splitLines,
} from '../../core/format';
import { card, cards, code, details, dim, list, mono, notice, only } from '../../document/blocks';
import { blocksOf, prose, section, styled, table, widgetsFor } from '../../document/blocks';
import type { Action, Blocks, Doc, Inline } from '../../document/blocks';
import type { Spot } from '../../document/listing';
import { listed, right, unjudged } from '../../document/words';
import {
  caseText,
  peaksOf,
  type Both,
  type Case,
  type Claim,
  type Difference,
  type Finding,
  type Review,
  type Timing,
} from '../format';
import { acceptCards } from './accepted';
import { isNoisy } from '../speed/statistics';
import { fileView, type FileView } from './diff-view';
import { foundCalls } from './found';
import { growthView, type GrowthView } from './growth-view';
import * as words from './words';

export interface ReviewWidgets {
  /** An unreached line's place, which the editor can go to. */
  line: Spot;
  growth: GrowthView;
  diff: { file: FileView; labels: Both<string> };
}

const widget = widgetsFor<ReviewWidgets>();

const syntaxOf = ({ language, files }: Review): { language: string; file: string } => ({
  language,
  file: files[0]!.file.old,
});

const differenceTable = (label: string, differences: readonly Difference[]): Blocks =>
  table({
    label,
    columns: ['', 'Original', 'New'],
    rows: differences.map((one) => [mono(one.where, 'bold'), mono(one.old), mono(one.new, 'bad')]),
    fit: 'stack',
  });

function findingCards(review: Review, finding: Finding): Blocks {
  const { input, earlier, foundWith, origin, differences, test } = finding;
  const syntax = syntaxOf(review);
  const [first] = review.cases;
  if (first?.script)
    return cards(card(mono(caseText(first)), differenceTable('The differences', differences)));
  const caption =
    earlier.length > 0
      ? 'The last of these calls, made one after another'
      : 'The smallest input found';
  const from = origin && foundWith && `Found with ${words.originText(origin)}`;
  const shrunk = input && foundWith && foundWith.call !== input.call && origin !== 'search';
  return cards(
    card(
      input && caption,
      input && code('The input', [...earlier, input].map(words.inputText).join('\n'), { syntax }),
      differenceTable('The differences', differences),
      from && prose(dim(shrunk ? `${from}: ${abbreviate(foundWith.call, 100)}` : `${from}.`)),
      input &&
        test === null &&
        prose(
          dim(
            'No test was seen to pass on the original and fail on the new version, so none is shown.',
          ),
        ),
    ),
    test !== null && card('As a test', code('The test', test, { syntax, copy: true })),
  );
}

/** What was tried, when no difference was found. */
function coverage({ behaviour }: Review): Blocks {
  const { validInputs, tests, tolerance, seed, written, unvaried = [] } = behaviour;
  const passed = tests.filter((test) => test.new === 'passed').length;
  const origins = words.originsText(behaviour);
  const mark = validInputs + passed > 0 ? right : unjudged;
  return [
    prose(mark(capitalized(words.behaviourText(behaviour)))),
    written &&
      prose(
        dim(
          `Compared ${listed(['how it ends', 'what it prints', ...written])}. No other input was tried.`,
        ),
      ),
    origins &&
      !written &&
      prose(
        dim(
          `Tried ${origins}. Floats may differ by ${tolerance} of their size; the search's seed is ${seed}.`,
        ),
      ),
    unvaried.length > 0 && prose(dim(`Never varied: ${unvaried.join(', ')}.`)),
    tests.length > 0 &&
      prose(dim(`${passed} of ${plural(tests.length, 'test')} passed in both versions.`)),
  ];
}

function unreachedLines({ files }: Review): Inline[] {
  return files.flatMap(({ file, text, unreached }) => {
    const lines = splitLines(text.new);
    return (unreached ?? []).map((line) => [
      { text: `${file.new}:${line}`, widget: { name: 'line', data: { file: file.new, line } } },
      ' '.repeat(2 + Math.max(0, String(lines.length).length - String(line).length)),
      mono(lines[line - 1]?.trim() ?? ''),
    ]);
  });
}

function behaviourSection(review: Review): Blocks {
  const { finding, rejectedInputs, rejectedDiffering, rejectedExample } = review.behaviour;
  const unreached = unreachedLines(review);
  const example = finding ? null : rejectedExample;
  const keptApart = `Kept apart: ${plural(rejectedInputs, 'input')} that the original itself rejects.`;
  return section(
    'behaviour',
    'Behaviour',
    finding ? findingCards(review, finding) : coverage(review),
    acceptCards(review.behaviour),
    !finding && !example && rejectedInputs > 0 && prose(dim(keptApart)),
    cards(
      example &&
        card(
          null,
          prose(
            keptApart,
            ` On ${formatCount(rejectedDiffering)} of them the new version ends differently, such as this one.`,
          ),
          code('A rejected input', words.inputText(example.input), { syntax: syntaxOf(review) }),
          differenceTable('How the rejected input ends', [example.difference]),
        ),
      ...(review.behaviour.outside ?? []).map(({ input, difference, what, likely }) =>
        card(
          styled(`It differs with ${what}`, likely ? 'warn' : 'neutral'),
          prose(dim('No type and no example allows that, so it does not decide the verdict.')),
          code('An input of another type', words.inputText(input), { syntax: syntaxOf(review) }),
          differenceTable('How that input differs', [difference]),
        ),
      ),
      unreached.length > 0 &&
        card(
          styled(`No input reached ${plural(unreached.length, 'changed line')}`, 'warn'),
          list(unreached),
        ),
    ),
  );
}

/** In a terminal, the amounts of all cases line up. */
const change = (...sides: string[]): Inline =>
  sides.map((text, at) => [at > 0 && ' → ', { text, columns: 7 }]);

const timingCell = (timing: Timing): Inline => [
  !isNoisy(timing) && [
    change(formatSeconds(timing.seconds.old), formatSeconds(timing.seconds.new)),
    { text: ', ', breaks: true },
  ],
  styled(words.timingText(timing), words.CASE_VERDICTS[timing.verdict].tone),
];

function caseRows(cases: readonly Case[]): Inline[][] {
  const bytes = (count: number | null): string =>
    count === null ? 'not measured' : formatBytes(count);
  return cases.flatMap((one) => {
    const [{ speed, call }, peakBytes] = [one, peaksOf(one)];
    const hasMemory = peakBytes.old !== null || peakBytes.new !== null;
    const mark = speed ? words.caseMark(speed) : unjudged('not timed');
    const row: Inline[] = [
      [mono(words.caseLabel(one, cases)), { text: '  ', breaks: true }, mark],
      speed && timingCell(speed.first),
      // A test or a script is only ever timed as a first call.
      speed && call !== null && !speed.firstOnly && timingCell(speed.steady),
      hasMemory && change(bytes(peakBytes.old), bytes(peakBytes.new)),
    ];
    return speed || hasMemory ? [row] : [];
  });
}

function speedSection(review: Review): Blocks {
  const rows = caseRows(review.cases);
  if (rows.length === 0) return null;
  const pairs = review.cases.flatMap(({ speed }) => speed?.pairs ?? []);
  const counts = [...new Set([Math.min(...pairs), Math.max(...pairs)])].join(' to ');
  const columns = ['Case', 'First call', 'Warm', 'Peak memory'];
  return section(
    'speed',
    'Speed and memory',
    table({ label: 'Each case', columns, rows, fit: 'stack' }),
    pairs.length > 0 &&
      prose(
        dim(
          `Speed-up is old time over new, with a 95% interval from ${counts} pairs of processes that took turns (${review.runtime.machine}).`,
        ),
      ),
    foundCalls(review),
    review.growth.map((growth, at) => {
      const view = growthView(review, growth);
      const call = review.growth.length > 1 && [' in ', mono(view.call)];
      const title = [`As ${view.name} grows`, call];
      return section(
        `growth-${at}`,
        title,
        prose(view.sentences.join(' ')),
        widget('growth', view),
      );
    }),
  );
}

const claimLine = (claim: Claim, review: Review): Inline => [
  styled(claim.model, 'predicted'),
  `: ${words.claimLine(claim, review)}`,
];

function claimSection(review: Review): Blocks {
  const each = review.claims.map((claim) => {
    const { model, reason, prompt, reply } = claim;
    return card(
      null,
      prose(claimLine(claim, review)),
      table({
        label: `The claim of ${model}`,
        columns: ['', 'Claimed', 'Measured', { title: 'Judged', quiet: true }],
        rows: words.claimRows(claim, review),
      }),
      reason && prose(dim(`“${reason}”`)),
      only(
        ['page'],
        Object.entries({ Prompt: prompt, Reply: reply }).map(
          ([title, text]) => text && details({ title }, code(`${title} of ${model}`, text)),
        ),
      ),
    );
  });
  return section('claims', 'The claim', cards(...each));
}

function diffSection(review: Review): Blocks {
  const { heatCase, cases, files, labels } = review;
  const heat = heatCase && [
    dim("Hot lines show their share of each version's time in "),
    mono(words.caseLabel(cases[heatCase.index]!, cases)),
    dim('.'),
  ];
  const diffs = files.map((file) => widget('diff', { file: fileView(review, file), labels }));
  return only(['page'], section('diff', 'The change', prose(heat), diffs));
}

export function reviewDocument(review: Review, options: { actions?: Action[] } = {}): Doc {
  const { files, labels, claims } = review;
  const file = files[0]!.file.new;
  const names = files.flatMap(({ functions }) => functions);
  const more = names.length > 3 ? ` and ${names.length - 3} more` : '';
  const title = names.length === 0 ? file : names.slice(0, 3).join(', ') + more;
  return {
    id: review.createdAt,
    page: 'review',
    name: `Review of ${title}`,
    title: mono(title),
    facts: [
      ![labels.old, labels.new].some((label) => file.endsWith(label)) && file,
      `${labels.old} → ${labels.new}`,
      review.runtime.version,
    ],
    headline: {
      mark: words.verdictMark(review),
      text: words.verdictDetail(review),
      more: claims.map((claim) => claimLine(claim, review)),
    },
    blocks: blocksOf(
      // Before anything long, since an agent's text may be cut at the end.
      review.notes.map(({ text }) => notice('warn', text)),
      behaviourSection(review),
      speedSection(review),
      claimSection(review),
      diffSection(review),
    ),
    actions: options.actions,
  };
}
