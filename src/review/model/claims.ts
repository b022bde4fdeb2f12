import type { Note } from '../../core/actual';
import type { Claim } from '../format';
import type { ReviewOptions } from '../spec';
import { maskingNote, type Outgoing } from './outgoing';

/** Asks each claimant. The prompt is made only if a model needs it, and goes only where it may. */
export async function gatherClaims(
  prepare: () => Promise<Outgoing>,
  { claimants = [], confirmSend, signal, onProgress }: ReviewOptions,
): Promise<{ claims: Claim[]; notes: Note[] }> {
  const asked = claimants.filter((claimant) => 'claim' in claimant);
  const outgoing = asked.length > 0 ? await prepare() : undefined;
  const refused = new Set<string | undefined>();
  const notes: Note[] = [];
  for (const address of new Set(asked.flatMap((claimant) => claimant.address ?? []))) {
    if ((await confirmSend?.(outgoing!, address)) !== false) continue;
    refused.add(address);
    const text = `No model at ${address} was asked, because sending the code was declined.`;
    notes.push({ code: 'not-sent', text });
  }
  const masking = outgoing && maskingNote(outgoing);
  if (masking && asked.some(({ address }) => !refused.has(address)))
    notes.push({ code: 'secrets-masked', text: masking });
  const claims = claimants.map(async (claimant): Promise<Claim[]> => {
    if (!('claim' in claimant)) return [claimant];
    if (refused.has(claimant.address)) return [];
    const report = (text: string): void => onProgress?.(`${claimant.model}: ${text}`);
    return [await claimant.claim(outgoing!.text, { signal, onProgress: report })];
  });
  return { claims: (await Promise.all(claims)).flat(), notes };
}
