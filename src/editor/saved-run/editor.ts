import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import type { Run } from '../../core/run';
import { decodeText } from '../../host/files';
import { renderHtml } from '../../check/report/html';
import { parseRun, readRun } from '../../check/run-file';
import type { EditorContext } from '../context';
import { goToLine } from '../overlay/commands';
import { errorPage, moveAside, PAGE_OPTIONS } from '../page';
import { ReportMessage, viewOptions } from '../report/messages';

const RESTORE = { id: 'restore', label: 'Show marks on the code' };

async function read(uri: vscode.Uri): Promise<Run> {
  if (uri.scheme === 'file') return readRun(uri.fsPath);
  // Such as an older version, from source control.
  return parseRun(
    decodeText(await vscode.workspace.fs.readFile(uri)),
    path.posix.basename(uri.path),
  );
}

/** Shows an `.ftrace` file's report. It only reads: nothing in the file is run. */
export async function showSavedRun(
  context: EditorContext,
  uri: vscode.Uri,
  panel: vscode.WebviewPanel,
): Promise<void> {
  const { webview } = panel;
  let run: Run;
  try {
    run = await read(uri);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    webview.html = errorPage('This run cannot be opened', error);
    return;
  }
  let prediction = run.predictions[0] ?? null;
  const shown = { run, prediction, waiting: [], running: false, imported: true };
  const actions = [RESTORE, ...viewOptions(context, shown).actions];
  webview.options = PAGE_OPTIONS;
  webview.html = renderHtml(run, { actions });

  const receive = async (posted: unknown): Promise<void> => {
    const message = ReportMessage.parse(posted);
    if (message.type === 'ready') return;
    if ('prediction' in message) prediction = run.predictions[message.prediction ?? -1] ?? null;
    const { current } = context;
    const isCurrent = current.run?.id === run.id;
    if (isCurrent && prediction) current.showMarksOf(prediction.model);
    if (message.type === 'select') return;
    if (!isCurrent || (message.type === 'action' && message.id === RESTORE.id)) {
      await current.show(run, {
        imported: true,
        save: false,
        report: false,
        model: prediction?.model,
      });
      await moveAside(panel);
    }
    if (message.type === 'reveal') return goToLine(context, run, message.file, message.line);
    if (actions.slice(1).some(({ id }) => id === message.id)) {
      await vscode.commands.executeCommand(message.id);
    }
  };
  webview.onDidReceiveMessage((posted) => context.work.guard(() => receive(posted)));
}
