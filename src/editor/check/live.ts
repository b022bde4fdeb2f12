import * as vscode from 'vscode';
import { failureOf, mergedAnswers } from '../../core/answer';
import { InputError } from '../../core/errors';
import { pendingPasses } from '../../core/figures';
import { judge } from '../../core/judge';
import { recordOf } from '../../core/lists';
import type { Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import type { Asker } from '../../predict/asker';
import { shortCall } from '../../check/report/call';
import { verdictLine } from '../../check/report/overlay/lens';
import { predict } from '../../api';
import type { Watchers } from '../../check/check';
import type { EditorContext } from '../context';
import { withoutLinks } from '../plain-text';
import { sourceIn } from '../run-documents';

let latest: AbortController | undefined;

export const cancelLive = (): void => latest?.abort();

/** Gives a reason to each figure that will now never come, so that none reads as on its way. */
export function stopped(run: Run, reason: string): Run {
  const notMeasured = { ...run.actual.notMeasured, ...recordOf(pendingPasses(run.actual), reason) };
  return { ...run, actual: { ...run.actual, notMeasured } };
}

async function reportFailure(
  context: EditorContext,
  run: Run,
  asker: Asker,
  failed: Prediction,
): Promise<void> {
  const stays = run.predictions.includes(failed) ? '' : ' Its earlier answer stays.';
  const message = `${asker.model}: ${failureOf(failed)}${stays}`;
  context.log.warn(message);
  // A reply that came is in the report, and may be in the cache too.
  const first = stays || failed.errorKind === 'endpoint' ? 'Ask again' : 'Show report';
  const choice = await vscode.window.showWarningMessage(
    withoutLinks(message),
    first,
    'Choose model',
  );
  if (choice === undefined) return;
  if (choice === 'Choose model') return vscode.commands.executeCommand('foretrace.chooseModel');
  if (context.current.run?.id !== run.id) {
    throw new InputError(
      'out-of-date',
      'That run is no longer on show.',
      'Select it in the Runs view.',
    );
  }
  if (choice === 'Show report') return vscode.commands.executeCommand('foretrace.showReport');
  await askAboutShown(context, [asker]);
}

/** Adds predictions to the run on show, or renews those of the same names. Nothing runs again. */
export async function askAboutShown(context: EditorContext, askers: Asker[]): Promise<void> {
  const { current } = context;
  const { run } = current.finished();
  const unasked = { ...run, predictions: [] };
  const ask = (watchers: Watchers): Promise<Run> => {
    watchers.onUpdate?.(unasked);
    return predict(unasked, { ...watchers, models: askers });
  };
  current.showMarksOf(askers[0]!.model);
  await showLive(context, shortCall(run.target, 40), askers, ask, run.predictions);
}

/**
 * Shows a run as it is made, and keeps whatever was measured however it ends. One is made at a
 * time, since a second would spoil the first's timings. `earlier` are the predictions that it has.
 */
export async function showLive(
  context: EditorContext,
  title: string,
  askers: readonly Asker[],
  make: (watchers: Watchers) => Promise<Run>,
  earlier: readonly Prediction[] = [],
): Promise<void> {
  const { current, log, work } = context;
  latest?.abort();
  const controller = (latest = new AbortController());
  const asked = askers.map(({ model }) => model);
  let seen: Run | undefined;
  let answers: Prediction[] = [];

  /** Keeps a reply that the user added meanwhile. */
  const withAdded = (run: Run): Run => {
    const shown = current.run?.id === run.id ? current.run.predictions : [];
    const added = shown
      .filter((one) => !asked.includes(one.model) && !earlier.includes(one))
      .map((answer) => judge(run, answer));
    return { ...run, predictions: mergedAnswers(earlier, [...run.predictions, ...added]) };
  };
  const onUpdate = (update: Run): void => {
    if (controller.signal.aborted) return;
    const isNew = seen === undefined && current.run?.id !== update.id;
    // The first news of a run may be only that its process has started.
    if (isNew && update.actual.outcome === null && update.actual.trace === null) return;
    [seen, answers] = [withAdded(update), update.predictions];
    const waiting = asked.filter((model) => update.predictions.every((own) => own.model !== model));
    if (isNew) {
      // The user may have typed on in that file, or moved to another, and is left there.
      const isOpen = vscode.workspace.textDocuments.some(
        (document) => sourceIn(update, document) === update.sources[0],
      );
      void work.guard(() => current.show(update, { save: false, reveal: !isOpen }));
    }
    if (current.run?.id === update.id) current.update(seen, { waiting, running: true });
  };
  const cleared = current.onDidChange((shown) => shown ?? controller.abort());
  const finished = await work.run(title, (task) => make({ ...task, onUpdate }), controller);
  cleared.dispose();

  if (finished) onUpdate(finished);
  if (seen === undefined) return;
  const reason = controller.signal.aborted ? 'cancelled' : 'the run failed';
  const run = finished ? seen : stopped(withAdded({ ...seen, predictions: answers }), reason);
  if (current.run?.id === run.id) current.update(run, { waiting: [], running: false });
  if (!run.imported || answers.length > 0) await current.save(run);
  log.info(`${title}: ${verdictLine(run, null)}`);
  for (const asker of askers) {
    const answer = answers.find(({ model }) => model === asker.model);
    if (answer?.error === null && run.predictions.includes(answer))
      log.info(verdictLine(run, answer));
    else if (answer) void work.guard(() => reportFailure(context, run, asker, answer));
  }
}
