import type { Dirent } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { LIMITS } from '../core/limits';

/** A project's root can be a home folder, which is not worth searching to the end. */
export const MOST_FOLDERS = 5000;
export const INSTALLED_OR_BUILT =
  /^(\..*|__pycache__|node_modules|site-packages|build|dist|out|coverage)$/;
const ENVIRONMENT_MARKER = /^(pyvenv\.cfg|conda-meta)$/;

/** The wanted files, sorted. Virtual environments and the folders named by `skipped` are left out. */
export async function filesUnder(
  root: string,
  skipped: RegExp,
  isWanted: (file: string, entry: Dirent) => boolean,
  signal?: AbortSignal,
): Promise<{ files: string[]; whole: boolean }> {
  const [folders, files] = [[root], [] as string[]];
  for (const [at, folder] of folders.entries()) {
    if (at === MOST_FOLDERS) break;
    signal?.throwIfAborted();
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    if (at > 0 && entries.some(({ name }) => ENVIRONMENT_MARKER.test(name))) continue;
    for (const entry of entries) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory() && !skipped.test(entry.name)) folders.push(file);
      else if (isWanted(file, entry)) files.push(file);
    }
  }
  return { files: files.sort(), whole: folders.length <= MOST_FOLDERS };
}

/** Empty for a file that cannot be read, or is too large to be source. */
export const sourceBytes = (file: string): Promise<Uint8Array> =>
  stat(file)
    .then(({ size }) => (size > LIMITS.sourceBytes ? Buffer.of() : readFile(file)))
    .catch(() => Buffer.of());
