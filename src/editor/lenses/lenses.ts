import * as vscode from 'vscode';
import { WHOLE_SCRIPT } from '../../core/script';
import type { EditorContext } from '../context';
import { cellAt } from '../notebook/cells';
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
    (uri.scheme === 'file' || (cellAt(uri) && document.languageId === 'python')) &&
    vscode.workspace.getConfiguration('foretrace', document).get('codeLens');
  const found = wanted ? await functionsIn(document, token) : { functions: [], script: null };
  // Unlike an empty list, this leaves the old lenses in place until the next request.
  if (found === undefined) throw new vscode.CancellationError();
  const { summary, lifted } = context.current.shown
    ? (await import('./summary')).runLenses(context, document, changed)
    : { summary: [], lifted: [] };
  const summaryLine = (summary[0]?.range.start.line ?? -1) + 1;
  const callable = found.functions.filter(
    ({ template, test }) => template !== null || test !== null,
  );
  const script = found.script ? [{ startLine: found.script.line, name: WHOLE_SCRIPT }] : [];
  const starts = [...script, ...callable].flatMap(({ startLine, name }) => {
    const [what, suffix] = name === WHOLE_SCRIPT ? ['the script', ' script'] : ['a call', ''];
    const lens = (title: string, command: string, tooltip: string): vscode.CodeLens =>
      lensAt(startLine, { title, command, tooltip, arguments: [uri, name] });
    const predict = lens(
      `$(play) Predict & run${suffix}`,
      'foretrace.predictAndRun',
      `Ask the model what ${what} will do, and run it`,
    );
    const measure = lens(
      suffix ? 'Measure script' : 'Measure only',
      'foretrace.measure',
      `Run ${what}, and ask no model`,
    );
    return startLine === summaryLine ? [predict] : [predict, measure];
  });
  // A line's lenses keep this order, and the verdict must not be the one to be cut off.
  return [...summary, ...lifted, ...starts];
}
