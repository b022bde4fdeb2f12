/** Watches the files that a result was measured on, in editors and on disk. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { fileHolding } from '../core/cells';
import { isInside, realPath } from '../host/files';
import type { Basis } from '../results/kind';
import { ChangeFinder, type Unsaved } from '../results/stale';
import { codeCells, contentOf, openNotebooks } from './notebook/cells';
import { localPaths, textOf } from './run-documents';

/** Edits and writes come in bursts. */
const GATHER_MS = 50;

/**
 * Where the project of a result from a file is on this machine. Such a result may name any root,
 * so only what is open or in the workspace counts.
 */
export function rootHere({ root, file: source }: Pick<Basis, 'root' | 'file'>): string | undefined {
  const file = fileHolding(source);
  const recorded = path.join(root, file);
  const { textDocuments, notebookDocuments } = vscode.workspace;
  const isOpen = [...textDocuments, ...notebookDocuments].some(
    ({ uri }) => uri.scheme === 'file' && realPath(uri.fsPath) === recorded,
  );
  const found = isOpen ? recorded : localPaths(root, file).find(existsSync);
  return found && realPath(path.resolve(found, path.relative(recorded, root)));
}

function unsavedNow(): Unsaved {
  const edited = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file',
  );
  return {
    texts: new Map(edited.map((document) => [realPath(document.fileName), textOf(document)])),
    notebooks: new Map(
      openNotebooks().map((notebook) => [
        realPath(notebook.uri.fsPath),
        () => codeCells(notebook).map(contentOf),
      ]),
    ),
  };
}

/** The editor watches its workspace already. */
function foldersOutside(root: string, files: string[]): string[] {
  const inside = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => realPath(uri.fsPath));
  const folders = new Set(files.map((file) => path.dirname(path.join(root, file))));
  return [...folders].filter((folder) => !inside.some((each) => isInside(each, folder)));
}

/** Tells `onLook` which files differ: at once, and whenever that may have changed. */
export function watchChanges(
  basis: Basis,
  { imported }: { imported: boolean },
  onLook: (changed: string[]) => void,
): vscode.Disposable {
  const finder = new ChangeFinder(basis);
  const files = [basis.file, ...basis.digests.keys()].map(fileHolding);
  const names = new Set(files.map((file) => path.basename(file)));
  const watchers = new Map<string, vscode.Disposable>();
  let timer: NodeJS.Timeout | undefined;
  let looks = 0;

  const look = async (): Promise<void> => {
    timer = undefined;
    const [own, root] = [++looks, imported ? rootHere(basis) : basis.root];
    for (const folder of root ? foldersOutside(root, files) : []) {
      if (!watchers.has(folder))
        watchers.set(folder, watch(new vscode.RelativePattern(vscode.Uri.file(folder), '*')));
    }
    const changed = root ? await finder.changedIn(root, unsavedNow()) : [];
    if (own === looks) onLook(changed);
  };
  const lookSoon = (): void => void (timer ??= setTimeout(() => void look(), GATHER_MS));
  const touched = ({ fsPath }: vscode.Uri): unknown =>
    names.has(path.basename(fsPath)) && lookSoon();
  const watch = (pattern: vscode.GlobPattern): vscode.Disposable => {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    watcher.onDidChange(touched);
    // Of a folder that comes or goes, the editor does not name the files.
    watcher.onDidCreate(lookSoon);
    watcher.onDidDelete(lookSoon);
    return watcher;
  };

  const { workspace, window } = vscode;
  const listeners = vscode.Disposable.from(
    watch('**/*'),
    workspace.onDidChangeTextDocument(({ document }) => touched(document.uri)),
    workspace.onDidOpenTextDocument(({ uri }) => touched(uri)),
    workspace.onDidCloseTextDocument(({ uri }) => touched(uri)),
    workspace.onDidChangeNotebookDocument(({ notebook }) => touched(notebook.uri)),
    workspace.onDidCloseNotebookDocument(({ uri }) => touched(uri)),
    // The user's settings may keep a folder from being watched.
    window.onDidChangeWindowState(({ focused }) => focused && lookSoon()),
  );
  void look();
  return new vscode.Disposable(() => {
    looks++;
    clearTimeout(timer);
    vscode.Disposable.from(listeners, ...watchers.values()).dispose();
  });
}
