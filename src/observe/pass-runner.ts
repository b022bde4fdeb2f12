import type { Effect } from '../core/actual';
import { DEFAULTS } from '../core/limits';
import type { Pass, PassRequest } from '../languages/protocol';
import type { Project } from '../languages/target';
import { machineIsBusy } from './load';
import { runPass, type AnyPassResult, type PassResult, type PassSettings } from './pass';
import type { ConfirmRepeat } from './repeats';

/** How the user's code may be run. */
export interface RunOptions {
  /** For each run of the call. */
  timeoutSeconds?: number;
  /** Past this, the call is stopped. By default, half of the machine's memory. */
  maxMemoryBytes?: number;
  /**
   * Asked when the first run had side effects, with the most times that the call would run again.
   * Without it, the call is repeated and a note says how often.
   */
  confirmRepeat?: ConfirmRepeat;
  signal?: AbortSignal;
  /** What is going on, in a few words. */
  onProgress?: (status: string) => void;
}

/** Decides when each pass starts, so that a caller with many calls can keep timed ones apart. */
export type Schedule = <Result extends AnyPassResult>(
  pass: Pass,
  start: () => Promise<Result>,
) => Promise<Result>;

const AT_ONCE: Schedule = (_pass, start) => start();

/**
 * Runs the passes of one job, such as a check or a review, under the user's limits. It keeps the
 * side effects that watched passes report, and the user's answer about repeating them.
 */
export class PassRunner {
  readonly timeoutSeconds: number;
  readonly effects: Effect[] = [];
  /** How often the user's calls and tests have run. */
  calls = 0;
  /** The user agreed to a counted number of runs, so each pass runs the call only once. */
  sparing = false;
  /** A watched call left work whose effects nobody saw, so no process may live to repeat it. */
  leftWork = false;
  /** A probe said that the project cannot be loaded twice in one process. */
  loadsOnce = false;
  declined = false;
  /** Somebody else shares out the machine, among this job and others. */
  readonly isScheduled: boolean;
  /** The order among this job's own passes, where it asks for several at once. */
  order: Schedule = AT_ONCE;
  private hasWatched = false;
  private answer: Promise<boolean> | undefined;
  private readonly unfinished = new Set<Promise<unknown>>();

  constructor(
    readonly options: RunOptions,
    private readonly schedule: Schedule = AT_ONCE,
  ) {
    this.isScheduled = schedule !== AT_ONCE;
    this.timeoutSeconds = options.timeoutSeconds ?? DEFAULTS.timeoutSeconds;
  }

  /** `own` is laid over the job's settings. */
  run<P extends Pass>(
    project: Project,
    request: PassRequest<P>,
    own: Partial<PassSettings<P>> = {},
  ): Promise<PassResult<P>> {
    const { maxMemoryBytes, signal } = this.options;
    const limits = { timeoutSeconds: this.timeoutSeconds, maxMemoryBytes, signal };
    // Taken as they come, since a pass that fails has had its effects all the same.
    const on = { ...own.on!, effect: (effect: Effect) => this.notice(effect) };
    const start = async (): Promise<PassResult<P>> => {
      const result = await runPass(
        project,
        {
          once: this.sparing || this.leftWork,
          harmless: this.hasWatched && this.effects.length === 0,
          ...request,
        },
        { ...limits, ...own, on },
      );
      this.hasWatched ||= request.watch === true;
      this.calls += result.sent.done[0]?.calls ?? (request.entry === null ? 0 : 1);
      this.leftWork ||= result.sent.waiting.length > result.sent.settled.length;
      this.loadsOnce ||= result.sent.loadsOnce.length > 0;
      return result;
    };
    const running = this.order(request.pass, () => this.schedule(request.pass, start));
    this.unfinished.add(running);
    return running.finally(() => this.unfinished.delete(running));
  }

  /** Whether other programs leave no processor free. It waits for this job's own passes to end. */
  async machineIsBusy(): Promise<boolean> {
    for (;;) {
      while (this.unfinished.size > 0) await Promise.allSettled(this.unfinished);
      const busy = await machineIsBusy(this.options.signal);
      if (!busy || this.unfinished.size === 0) return busy;
    }
  }

  /**
   * Whether the code may run up to `mostRuns` more times. The user is asked at most once, when
   * there is first a side effect to ask about.
   */
  async mayRepeat(mostRuns = Infinity): Promise<boolean> {
    const { confirmRepeat, signal } = this.options;
    if (this.effects.length === 0 || confirmRepeat === undefined) return true;
    this.sparing ||= Number.isFinite(mostRuns);
    this.declined = !(await (this.answer ??= confirmRepeat([...this.effects], mostRuns)));
    signal?.throwIfAborted();
    return !this.declined;
  }

  say(status: string): void {
    this.options.onProgress?.(status);
  }

  private notice(effect: Effect): void {
    if (!this.effects.some(({ kind, what }) => kind === effect.kind && what === effect.what))
      this.effects.push(effect);
  }
}
