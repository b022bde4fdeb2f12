import { FIGURE, FIGURES, figuresFor, type Figure as Entry } from '../../../core/figures';
import { abbreviate, capitalized, formatCount, plural } from '../../../core/format';
import type { Predicted, Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { listed, stepLabel, unjudged } from '../../../document/words';
import {
  absent,
  measuredAmount,
  measuredLeader,
  measuredOutcome,
  measuredTrace,
  outcomeReading,
  reading,
} from './measured';
import { measuredPrinted, predictedPrinted } from './printed';
import type { Figure, Reading } from './types';
import { whyNotAsked, whyNotJudged } from './unjudged';
import { howOf, markOf, verdictOf } from './verdicts';
import {
  isShown,
  measuredCheckpoints,
  measuredCounts,
  predictedCheckpoints,
  predictedCounts,
} from './whole-call';

function measuredReading(run: Run, entry: Entry, prediction?: Prediction): Reading {
  switch (entry.kind) {
    case 'trace':
      return measuredTrace(run);
    case 'counts':
      return measuredCounts(run);
    case 'checkpoints':
      return measuredCheckpoints(run);
    case 'outcome':
      return measuredOutcome(run);
    case 'printed':
      return measuredPrinted(run, prediction);
    case 'amount':
      return measuredAmount(run, entry, prediction);
    case 'ranking':
      return measuredLeader(run, entry);
  }
}

/** `1 missed, 3 extra`. */
function mismatch({ judgement }: Prediction): string | null {
  if (judgement?.trace?.verdict !== 'wrong') return null;
  const { alignment, extra } = judgement.trace;
  const missed = alignment.filter(({ kind }) => kind === 'missed').length;
  const parts = [
    missed > 0 && `${formatCount(missed)} missed`,
    extra > 0 && `${formatCount(extra)} extra`,
  ];
  return parts.filter(Boolean).join(', ') || null;
}

/** Null if nothing was predicted. */
function predictedReading(
  run: Run,
  entry: Entry,
  predicted: Predicted,
  prediction: Prediction,
): Reading | null {
  switch (entry.kind) {
    case 'trace': {
      const { trace, traceCut } = predicted;
      const broken =
        prediction.origin === 'person' ? 'then no more were given' : 'then the reply broke off';
      return (
        trace && reading(plural(trace.length, 'step'), traceCut ? broken : mismatch(prediction))
      );
    }
    case 'counts':
      return predictedCounts(run, predicted);
    case 'checkpoints':
      return predictedCheckpoints(predicted);
    case 'outcome':
      return predicted.outcome && outcomeReading(predicted.outcome, null, run.target);
    case 'printed':
      return predictedPrinted(run, prediction);
    case 'amount': {
      const value = predicted[entry.field];
      return value === null ? null : reading(entry.quantity.format(value));
    }
    case 'ranking': {
      const first = predicted[entry.field]?.[0];
      return first === undefined ? null : reading(stepLabel(first));
    }
  }
}

/** Beside a prediction, the trace that counts is the part that was asked. */
function askedTrace({ question, actual }: Run, whole: Reading): Reading {
  if (question === null || question.steps.length === actual.trace?.projectSteps) return whole;
  const asked = reading(plural(question.steps.length, 'step'), `asked, of ${whole.text}`);
  return whole.qualified
    ? { ...whole, text: asked.text, detail: `${asked.detail}, ${whole.detail}` }
    : asked;
}

/** `first 200 steps`, if a predicted trace can cover only the start of the call. */
export function firstSteps({ question }: Run, prediction?: Prediction | null): string | null {
  const asked = question?.cut && prediction?.predicted?.trace ? question.steps.length : 0;
  return asked > 0 ? `first ${plural(asked, 'step')}` : null;
}

/** The start of a long call says little, so it comes after what is about all of it. */
const WHOLE_CALL_FIRST = FIGURES.filter(({ kind }) => kind !== 'trace').flatMap((entry): Entry[] =>
  entry.kind === 'printed' ? [entry, FIGURE.trace] : [entry],
);

/** The headline figures: measured, and with a prediction also predicted and judged. */
export function figuresOf(run: Run, prediction?: Prediction): Figure[] {
  const start = firstSteps(run, prediction);
  const wanted = figuresFor(run.target);
  return (start ? WHOLE_CALL_FIRST : FIGURES).flatMap((entry) => {
    const own = entry.kind === 'trace' ? start : null;
    const name = entry.kind === 'ranking' ? entry.leader : (own ?? entry.name);
    if (name === undefined || !wanted.includes(entry) || !isShown(run, entry, prediction))
      return [];
    const label = entry.kind === 'ranking' || own ? capitalized(name) : entry.title;
    const actual = measuredReading(run, entry, prediction);
    const alone = {
      actual,
      predicted: null,
      verdict: null,
      how: null,
      state: null,
      unjudged: null,
    };
    return { id: entry.id, name, label, ...alone, ...compared(run, entry, actual, prediction) };
  });
}

function compared(
  run: Run,
  entry: Entry,
  actual: Reading,
  prediction?: Prediction,
): Partial<Figure> {
  if (!prediction?.predicted || !prediction.judgement || whyNotAsked(prediction)) return {};
  const said = predictedReading(run, entry, prediction.predicted, prediction);
  const unread = !said && prediction.unread?.find(({ field }) => field === entry.field);
  const reason = whyNotJudged(prediction, entry) ?? null;
  if (unread) {
    const verdict = unjudged('not understood');
    const predicted = absent(verdict.text, abbreviate(unread.text, 60));
    return { predicted, verdict, state: 'not-understood', unjudged: reason };
  }
  return {
    actual: entry.kind === 'trace' && said ? askedTrace(run, actual) : actual,
    predicted: said ?? absent('not predicted'),
    verdict: markOf(prediction, entry, actual),
    how: howOf(prediction, entry),
    state: verdictOf(prediction, entry),
    unjudged: reason,
  };
}

/** How to get a verdict for the figures that were too small for one. */
export function adviceFor({ runtime }: Run, figures: readonly Figure[]): string | null {
  const small = figures.filter(({ state }) => state === 'too-small');
  if (small.length === 0) return null;
  const floors = small.flatMap(({ id }) => {
    const entry = FIGURE[id];
    if (!('quantity' in entry)) return [];
    const { verbs, format, judgeable } = entry.quantity;
    return `${verbs.call} ${format(judgeable(runtime))}`;
  });
  const names = listed(small.map(({ name }) => name));
  return `To judge ${names}, try a larger call: one that ${[...new Set(floors)].join(' and ')} or more.`;
}
