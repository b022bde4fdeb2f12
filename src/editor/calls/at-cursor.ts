import * as vscode from 'vscode';
import type { Run } from '../../core/run';
import type { EditorContext } from '../context';
import { codeIn } from '../notebook/cells';
import { sourceIn } from '../run-documents';
import { isOnDisk } from '../target';
import { functionAtCursor, type PickedFunction } from './function';

/** Whether the run is of this function, as it is written now. */
function isRunOf(run: Run, { document, function: { name, test } }: PickedFunction): boolean {
  const { target } = run;
  const source = sourceIn(run, document);
  // A test's id begins with its file, and that of one of its cases goes on past it.
  const isOwn = name === target.function || (test !== null && target.test?.includes(test));
  return source?.file === target.file && source.text === codeIn(document) && Boolean(isOwn);
}

/**
 * Puts a run of the cursor's function on show, by measuring a call of it if need be. Where the
 * cursor is in none, the run on show will do. False if that leaves no such run.
 */
export async function showRunAtCursor({ current }: EditorContext): Promise<boolean> {
  const [before, cursor] = [current.run, await functionAtCursor()];
  if (before && (!cursor || !isOnDisk(cursor.document.uri) || isRunOf(before, cursor))) return true;
  await vscode.commands.executeCommand('foretrace.measure');
  return current.run !== undefined && current.run.id !== before?.id;
}
