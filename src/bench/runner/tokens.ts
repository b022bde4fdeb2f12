import { formatCount, plural } from '../../core/format';
import { sum } from '../../core/numbers';
import type { Run } from '../../core/run';
import { trueCounts } from '../../core/score/counts';
import type { ChatMessage, ChatReply } from '../../predict/chat';
import type { Contestant } from '../folder/plan';

export interface Tokens {
  requests: number;
  promptTokens: number;
  replyTokens: number;
}

export const NO_TOKENS: Tokens = { requests: 0, promptTokens: 0, replyTokens: 0 };

export const addTokens = (a: Tokens, b: Tokens): Tokens => ({
  requests: a.requests + b.requests,
  promptTokens: a.promptTokens + b.promptTokens,
  replyTokens: a.replyTokens + b.replyTokens,
});

export const totalOf = ({ promptTokens, replyTokens }: Tokens): number =>
  promptTokens + replyTokens;

export function estimateText({ requests, promptTokens, replyTokens }: Tokens): string {
  const about = (tokens: number): string => formatCount(Number(tokens.toPrecision(2)));
  return `${plural(requests, 'request')}, about ${about(promptTokens)} tokens in and ${about(replyTokens)} out, not counting hidden reasoning`;
}

/** Numbered code takes more tokens than prose does. */
const CHARS_PER_TOKEN = 3.2;
const OTHER_FIELDS_TOKENS = 120;
/** For one checkpoint, or one line's count. */
const TOKENS_PER_VALUE = 7;
const TOKENS_PER_STEP = { direct: 4, cot: 25, stateful: 25, chunked: 25 };

const tokensIn = (chars: number): number => Math.ceil(chars / CHARS_PER_TOKEN);

/** What one right answer would take. Hidden reasoning cannot be foreseen. */
export function estimateTokens(run: Run, promptChars: number, contestant: Contestant): Tokens {
  const { prompt, chunkSteps, maxTokens } = contestant;
  const steps = run.question?.steps.length ?? 0;
  const requests = chunkSteps === null ? 1 : Math.max(1, Math.ceil(steps / chunkSteps));
  const lines = run.question?.cut ? trueCounts(run).size : 0;
  const values = lines + (run.question?.checkpoints?.length ?? 0);
  const reply = OTHER_FIELDS_TOKENS + values * TOKENS_PER_VALUE + steps * TOKENS_PER_STEP[prompt];
  return {
    requests,
    promptTokens: requests * tokensIn(promptChars),
    replyTokens: Math.min(reply, requests * (maxTokens ?? Infinity)),
  };
}

/** As the endpoint counted them, or else from the texts' lengths. */
export function tokensUsed(messages: readonly ChatMessage[], reply: ChatReply): Tokens {
  const sent = messages.reduce((chars, { content }) => chars + content.length, 0);
  return {
    requests: 1,
    promptTokens: reply.usage?.promptTokens || tokensIn(sent),
    replyTokens:
      reply.usage?.replyTokens || tokensIn(reply.text.length + (reply.reasoning?.length ?? 0)),
  };
}

/** Lets an answer begin only if its estimate fits beside what is spent and what is under way. */
export class Budget {
  spent = NO_TOKENS;
  exhausted = false;
  private readonly underWay = new Map<Promise<unknown>, number>();

  constructor(private readonly limit = Infinity) {}

  spend(tokens: Tokens): void {
    this.spent = addTokens(this.spent, tokens);
  }

  /** Undefined once the budget is exhausted. */
  async within<Result>(estimate: Tokens, work: () => Promise<Result>): Promise<Result | undefined> {
    const needed = totalOf(estimate);
    const reserved = (): number => sum([...this.underWay.values()]);
    while (!this.exhausted && totalOf(this.spent) + reserved() + needed > this.limit) {
      if (this.underWay.size === 0) this.exhausted = true;
      else await Promise.allSettled([Promise.race(this.underWay.keys())]);
    }
    if (this.exhausted) return undefined;
    const working: Promise<Result> = work().finally(() => this.underWay.delete(working));
    this.underWay.set(working, needed);
    return working;
  }
}
