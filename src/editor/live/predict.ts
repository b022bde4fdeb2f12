import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { layoutOutline } from '../../observe/dap/paused/layout';
import { pausedRun } from '../../observe/dap/paused/paused-run';
import { stepFrame } from '../../observe/dap/paused/step-frame';
import { variablesOf } from '../../observe/dap/paused/variables';
import { verdictLine } from '../../check/report/overlay/lens';
import { predict } from '../../api';
import { showLive } from '../check/live';
import type { EditorContext } from '../context';
import { requiredAskers } from '../models/chosen';
import { withoutLinks } from '../plain-text';
import { checkOptions } from '../settings';
import { offerCommand } from '../ui';
import { answerOf, pausedHere } from './paused';
import { chooseValues } from './values';

let stepping = false;

export async function predictFromHere(context: EditorContext): Promise<void> {
  if (stepping)
    throw new InputError('in-use', 'The session is being stepped.', 'Wait, or cancel that first.');
  const paused = await pausedHere();
  const askers = await requiredAskers(context);
  const { ask, timeoutSeconds } = checkOptions();
  const { name, line } = paused.stack[0]!;
  const all = await answerOf(variablesOf(paused));
  let moved = false;
  const forget = paused.link.onEvent(({ event }) => {
    moved ||= event === 'stopped' || event === 'continued' || event === 'terminated';
  });
  const models = new Intl.ListFormat('en').format(askers.map(({ model }) => model));
  const what = layoutOutline(paused.text, paused.language, name, [line]).functions[0]?.name;
  const about = { what: what ?? paused.file, models };
  const variables = await chooseValues(all, about).finally(forget);
  if (variables === undefined) return;
  if (moved) {
    throw new InputError(
      'out-of-date',
      'The session has moved on since those values.',
      'Pause, and try again.',
    );
  }

  const title = `${about.what}, from line ${line}`;
  const cancel = new AbortController();
  stepping = true;
  const stepped = await context.work
    .run(title, (task) => stepFrame(paused, { ask, timeoutSeconds, ...task }), cancel)
    .finally(() => (stepping = false));
  if (stepped === undefined) return;
  const withheld = all.filter((one) => !variables.includes(one)).map((one) => one.name);
  const run = pausedRun(stepped, { ...paused, variables, withheld, ask });
  await context.current.show(run, { save: cancel.signal.aborted });
  if (cancel.signal.aborted) return;
  if (stepped.cause) {
    void vscode.window.showInformationMessage(
      withoutLinks(`${stepped.cause} Only a mistake in the steps until then can be judged.`),
    );
  }
  await showLive(context, title, askers, (watchers) => {
    watchers.onUpdate?.(run);
    return predict(run, { ...watchers, models: askers });
  });
  offerReport(context, run.id);
}

/** Most languages have no lens to carry the summary. */
function offerReport({ current }: EditorContext, id: string): void {
  const { run, prediction } = current.shown ?? {};
  if (run?.id !== id || !prediction?.predicted) return;
  offerCommand(verdictLine(run, prediction), 'Show report', 'foretrace.showReport');
}
