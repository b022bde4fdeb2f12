import * as vscode from 'vscode';
import { isCell } from '../core/cells';

export const READ_ONLY_SCHEME = 'foretrace';

const texts = new Map<string, string>();
const changed = new vscode.EventEmitter<vscode.Uri>();

export function serveReadOnlyDocuments(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(READ_ONLY_SCHEME, {
    onDidChange: changed.event,
    // After a reload the text is gone, and the editor closes the tab.
    provideTextDocumentContent: (uri) => texts.get(uri.path),
  });
}

/** A source's name with the ending that sets its language, which a cell's lacks. */
export const withEnding = (file: string): string => (isCell(file) ? `${file}.py` : file);

/** An address at which the editor finds this text. The path's ending sets its language. */
export function readOnlyDocument(path: string, text: string): vscode.Uri {
  const uri = vscode.Uri.from({ scheme: READ_ONLY_SCHEME, path });
  const before = texts.get(uri.path);
  texts.set(uri.path, text);
  if (before !== undefined && before !== text) changed.fire(uri);
  return uri;
}
