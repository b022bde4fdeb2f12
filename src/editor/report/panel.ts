import * as vscode from 'vscode';
import { runDocument } from '../../check/report/document';
import { renderHtml } from '../../document/html';
import { PageMessage, type HostMessage } from '../../document/messages';
import type { EditorContext } from '../context';
import { goToLine } from '../overlay/commands';
import { GALLERY, isInSight, Page } from '../page';
import { reportTitle, viewOptions } from './messages';

/** The report of whichever run is current. */
class ReportPanel {
  private readonly page: Page;

  constructor(private readonly context: EditorContext) {
    this.page = new Page(context, {
      id: 'foretrace.report',
      onMessage: (message) => this.receive(message),
    });
    context.own(context.current.onDidChange(() => this.refresh()));
  }

  show(focus: boolean): void {
    const shown = this.context.current.required();
    if (this.page.isOpen) return this.page.reveal(focus);
    const html = renderHtml(runDocument(shown.run, viewOptions(this.context, shown)));
    this.page.show(reportTitle(shown.run), html, { focus });
  }

  private refresh(): void {
    const { shown } = this.context.current;
    if (!shown) return this.page.close();
    if (!this.page.isOpen) return;
    const { run, prediction } = shown;
    const options = viewOptions(this.context, shown);
    // Posted even for another run: the editor would scroll a new page to the old one's place.
    this.page.retitle(reportTitle(run));
    const post = (message: HostMessage): void => this.page.post(message);
    post({ type: 'view', view: runDocument(run, options) });
    if (prediction) post({ type: 'select', tab: run.predictions.indexOf(prediction) });
  }

  private async receive(posted: unknown): Promise<void> {
    const message = PageMessage.parse(posted);
    const { current, actions } = this.context;
    const { shown } = current;
    if (!shown) return;
    if (message.type === 'ready') return this.refresh();
    if (message.type === 'reveal')
      return goToLine(this.context, shown.run, message.file, message.line);
    const selected = shown.run.predictions[message.tab ?? -1];
    if (selected && selected !== shown.prediction) current.showMarksOf(selected.model);
    if (message.type === 'select') return;
    const offered = actions
      .at('report', current.required())
      .some(({ command }) => command === message.id);
    if (offered) await vscode.commands.executeCommand(message.id);
  }
}

let panel: ReportPanel | undefined;

/** Without `focus`, it was not asked for, so it does not cover the lessons that led to the run. */
export function showReport(context: EditorContext, focus: boolean): void {
  if (!focus && isInSight(GALLERY)) return;
  (panel ??= new ReportPanel(context)).show(focus);
}
