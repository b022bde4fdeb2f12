import { fstatSync } from 'node:fs';
import { InputError, orNothing } from '../core/errors';
import { formatBytes } from '../core/format';
import { LIMITS } from '../core/limits';
import { DATA_ENCODINGS, decodeText, readUserFile } from '../host/files';
import { cancelSignal } from './exit';
import { say } from './progress';

/** The text of a file that a flag names, where `-` is standard input. */
export const readFileOrStdin = async (
  name: string,
  what: string,
  maxBytes: number,
): Promise<string> => decodeText(await bytesOf(name, what, maxBytes));

/** What `--stdin` gives the program to read. A pipe is not read unasked, since it may never end. */
export async function readProgramInput(flags: {
  stdin?: string;
  script?: boolean;
  prediction?: string[];
}): Promise<string | undefined> {
  const { stdin, script, prediction } = flags;
  if (stdin !== undefined)
    return decodeText(await bytesOf(stdin, 'input', LIMITS.outputBytes), DATA_ENCODINGS);
  const given = script && !prediction?.includes('-') ? orNothing(() => fstatSync(0)) : undefined;
  if (given?.isFIFO() || given?.isFile())
    say('The script gets no input. To pass on what is piped to this command, add --stdin -');
  return undefined;
}

async function bytesOf(name: string, what: string, maxBytes: number): Promise<Buffer> {
  if (name !== '-') return readUserFile(name, what, maxBytes);
  if (process.stdin.isTTY)
    say(`Paste the ${what}, then press Ctrl+D (Ctrl+Z and Enter on Windows).`);
  const { addAbortSignal } = await import('node:stream');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(
    cancelSignal(),
    process.stdin,
  ) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((size += chunk.length) <= maxBytes) continue;
    throw new InputError(
      'too-large',
      `The ${what} is over the limit of ${formatBytes(maxBytes)}.`,
      'Give a shorter one.',
    );
  }
  return Buffer.concat(chunks);
}
