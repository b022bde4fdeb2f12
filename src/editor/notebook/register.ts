import * as vscode from 'vscode';
import { WHOLE_SCRIPT } from '../../core/script';
import type { EditorContext } from '../context';
import { onSettingChange } from '../ui';

/** A whole cell has its commands in its status bar, where a lens would crowd its first function's. */
function itemsFor({
  document,
  kind,
  notebook,
}: vscode.NotebookCell): vscode.NotebookCellStatusBarItem[] {
  const isPython = kind === vscode.NotebookCellKind.Code && document.languageId === 'python';
  const wanted = vscode.workspace.getConfiguration('foretrace', document).get('codeLens');
  if (!isPython || !wanted || notebook.uri.scheme !== 'file') return [];
  const item = (text: string, command: string, what: string): vscode.NotebookCellStatusBarItem => ({
    text,
    alignment: vscode.NotebookCellStatusBarAlignment.Right,
    command: { title: text, command, arguments: [document.uri, WHOLE_SCRIPT] },
    tooltip: `${what}. The earlier cells run first, in a process of Foretrace's own and not in your kernel.`,
  });
  return [
    item(
      '$(telescope) Predict & run cell',
      'foretrace.predictAndRun',
      'Ask the model what this cell will do, and run it',
    ),
    item('Measure cell', 'foretrace.measure', 'Run this cell, and ask no model'),
  ];
}

export function registerNotebooks(context: EditorContext): void {
  const changed = new vscode.EventEmitter<void>();
  context.own(
    changed,
    onSettingChange('foretrace.codeLens', () => changed.fire()),
    vscode.notebooks.registerNotebookCellStatusBarItemProvider('jupyter-notebook', {
      onDidChangeCellStatusBarItems: changed.event,
      provideCellStatusBarItems: itemsFor,
    }),
  );
}
