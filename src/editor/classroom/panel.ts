import * as vscode from 'vscode';
import { RUN } from '../../check/kind';
import { quizOf } from '../../classroom/quiz';
import { withAttempt } from '../../classroom/quiz-answer';
import type { Run } from '../../core/run';
import { UNNAMED } from '../../core/answer';
import { shortCall } from '../../check/report/call';
import { PresentMessage, type Attempt } from '../../classroom/messages';
import {
  presentationOf,
  renderPresentation,
  type PresentationOptions,
  type Screen,
} from '../../classroom/present';
import { stopped } from '../check/live';
import type { EditorContext } from '../context';
import { notFinished } from '../current-run';
import { moveAside, openPage } from '../page';
import { revealLine } from '../run-documents';
import { saveAs } from '../save-as';

interface Options {
  start: Screen;
  /** The run came from a file. */
  imported: boolean;
  prediction?: number;
  onClose?: () => void;
}

/** One run's quiz and slides. The rest of the editor learns of the run only once a student hands in. */
export class ClassroomPanel {
  /** Only one is open, since an earlier one may be showing the answer. */
  private static latest: vscode.WebviewPanel | undefined;
  private panel: vscode.WebviewPanel | undefined;
  private attempt: Attempt | undefined;
  private finished = true;

  constructor(
    private readonly context: EditorContext,
    private run: Run,
    private readonly options: Options,
  ) {
    const html = renderPresentation(run, this.pageOptions());
    const title = `${options.start === 'quiz' ? 'Predict' : 'Present'}: ${shortCall(run.target, 32)}`;
    ClassroomPanel.latest?.dispose();
    // The page has the code in it, and takes the code's own column so as to have the room.
    this.panel = ClassroomPanel.latest = openPage(context, {
      id: 'foretrace.classroom',
      title,
      html,
      focus: true,
      viewColumn: vscode.ViewColumn.One,
      onMessage: (posted) => this.receive(PresentMessage.parse(posted)),
      onClose: () => {
        this.panel = undefined;
        options.onClose?.();
      },
    });
  }

  update(run: Run, { finished }: { finished: boolean }): void {
    [this.run, this.finished] = [run, finished];
    this.post();
    if (this.context.current.run?.id === run.id && this.attempt)
      void this.context.work.guard(() => this.showScored());
  }

  stopped(reason: string): void {
    this.update(stopped(this.run, reason), { finished: true });
  }

  private pageOptions(): PresentationOptions {
    const { start, prediction } = this.options;
    return {
      start,
      prediction,
      status: this.finished ? null : 'Still measuring, or waiting for a model…',
    };
  }

  private post(): void {
    void this.panel?.webview.postMessage({
      type: 'view',
      view: presentationOf(this.run, this.pageOptions()),
    });
  }

  private async receive(message: PresentMessage): Promise<void> {
    const { current } = this.context;
    switch (message.type) {
      case 'ready':
        return this.post();
      case 'export':
        if (!this.finished) throw notFinished();
        return savePresentation(this.run);
      case 'again':
        this.attempt = undefined;
        if (current.run?.id === this.run.id) current.clear();
        return;
      case 'reveal':
        return revealLine(this.run, message.file, message.line);
      case 'attempt':
        this.attempt = message.attempt;
        await current.show(this.scored(), {
          imported: this.options.imported,
          save: false,
          report: false,
          model: UNNAMED.person,
        });
        await moveAside(this.panel);
        return this.showScored();
    }
  }

  private scored(): Run {
    const { run, attempt } = this;
    return attempt ? withAttempt(run, quizOf(run)!, attempt) : run;
  }

  private async showScored(): Promise<void> {
    const run = this.scored();
    this.context.current.update(run, { running: !this.finished });
    if (this.finished && !this.options.imported) await this.context.current.save(run);
  }
}

export async function savePresentation(run: Run): Promise<void> {
  // First, so that a run with nothing to present is refused before the dialog.
  const html = renderPresentation(run);
  const title = 'Save one page for a class. It holds the source that ran.';
  const page = { label: 'Web page', extension: '.html', render: () => html };
  await saveAs(title, `${RUN.stem(run)}.class.html`, [page], run);
}
