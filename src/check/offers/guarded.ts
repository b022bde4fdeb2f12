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

  constructor(project: Project, options: RunOptions) {
    this.file = relativeTo(project.root, project.file);
    const maxMemoryBytes = Math.min(LIMITS.bytes, options.maxMemoryBytes ?? Infinity);
    const passes = new PassRunner({ ...options, maxMemoryBytes });
    // The guard does not see what a database's driver does.
    this.runner = new TrialRunner(
      { ...project, realDatabase: false },
      { observe: [], files: [this.file], seeking: true },
      passes,
    );
    this.runner.warmUpSeconds = LIMITS.warmUpSeconds;
  }

  /** A trial for each call, in order, until the budget runs out. Throws if the file does not load. */
  run(calls: readonly CallText[], budgetSeconds: number, fresh = false): Promise<Trial[]> {
    const rules = { variables: [], fresh, guarded: true, seconds: LIMITS.seconds };
    return this.runner.run(
      calls.map(({ setup, call }) => ({ setup, call, ...rules })),
      budgetSeconds,
    );
  }
}
