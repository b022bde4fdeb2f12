import * as vscode from 'vscode';
import { RUN } from '../../check/kind';
import { renderForClass } from '../../classroom/present';
import type { Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import { writeWhole } from '../../host/files';
import type { EditorContext } from '../context';
import { saveAs } from '../save-as';

/** The page opens on `shown`. If that is the user's own quiz answer, it goes in only if they ask. */
export async function savePresentation(
  { work }: EditorContext,
  run: Run,
  shown?: Prediction,
): Promise<void> {
  const isOwn = shown?.origin === 'person';
  // First, so that a run with nothing to present is refused before the dialog.
  const html = renderForClass(run, isOwn ? undefined : shown);
  const title = 'Save one page for a class. It holds the source that ran.';
  const page = { label: 'Web page', extension: '.html', render: () => html };
  const uri = await saveAs(title, `${RUN.stem(run)}.class.html`, [page], run);
  if (!uri || !isOwn) return;
  void work.guard(async () => {
    const message = 'Your own quiz answer was left out of the page.';
    if (await vscode.window.showInformationMessage(message, 'Put it in'))
      writeWhole(uri.fsPath, renderForClass(run, shown));
  });
}
