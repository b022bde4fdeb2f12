/**
 * Addresses for what Foretrace shows and the user does not own. A tab shows only an address's path,
 * so that is written for the user, and whatever else is needed goes in the query.
 */
import path from 'node:path';
import * as vscode from 'vscode';
import { isCell } from '../core/cells';

export const READ_ONLY_SCHEME = 'foretrace';

const IN_HISTORY = '/Runs/';

const texts = new Map<string, string>();
const changed = new vscode.EventEmitter<vscode.Uri>();

export function serveReadOnlyDocuments(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(READ_ONLY_SCHEME, {
    onDidChange: changed.event,
    // After a reload the text is gone, and the editor closes the tab.
    provideTextDocumentContent: (uri) => texts.get(String(uri)),
  });
}

/** A source's name with the ending that sets its language, which a cell's lacks. */
export const withEnding = (file: string): string => (isCell(file) ? `${file}.py` : file);

/**
 * An address at which the editor finds this text. The path's ending sets its language, and `owner`,
 * such as a run's id, tells it from others with the same path.
 */
export function readOnlyDocument(path: string, text: string, owner = ''): vscode.Uri {
  const uri = vscode.Uri.from({ scheme: READ_ONLY_SCHEME, path, query: owner });
  const before = texts.get(String(uri));
  texts.set(String(uri), text);
  if (before !== undefined && before !== text) changed.fire(uri);
  return uri;
}

/** The address at which to open a file of the history. */
export const inHistory = (file: string): vscode.Uri =>
  vscode.Uri.from({
    scheme: READ_ONLY_SCHEME,
    path: IN_HISTORY + path.basename(file),
    query: file,
  });

export const isInHistory = (uri: vscode.Uri): boolean =>
  uri.scheme === READ_ONLY_SCHEME && uri.path.startsWith(IN_HISTORY);

/** The file behind such an address. Any other stays as it is. */
export const onDisk = (uri: vscode.Uri): vscode.Uri =>
  isInHistory(uri) ? vscode.Uri.file(uri.query) : uri;
