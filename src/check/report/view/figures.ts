import { abbreviate, formatBytes, formatSeconds, plural } from '../../../core/format';
import { JUDGEABLE_SECONDS } from '../../../core/limits';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { listed, stepLabel, unjudged, type Mark } from '../../../document/words';
import {
  absent,
  measuredHotLine,
  measuredMemory,
  measuredOutcome,
  measuredTime,
  measuredTrace,
  outcomeText,
  reading,
} from './measured';
import type { Figure, Reading } from './types';
import { whyNotAsked, whyNotJudged } from './unjudged';
import {
  amountMark,
  NOT_PREDICTED,
  outcomeMark,
  rankingMark,
  TOO_SMALL,
  traceMark,
  withGiven,
} from './verdicts';

const NOT_UNDERSTOOD = 'not understood';

/** The field of a reply that each figure is read from. */
const FIELDS = {
  trace: 'trace',
  result: 'outcome',
  memory: 'peakBytes',
  time: 'seconds',
  'hot line': 'hotLines',
} as const;

/** What the judgement calls each figure. */
const JUDGED_AS = {
  trace: 'trace',
  result: 'outcome',
  memory: 'memory',
  time: 'time',
  'hot line': 'hotLines',
} as const;

function measuredFigures(run: Run, prediction?: Prediction): Figure[] {
  const inDoubt = prediction?.judgement?.memory.verdict === 'not-judged';
  const figure = (id: Figure['id'], label: string, actual: Reading): Figure => ({
    id,
    label,
    actual,
    predicted: null,
    verdict: null,
    unjudged: null,
  });
  return [
    figure('trace', 'Trace', measuredTrace(run)),
    figure('result', 'Result', measuredOutcome(run)),
    figure('memory', 'Peak memory', measuredMemory(run, inDoubt)),
    figure('time', 'Time', measuredTime(run)),
    figure('hot line', 'Hot line', measuredHotLine(run)),
  ];
}

/** Beside a prediction, the trace that counts is the part that was asked. */
function askedTrace({ question, actual }: Run, whole: Reading): Reading {
  if (question === null || question.steps.length === actual.trace?.projectSteps) return whole;
  const asked = reading(plural(question.steps.length, 'step'), `asked, of ${whole.text}`);
  return whole.qualified
    ? { ...whole, text: asked.text, detail: `${asked.detail}, ${whole.detail}` }
    : asked;
}

/** The five headline figures: measured, and with a prediction also predicted and judged. */
export function figuresOf(run: Run, prediction?: Prediction): Figure[] {
  const figures = measuredFigures(run, prediction);
  if (!prediction?.predicted || !prediction.judgement || whyNotAsked(prediction)) return figures;
  const { predicted, judgement } = prediction;
  const broken =
    prediction.origin === 'person' ? 'then no more were given' : 'then the reply broke off';
  const said = <T>(value: T | null | undefined, read: (value: T) => Reading): Reading =>
    value == null ? absent(NOT_PREDICTED) : read(value);

  const compare = ({ id, actual }: Figure): [Reading, Mark] => {
    switch (id) {
      case 'trace':
        return [
          said(predicted.trace, ({ length }) =>
            reading(plural(length, 'step'), predicted.traceCut ? broken : null),
          ),
          traceMark(prediction, actual),
        ];
      case 'result':
        return [
          said(predicted.outcome, (outcome) => reading(outcomeText(outcome), null, true)),
          outcomeMark(judgement.outcome, actual),
        ];
      case 'memory':
        return [
          said(predicted.peakBytes, (bytes) => reading(formatBytes(bytes))),
          amountMark(judgement.memory, actual),
        ];
      case 'time':
        return [
          said(predicted.seconds, (seconds) => reading(formatSeconds(seconds))),
          amountMark(judgement.time, actual),
        ];
      case 'hot line':
        return [
          said(predicted.hotLines?.[0], (step) => reading(stepLabel(step))),
          rankingMark(judgement.hotLines, actual),
        ];
    }
  };
  return figures.map((figure) => {
    const field = FIELDS[figure.id];
    const unread =
      predicted[field] === null && prediction.unread?.find((each) => each.field === field);
    const [guess, verdict] = unread
      ? [absent(NOT_UNDERSTOOD, abbreviate(unread.text, 60)), unjudged(NOT_UNDERSTOOD)]
      : compare(figure);
    const asked = figure.id === 'trace' && predicted.trace !== null;
    const actual = asked ? askedTrace(run, figure.actual) : figure.actual;
    return {
      ...figure,
      actual,
      predicted: guess,
      verdict: withGiven(verdict, prediction, JUDGED_AS[figure.id]),
      unjudged: whyNotJudged(prediction, JUDGED_AS[figure.id]) ?? null,
    };
  });
}

/** How to get a verdict for the figures that were too small for one. */
export function adviceFor(run: Run, figures: readonly Figure[]): string | null {
  const small = figures.filter(({ verdict }) => verdict?.text === TOO_SMALL).map(({ id }) => id);
  if (small.length === 0) return null;
  const floors = [
    small.includes('memory') && `holds ${formatBytes(run.runtime.memoryFloorBytes)}`,
    small.some((id) => id !== 'memory') && `takes ${formatSeconds(JUDGEABLE_SECONDS)}`,
  ].filter(Boolean);
  return `To judge ${listed(small)}, try a larger call: one that ${floors.join(' and ')} or more.`;
}
