import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import type { Prediction } from '../../core/prediction';
import { Run } from '../../core/run';
import { shortCall } from '../../check/report/call';
import { RUN } from '../../check/kind';
import { chooseSpec } from '../check/commands';
import { checkInEditor } from '../check/in-editor';
import type { EditorContext } from '../context';
import { chosenAskers } from '../models/chosen';
import { runInFront } from '../report/saved';
import { readAt } from '../results/read';
import { checkOptions } from '../settings';
import type { CallSpec } from '../target';
import { savePresentation } from './export';
import { ClassroomPanel } from './panel';

/** A command's argument, if it is a run or an `.ftrace` file. */
async function recordedRun({ current }: EditorContext, subject: unknown): Promise<Run | undefined> {
  const isFile =
    subject instanceof vscode.Uri && subject.path.toLowerCase().endsWith(RUN.extension);
  const run = isFile ? await readAt(RUN, subject) : Run.safeParse(subject).data;
  return run && current.opened(run);
}

/**
 * Measures a call and asks the models out of sight, while the student makes their own prediction.
 * A recorded run needs neither, so nothing is run for it.
 */
export async function predictYourself(
  context: EditorContext,
  subject?: unknown,
  name?: unknown,
  given?: CallSpec,
): Promise<void> {
  const recorded = await recordedRun(context, subject);
  if (recorded) {
    new ClassroomPanel(context, recorded, { start: 'quiz' });
    return context.current.clear();
  }
  const spec = await chooseSpec(
    context,
    subject instanceof vscode.Uri ? subject : undefined,
    name,
    given,
  );
  if (!spec) return;
  const options = checkOptions(vscode.Uri.file(spec.file));
  if (!options.only.includes('trace')) {
    throw new InputError(
      'not-in-run',
      'There is nothing to predict without a trace.',
      'Add "trace" to what Foretrace measures, in Settings.',
    );
  }
  const askers = await chosenAskers(context);
  const controller = new AbortController();
  let panel: ClassroomPanel | undefined;
  const open = (run: Run): ClassroomPanel =>
    (panel ??= new ClassroomPanel(context, run, {
      start: 'quiz',
      onClose: () => controller.abort(),
    }));
  const onUpdate = (run: Run): void => {
    // The question may still change while the call runs.
    if (run.question?.steps.length && !run.actual.trace?.running)
      open(run).update(run, { finished: false });
  };
  context.current.clear();
  const run = await context.work.run(
    shortCall(spec, 40),
    (task) => checkInEditor(spec, askers, options, { ...task, onUpdate }),
    controller,
  );
  if (run) open(run).update(run, { finished: true });
  else panel?.stopped(controller.signal.aborted ? 'cancelled' : 'the run failed');
}

/** The run that was named, or else the one in sight; and its prediction that is on show. */
async function chosenRun(
  context: EditorContext,
  uri: unknown,
): Promise<{ run: Run; shown: Prediction | undefined }> {
  const { current } = context;
  const inFront = runInFront();
  const run = (await recordedRun(context, uri)) ?? inFront?.run ?? current.finished().run;
  const name = [inFront, current.shown].find((each) => each?.run.id === run.id)?.prediction?.model;
  return { run, shown: run.predictions.find(({ model }) => model === name) };
}

export async function present(context: EditorContext, uri: unknown): Promise<void> {
  const { run, shown } = await chosenRun(context, uri);
  const prediction = shown && run.predictions.indexOf(shown);
  new ClassroomPanel(context, run, { start: 'slides', prediction });
  // The marks and the report would show the room the ending.
  if (context.current.run?.id === run.id) context.current.clear();
}

export async function exportPresentation(context: EditorContext, uri: unknown): Promise<void> {
  // A quiz or a slide show takes its run off show.
  const { latest } = ClassroomPanel;
  if (latest && !uri && !runInFront() && !context.current.run) return latest.export();
  const { run, shown } = await chosenRun(context, uri);
  return savePresentation(context, run, shown);
}
