import * as vscode from 'vscode';
import { InputError } from '../core/errors';
import { firstAnswered } from '../core/answer';
import type { Answer, Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import type { Results } from './results/results';
import { setContext } from './ui';

export interface Shown {
  run: Run;
  /** The one of `run.predictions` whose marks are drawn. */
  prediction: Prediction | null;
  /** The models that have been asked and have not answered. */
  waiting: readonly string[];
  /** More is to come. */
  running: boolean;
  /** It came from a file, so its call is a stranger's code. */
  imported: boolean;
}

export interface ShowOptions {
  /** Opens the report too. By default, as the user's setting says. */
  report?: boolean;
  /** Keeps it in the Runs view. True by default. */
  save?: boolean;
  /** Whose marks to draw. By default the first that predicted something. */
  model?: string;
  imported?: boolean;
  /** Brings the target function into view. True by default. */
  reveal?: boolean;
}

export const notFinished = (): InputError =>
  new InputError('not-ready', 'This run is not finished.', 'Wait for it, or cancel it.');

/** The one run that is on show. */
export class CurrentRun implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Shown | undefined>();
  readonly onDidChange = this.changed.event;
  private state: Shown | undefined;
  private chosenModel: string | undefined;

  constructor(private readonly results: Results) {}

  get shown(): Shown | undefined {
    return this.state;
  }

  get run(): Run | undefined {
    return this.state?.run;
  }

  /** For a command that makes no sense without one. */
  required(): Shown {
    if (this.state) return this.state;
    throw new InputError(
      'not-ready',
      'No run is on show.',
      'Use Predict & run above a function first.',
    );
  }

  /** For a command that needs all of the run. */
  finished(): Shown {
    const shown = this.required();
    if (shown.running) throw notFinished();
    return shown;
  }

  /** Draws a run over its code, which is brought into view, or opened from the run's own copy. */
  async show(run: Run, options: ShowOptions = {}): Promise<void> {
    const { save = true, imported = false, reveal = true } = options;
    this.chosenModel = options.model;
    this.set({ run, waiting: [], running: false, imported });
    if (save) await this.save(run);
    if (reveal) await (await import('./run-documents')).revealTarget(run);
    if (options.report ?? vscode.workspace.getConfiguration('foretrace').get('openReport')) {
      await vscode.commands.executeCommand('foretrace.showReport', { preserveFocus: true });
    }
  }

  /** For a run from a file, which is neither kept again nor given a report. */
  showImported(run: Run, model?: string): Promise<void> {
    return this.show(run, { imported: true, save: false, report: false, model });
  }

  /** Draws a newer state of a run, and opens and saves nothing. */
  update(run: Run, progress: Partial<Pick<Shown, 'waiting' | 'running'>> = {}): void {
    const same = this.state?.run.id === run.id ? this.state : undefined;
    if (!same) this.chosenModel = undefined;
    this.set({ waiting: [], running: false, imported: false, ...same, run, ...progress });
  }

  /** Judges an answer against the current run, and shows its marks. It replaces one of its name. */
  async addPrediction(answer: Answer): Promise<void> {
    const { judge } = await import('../core/judge');
    if (!this.state) return;
    const { run, imported } = this.state;
    const others = run.predictions.filter(({ model }) => model !== answer.model);
    const updated = { ...run, predictions: [...others, judge(run, answer)] };
    this.chosenModel = answer.model;
    this.update(updated);
    if (!imported) await this.save(updated);
  }

  showMarksOf(model: string): void {
    this.chosenModel = model;
    this.set(this.state);
  }

  clear(): void {
    this.set(undefined);
  }

  async save(run: Run): Promise<void> {
    await this.results.tryToKeep((await import('../check/kind')).RUN, run);
  }

  private set(state: Omit<Shown, 'prediction'> | undefined): void {
    const predictions = state?.run.predictions ?? [];
    const prediction =
      predictions.find(({ model }) => model === this.chosenModel) ??
      (state && firstAnswered(state.run)) ??
      null;
    this.state = state && { ...state, prediction };
    void setContext({
      hasRun: state !== undefined,
      hasDivergence: Boolean(prediction?.judgement?.trace?.divergence),
      hasWrongCheckpoint: prediction?.judgement?.checkpoints.verdict === 'wrong',
      hasSeveralPredictions: predictions.length > 1,
    });
    this.changed.fire(this.state);
  }

  dispose(): void {
    this.changed.dispose();
  }
}
