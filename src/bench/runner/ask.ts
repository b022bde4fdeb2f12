import { formatCount } from '../../core/format';
import { seededRandom, shuffled } from '../../core/random';
import { whyUnreached } from '../../core/unreached';
import type { Shake } from '../../core/variant';
import type { ModelAsker } from '../../predict/asker';
import { buildPrompt } from '../../predict/prompt';
import { digestOf } from '../../host/digest';
import type { Folder, Slot } from '../folder/folder';
import { BENCH_DEFAULTS } from '../options';
import { askWith } from '../prompts/ask-with';
import { eachAtMost } from './each';
import { PacedChat } from './paced-chat';
import type { Watching } from '../../core/progress';
import { addTokens, Budget, estimateTokens, NO_TOKENS, totalOf, type Tokens } from './tokens';

/** An answer that is still wanted. */
export interface Wanted extends Slot {
  variant: Shake | null;
  estimate: Tokens;
}

export interface AskOptions extends Watching {
  /** For each model. */
  concurrency?: number;
  requestsPerMinute?: number;
  budgetTokens?: number;
}

export interface Asked {
  spent: Tokens;
  budgetExhausted: boolean;
  /** The models whose endpoint failed, each with its last error. */
  failedModels: { model: string; error: string; gaveUp: boolean }[];
}

/**
 * Shuffled, so that a run which stops early is a fair sample. Requests that failed before come
 * last, so that they cannot keep the rest from being tried.
 */
export function wantedAnswers(folder: Folder): Wanted[] {
  const { cases, shakes, contestants } = folder.plan;
  const [fresh, again]: [Wanted[], Wanted[]] = [[], []];
  for (const [, id] of contestants.length > 0 ? shuffled(cases, seededRandom('order')) : []) {
    for (const variant of [null, ...shakes]) {
      const { run, question } = folder.truth(id, variant) ?? {};
      if (variant === null && (!run || whyUnreached(run) !== undefined)) break;
      if (!run || question === undefined) continue;
      let promptChars: number | undefined;
      for (const slot of folder.slots(id, question)) {
        const answer = folder.answer(slot);
        if (answer && answer.errorKind !== 'endpoint') continue;
        promptChars ??= buildPrompt(run, 'direct').text.length;
        const estimate = estimateTokens(run, promptChars, slot.contestant);
        (answer ? again : fresh).push({ ...slot, variant, estimate });
      }
    }
  }
  return [...fresh, ...again];
}

export const estimateOf = (wanted: readonly Wanted[]): Tokens =>
  wanted.reduce((total, { estimate }) => addTokens(total, estimate), NO_TOKENS);

/** Asks all the models at once, and files each answer as it comes. */
export async function askModels(
  wanted: readonly Wanted[],
  models: readonly ModelAsker[],
  folder: Folder,
  options: AskOptions,
): Promise<Asked> {
  const { requestsPerMinute, budgetTokens, signal, onProgress } = options;
  const { concurrency = BENCH_DEFAULTS.concurrency } = options;
  const budget = new Budget(budgetTokens);
  const onSpent = (tokens: Tokens): void => budget.spend(tokens);
  const paced = models.map(
    (asker) => new PacedChat(asker, { concurrency, requestsPerMinute, onSpent }),
  );
  let [done, failed] = [0, 0];
  const report = (): void => {
    const tokens = `${formatCount(totalOf(budget.spent))} tokens`;
    const detail = failed > 0 ? `${tokens} · ${formatCount(failed)} failed` : tokens;
    onProgress?.({ doing: 'Asking', done, total: wanted.length, detail });
  };
  if (wanted.length > 0) report();

  await eachAtMost(paced, paced.length, signal, (chat, signal) => {
    const [model, identity] = [chat.asker.model, digestOf(chat.asker.identity)];
    const own = wanted.filter(
      ({ contestant }) => contestant.model === model && contestant.identity === identity,
    );
    return eachAtMost(own, concurrency, signal, async (each, signal) => {
      if (chat.isDown) return;
      const answer = await budget.within(each.estimate, () => {
        const run = folder.truth(each.id, each.variant)!.run!;
        const asker = { ...chat.asker, sample: each.sample };
        return askWith(each.contestant, asker, run, folder.parts, { signal });
      });
      if (answer === undefined) return;
      folder.putAnswer(each, answer);
      done++;
      if (answer.errorKind === 'endpoint') failed++;
      report();
    });
  });
  return {
    spent: budget.spent,
    budgetExhausted: budget.exhausted,
    failedModels: paced.flatMap(({ asker: { model }, lastError: error, isDown: gaveUp }) =>
      error === null ? [] : [{ model, error, gaveUp }],
    ),
  };
}
