/** Which of an open notebook's cells are those of a run, after any moves and edits. */
import type * as vscode from 'vscode';
import { findCells } from '../../check/report/overlay/moved-cells';
import { beginWith } from '../../core/cells';
import type { Run } from '../../core/run';
import { codeCells, contentOf } from './cells';

/** By a run's id, the address of each of its cells. A cell keeps its address when it moves. */
const addresses = new WeakMap<vscode.NotebookDocument, Map<string, (string | undefined)[]>>();

/** One for each cell of the run, or undefined where that is gone. */
export function cellsNow(
  { id, target }: Run,
  notebook: vscode.NotebookDocument,
): (vscode.NotebookCell | undefined)[] {
  const byRun = addresses.get(notebook) ?? new Map<string, (string | undefined)[]>();
  const cells = codeCells(notebook);
  const now = cells.map((cell) => ({ id: cell.document.uri.toString(), ...contentOf(cell) }));
  const found = findCells(target.cells ?? [], now, byRun.get(id));
  // A cell that is deleted may come back by Undo, at its old address.
  const kept = found.map((index, at) => now[index]?.id ?? byRun.get(id)?.[at]);
  addresses.set(notebook, byRun.set(id, kept));
  return found.map((index) => cells[index]);
}

/** Whether the run's cells would run as they did: none is edited, moved, added or gone. */
export const isAsItRan = ({ target }: Run, notebook: vscode.NotebookDocument): boolean =>
  beginWith(codeCells(notebook).map(contentOf), target.cells ?? []);
