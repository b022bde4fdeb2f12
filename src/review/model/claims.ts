import type { Note } from '../../core/actual';
import { isModel } from '../../predict/asker';
import type { Claim } from '../format';
import type { ReviewOptions } from '../spec';
import { claimOf } from './claim';
import { maskingNote, type Outgoing } from './outgoing';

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
