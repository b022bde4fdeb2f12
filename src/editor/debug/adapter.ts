import * as vscode from 'vscode';
import type { Run } from '../../core/run';
import { badCallIn } from '../../core/unreached';
import { launchOf, limitsIn, openSaved, askersIn, projectIn, recordCall } from '../../debug/launch';
import { ReplaySession, type Launcher } from '../../debug/session';
import { check } from '../../api';
import { NO_VALUES, withRecording } from '../../check/record';
import { specOf } from '../../check/spec';
import { notingStart } from '../calls/used';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';
import { uriOfSource } from '../run-documents';
import { checkOptions } from '../settings';
import { specFor } from '../target';
import { needsValues, type Configuration } from './start';

type Task = Parameters<Launcher>[1];

function ranOnce(run: Run): Run {
  const text = 'Variables were not recorded, because foretrace.runOnce is on.';
  return { ...run, notes: [...run.notes, { code: NO_VALUES, text }] };
}

/** The shown run with its variables, which are kept for the next time and for Save Run As. */
async function withValues(context: EditorContext, shown: Shown, task: Task): Promise<Run> {
  const { current } = context;
  const spec = specOf(shown.run);
  const { explain, ...options } = checkOptions(vscode.Uri.file(spec.file));
  if (!needsValues(shown)) return explain || shown.imported ? shown.run : ranOnce(shown.run);
  const run = await withRecording(shown.run, spec, { ...options, ...task });
  if (run.recording && current.run?.id === run.id && !current.shown?.running) {
    current.update({ ...current.run, recording: run.recording });
    await current.save(current.run);
  }
  return run;
}

async function locationsOf(run: Run): Promise<string[]> {
  const uris = await Promise.all(run.sources.map((source) => uriOfSource(run, source)));
  return uris.map((uri) => (uri.scheme === 'file' ? uri.fsPath : String(uri)));
}

export function inlineAdapter(
  context: EditorContext,
  { __shown, __picked }: Configuration,
): vscode.DebugAdapterDescriptor {
  /** Held here, so that Restart replays this run even if another is on show by then. */
  let shown = __shown && context.current.required();

  const launcher: Launcher = async (attributes, task) => {
    if (shown) {
      shown = { ...shown, run: await withValues(context, shown, task) };
      const { run, prediction } = shown;
      return { run, model: prediction?.model, locations: await locationsOf(run), ...__shown };
    }
    const launch = launchOf(attributes);
    if ('run' in launch) {
      const { run: saved, model } = await openSaved(launch.run, attributes);
      await context.current.showImported(saved, model);
      const given = saved.predictions.find((each) => each.model === model);
      if (given) await context.current.addPrediction(given);
      const run = await context.current.opened(saved);
      return { run, model, locations: await locationsOf(run) };
    }
    const uri = vscode.Uri.file(launch.program);
    const spec = { ...(await specFor(uri, __picked ?? launch.entry)), ...projectIn(attributes) };
    const options = { ...checkOptions(uri), ...limitsIn(attributes), ...task };
    const askers = askersIn(attributes);
    const recorded = options.explain
      ? recordCall(spec, askers, options)
      : check(spec, { ...options, models: askers }).then(ranOnce);
    const run = await notingStart(spec, recorded, badCallIn);
    await context.current.show(run, { save: false, report: false });
    return { run, locations: await locationsOf(run) };
  };
  return new vscode.DebugAdapterInlineImplementation(new ReplaySession(launcher));
}
