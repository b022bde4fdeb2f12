/** Small things that several features ask of the editor. */
import * as vscode from 'vscode';
import { printable } from '../core/printable';
import { withoutLinks } from './plain-text';

export const CELL_SCHEME = 'vscode-notebook-cell';

/** Whether the user presses a dialog's one button. */
export async function confirmed(
  question: string,
  button: string,
  detail?: string,
): Promise<boolean> {
  const options = { modal: true, detail: detail && printable(detail) };
  return (await vscode.window.showWarningMessage(question, options, button)) === button;
}

/** A notification whose button runs a command. */
export function offerCommand(
  message: string,
  button: string,
  command: string,
  ...args: unknown[]
): void {
  void vscode.window
    .showInformationMessage(withoutLinks(message), button)
    .then((choice) => choice && vscode.commands.executeCommand(command, ...args));
}

/** What `setContext` has set, since the editor does not tell. */
export const contextValues: Record<string, unknown> = {};

/** Sets `foretrace.NAME` for the manifest's `when` clauses. */
export function setContext(values: Record<string, unknown>): Promise<unknown> {
  Object.assign(contextValues, values);
  return Promise.all(
    Object.entries(values).map(([name, value]) =>
      vscode.commands.executeCommand('setContext', `foretrace.${name}`, value),
    ),
  );
}

export const onSettingChange = (name: string, listener: () => void): vscode.Disposable =>
  vscode.workspace.onDidChangeConfiguration(
    (change) => change.affectsConfiguration(name) && listener(),
  );

export const lensAt = (line: number, command: vscode.Command): vscode.CodeLens =>
  new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), command);

/** A line, counted from 1, without its indentation. */
export function codeRange(document: vscode.TextDocument, line: number): vscode.Range {
  const { range, firstNonWhitespaceCharacterIndex: indent } = document.lineAt(line - 1);
  return range.with(range.start.translate(0, indent));
}
