import type { Source } from '../../core/outline';
import { Trial, type BehaviourOptions, type TrialRequest } from '../../languages/review-protocol';
import type { Target } from '../../languages/target';
import { lastMessage, messagesOf } from '../../observe/pass';
import { runReviewPass } from '../passes';
import type { Limits } from '../spec';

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
    private readonly target: Target,
    private readonly watched: Pick<BehaviourOptions, 'observe' | 'files'>,
    private readonly limits: Limits,
  ) {}

  /** A trial for each input, in order, until the budget runs out. Throws if the version does not load. */
  async run(inputs: readonly TrialRequest[], budgetSeconds: number): Promise<Trial[]> {
    const trials: Trial[] = [];
    let left = budgetSeconds;
    while (trials.length < inputs.length && (trials.length === 0 || left > 0)) {
      const [first, ...later] = inputs.slice(trials.length);
      const rest = [{ ...first!, seconds: first!.seconds + this.warmUpSeconds }, ...later];
      const longest = rest.reduce((most, { seconds }) => Math.max(most, seconds), 0);
      const options: BehaviourOptions = { ...this.watched, inputs: rest, budgetSeconds: left };
      // Only the user's own calls run unguarded, and those come first.
      const watch = !first!.guarded;
      const launched = performance.now();
      let began: number | undefined;
      const result = await runReviewPass(this.target, this.limits, {
        pass: 'behaviour',
        options,
        timeoutSeconds: longest + GRACE_SECONDS + 2 * this.slowestLoad,
        watch,
        onMessage: ({ type }) => void (type === 'started' && (began ??= performance.now())),
      });
      this.slowestLoad ||= ((began ?? launched) - launched) / 1000;
      this.runtime = lastMessage(result, 'runtime')?.version;
      for (const source of messagesOf(result, 'source')) this.sources.set(source.file, source);
      const reported = messagesOf(result, 'result').map(({ value }) => Trial.parse(value));
      trials.push(...reported);
      if (watch) this.limits.repeats.runs += reported.length;
      left -= (performance.now() - (began ?? launched)) / 1000;

      const unfinished = rest[reported.length];
      if (result.ended === 'done' || unfinished === undefined) continue;
      const message = result.outcome?.kind === 'crashed' ? result.outcome.message : '';
      trials.push(Trial.parse({ ending: result.ended, message, seconds: unfinished.seconds }));
    }
    return trials;
  }
}
