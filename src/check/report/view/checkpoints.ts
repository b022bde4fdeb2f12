/** One prediction's checkpoints beside what was measured, and how deep they stayed right. */
import { abbreviate, formatCount } from '../../../core/format';
import type { CheckpointVerdict } from '../../../core/judgement';
import type { Prediction } from '../../../core/prediction';
import type { Checkpoint, Run } from '../../../core/run';
import { dim, mono, type Inline } from '../../../document/blocks';
import { NOT_JUDGED, right, stepLabel, unjudged, wrong, type Mark } from '../../../document/words';

export interface CheckpointView extends Checkpoint {
  /** In `question.checkpoints`. */
  index: number;
  /** The visit's number, for the last one too. Null if it never comes or is not known. */
  number: number | null;
  verdict: CheckpointVerdict['verdict'];
  mark: Mark;
  predicted: Value;
  actual: Value;
  /** Continues "Not judged, because …". */
  reason: string | null;
}

/** A literal, or words in place of one. */
export interface Value {
  text: string;
  code: boolean;
}

const VALUE_CHARS = 60;
const MARKS: Record<CheckpointVerdict['verdict'], Mark> = {
  right: right('right'),
  wrong: wrong('wrong'),
  unreached: unjudged('never reached'),
  unanswered: unjudged('not answered'),
  'not-judged': NOT_JUDGED,
};

const valueOr = (literal: string | null | undefined, words: string): Value =>
  literal == null
    ? { text: words, code: false }
    : { text: abbreviate(literal, VALUE_CHARS), code: true };

/** Empty unless they were both predicted and measured. */
export function checkpointsOf(run: Run, prediction?: Prediction | null): CheckpointView[] {
  return (run.question?.checkpoints ?? []).flatMap((asked, index) => {
    const item = prediction?.judgement?.checkpoints.items.find(({ id }) => id === asked.id);
    const real = run.actual.checkpoints?.find(({ id }) => id === asked.id);
    if (!item || !real) return [];
    const said = prediction?.predicted?.checkpoints?.[asked.id];
    return {
      ...asked,
      index,
      number: real.visit,
      verdict: item.verdict,
      mark: MARKS[item.verdict],
      predicted: valueOr(said, said === null ? 'never reached' : 'nothing'),
      actual: valueOr(real.value, real.state === 'unreached' ? 'never reached' : 'not read'),
      reason: item.reason ?? null,
    };
  });
}

/** `visit 1,000`, or `the last visit`. */
export const visitName = (visit: Checkpoint['visit']): string =>
  visit === 'last' ? 'the last visit' : `visit ${formatCount(visit)}`;

/** `the last visit (23,329) to line 4`. */
export const visitText = ({ visit, number, line }: CheckpointView): string =>
  `${visitName(visit)}${visit === 'last' && number ? ` (${formatCount(number)})` : ''} to ${stepLabel(line)}`;

export const valueSpan = ({ text, code }: Value): Inline => (code ? mono(text) : dim(text));

/** `predicted 7, actual 9`, or the one value on which the two agree. */
export const valuesOf = ({ verdict, predicted, actual }: CheckpointView): Inline =>
  verdict === 'right' || verdict === 'unreached'
    ? valueSpan(actual)
    : ['predicted ', valueSpan(predicted), ', actual ', valueSpan(actual)];

const depthOf = ({ number, visit }: CheckpointView): number =>
  number ?? (visit === 'last' ? 0 : visit);

/** The shallowest first. */
export const wrongCheckpoints = (all: readonly CheckpointView[]): CheckpointView[] =>
  all.filter(({ verdict }) => verdict === 'wrong').sort((a, b) => depthOf(a) - depthOf(b));

/** The wrong ones whose visit comes, so that a debugger can stand there. */
export const debuggable = (all: readonly CheckpointView[]): CheckpointView[] =>
  wrongCheckpoints(all).filter(({ number }) => number !== null);

/** `Right up to visit 100. First wrong at visit 1,000 to line 4.` Null if none was judged. */
export function depthText(all: readonly CheckpointView[]): string | null {
  const [first] = wrongCheckpoints(all);
  const held = all
    .filter((each) => each.verdict === 'right' && (!first || depthOf(each) < depthOf(first)))
    .sort((a, b) => depthOf(a) - depthOf(b))
    .at(-1);
  const sentences = [
    held && `Right up to ${first?.line === held.line ? visitName(held.visit) : visitText(held)}.`,
    first &&
      `${held ? 'First wrong' : 'Already wrong'} at ${visitText(first)}${first.number === null ? ', which never comes' : ''}.`,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}
