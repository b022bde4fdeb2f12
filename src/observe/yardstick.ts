/**
 * An idle machine's speed still changes: a core is shared with another guest, is a slow one, or
 * is held back by heat or a battery. So a probe times a fixed piece of work after the call.
 */
import { existsSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import path from 'node:path';
import { median } from '../core/numbers';
import { sha256 } from '../host/digest';
import { writeWhole } from '../host/files';
import { cacheDir } from '../host/locations';

/** The fixed work can suffer more than real code does. */
const MOST_SLOWDOWN = 2;

/** How many times as long that work took as the least that it has ever taken here, in this runtime. */
export function slowdownOf(yardsticks: readonly number[], runtime: string): number {
  if (yardsticks.length === 0) return 1;
  const name = sha256(`${runtime} ${cpus()[0]?.model}`);
  const file = path.join(cacheDir('yardstick'), name);
  let best = Math.min(...yardsticks);
  try {
    const kept = (existsSync(file) && Number(readFileSync(file, 'utf8'))) || Infinity;
    if (kept <= best) best = kept;
    else writeWhole(file, String(best));
  } catch {
    // With no cache, only this run's best is known.
  }
  return Math.min(MOST_SLOWDOWN, median(yardsticks) / best);
}
