import path from 'node:path';
import * as vscode from 'vscode';
import { cellNumber, fileHolding, isCell } from '../core/cells';
import { realPath, withPlainLineEndings } from '../host/files';
import type { Source } from '../core/outline';
import type { Run } from '../core/run';
import { readSource } from '../languages/target';
import { cellAt, codeIn, columnOf, openNotebooks, uriOfPath } from './notebook/cells';
import { cellsNow, isAsItRan } from './notebook/following';
import { READ_ONLY_SCHEME, readOnlyDocument, withEnding } from './read-only';

/** Which documents hold a run's sources: the user's files, or the run's own copies of them. */

export const textOf = (document: vscode.TextDocument): string =>
  withPlainLineEndings(document.getText());

const copyPath = ({ file }: Source): string => `/As it ran/${withEnding(file)}`;

/** A saved run may name any root, so the workspace is searched and the disk at large is not. */
export function localPaths(root: string, name: string): string[] {
  const recorded = path.join(root, name);
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const inside = folders.flatMap((folder) => {
    const real = realPath(folder);
    return [recorded, path.join(real, name)].flatMap((file) => {
      const relative = path.relative(real, file);
      const outside = relative.split(path.sep)[0] === '..' || path.isAbsolute(relative);
      // Under the folder's own name, so that a linked folder does not open a second tab.
      return outside ? [] : [path.join(folder, relative)];
    });
  });
  return [...new Set(inside)];
}

/** The one of a run's files that is at a path: where it ran, or alike in the workspace. */
function fileAt<File extends Pick<Source, 'file'>>(
  run: Run,
  files: File[],
  fsPath: string,
  isAlike: (file: File) => boolean,
): File | undefined {
  const real = realPath(fsPath);
  const is = (file: string): boolean => path.relative(file, real) === '';
  return (
    files.find(({ file }) => is(path.join(run.target.root, file))) ??
    files.find(
      (each) =>
        path.basename(each.file) === path.basename(real) &&
        localPaths(run.target.root, each.file).map(realPath).some(is) &&
        isAlike(each),
    )
  );
}

/** The notebook that a run was made in, if it is open. */
export const notebookOf = (run: Run): vscode.NotebookDocument | undefined =>
  run.target.cells &&
  openNotebooks().find((notebook) =>
    fileAt(run, [{ file: fileHolding(run.target.file) }], notebook.uri.fsPath, () =>
      isAsItRan(run, notebook),
    ),
  );

/** The source that a document stands for, though it may have been edited since. */
export function sourceIn(run: Run, document: vscode.TextDocument): Source | undefined {
  const { scheme, fsPath } = document.uri;
  if (scheme === READ_ONLY_SCHEME) {
    const { path: shown, query } = document.uri;
    return run.sources.find((source) => query === run.id && copyPath(source) === shown);
  }
  const cell = cellAt(document.uri);
  if (cell && cell.notebook === notebookOf(run)) {
    const number = cellsNow(run, cell.notebook).indexOf(cell) + 1;
    return run.sources.find(({ file }) => cellNumber(file) === number);
  }
  if (scheme !== 'file') return undefined;
  return fileAt(run, run.sources, fsPath, ({ text }) => textOf(document) === text);
}

/** Where a source can be read just as it ran: the user's file if it is the same, else a copy. */
export async function uriOfSource(run: Run, source: Source): Promise<vscode.Uri> {
  const open = vscode.workspace.textDocuments.filter(
    (document) => document.uri.scheme !== READ_ONLY_SCHEME && sourceIn(run, document) === source,
  );
  const same = open.find((document) => codeIn(document) === source.text);
  if (same) return same.uri;
  const isOpen = open.length > 0 || (isCell(source.file) && notebookOf(run));
  for (const file of isOpen ? [] : localPaths(run.target.root, source.file)) {
    try {
      if ((await readSource(file)) === source.text) return await uriOfPath(file);
    } catch {
      // The copy stands in for a file that is gone.
    }
  }
  return readOnlyDocument(copyPath(source), source.text, run.id);
}

/** Shows a line of one of the run's files, in the column that has the file if one does. */
export async function revealLine(run: Run, file: string, line: number): Promise<void> {
  const source = run.sources.find((candidate) => candidate.file === file);
  if (!source) return;
  const uri = await uriOfSource(run, source);
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(uri, { selection, viewColumn: columnOf(uri) });
}

/** Brings the target function into view, unless its file is on screen as it ran. */
export async function revealTarget(run: Run): Promise<void> {
  const source = run.sources[0]!;
  const onScreen = vscode.window.visibleTextEditors.some(
    ({ document }) => sourceIn(run, document) === source && codeIn(document) === source.text,
  );
  const target = source.outline.functions.find(({ name }) => name === run.target.function);
  if (!onScreen) await revealLine(run, source.file, target?.line ?? 1);
}
