import { readFileSync, statSync, type Stats } from 'node:fs';
import { orNothing } from '../core/errors';
import { formatBytes } from '../core/format';
import { sha256 } from './digest';

const MOST_BYTES = 100_000_000;

/** A file's text, or else what can be said of it in words. */
export type Content = { text: string } | { summary: string };

/** Undefined for a folder, and for a file that is not there. */
export function statsOf(file: string): Stats | undefined {
  const stats = orNothing(() => statSync(file));
  return stats?.isFile() ? stats : undefined;
}

/** What a file holds from the byte `start` on. Past `textBytes`, a text too is only summed up. */
export function contentOf(
  file: string,
  { size }: Stats,
  { start = 0, textBytes = MOST_BYTES } = {},
): Content {
  const bytes = size > MOST_BYTES ? undefined : orNothing(() => readFileSync(file).subarray(start));
  if (bytes === undefined) return { summary: `${size - start} bytes, which were not read` };
  const decoder = new TextDecoder('utf8', { fatal: true, ignoreBOM: true });
  const text = bytes.length > textBytes ? undefined : orNothing(() => decoder.decode(bytes));
  if (text !== undefined && !text.includes('\0')) return { text };
  return { summary: `${formatBytes(bytes.length)} with the SHA-256 ${sha256(bytes, 12)}…` };
}
