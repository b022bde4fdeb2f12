/** From a command, F5 or a launch configuration to a debug session. */
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, messageOf } from '../../core/errors';
import { abbreviate } from '../../core/format';
import type { Run } from '../../core/run';
import { launchOf, readAttributes, type Launched } from '../../debug/launch';
import { callText, shortCall } from '../../check/report/call';
import { lacksValues } from '../../check/record';
import { checkpointsOf, debuggable } from '../../check/report/view/checkpoints';
import { DIVERGENCE_REQUESTS, WRONG_CHECKPOINT_REQUEST } from '../../debug/protocol';
import { pickFunction } from '../calls/function';
import { pickCall } from '../calls/picker';
import { mayRunCode } from '../consent';
import { invocationOfRun, isSameInvocation } from '../../core/invocation';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';
import { pathOf } from '../notebook/cells';
import { withoutIcons } from '../plain-text';
import { sourceIn, textOf } from '../run-documents';
import { checkOptions } from '../settings';
import type { CallSpec } from '../target';

type Opening = Pick<Launched, 'atDivergence' | 'atCheckpoint'>;

/** The launch attributes, and what only the extension's own commands set. */
export interface Configuration extends vscode.DebugConfiguration {
  /** Replays the run that is on show. */
  __shown?: Opening;
  /** The call that the user picked, which may be a test. */
  __picked?: CallSpec;
}

const named = (what: string): Configuration => ({
  type: 'foretrace',
  request: 'launch',
  name: withoutIcons(abbreviate(what, 60)),
  stopOnEntry: true,
});

const replayOf = (run: Run, opening: Opening = {}): Configuration => ({
  ...named(shortCall(run.target, 60)),
  __shown: opening,
});

/** A run from a file never runs code, and nor does one whose code must run only once. */
export function needsValues({ run, imported }: Shown): boolean {
  const file = vscode.Uri.file(path.join(run.target.root, run.target.file));
  const canRepeat = run.actual.trace?.recorder !== 'debugger' && !imported;
  return lacksValues(run) && canRepeat && checkOptions(file).explain;
}

/** F5 with no launch.json asks for a call. Undefined if the user gives none. */
export async function withCall(
  context: EditorContext,
  given: Configuration,
): Promise<Configuration | undefined> {
  if (given.request) return given;
  const target = await pickFunction(undefined, undefined, { orScript: true });
  const call = target && (await pickCall(context, target));
  if (!target || !call) return undefined;
  const { document } = target;
  const { run, imported, changed } = context.current.shown ?? {};
  // The run on show has the predictions, so it is the better one to step through.
  const isShown =
    run !== undefined &&
    !imported &&
    changed?.length === 0 &&
    run.actual.trace !== null &&
    run.sources.length === 1 &&
    sourceIn(run, document)?.text === textOf(document) &&
    !run.target.cells &&
    isSameInvocation(invocationOfRun(run.target), call) &&
    (!call.script || run.target.function === (call.function ?? null));
  if (isShown) return { ...given, ...replayOf(run) };
  const what = callText({ ...call, file: document.fileName });
  return { ...given, ...named(what), program: pathOf(document.uri), call: what, __picked: call };
}

/** Makes paths absolute, and asks before any code runs. Undefined if the user declines. */
export async function readyToLaunch(
  context: EditorContext,
  folder: vscode.WorkspaceFolder | undefined,
  given: Configuration,
): Promise<Configuration | undefined> {
  if (given.__shown) {
    return !needsValues(context.current.required()) || (await mayRunCode(context))
      ? given
      : undefined;
  }
  const attributes = readAttributes(given);
  if ('program' in launchOf(attributes) && !(await mayRunCode(context))) return undefined;
  const paths = (['program', 'prediction', 'run', 'root', 'envFile'] as const).flatMap((name) => {
    const file = attributes[name];
    return file ? [[name, path.resolve(folder?.uri.fsPath ?? '', file)] as const] : [];
  });
  return { ...given, ...Object.fromEntries(paths) };
}

async function start(configuration: Configuration): Promise<void> {
  const active = vscode.debug.activeDebugSession;
  if (active?.type === 'foretrace') await vscode.debug.stopDebugging(active);
  // Unsaved text is what ran, so there is no need to save it.
  await vscode.debug.startDebugging(undefined, configuration, { suppressSaveBeforeStart: true });
}

async function debugCurrent(context: EditorContext, atDivergence: boolean): Promise<void> {
  const { run, prediction } = context.current.required();
  if (atDivergence && !prediction?.judgement?.trace?.divergence) {
    throw new InputError('not-in-run', 'This run has no divergence.', 'Use Step Through This Run.');
  }
  await start(replayOf(run, { atDivergence }));
}

export const debugDivergence = (context: EditorContext): Promise<void> =>
  debugCurrent(context, true);

/** `index` is into `question.checkpoints`. By default, the wrong one that is least deep. */
export async function debugCheckpoint(context: EditorContext, index: unknown): Promise<void> {
  const { run, prediction } = context.current.required();
  const wrong = debuggable(checkpointsOf(run, prediction));
  const chosen = wrong.find((each) => each.index === index) ?? wrong[0];
  if (!chosen) {
    throw new InputError(
      'not-in-run',
      'No checkpoint is wrong at a visit that the call came to.',
      'Use Step Through This Run.',
    );
  }
  // The value is the point, and by itself the editor shows variables only for its first session.
  await vscode.commands.executeCommand('workbench.view.debug');
  await start(replayOf(run, { atCheckpoint: chosen.index }));
}

/** A saved run, if the Explorer names one; else the run on show. */
export function debugRun(context: EditorContext, file: unknown): Promise<void> {
  if (!(file instanceof vscode.Uri) || !file.path.endsWith('.ftrace')) {
    return debugCurrent(context, false);
  }
  return start({ ...named(path.basename(file.fsPath)), run: file.fsPath });
}

async function askReplay(request: string): Promise<void> {
  const session = vscode.debug.activeDebugSession;
  if (session?.type !== 'foretrace') {
    throw new InputError('not-ready', 'No run is being replayed.', 'Use Debug First Divergence.');
  }
  try {
    await session.customRequest(request);
  } catch (error) {
    vscode.window.setStatusBarMessage(withoutIcons(messageOf(error)), 4000);
  }
}

export const nextDivergence = (): Promise<void> => askReplay(DIVERGENCE_REQUESTS.next);
export const nextWrongCheckpoint = (): Promise<void> => askReplay(WRONG_CHECKPOINT_REQUEST);
export const previousDivergence = (): Promise<void> => askReplay(DIVERGENCE_REQUESTS.previous);
