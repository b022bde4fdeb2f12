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
import { figuresOf, firstSteps } from './view/figures';
import { isTooShortToRank } from './view/measured';
import type { Figure } from './view/types';
import { whyNotAsked } from './view/unjudged';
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

/** How deep a prediction stayed right, where that says more than a fraction does. */
function depthWords(run: Run, prediction: Prediction, { id, state }: Figure): string | null {
  if (id === 'checkpoints' && state === 'wrong') {
    const [first] = wrongCheckpoints(checkpointsOf(run, prediction));
    return first ? `✗ at ${visitName(first.visit)}` : null;
  }
  if (id === 'stdout' && state === 'wrong')
    return `✗ in its line ${prediction.judgement!.stdout.line}`;
  if (id !== 'trace' || !firstSteps(run, prediction)) return null;
  const divergence = prediction.judgement?.trace?.divergence;
  if (state === 'right') return '✓';
  return state === 'wrong' && divergence ? `✗ at step ${formatCount(divergence.index + 1)}` : null;
}

/** `why` follows the verdict of a figure that was not judged. */
function judgedParts(run: Run, prediction: Prediction, figure: Figure, why: string): Part[] {
  const { id, name, verdict, state, actual } = figure;
  if (verdict === null || state === 'not-predicted') return [];
  if (state === 'not-measured' && actual.state === 'pending') return [{ name, shared: null }];
  const { kind } = FIGURE[id];
  const given = state === 'right' && prediction.judgement?.given?.[id];
  const stake = wrongAndSure(prediction).find((each) => each.figure.id === id);
  const remark = given ? ' (the prompt holds it)' : stake ? ` (${sureText(stake.confidence)})` : '';
  const isFraction = kind === 'trace' && actual.state === 'value' && state !== 'not-judged';
  if (!isFraction && verdict.tone === 'neutral') return [{ name, shared: verdict.text + why }];
  const isShare = state === 'wrong' && (kind === 'counts' || kind === 'checkpoints');
  const inWords = isFraction || isShare || state === 'too-low' || state === 'too-high';
  const words = depthWords(run, prediction, figure) ?? (inWords ? verdict.text : verdict.glyph);
  return [`${name} ${words}${remark}`];
}

/**
 * `trace 14/22 · result ✓ · memory 38× too low · hot line ✗`, or the measured figures alone. A view
 * that has room to say in full why figures were not judged turns `reasons` off.
 */
export function summaryLine(run: Run, prediction?: Prediction, { reasons = true } = {}): string {
  const figures = figuresOf(run, prediction);
  const why = (reason: string | null): string =>
    reasons && reason ? `, because ${abbreviate(reason, REASON_CHARS)}` : '';
  const judged = figures.flatMap((figure) =>
    prediction ? judgedParts(run, prediction, figure, why(figure.unjudged)) : [],
  );
  const isTorn = prediction?.judgement?.contradictions?.length;
  if (judged.length > 0) return joined(isTorn ? [...judged, 'contradicts itself'] : judged);
  const measured = figures
    .filter(({ id }) => FIGURE[id].kind !== 'ranking' || !isTooShortToRank(run))
    .map(measuredPart);
  if (prediction === undefined) return joined(measured);
  const notAsked = whyNotAsked(prediction);
  if (notAsked !== undefined) return joined([`not asked${why(notAsked)}`, ...measured]);
  const failure = prediction.errorKind === 'endpoint' ? 'no reply' : 'no readable prediction';
  return joined([
    prediction.predicted === null ? failure : 'no headline figure predicted',
    ...measured,
  ]);
}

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
