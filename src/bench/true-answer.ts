/** The answer that is right in every field, and what the gate makes of it. */
import type { HotFunction, HotLine, Outcome } from '../core/actual';
import { answerFrom, NOTHING_PREDICTED } from '../core/answer';
import { judge } from '../core/judge';
import type { Predicted, PredictedOutcome, Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import type { Step } from '../core/step';

const RANKED = 5;

/** What was not measured is left out. */
export function trueReply({ question, actual, target }: Run): Partial<Predicted> {
  const line = ({ file, line }: HotLine): Step => (file === target.file ? line : `${file}:${line}`);
  const lines = (hot: HotLine[] | null): Step[] | undefined => hot?.slice(0, RANKED).map(line);
  const names = (hot: HotFunction[] | null): string[] | undefined =>
    hot?.slice(0, RANKED).map(({ name }) => name);
  const rounded = (value: number | null): number | undefined =>
    value === null ? undefined : Number(value.toPrecision(2));
  const fields = {
    trace: question?.steps,
    threads: question?.threads.length ? question.threads : undefined,
    outcome: actual.outcome ? outcomeOf(actual.outcome) : undefined,
    peakBytes: rounded(actual.peakBytes),
    seconds: rounded(actual.seconds),
    hotLines: lines(actual.hotLines),
    hotFunctions: names(actual.hotFunctions),
    allocLines: lines(actual.allocLines),
    allocFunctions: names(actual.allocFunctions),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

function outcomeOf(outcome: Outcome): PredictedOutcome {
  const { kind, test } = outcome;
  if (outcome.kind === 'raised') return { kind, exception: outcome.exception, test };
  const known = outcome.kind === 'returned' && outcome.literal && !outcome.cut;
  return { kind, value: known ? outcome.value : undefined, test };
}

/** A figure that is not judged even here is one that no answer could get right. */
export function judgeTruth(run: Run, instead: Partial<Predicted> = {}): Prediction {
  const predicted = { ...NOTHING_PREDICTED, ...trueReply(run), ...instead };
  return judge(run, answerFrom({ model: 'truth', origin: 'supplied', predicted }));
}
