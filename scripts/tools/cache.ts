import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { restoreCertificates, setCertificatesAside } from './certificates';

/** Development tools live outside the clone, so that every clone shares them. */
export const TOOLS_DIR =
  process.env.FORETRACE_TOOLS ?? path.join(homedir(), '.cache/foretrace-dev');

const ABANDONED_MS = 15 * 60_000;

/** Fills `TOOLS_DIR/name` once. Test workers that ask at the same time wait for the first. */
export function installOnce(name: string, install: (dir: string) => void): string {
  if (process.env.FORETRACE_QUICK) throw new Error(`A quick test may not need ${name}.`);
  const dir = path.join(TOOLS_DIR, name);
  const [done, lock] = [`${dir}.done`, `${dir}.lock`];
  mkdirSync(TOOLS_DIR, { recursive: true });
  const isInstalled = (): boolean => existsSync(done) && existsSync(dir);
  while (!isInstalled()) {
    try {
      mkdirSync(lock);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      const lockedAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - lockedAt > ABANDONED_MS) rmSync(lock, { recursive: true, force: true });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 250);
      continue;
    }
    const wereAside = restoreCertificates();
    try {
      // Another process may have finished just before the lock was taken.
      if (isInstalled()) break;
      for (const stale of [done, dir]) rmSync(stale, { recursive: true, force: true });
      install(dir);
      writeFileSync(done, '');
    } finally {
      if (wereAside) setCertificatesAside();
      rmSync(lock, { recursive: true, force: true });
    }
  }
  return dir;
}
