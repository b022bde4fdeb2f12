import type { Note } from '../../core/actual';
import { ask, isModel, type Asker } from '../../predict/asker';
import type { AskContext } from '../../predict/chat';
import { Cursor } from '../../predict/reply/cursor';
import { callsIn } from '../../predict/reply/lists';
import { splitReasoning } from '../../predict/reply/reasoning';
import type { Claim } from '../format';
import type { ReviewOptions } from '../spec';
import { maskingNote, type Outgoing } from './outgoing';

type Said = Pick<Claim, 'speedup' | 'memoryRatio' | 'sameBehaviour' | 'reason' | 'inputs'>;

const BASELINE_REPLY = '{"speedup": 1, "memoryRatio": 1, "sameBehaviour": true}';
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
    inputs: [...callsIn(answer)].slice(0, MOST_INPUTS).map(({ setup, call }) => ({ setup, call })),
  };
}

export const saysSomething = ({ speedup, memoryRatio, sameBehaviour }: Said): boolean =>
  speedup !== null || memoryRatio !== null || sameBehaviour !== null;

function claimFrom(model: string, prompt: string | null, reply: string, answer = reply): Claim {
  const said = readClaim(answer);
  const error = saysSomething(said)
    ? null
    : 'The reply holds no claim that can be read. Try again, or use a stronger model.';
  return { model, error, ...said, prompt, reply };
}

/** Only a model is sent the prompt. A failure is a claim with `error`: it rejects only on abort. */
async function claimOf(asker: Asker, prompt: string, context: AskContext): Promise<Claim> {
  const { model } = asker;
  if (asker.origin === 'baseline') return claimFrom(model, null, BASELINE_REPLY);
  if (asker.origin === 'supplied')
    return claimFrom(model, asker.prompt ?? null, asker.reply, asker.answer);
  const { error, reply } = await ask(asker, prompt, context, ({ text }) =>
    saysSomething(readClaim(text)),
  );
  if (error === null) return claimFrom(model, prompt, reply.text);
  return { ...claimFrom(model, prompt, ''), error, reply: null };
}

/** Gathers each asker's claim. The prompt is made only if a model needs it, and goes only where it may. */
export async function gatherClaims(
  prepare: () => Promise<Outgoing>,
  { askers = [], confirmSend, signal, onProgress }: ReviewOptions,
): Promise<{ claims: Claim[]; notes: Note[] }> {
  const asked = askers.filter(isModel);
  const outgoing = asked.length > 0 ? await prepare() : undefined;
  const refused = new Set<string | undefined>();
  const notes: Note[] = [];
  for (const address of new Set(asked.flatMap((asker) => asker.address ?? []))) {
    if ((await confirmSend?.(outgoing!, address)) !== false) continue;
    refused.add(address);
    const text = `No model at ${address} was asked, because sending the code was declined.`;
    notes.push({ code: 'not-sent', text });
  }
  const masking = outgoing && maskingNote(outgoing);
  if (masking && asked.some(({ address }) => !refused.has(address)))
    notes.push({ code: 'secrets-masked', text: masking });
  const claims = askers
    .filter((asker) => !isModel(asker) || !refused.has(asker.address))
    .map((asker) => claimOf(asker, outgoing?.text ?? '', { signal, onProgress }));
  return { claims: await Promise.all(claims), notes };
}
