import * as vscode from 'vscode';
import { InputError } from '../core/errors';
import type { Run } from '../core/run';
import { shortLabel } from '../check/report/overlay/lens';
import { renderTraceDiff } from '../check/report/text/diff';
import { renderTraceText } from '../check/report/text/listing';
import type { EditorContext } from './context';
import { readOnlyDocument } from './read-only';

/** Past this, the middles of loops are left out, so that the listing still reaches the end. */
const MOST_FOLDED_STEPS = 20_000;

const listing = (run: Run, name: string, text: string): vscode.Uri =>
  readOnlyDocument(`/Trace/${name.replace(/[\\/]/g, '_')}.ftrace-text`, text, run.id);

export async function showTrace({ current }: EditorContext): Promise<void> {
  const { run } = current.required();
  const steps = run.actual.trace?.path.places.length ?? 0;
  const text = renderTraceText(run, { loops: steps > MOST_FOLDED_STEPS ? 'omit' : 'mark' });
  const uri = listing(run, run.target.function ?? (run.target.script ? 'script' : 'call'), text);
  await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Two });
  await vscode.commands.executeCommand('editor.foldAllMarkerRegions');
}

export async function diffTrace({ current }: EditorContext): Promise<void> {
  const { run, prediction } = current.required();
  if (!prediction)
    throw new InputError('not-in-run', 'This run has no prediction.', 'Use Predict & run.');
  const { predicted, actual } = renderTraceDiff(run, prediction);
  await vscode.commands.executeCommand(
    'vscode.diff',
    listing(run, `predicted by ${prediction.model}`, predicted),
    listing(run, `actual for ${prediction.model}`, actual),
    `Predicted by ${shortLabel(run, prediction)} ↔ Actual`,
    { viewColumn: vscode.ViewColumn.Two },
  );
}
