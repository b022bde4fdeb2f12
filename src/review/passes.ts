import type { Effect, Note } from '../core/actual';
import { describeEffects } from '../core/effects';
import { formatCount } from '../core/format';
import type { Target } from '../languages/target';
import { messagesOf, runPass, type PassOptions, type PassResult } from '../observe/pass';
import type { ConfirmRepeat } from '../observe/repeats';
import type { Limits } from './spec';

/** A pass under the review's limits. With `watch`, its side effects are noticed. */
export async function runReviewPass(
  target: Target,
  { timeoutSeconds, maxMemoryBytes, signal, repeats }: Limits,
  options: Pick<PassOptions, 'pass'> & Partial<PassOptions>,
): Promise<PassResult> {
  const limits = { timeoutSeconds, maxMemoryBytes, signal };
  const result = await runPass(target, { ...limits, ...options });
  repeats.notice(messagesOf(result, 'effect'));
  return result;
}

/** The side effects that a review's calls have had, and whether they may be repeated. */
export class Repeats {
  /** How often the given calls and tests have run unguarded, in both versions together. */
  runs = 0;
  private readonly effects = new Map<string, Effect>();
  private answer: Promise<boolean> | undefined;

  constructor(private readonly confirm?: ConfirmRepeat) {}

  notice(effects: readonly Effect[]): void {
    for (const { kind, what } of effects) this.effects.set(`${kind} ${what}`, { kind, what });
  }

  /** Asks the first time that there is a side effect to ask about. */
  async allowed(): Promise<boolean> {
    if (this.effects.size === 0 || this.confirm === undefined) return true;
    return (this.answer ??= this.confirm([...this.effects.values()], Infinity));
  }

  async notes(): Promise<Note[]> {
    if (this.effects.size === 0) return [];
    const did = `The code ${describeEffects([...this.effects.values()])}.`;
    if ((await this.answer) === false) {
      const text = `${did} Repeating it was declined, so no other input was tried, no difference was confirmed and nothing was timed.`;
      return [{ code: 'not-repeated', text }];
    }
    const text = `${did} The two versions ran at least ${formatCount(this.runs)} times in all.`;
    return [{ code: 'side-effects', text }];
  }
}
