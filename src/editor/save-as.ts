import path from 'node:path';
import * as vscode from 'vscode';
import { writeWhole } from '../host/files';
import { formFor, formsOf } from '../results/forms';
import type { Form, ResultKind } from '../results/kind';
import { withoutIcons } from './plain-text';

export async function saveResultAs<Result>(
  kind: ResultKind<Result>,
  result: Result,
): Promise<void> {
  const name = kind.stem(result) + (kind.extension ?? '.html');
  const choices = [kind.extension ?? '.csv', '.html or .md'].join(', ');
  const title = `Save the ${kind.name}, with its source, as ${choices}`;
  await saveAs(title, name, formsOf(kind), result);
}

/**
 * Asks where to save, and writes the form that the chosen name ends in, or else that of `name`.
 * Gives the file, unless the user cancelled.
 */
export async function saveAs<Result>(
  title: string,
  name: string,
  forms: Form<Result>[],
  result: Result,
): Promise<vscode.Uri | undefined> {
  const usual = formFor(forms, name)!;
  const [folder] = vscode.workspace.workspaceFolders ?? [];
  const uri = await vscode.window.showSaveDialog({
    title,
    defaultUri: folder && vscode.Uri.joinPath(folder.uri, name),
    // The dialog knows only a name's last ending, and would add to one such as `.speedscope.json`.
    filters: Object.fromEntries(
      [usual, ...forms].map(({ label, extension }) => [label, extension.split('.').slice(-1)]),
    ),
  });
  if (!uri) return undefined;
  writeWhole(uri.fsPath, await (formFor(forms, uri.fsPath) ?? usual).render(result));
  vscode.window.setStatusBarMessage(withoutIcons(`Saved ${path.basename(uri.fsPath)}`), 5000);
  return uri;
}
