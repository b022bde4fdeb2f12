import * as vscode from 'vscode';
import type { EditorContext } from '../context';
import { lensAt } from '../ui';
import { functionsIn } from './functions';

export async function lensesFor(
  context: EditorContext,
  document: vscode.TextDocument,
  token: vscode.CancellationToken,
  changed: vscode.EventEmitter<void>,
): Promise<vscode.CodeLens[]> {
  const { uri } = document;
  const wanted =
    uri.scheme === 'file' &&
    vscode.workspace.getConfiguration('foretrace', document).get('codeLens');
  const functions = wanted ? await functionsIn(document, token) : [];
  // Unlike an empty list, this leaves the old lenses in place until the next request.
  if (functions === undefined) throw new vscode.CancellationError();
  const summary = context.current.shown
    ? (await import('./summary')).summaryLenses(context, document, changed)
    : [];
  const summaryLine = (summary[0]?.range.start.line ?? -1) + 1;
  const starts = functions
    .filter(({ template, test }) => template !== null || test !== null)
    .flatMap(({ startLine, name }) => {
      const lens = (title: string, command: string, tooltip: string): vscode.CodeLens =>
        lensAt(startLine, { title, command, tooltip, arguments: [uri, name] });
      const predict = lens(
        '$(play) Predict & run',
        'foretrace.predictAndRun',
        'Ask the model what a call will do, and run it',
      );
      const measure = lens('Measure only', 'foretrace.measure', 'Run a call, and ask no model');
      return startLine === summaryLine ? [predict] : [predict, measure];
    });
  return [...starts, ...summary];
}
