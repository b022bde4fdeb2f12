import { plural } from '../../core/format';
import { maskSecrets, type Masked } from '../../predict/secrets';

/** A prompt that is ready to send. `text` is exactly what goes. */
export interface Outgoing extends Masked {
  /** The project's root, and the files that `text` quotes. */
  root: string;
  files: string[];
}

/** Called before anything goes to `address`. False sends nothing. */
export type ConfirmSend = (outgoing: Outgoing, address: string) => Promise<boolean>;

export async function outgoingOf(
  prompt: string,
  root: string,
  files: readonly string[],
): Promise<Outgoing> {
  return { ...(await maskSecrets(prompt)), root, files: [...new Set(files)] };
}

/** Undefined if nothing was masked. */
export const maskingNote = ({ secrets }: Masked): string | undefined =>
  secrets.size === 0
    ? undefined
    : `The prompt has a placeholder for ${plural(secrets.size, 'value')} that may be secret.`;

export function describeOutgoing(outgoing: Outgoing, address: string): string {
  const what =
    outgoing.files.length > 0
      ? `Code from ${new Intl.ListFormat('en').format(outgoing.files)}`
      : 'A prompt with no code';
  return [`${what} goes to ${address}.`, maskingNote(outgoing)].filter(Boolean).join(' ');
}
