import path from 'node:path';
import { lock, unlockSync } from 'proper-lockfile';
import { InputError } from '../../core/errors';

/** A lock that has not been refreshed for this long was left by a killed process. */
const STALE_MS = 5000;
const RETRIES = { retries: 14, minTimeout: 500, factor: 1 };

/** Keeps a second writer out of a folder. It waits long enough to take over a stale lock. */
export async function lockFolder(dir: string): Promise<() => void> {
  const options = { lockfilePath: path.join(dir, '.writing'), stale: STALE_MS, realpath: false };
  let held = true;
  try {
    // By default a lost lock ends the process, and a network drive's clock is enough to lose one.
    await lock(dir, { ...options, retries: RETRIES, onCompromised: () => (held = false) });
    return () => void (held && unlockSync(dir, options));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    throw new InputError(
      'in-use',
      `Another benchmark is writing to ${dir}.`,
      'Wait for it, or give each run a folder of its own.',
    );
  }
}
