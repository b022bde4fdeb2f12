/** How much room there is for notes and lenses. The editor does not tell its width, but a report does. */
import * as vscode from 'vscode';
import { CELL_SCHEME, onSettingChange } from '../ui';

/** An editor that has the window to itself is about this much wider than one of two. */
const ALONE = 1.6;
/** A notebook's cell has margins of its own. */
const CELL_MARGIN = 6;
/** A lens's letters are narrower than the code's. */
const LENS_LETTERS = 1.3;

/** In pixels: the gutter with the scroll bar, and a letter of the minimap. A letter of code is a share of its font's size. */
const [MARGINS, MINIMAP_LETTER, LETTER] = [82, 1, 0.6];

const resized = new vscode.EventEmitter<void>();
/** How many columns of code an editor as wide as the report holds. */
let besideReport = Infinity;

/** Give nothing once the report is closed. */
export function noteReportWidth(pixels = Infinity): void {
  const editor = vscode.workspace.getConfiguration('editor');
  const letter =
    editor.get('fontSize', 14) * LETTER + (editor.get('minimap.enabled') ? MINIMAP_LETTER : 0);
  const columns = Math.floor((pixels - MARGINS) / letter);
  if (columns === besideReport) return;
  besideReport = columns;
  resized.fire();
}

export const isSplit = (): boolean => vscode.window.tabGroups.all.length > 1;

/** The column of code by which notes must end. */
export function noteColumns({ uri }: vscode.TextDocument): number {
  const columns = vscode.workspace.getConfiguration('foretrace').get('noteColumns', 72);
  // A wide report may have taken its room from the code, so its width can only lower the setting.
  const room = isSplit() ? Math.min(columns, besideReport) : columns * ALONE;
  return room - (uri.scheme === CELL_SCHEME ? CELL_MARGIN : 0);
}

/** A lens starts where the code of its line does. */
export const lensChars = (document: vscode.TextDocument, line: number): number =>
  (noteColumns(document) - document.lineAt(line - 1).firstNonWhitespaceCharacterIndex) *
  LENS_LETTERS;

/** Calls `listener` when the room may have changed. */
export const onRoomChange = (listener: () => void): vscode.Disposable =>
  vscode.Disposable.from(
    onSettingChange('foretrace.noteColumns', listener),
    resized.event(listener),
    vscode.window.tabGroups.onDidChangeTabGroups(
      ({ opened, closed }) => opened.length + closed.length > 0 && listener(),
    ),
  );
