import * as vscode from 'vscode';
import * as z from 'zod';
import { quizOf } from '../../classroom/quiz';
import { answerOf, ENDINGS, type Attempt } from '../../classroom/quiz-answer';
import { judge } from '../../core/judge';
import type { Run } from '../../core/run';
import { UNNAMED } from '../../core/answer';
import { AMOUNTS, idsOf } from '../../core/figures';
import { recordOf } from '../../core/lists';
import { StepSchema } from '../../core/schemas';
import { shortCall } from '../../check/report/call';
import {
  presentationOf,
  renderPresentation,
  type PresentationOptions,
  type PresentMessage,
  type Screen,
} from '../../classroom/present';
import { stopped } from '../check/live';
import type { EditorContext } from '../context';
import { notFinished } from '../current-run';
import { moveAside, PAGE_OPTIONS } from '../page';
import { revealLine } from '../run-documents';
import { savePresentation } from './export';

const Message: z.ZodType<PresentMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('export') }),
  z.object({ type: z.literal('again') }),
  z.object({ type: z.literal('reveal'), file: z.string(), line: z.int().min(1) }),
  z.object({
    type: z.literal('attempt'),
    attempt: z.object({
      mode: z.enum(['lines', 'branches']),
      steps: z.array(StepSchema),
      picks: z.array(StepSchema.nullable()),
      ending: z.enum(ENDINGS),
      result: z.string(),
      ...recordOf(idsOf(AMOUNTS), z.string()),
      hotLine: StepSchema.nullable(),
    }),
  }),
]);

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
    const panel = vscode.window.createWebviewPanel(
      'foretrace.classroom',
      title,
      vscode.ViewColumn.One,
      { ...PAGE_OPTIONS, retainContextWhenHidden: true },
    );
    panel.iconPath = vscode.Uri.joinPath(context.extension.extensionUri, 'media/icon.svg');
    panel.webview.html = html;
    panel.webview.onDidReceiveMessage((posted) =>
      context.work.guard(() => this.receive(Message.parse(posted))),
    );
    panel.onDidDispose(() => {
      this.panel = undefined;
      options.onClose?.();
    });
    this.panel = ClassroomPanel.latest = panel;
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
        if (this.panel) await moveAside(this.panel);
        return this.showScored();
    }
  }

  private scored(): Run {
    const { run, attempt } = this;
    if (attempt === undefined) return run;
    const own = judge(run, answerOf(run, quizOf(run)!, attempt));
    return {
      ...run,
      predictions: [own, ...run.predictions.filter(({ origin }) => origin !== 'person')],
    };
  }

  private async showScored(): Promise<void> {
    const run = this.scored();
    this.context.current.update(run, { running: !this.finished });
    if (this.finished && !this.options.imported) await this.context.current.save(run);
  }
}
