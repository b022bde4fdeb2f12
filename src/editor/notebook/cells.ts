/** The cells of the notebooks that are open, as the sources that they are to a run. */
import * as vscode from 'vscode';
import { cellFile, cellNumber, fileHolding, isOfNotebook, type Cell } from '../../core/cells';
import { InputError } from '../../core/errors';
import { withPlainLineEndings } from '../../host/files';
import { cellFrom, notebookText } from '../../languages/python/notebook/cell';
import { CELL_SCHEME } from '../ui';

/** The editor keeps a notebook's own metadata, and a cell's, under this key. */
const stored = ({ metadata }: { metadata: Record<string, unknown> }): { tags?: unknown } =>
  metadata.metadata ?? {};

export const openNotebooks = (): vscode.NotebookDocument[] =>
  vscode.workspace.notebookDocuments.filter(
    ({ uri }) => uri.scheme === 'file' && isOfNotebook(uri.fsPath),
  );

/** The editor takes a raw cell for code too. */
export const codeCells = (notebook: vscode.NotebookDocument): vscode.NotebookCell[] =>
  notebook
    .getCells()
    .filter(
      ({ kind, document }) =>
        kind === vscode.NotebookCellKind.Code && document.languageId !== 'raw',
    );

/** The code cell at this address, if it is one of a notebook on disk. */
export const cellAt = (uri: vscode.Uri): vscode.NotebookCell | undefined =>
  uri.scheme === CELL_SCHEME
    ? openNotebooks()
        .flatMap(codeCells)
        .find(({ document }) => document.uri.toString() === uri.toString())
    : undefined;

export const numberOf = (cell: vscode.NotebookCell): number =>
  codeCells(cell.notebook).indexOf(cell) + 1;

/** The path of a file, or the name that stands for a cell's. */
export function pathOf(uri: vscode.Uri): string {
  const cell = cellAt(uri);
  return cell ? cellFile(cell.notebook.uri.fsPath, numberOf(cell)) : uri.fsPath;
}

/** The other way round. It loads a cell's notebook, and does not show it. */
export async function uriOfPath(file: string): Promise<vscode.Uri> {
  const [uri, number] = [vscode.Uri.file(fileHolding(file)), cellNumber(file)];
  if (number === undefined) return uri;
  const cell = codeCells(await vscode.workspace.openNotebookDocument(uri))[number - 1];
  if (cell) return cell.document.uri;
  throw new InputError('out-of-date', `The notebook has no cell ${number}.`, 'Run another cell.');
}

const read = new WeakMap<vscode.NotebookCell, { key: string; cell: Cell }>();

/** As it would run now. */
export function contentOf(cell: vscode.NotebookCell): Cell {
  const { tags } = stored(cell);
  const key = JSON.stringify([cell.document.version, tags]);
  if (read.get(cell)?.key !== key)
    read.set(cell, { key, cell: cellFrom(cell.document.getText(), tags) });
  return read.get(cell)!.cell;
}

/** A document's code as a run has it: with plain line endings, and a cell's with no magics. */
export function codeIn(document: vscode.TextDocument): string {
  const cell = cellAt(document.uri);
  return cell ? contentOf(cell).text : withPlainLineEndings(document.getText());
}

/** All the code that shares a document's scope: its own, or that of every cell of its notebook. */
export function scopeOf(document: vscode.TextDocument): string {
  const notebook = cellAt(document.uri)?.notebook;
  return notebook
    ? codeCells(notebook)
        .map((cell) => contentOf(cell).text)
        .join('\n')
    : codeIn(document);
}

/** For `overrides`: the notebook of a file, as it stands in the editor and with no outputs. */
export function notebookOverride(file: string): Record<string, string> {
  const notebook = openNotebooks().find(({ uri }) => uri.fsPath === fileHolding(file));
  if (!notebook) return {};
  const cells = codeCells(notebook).map((cell) => ({
    text: cell.document.getText(),
    tags: stored(cell).tags,
  }));
  return { [notebook.uri.fsPath]: notebookText(cells, stored(notebook)) };
}

/** The column in which to show a document. A cell's editor has none of its own. */
export function columnOf(uri: vscode.Uri): vscode.ViewColumn {
  const notebook = cellAt(uri)?.notebook;
  const editor = notebook
    ? vscode.window.visibleNotebookEditors.find((each) => each.notebook === notebook)
    : vscode.window.visibleTextEditors.find(
        ({ document }) => document.uri.toString() === uri.toString(),
      );
  return editor?.viewColumn ?? vscode.ViewColumn.One;
}
