import { messageOf } from '../../core/errors';
import { completeCached } from '../../predict/cache';
import type { Chat } from '../../predict/chat';
import type { PredictContext } from '../../predict/predictor';
import { Cursor } from '../../predict/reply/cursor';
import { splitReasoning } from '../../predict/reply/reasoning';
import type { Claim, Input } from '../format';

/** Whatever says what a change will do: a model to ask, or a claim that is made already. */
export type Claimant = AskedClaimant | Claim;

export interface AskedClaimant extends Pick<Chat, 'model' | 'address'> {
  /** It rejects only when the signal aborts. */
  claim(prompt: string, context: PredictContext): Promise<Claim>;
}

type Said = Pick<Claim, 'speedup' | 'memoryRatio' | 'sameBehaviour' | 'reason' | 'inputs'>;

const NOTHING_SAID: Said = {
  speedup: null,
  memoryRatio: null,
  sameBehaviour: null,
  reason: null,
  inputs: [],
};
const MOST_INPUTS = 20;
const REASON_CHARS = 600;
const NUMBER = /["'~≈ ]*(\d[\d,_]*(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+)/iy;

/** Reads a claim from JSON as models write it, alone or in prose. The last value of a field counts. */
export function readClaim(reply: string): Said {
  const { answer } = splitReasoning(reply);
  const last = <Value>(name: string, read: (cursor: Cursor) => Value | null): Value | null => {
    const starts = [
      ...answer.matchAll(new RegExp(`\\b(?:${name})["'”*]{0,2}\\s{0,8}:\\**\\s{0,8}`, 'gi')),
    ].slice(-20);
    const values = starts.map((match) => read(new Cursor(answer, match.index + match[0].length)));
    return values.findLast((value) => value !== null) ?? null;
  };
  const ratio = (cursor: Cursor): number | null => {
    const value = Number(cursor.take(NUMBER)?.[1]?.replace(/,(?=\d{3}\b)|_|,$/g, ''));
    return value > 0 && Number.isFinite(value) ? value : null;
  };
  const truth = (cursor: Cursor): boolean | null => {
    const word = cursor.take(/["']?(true|false|yes|no)\b/iy)?.[1];
    return word === undefined ? null : /true|yes/i.test(word);
  };
  return {
    speedup: last('speed[-_ ]?up', ratio),
    memoryRatio: last('memory[-_ ]?ratio', ratio),
    sameBehaviour: last('same[-_ ]?behaviou?r', truth),
    reason:
      last('reason', (cursor) => (cursor.atString ? cursor.string(true) : null))?.slice(
        0,
        REASON_CHARS,
      ) ?? null,
    inputs: readInputs(answer),
  };
}

function readInputs(text: string): Input[] {
  const [cursor, inputs] = [new Cursor(text), [] as Input[]];
  while (inputs.length < MOST_INPUTS && cursor.take(/(?=\{\s*["']?(?:setup|call)["']?\s*:)/g)) {
    const { values, closed } = cursor.members(true);
    const [setup = '', call] = ['setup', 'call'].map((key) =>
      values.get(key)?.quoted ? values.get(key)?.text.trim() : undefined,
    );
    if (closed && call) inputs.push({ setup, call });
  }
  return inputs;
}

const saysSomething = ({ speedup, memoryRatio, sameBehaviour }: Said): boolean =>
  speedup !== null || memoryRatio !== null || sameBehaviour !== null;

export function claimFrom(model: string, prompt: string | null, reply: string): Claim {
  const said = readClaim(reply);
  const error = saysSomething(said)
    ? null
    : 'The reply holds no claim that can be read. Try again, or use a stronger model.';
  return { model, error, ...said, prompt, reply };
}

export function chatClaimant(chat: Chat, { cache }: { cache: boolean }): Claimant {
  return {
    model: chat.model,
    address: chat.address,
    async claim(prompt, context) {
      const isWorthKeeping = ({ text }: { text: string }): boolean =>
        saysSomething(readClaim(text));
      try {
        const { reply } = await completeCached(
          chat,
          [{ role: 'user', content: prompt }],
          { cache, isWorthKeeping },
          context,
        );
        return claimFrom(chat.model, prompt, reply.text);
      } catch (error) {
        context.signal?.throwIfAborted();
        return { model: chat.model, error: messageOf(error), ...NOTHING_SAID, prompt, reply: null };
      }
    },
  };
}

/** A claim that was made elsewhere, read as a model's reply would be. */
export const suppliedClaimant = (reply: string, model: string): Claimant =>
  claimFrom(model, null, reply);

/** It says that nothing changes. */
export const baselineClaimant = suppliedClaimant(
  '{"speedup": 1, "memoryRatio": 1, "sameBehaviour": true}',
  'baseline',
);
