import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import type { Run } from '../../core/run';
import { divergenceSpot } from '../../check/report/view/facts';
import { modelLabel, summaryLine } from '../../check/report/summary';
import type { EditorContext } from '../context';
import { columnOf } from '../notebook/cells';
import { withoutIcons } from '../plain-text';
import { revealLine } from '../run-documents';
import { codeRange } from '../ui';
import { placementsOf } from './placements';

/** Goes to where a line is now, or to the run's own copy if the line has been changed. */
export async function goToLine(
  context: EditorContext,
  run: Run,
  file: string,
  line: number,
): Promise<void> {
  const editors = run.id === context.current.run?.id ? vscode.window.visibleTextEditors : [];
  for (const { document, viewColumn } of editors) {
    const placement = placementsOf(context).of(document);
    const now = placement?.source.file === file ? placement.lineNow(line) : null;
    if (now === null) continue;
    const { start } = codeRange(document, now);
    await vscode.window.showTextDocument(document, {
      viewColumn: viewColumn ?? columnOf(document.uri),
      selection: new vscode.Range(start, start),
    });
    return;
  }
  await revealLine(run, file, line);
}

export async function goToDivergence(context: EditorContext): Promise<void> {
  const { run, prediction } = context.current.required();
  const spot = divergenceSpot(run, prediction);
  if (!spot)
    throw new InputError('not-in-run', 'This run has no divergence to go to.', 'See the report.');
  await goToLine(context, run, spot.file, spot.line);
  await vscode.commands.executeCommand('editor.action.showHover');
}

export async function switchMarks({ current }: EditorContext): Promise<void> {
  const { run, prediction: shown } = current.required();
  const items = run.predictions.map((prediction) => ({
    label: `$(${prediction === shown ? 'check' : 'blank'}) ${withoutIcons(modelLabel(prediction))}`,
    detail: withoutIcons(summaryLine(run, prediction)),
    model: prediction.model,
  }));
  const picked = await vscode.window.showQuickPick(items, { title: 'Whose marks show?' });
  if (picked) current.showMarksOf(picked.model);
}
