import * as vscode from 'vscode';
import { printable } from '../core/printable';
import { repeatQuestion, type ConfirmRepeat, type Repeated } from '../observe/repeats';
import type { EditorContext } from './context';
import { confirmed } from './ui';

const AGREED = 'agreedToRuns';

/** False in Restricted Mode, after saying why. */
export function isTrusted(): boolean {
  if (vscode.workspace.isTrusted) return true;
  void vscode.window
    .showWarningMessage(
      'Foretrace runs your code, so it waits until you trust this workspace.',
      'Manage workspace trust',
    )
    .then((choice) => choice && vscode.commands.executeCommand('workbench.trust.manage'));
  return false;
}

const hasAgreed = ({ extension }: EditorContext): boolean =>
  !vscode.workspace.getConfiguration('foretrace').get('confirmRuns') ||
  extension.workspaceState.get(AGREED, false);

/** Whether `mayRunManyTimes` would say yes without asking. */
export const mayRunUnasked = (context: EditorContext, uri: vscode.Uri): boolean =>
  vscode.workspace.isTrusted &&
  hasAgreed(context) &&
  !vscode.workspace.getConfiguration('foretrace', uri).get('runOnce');

/** The gate before any of the user's code runs: trust, and a notice once in each workspace. */
export async function mayRunCode(context: EditorContext): Promise<boolean> {
  if (!isTrusted()) return false;
  if (hasAgreed(context)) return true;
  const settings = vscode.workspace.getConfiguration('foretrace');
  const [always, once] = ['Run', 'Run once, trace only'];
  const choice = await vscode.window.showWarningMessage(
    'Foretrace runs your code, with your permissions.',
    {
      modal: true,
      detail:
        'Measuring time, memory and hot spots repeats the call, perhaps hundreds of times. If its ' +
        'first run writes a file, starts a program or opens a connection, you are asked before it ' +
        'is repeated. What native code does, such as a database driver, may go unnoticed.\n\n' +
        'Running it once records the trace and the result alone, in every workspace, until you ' +
        'turn off the setting foretrace.runOnce.',
    },
    always,
    once,
  );
  if (choice === undefined) return false;
  await context.extension.workspaceState.update(AGREED, true);
  if (choice === once) await settings.update('runOnce', true, vscode.ConfigurationTarget.Global);
  return true;
}

/** Asks whether code that has been seen to have side effects may run again. */
export function confirmRepeat(repeated: Repeated): ConfirmRepeat {
  return async (effects, mostRuns) => {
    const { seen, question, otherwise } = repeatQuestion(effects, mostRuns, repeated);
    const options = { modal: true, detail: printable(`${seen}\n\n${otherwise}`) };
    const [yes, no] = [{ title: 'Repeat' }, { title: "Don't repeat", isCloseAffordance: true }];
    return (await vscode.window.showWarningMessage(question, options, yes, no)) === yes;
  };
}

/** The gate for work that cannot keep to `foretrace.runOnce`, such as "a review". */
export async function mayRunManyTimes(
  context: EditorContext,
  uri: vscode.Uri | undefined,
  what: string,
): Promise<boolean> {
  if (!(await mayRunCode(context))) return false;
  if (!vscode.workspace.getConfiguration('foretrace', uri).get('runOnce')) return true;
  const detail = `The setting foretrace.runOnce is on, but ${what} runs your code many times.`;
  return confirmed('Run it many times?', 'Run', detail);
}
