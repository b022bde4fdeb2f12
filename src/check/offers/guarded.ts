/** Runs calls that nobody has seen, under the guard. */
import { relativeTo } from '../../host/files';
import type { Project } from '../../languages/target';
import type { Trial } from '../../languages/trial';
import { PassRunner, type RunOptions } from '../../observe/pass-runner';
import { TrialRunner } from '../../observe/trials';
import type { CallText } from '../size/ways';

/** A made-up call may be far larger than was meant, so it is stopped early. */
const LIMITS = { seconds: 1, warmUpSeconds: 2, bytes: 1e9 };

export class GuardedCalls {
  /** The target, relative to the root. */
  readonly file: string;
  readonly runner: TrialRunner;
  private seconds = LIMITS.seconds;

  /** `others`: more files whose lines are wanted. */
  constructor(project: Project, options: RunOptions, others: readonly string[] = []) {
    this.file = relativeTo(project.root, project.file);
    const maxMemoryBytes = Math.min(LIMITS.bytes, options.maxMemoryBytes ?? Infinity);
    const passes = new PassRunner({ ...options, maxMemoryBytes });
    // The guard does not see what a database's driver does.
    this.runner = new TrialRunner(
      { ...project, realDatabase: false },
      { observe: [], files: [...new Set([this.file, ...others])], seeking: true },
      passes,
    );
    this.runner.warmUpSeconds = LIMITS.warmUpSeconds;
  }

  /** Gives each call this long, until `work` is done. */
  patiently<Result>(seconds: number, work: () => Promise<Result>): Promise<Result> {
    this.seconds = Math.max(seconds, LIMITS.seconds);
    return work().finally(() => (this.seconds = LIMITS.seconds));
  }

  /** A trial for each call, in order, until the budget runs out. Throws if the file does not load. */
  run(calls: readonly CallText[], budgetSeconds: number, fresh = false): Promise<Trial[]> {
    const rules = { variables: [], fresh, guarded: true, seconds: this.seconds };
    return this.runner.run(
      calls.map(({ setup, call }) => ({ setup, call, ...rules })),
      budgetSeconds,
    );
  }
}
