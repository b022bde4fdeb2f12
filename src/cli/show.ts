import { statSync } from 'node:fs';
import path from 'node:path';
import { RUN } from '../check/kind';
import { KINDS } from '../kinds';
import { isFolderKind, readResult, type ResultKind } from '../results/kind';
import { withProgressBar } from './bench/progress-bar';
import type { OutputFlags } from './flags';
import { printerOf } from './printer';

export const isFolder = (place: string): boolean =>
  statSync(place, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Prints and saves the result that is in this file or folder. */
export async function showResult<Result>(
  kind: ResultKind<Result>,
  place: string,
  flags: OutputFlags,
): Promise<Result> {
  const input = isFolderKind(kind) ? path.join(place, kind.files[0]) : undefined;
  const print = printerOf(kind, flags, input);
  const brief = !flags.out?.some((file) => /\.html$/i.test(file));
  const read = (watching = {}): Promise<Result> => readResult(kind, place, { ...watching, brief });
  const result = await (isFolderKind(kind) ? withProgressBar(read) : read());
  await print(result);
  return result;
}

export async function show(place: string, flags: OutputFlags): Promise<void> {
  const extension = path.extname(place).toLowerCase();
  const kind = KINDS.find(isFolder(place) ? isFolderKind : (one) => one.extension === extension);
  await showResult(kind ?? RUN, place, flags);
}
