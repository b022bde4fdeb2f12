import * as vscode from 'vscode';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';
import { sourceIn } from '../run-documents';
import { isOnDisk } from '../target';
import { functionAtCursor, type PickedFunction } from './function';

/** Whether the run is of this function, with the code as it is now. */
function isRunOf({ run, changed }: Shown, { document, function: found }: PickedFunction): boolean {
  const [{ target }, { name, test }] = [run, found];
  // A test's id begins with its file, and that of one of its cases goes on past it.
  const isOwn = name === target.function || (test !== null && target.test?.includes(test));
  return Boolean(isOwn) && changed.length === 0 && sourceIn(run, document)?.file === target.file;
}

/**
 * Puts a run of the cursor's function on show, by measuring a call of it if need be. Where the
 * cursor is in none, the run on show will do. False if that leaves no such run.
 */
export async function showRunAtCursor({ current }: EditorContext): Promise<boolean> {
  const [before, cursor] = [current.shown, await functionAtCursor()];
  if (before && (!cursor || !isOnDisk(cursor.document.uri) || isRunOf(before, cursor))) return true;
  await vscode.commands.executeCommand('foretrace.measure');
  return current.run !== undefined && current.run.id !== before?.run.id;
}
