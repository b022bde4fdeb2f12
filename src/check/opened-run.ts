import { mergedAnswers } from '../core/answer';
import type { Run } from '../core/run';
import { digestOf } from '../host/digest';

/** What a prediction about a run depends on. */
const identityOf = ({ id, createdAt, sources, question }: Run): string =>
  digestOf([id, createdAt, sources.map(({ text }) => text), question?.steps]);

/**
 * A run from a file, with the predictions that a history has gained for it since. Of a file whose
 * run the history has, only predictions are taken, so that no file can pass as the user's own.
 */
export function openedRun(run: Run, keptAs: (id: string) => Run | undefined): Run {
  const kept = keptAs(run.id);
  if (!kept) return { ...run, imported: true };
  const identity = identityOf(run);
  if (identityOf(kept) !== identity) return openedRun({ ...run, id: identity }, keptAs);
  return { ...kept, predictions: mergedAnswers(run.predictions, kept.predictions) };
}
