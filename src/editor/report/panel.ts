/** The report of whichever run is current. */
import * as vscode from 'vscode';
import { RUN } from '../../check/kind';
import { callTreeIn, PROFILE_FORMS } from '../../check/profile/forms';
import { shortCall } from '../../check/report/call';
import { runDocument } from '../../check/report/document';
import type { Action, Doc } from '../../document/blocks';
import { renderHtml } from '../../document/html';
import { PageMessage, WidthMessage, type HostMessage } from '../../document/messages';
import { withStaleNotice } from '../../results/stale';
import { reportActions } from '../actions';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';
import { goToLine } from '../overlay/commands';
import { noteReportWidth } from '../overlay/room';
import { GALLERY, isInSight, openPage } from '../page';
import { saveAs, saveResultAs } from '../save-as';

let panel: vscode.WebviewPanel | undefined;

const titleOf = ({ run }: Shown): string => `Report: ${shortCall(run.target, 32)}`;

/** `first` are buttons to go before the usual ones. */
export const documentOf = (shown: Shown, first: Action[] = []): Doc =>
  runDocument(shown.run, {
    actions: [...first, ...reportActions(shown)],
    status: shown.waiting.length > 0 ? `Waiting for ${shown.waiting.join(', ')}…` : null,
  });

const reportOf = (shown: Shown): Doc => withStaleNotice(documentOf(shown), shown.changed);

function refresh(shown: Shown | undefined): void {
  if (!panel || !shown) return void panel?.dispose();
  const { run, prediction } = shown;
  const post = (message: HostMessage): void => void panel?.webview.postMessage(message);
  panel.title = titleOf(shown);
  // Posted even for another run: the editor would scroll a new page to the old one's place.
  post({ type: 'view', view: reportOf(shown) });
  if (prediction) post({ type: 'select', tab: run.predictions.indexOf(prediction) });
}

/** What a run's report may post. */
export const ReportMessage = PageMessage.or(WidthMessage);

async function receive(context: EditorContext, posted: unknown): Promise<void> {
  const message = ReportMessage.parse(posted);
  if (message.type === 'width') return noteReportWidth(message.pixels);
  const { current } = context;
  const { shown } = current;
  if (!shown) return;
  if (message.type === 'ready') return refresh(shown);
  if (message.type === 'reveal') return goToLine(context, shown.run, message.file, message.line);
  const selected = shown.run.predictions[message.tab ?? -1];
  if (selected && selected !== shown.prediction) current.showMarksOf(selected.model);
  if (
    message.type === 'action' &&
    reportActions(current.required()).some(({ id }) => id === message.id)
  )
    await vscode.commands.executeCommand(message.id, message.item);
}

export function showReport(context: EditorContext, options?: { preserveFocus?: boolean }): void {
  const focus = !options?.preserveFocus;
  // Without the focus it was not asked for, so it does not cover the lessons that led to the run.
  if (!focus && isInSight(GALLERY)) return;
  const shown = context.current.required();
  if (panel) return panel.reveal(undefined, !focus);
  const following = context.current.onDidChange(refresh);
  panel = openPage(context, {
    id: 'foretrace.report',
    title: titleOf(shown),
    html: renderHtml(reportOf(shown)),
    focus,
    onMessage: (posted) => receive(context, posted),
    onClose() {
      following.dispose();
      noteReportWidth();
      panel = undefined;
    },
  });
}

export const exportRun = ({ current }: EditorContext): Promise<void> =>
  saveResultAs(RUN, current.finished().run);

/** The editor draws a `.cpuprofile` itself, so that one is opened. */
export async function exportProfile({ current }: EditorContext): Promise<void> {
  const { run } = current.finished();
  callTreeIn(run);
  const picked = await vscode.window.showQuickPick(
    PROFILE_FORMS.map((form) => ({ label: form.label, description: form.extension, form })),
    { title: 'Export the profile in which form?' },
  );
  if (!picked) return;
  const { form } = picked;
  const uri = await saveAs(`Save the ${form.label}`, RUN.stem(run) + form.extension, [form], run);
  if (uri?.path.endsWith('.cpuprofile')) await vscode.commands.executeCommand('vscode.open', uri);
}
