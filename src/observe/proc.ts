/** Linux's `/proc`. A process may end at any time, and its files are then empty. */
import { readFileSync } from 'node:fs';
import { orNothing } from '../core/errors';

export const readProc = (file: string): string =>
  orNothing(() => readFileSync(`/proc/${file}`, 'latin1')) ?? '';

/** The sum of the sizes, in kB, that `field` captures. */
export const bytesOf = (text: string, field: RegExp): number =>
  [...text.matchAll(field)].reduce((total, [, kB]) => total + Number(kB) * 1024, 0);

export function statOf(pid: number): { parent: number; session: number; flags: number } {
  const stat = readProc(`${pid}/stat`);
  const [, parent = 0, , session = 0, , , flags = 0] = stat
    .slice(stat.lastIndexOf(')') + 2)
    .split(' ')
    .map(Number);
  return { parent, session, flags };
}
