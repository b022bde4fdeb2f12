/** How much room there is for notes and lenses. The editor does not tell its width. */
import * as vscode from 'vscode';
import { CELL_SCHEME, onSettingChange } from '../ui';

/** An editor that has the window to itself is about this much wider than one of two. */
const ALONE = 1.6;
/** A notebook's cell has margins of its own. */
const CELL_MARGIN = 6;
/** A lens's letters are narrower than the code's. */
const LENS_LETTERS = 1.3;

export const isSplit = (): boolean => vscode.window.tabGroups.all.length > 1;

/** The column of code by which notes must end. */
export function noteColumns({ uri }: vscode.TextDocument): number {
  const columns = vscode.workspace.getConfiguration('foretrace').get('noteColumns', 72);
  return columns * (isSplit() ? 1 : ALONE) - (uri.scheme === CELL_SCHEME ? CELL_MARGIN : 0);
}

/** A lens starts where the code of its line does. */
export const lensChars = (document: vscode.TextDocument, line: number): number =>
  (noteColumns(document) - document.lineAt(line - 1).firstNonWhitespaceCharacterIndex) *
  LENS_LETTERS;

/** Calls `listener` when the room may have changed. */
export const onRoomChange = (listener: () => void): vscode.Disposable =>
  vscode.Disposable.from(
    onSettingChange('foretrace.noteColumns', listener),
    vscode.window.tabGroups.onDidChangeTabGroups(
      ({ opened, closed }) => opened.length + closed.length > 0 && listener(),
    ),
  );
