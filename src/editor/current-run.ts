import * as vscode from 'vscode';
import { InputError } from '../core/errors';
import { firstAnswered, mergedAnswers } from '../core/answer';
import type { Answer, Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import type { Results } from './results/results';
import { onSettingChange, setContext } from './ui';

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
  /** The run's files that are no longer as they ran. With any, the run is stale. */
  changed: readonly string[];
  /** A model has been asked about it, or was chosen while it was on show. */
  wantsModels: boolean;
  /** Its prompt was copied, and it has no prediction yet. */
  awaitsReply?: boolean;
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

/**
 * The one run that is on show, as every view reads it. A prediction that a run has gained is never
 * lost to an older copy of that run, such as a file's or a quiz's.
 */
export class CurrentRun implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Shown | undefined>();
  readonly onDidChange = this.changed.event;
  private state: Shown | undefined;
  private chosenModel: string | undefined;
  /** The id of the run whose prompt was copied last. */
  private prompted: string | undefined;
  /** The ids of the runs that want models. */
  private readonly wanting = new Set<string>();
  /** Settings decide whom Run again asks, which the views tell. */
  private readonly settings = vscode.Disposable.from(
    onSettingChange('foretrace.models', () => this.wantModels()),
    onSettingChange('foretrace', () => this.state && this.set(this.state)),
  );
  private watching: Promise<vscode.Disposable> | undefined;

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
  async show(given: Run, options: ShowOptions = {}): Promise<void> {
    const { save = true, reveal = true } = options;
    const imported = Boolean(options.imported || given.imported);
    const base = imported ? await this.opened(given) : given;
    const run = { ...base, predictions: mergedAnswers(base.predictions, given.predictions) };
    this.chosenModel = options.model;
    this.set({ run, waiting: [], running: false, imported });
    if (save) await this.save(run);
    if (reveal) await (await import('./run-documents')).revealTarget(run);
    if (options.report ?? vscode.workspace.getConfiguration('foretrace').get('openReport')) {
      await vscode.commands.executeCommand('foretrace.showReport', { preserveFocus: true });
    }
  }

  /** A run that was read from a file, with the predictions that were added to it here. */
  async opened(run: Run): Promise<Run> {
    const [{ openedRun }, keptAs] = [await import('../check/opened-run'), await this.kept()];
    return openedRun(run, keptAs);
  }

  /** For a run from a file, which gets no report, and is kept only once it gains a prediction. */
  async showImported(run: Run, model?: string): Promise<void> {
    return this.show(await this.opened(run), { imported: true, save: false, report: false, model });
  }

  /** Draws a newer state of a run, and opens and saves nothing. */
  update(run: Run, progress: Partial<Pick<Shown, 'waiting' | 'running'>> = {}): void {
    const same = this.state?.run.id === run.id ? this.state : undefined;
    if (!same) this.chosenModel = undefined;
    // While it runs, an early answer may still be taken back.
    const earlier = same && !same.running ? same.run.predictions : [];
    const predictions = mergedAnswers(earlier, run.predictions);
    const newer = { ...(same?.imported ? same.run : run), predictions };
    this.set({ waiting: [], running: false, imported: false, ...same, run: newer, ...progress });
  }

  /** Judges an answer against the current run, and shows its marks. It replaces one of its name. */
  async addPrediction(answer: Answer): Promise<void> {
    const { judge } = await import('../core/judge');
    if (!this.state) return;
    const { run } = this.state;
    const updated = { ...run, predictions: mergedAnswers(run.predictions, [judge(run, answer)]) };
    this.chosenModel = answer.model;
    this.update(updated);
    await this.save(updated);
  }

  showMarksOf(model: string): void {
    this.chosenModel = model;
    this.set(this.state);
  }

  wantModels(): void {
    if (!this.state) return;
    this.wanting.add(this.state.run.id);
    this.set(this.state);
  }

  awaitReply(run: Run): void {
    this.prompted = run.id;
    this.set(this.state);
  }

  clear(): void {
    this.set(undefined);
  }

  /** Keeps a run in the history, with any predictions that only the history's copy has. */
  async save(run: Run): Promise<void> {
    const [{ RUN }, keptAs] = [await import('../check/kind'), await this.kept()];
    const predictions = mergedAnswers(keptAs(run.id)?.predictions ?? [], run.predictions);
    await this.results.tryToKeep(RUN, { ...run, predictions });
    const shown = this.run;
    if (shown?.id === run.id && predictions.length > run.predictions.length)
      this.update({ ...shown, predictions: mergedAnswers(predictions, shown.predictions) });
  }

  private async kept(): Promise<(id: string) => Run | undefined> {
    const [{ RUN }, history] = [await import('../check/kind'), await this.results.history()];
    return (id) => history.read(RUN, id);
  }

  /** Follows the files of this run, and of no other. */
  private watch(run: Run | undefined): void {
    void this.watching?.then((earlier) => void earlier.dispose());
    const onLook = (changed: string[]): void => {
      const { state } = this;
      if (state && this.watching === own && String(changed) !== String(state.changed))
        this.set(state, changed);
    };
    const start = async (run: Run): Promise<vscode.Disposable> => {
      const { basisOfRun } = await import('../check/kind');
      const { watchChanges } = await import('./changed-files');
      return watchChanges(basisOfRun(run), { imported: Boolean(run.imported) }, onLook);
    };
    const own = (this.watching = run && start(run));
  }

  private set(
    state: Omit<Shown, 'prediction' | 'changed' | 'wantsModels'> | undefined,
    changed = this.state?.run.id === state?.run.id ? (this.state?.changed ?? []) : [],
  ): void {
    const [before, run] = [this.run, state?.run];
    if (
      before?.id !== run?.id ||
      before?.loaded !== run?.loaded ||
      before?.sources.length !== run?.sources.length
    )
      this.watch(run);
    if (state?.waiting.length) this.wanting.add(state.run.id);
    const predictions = state?.run.predictions ?? [];
    const prediction =
      predictions.find(({ model }) => model === this.chosenModel) ??
      (state && firstAnswered(state.run)) ??
      null;
    const wantsModels = run !== undefined && this.wanting.has(run.id);
    const awaitsReply = run?.id === this.prompted && predictions.length === 0;
    this.state = state && { ...state, prediction, changed, wantsModels, awaitsReply };
    void setContext({
      hasRun: state !== undefined,
      hasDivergence: Boolean(prediction?.judgement?.trace?.divergence),
      hasWrongCheckpoint: prediction?.judgement?.checkpoints.verdict === 'wrong',
      hasSeveralPredictions: predictions.length > 1,
    });
    this.changed.fire(this.state);
  }

  dispose(): void {
    this.watch(undefined);
    this.settings.dispose();
    this.changed.dispose();
  }
}
