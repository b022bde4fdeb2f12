import type { Source } from '../core/outline';
import type { OptionsOf } from '../languages/protocol';
import type { Project } from '../languages/target';
import { Trial, type TrialRequest } from '../languages/trial';
import type { PassResult } from './pass';
import type { PassRunner } from './pass-runner';

/** A probe stops most overdue inputs itself. One that it cannot is killed this much later. */
const GRACE_SECONDS = 3;

/** Runs inputs in one version, through as many processes as their hangs and crashes need. */
export class TrialRunner {
  /** The watched files that have been loaded, by name. */
  readonly sources = new Map<string, Source>();
  runtime: string | undefined;
  /** Added to the deadline of a process's first input, which may import or compile a library. */
  warmUpSeconds = 0;
  /** How long the first process took, which covers loading the project. */
  private slowestLoad = 0;

  constructor(
    private readonly project: Project,
    private readonly watched: Omit<OptionsOf<'behaviour'>, 'inputs' | 'budgetSeconds'>,
    private readonly passes: PassRunner,
  ) {}

  /** Only loads the version. Throws `InputError` if it does not load. */
  async load(): Promise<void> {
    await this.runProcess([], 0);
  }

  /** A trial for each input, in order, until the budget runs out. Throws if the version does not load. */
  async run(inputs: readonly TrialRequest[], budgetSeconds: number): Promise<Trial[]> {
    const trials: Trial[] = [];
    let left = budgetSeconds;
    while (trials.length < inputs.length && (trials.length === 0 || left > 0)) {
      const [first, ...later] = inputs.slice(trials.length);
      const rest = [{ ...first!, seconds: first!.seconds + this.warmUpSeconds }, ...later];
      const { sent, ended, outcome, trialSeconds } = await this.runProcess(rest, left);
      trials.push(...sent.trial);
      left -= trialSeconds;

      const unfinished = rest[sent.trial.length];
      if (ended === 'done' || unfinished === undefined) continue;
      const message = outcome?.kind === 'crashed' ? outcome.message : '';
      trials.push(Trial.parse({ ending: ended, message, seconds: unfinished.seconds }));
    }
    return trials;
  }

  /** `trialSeconds` is the time from the first input on. */
  private async runProcess(
    inputs: TrialRequest[],
    budgetSeconds: number,
  ): Promise<PassResult<'behaviour'> & { trialSeconds: number }> {
    // Until a process has loaded the project, nobody knows how long that takes.
    const least = inputs.length === 0 || this.slowestLoad === 0 ? this.passes.timeoutSeconds : 0;
    const longest = inputs.reduce((most, { seconds }) => Math.max(most, seconds), least);
    // Only the user's own calls run unguarded, and those come first.
    const watch = inputs[0]?.guarded === false;
    const launched = performance.now();
    let began: number | undefined;
    const result = await this.passes.run(
      this.project,
      {
        pass: 'behaviour',
        entry: null,
        options: { ...this.watched, inputs, budgetSeconds },
        watch,
      },
      {
        timeoutSeconds: longest + GRACE_SECONDS + 2 * this.slowestLoad,
        on: { started: () => (began ??= performance.now()) },
      },
    );
    const { runtime, source, trial } = result.sent;
    began ??= performance.now();
    this.slowestLoad ||= (began - launched) / 1000;
    this.runtime = runtime.at(-1)?.version;
    for (const loaded of source) this.sources.set(loaded.file, loaded);
    if (watch) this.passes.calls += trial.length;
    return { ...result, trialSeconds: (performance.now() - began) / 1000 };
  }
}
