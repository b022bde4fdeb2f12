/** A run in one line. These give plain text: escape it for wherever it is shown. */
import { UNNAMED } from '../../core/answer';
import { wrongAndSure } from '../../core/confidence';
import { FIGURE } from '../../core/figures';
import { abbreviate, formatCount, plural } from '../../core/format';
import { groupBy } from '../../core/lists';
import { sum } from '../../core/numbers';
import type { Answer, Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import { checkpointsOf, visitName, wrongCheckpoints } from './view/checkpoints';
import { sureText } from './view/confidence';
import { countedLines } from './view/counts';
import { figuresOf } from './view/figures';
import { isTooShortToRank } from './view/measured';
import type { Figure } from './view/types';
import { whyNotAsked } from './view/unjudged';
import { isWrong } from './view/verdicts';
import { listed, SCOPE_WORDS } from '../../document/words';

const REASON_CHARS = 70;

/**
 * `shared` is said once for all the figures that have it: "memory and time not measured". It is
 * null for those that are still being measured.
 */
type Part = string | { name: string; shared: string | null };

function joined(parts: readonly Part[]): string {
  const own = parts.filter((part) => typeof part === 'string');
  const groups = groupBy(
    parts.filter((part) => typeof part !== 'string'),
    ({ shared }) => shared,
  );
  const pendingLast = [...groups].sort(([a], [b]) => Number(a === null) - Number(b === null));
  const rest = pendingLast.map(([shared, group]) => {
    const names = listed(group.map(({ name }) => name));
    return shared === null ? `measuring ${names}…` : `${names} ${shared}`;
  });
  return [...own, ...rest].join(' · ');
}

function measuredPart({ id, name, actual }: Figure): Part {
  if (actual.state !== 'value')
    return { name, shared: actual.state === 'absent' ? actual.text : null };
  const figure = FIGURE[id];
  if (figure.kind === 'ranking') return `${name} ${actual.bare}`;
  if (figure.kind === 'printed') return `printed ${actual.text}`;
  return `${figure.kind === 'amount' ? figure.lead : ''}${abbreviate(actual.text, 48)}`;
}

/** A judged figure's name, with what a reader must know to weigh its verdict. */
function judgedName(run: Run, prediction: Prediction, figure: Figure): string {
  const { id, name, how } = figure;
  if (!isWrong(figure))
    return prediction.judgement?.given?.[id] ? `${name} (the prompt holds it)` : name;
  const first = id === 'checkpoints' && wrongCheckpoints(checkpointsOf(run, prediction))[0];
  const stake = wrongAndSure(prediction).find((each) => each.figure.id === id);
  return [
    name,
    first ? `at ${visitName(first.visit)}` : how,
    stake && `(${sureText(stake.confidence)})`,
  ]
    .filter(Boolean)
    .join(' ');
}

const why = (reason: string | null | undefined): string =>
  reason ? `, because ${abbreviate(reason, REASON_CHARS)}` : '';

const isPending = ({ state, actual }: Figure): boolean =>
  state === 'not-measured' && actual.state === 'pending';

/** `figures` are those that were predicted. */
function judgedForms(run: Run, prediction: Prediction, figures: readonly Figure[]): string[] {
  const wrong = figures.filter(isWrong);
  const right = figures.filter(({ state }) => state === 'right');
  const open = figures.filter((figure) => !wrong.includes(figure) && !right.includes(figure));
  const group = (lead: string, names: string[]): string[] =>
    names.length > 0 ? [`${lead}: ${names.join(', ')}`] : [];
  const fully = (figure: Figure): string => judgedName(run, prediction, figure);
  const mistakes = group('✗ Wrong', wrong.map(fully));
  const named = group(
    '✗ Wrong',
    wrong.map(({ name }) => name),
  );
  const held = group('✓ Right', right.map(fully));
  const torn = prediction.judgement?.contradictions?.length ? ['contradicts itself'] : [];
  const rest = (reasons: boolean): Part[] =>
    open.map((figure) => ({
      name: figure.name,
      shared: isPending(figure)
        ? null
        : figure.verdict!.text + (reasons ? why(figure.unjudged) : ''),
    }));
  const counted =
    open.length === 0 ? [] : [open.some(isPending) ? 'measuring…' : `${open.length} not judged`];
  const tally = [...(right.length > 0 ? [`${right.length} right`] : []), ...counted];
  const inShort = (lead: string, all: Figure[]): string =>
    `${lead}: ${all.length > 2 ? `${all[0]!.name} and ${all.length - 1} more` : all.map(({ name }) => name).join(', ')}`;
  const briefest: Part[][] =
    wrong.length > 0
      ? [
          [...mistakes, ...tally],
          [...named, ...tally],
          [...named, ...counted],
          named,
          [inShort('✗ Wrong', wrong)],
        ]
      : right.length > 0
        ? [[inShort('✓ Right', right), ...counted]]
        : [];
  return [
    [...mistakes, ...held, ...torn, ...rest(true)],
    [...mistakes, ...held, ...torn, ...rest(false)],
    [...mistakes, ...held, ...counted],
    ...briefest,
  ].map(joined);
}

/** For a prediction none of whose headline figures has a verdict. */
export function whyNoVerdict(prediction: Prediction): string {
  if (whyNotAsked(prediction)) return 'not asked';
  if (prediction.predicted !== null) return 'no headline figure predicted';
  return prediction.errorKind === 'endpoint' ? 'no reply' : 'no readable prediction';
}

/** The summary from its fullest wording to its briefest. Only the first says why a figure is not judged. */
export function summaryForms(run: Run, prediction?: Prediction): string[] {
  const figures = figuresOf(run, prediction);
  const predicted = figures.filter(({ state }) => state !== null && state !== 'not-predicted');
  if (prediction && predicted.length > 0) return judgedForms(run, prediction, predicted);
  const measured = figures
    .filter(({ id }) => FIGURE[id].kind !== 'ranking' || !isTooShortToRank(run))
    .map(measuredPart);
  const notAsked = prediction && whyNotAsked(prediction);
  const lead = prediction ? [whyNoVerdict(prediction)] : [];
  const known = [...lead, ...measured.filter((part) => typeof part === 'string')];
  return [
    [...lead.map((text) => text + why(notAsked)), ...measured],
    [...lead, ...measured],
    ...known.map((_, dropped) => known.slice(0, known.length - dropped)),
  ].map(joined);
}

/**
 * `✗ Wrong: trace at step 4, memory 38× too low · ✓ Right: result`, or the measured figures alone.
 * A view that has room to say in full why figures were not judged turns `reasons` off.
 */
export const summaryLine = (run: Run, prediction?: Prediction, { reasons = true } = {}): string =>
  summaryForms(run, prediction)[reasons ? 0 : 1]!;

/** `covers 49 of 11,838 steps`. Empty while there is no trace. */
export function coverageText({ question, actual: { trace } }: Run): string {
  if (question === null || trace === null) return '';
  const asked = question.steps.length;
  const total = plural(trace.projectSteps, 'step');
  if (trace.partial) return `covers ${formatCount(asked)} of at least ${total}`;
  if (asked < trace.projectSteps) return `covers ${formatCount(asked)} of ${total}`;
  return asked > 1 ? `covers all ${total}` : `covers ${total}`;
}

/** What was asked of the trace, as a sentence. */
export function questionText(run: Run): string | null {
  const { question } = run;
  if (question === null || run.predictions.length === 0) return null;
  const steps = question.cut
    ? `the first ${formatCount(question.steps.length)} steps`
    : 'the steps';
  const isCounted = run.predictions.some((each) => countedLines(run, each).length > 0);
  const rest = isCounted ? ' Counts are of the whole call.' : '';
  return `Asked for ${steps} in ${SCOPE_WORDS[question.scope]}: ${coverageText(run)}.${rest}`;
}

/** What these answers took, as a sentence. Empty if the servers did not tell and none was cached. */
export function tokensText(answers: readonly Pick<Answer, 'usage' | 'cached'>[]): string {
  const total = (field: keyof NonNullable<Answer['usage']>): number =>
    sum(answers.map(({ usage }) => usage?.[field] ?? 0));
  const reused = answers.filter(({ cached }) => cached).length;
  const cache =
    reused > 0 &&
    `${answers.length > 1 ? plural(reused, 'reply', 'replies') : 'The reply'} came from the cache.`;
  const thought =
    total('reasoningTokens') > 0 ? ` (${formatCount(total('reasoningTokens'))} of reasoning)` : '';
  const used =
    answers.some(({ usage }) => usage) &&
    `Tokens: ${formatCount(total('promptTokens'))} in, ${formatCount(total('replyTokens'))} out${thought}.`;
  return [used, cache].filter(Boolean).join(' ');
}

/** A model's name, and then each of its settings, such as `temperature=1`. */
export const nameParts = (model: string): string[] => model.split(/,\s*(?=[\w-]+=)/);

/** Who predicted. Whatever is no model says so. */
export function modelLabel(
  { model, origin }: Pick<Answer, 'model' | 'origin'>,
  { short = false } = {},
): string {
  const suffix = {
    model: '',
    baseline: short ? ' (no model)' : " (no model: a guess from the code's structure)",
    supplied: model.toLowerCase() === UNNAMED.supplied ? '' : ' (supplied reply)',
    person: model === UNNAMED.person ? '' : ' (a person)',
  };
  return `${abbreviate(nameParts(model).join(', '), 80)}${suffix[origin]}`;
}
