import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { withPlainLineEndings } from '../../host/files';
import { textOf } from '../run-documents';

/** Changes the document from `before` to `after` in one edit, which one Undo takes back. It is not saved. */
export async function applyText(uri: vscode.Uri, before: string, after: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(uri);
  const [name, text] = [path.basename(uri.fsPath), textOf(document)];
  if (text !== after && text !== withPlainLineEndings(before))
    throw new InputError(
      'out-of-date',
      `${name} has changed since this version was made.`,
      'Review it again, so that none of your edits is lost.',
    );
  let [head, tail] = [0, 0];
  const most = Math.min(text.length, after.length);
  while (head < most && text[head] === after[head]) head++;
  head = text.slice(0, head).lastIndexOf('\n') + 1;
  while (head + tail < most && text.at(-1 - tail) === after.at(-1 - tail)) tail++;
  // By line and column, because the document's own line endings may be longer.
  const positionOf = (offset: number): vscode.Position => {
    const lines = text.slice(0, offset).split('\n');
    return new vscode.Position(lines.length - 1, lines.at(-1)!.length);
  };
  const start = positionOf(head);
  const edit = new vscode.WorkspaceEdit();
  if (text !== after)
    edit.replace(
      uri,
      new vscode.Range(start, positionOf(text.length - tail)),
      after.slice(head, after.length - tail),
    );
  if (!(await vscode.workspace.applyEdit(edit)))
    throw new InputError(
      'cannot-write',
      `${name} could not be edited.`,
      'Check that it is not read-only.',
    );
  await vscode.window.showTextDocument(document, {
    selection: new vscode.Range(start, start),
    preview: false,
  });
}
