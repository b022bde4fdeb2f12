import * as vscode from 'vscode';
import * as z from 'zod';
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
import { setContext } from '../ui';
import { savePresentation } from './export';
import { OpenRuns } from './open-runs';
import { CLASSROOM } from './view-type';

interface Options {
  start: Screen;
  prediction?: number;
  /** The tab that a reload brought back. */
  restored?: vscode.WebviewPanel;
  onClose?: () => void;
}

/** The editor keeps what the page remembers, which is the answers and the run's id. */
const PageState = z.object({ subject: z.string() });

/** One run's quiz and slides. The rest of the editor learns of the run only once a student hands in. */
export class ClassroomPanel {
  /** Only one is open, since an earlier one may be showing the answer. */
  static latest: ClassroomPanel | undefined;
  private panel: vscode.WebviewPanel | undefined;
  private attempt: Attempt | undefined;
  private finished = true;
  private readonly openRuns: OpenRuns;

  static restore(context: EditorContext, restored: vscode.WebviewPanel, state: unknown): void {
    const id = PageState.safeParse(state).data?.subject;
    const kept = id && new OpenRuns(context).read(id);
    // A tab is restored only once it is in front, and another may have been opened meanwhile.
    if (!kept || ClassroomPanel.latest) return void restored.dispose();
    const run = stopped(kept, 'the window was reloaded');
    new ClassroomPanel(context, run, { start: 'menu', restored });
  }

  constructor(
    private readonly context: EditorContext,
    private run: Run,
    private readonly options: Options,
  ) {
    const html = renderPresentation(run, this.pageOptions());
    const title = `${options.start === 'quiz' ? 'Predict' : 'Present'}: ${shortCall(run.target, 32)}`;
    ClassroomPanel.latest?.panel?.dispose();
    this.openRuns = new OpenRuns(context);
    this.openRuns.keep(run);
    // The page has the code in it, and takes the code's own column so as to have the room.
    this.panel = openPage(context, {
      id: CLASSROOM,
      title,
      html,
      focus: true,
      viewColumn: vscode.ViewColumn.One,
      restored: options.restored,
      onMessage: (posted) => this.receive(PresentMessage.parse(posted)),
      onClose: () => {
        this.panel = ClassroomPanel.latest = undefined;
        void setContext({ hasClassroom: false });
        void context.work.guard(() => this.openRuns.drop());
        options.onClose?.();
      },
    });
    ClassroomPanel.latest = this;
    void setContext({ hasClassroom: true });
  }

  async export(prediction = this.options.prediction): Promise<void> {
    if (!this.finished) throw notFinished();
    return savePresentation(this.context, this.run, this.run.predictions[prediction ?? -1]);
  }

  update(run: Run, { finished }: { finished: boolean }): void {
    [this.run, this.finished] = [run, finished];
    if (this.panel) this.openRuns.keep(run);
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
        return this.export(message.prediction);
      case 'again':
        this.attempt = undefined;
        if (current.run?.id === this.run.id) current.clear();
        return;
      case 'reveal':
        return revealLine(this.run, message.file, message.line);
      case 'attempt':
        this.attempt = message.attempt;
        await current.show(this.scored(), {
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
    if (this.finished) await this.context.current.save(run);
  }
}
