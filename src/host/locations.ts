import { existsSync } from 'node:fs';
import path from 'node:path';
import envPaths from 'env-paths';

/** A file that ships with Foretrace, such as `dist/probes/python/main.py`. */
export function shippedFile(relative: string): string {
  // This code runs from dist/ once built, and from src/host/ in tests.
  const built = existsSync(path.join(__dirname, '../package.json'));
  return path.join(__dirname, built ? '..' : '../..', relative);
}

/** A folder in the user's cache. It may not exist yet, and may be deleted at any time. */
export function cacheDir(name: string): string {
  const { cache } = envPaths('foretrace', { suffix: '' });
  // On Windows the library adds a folder named Cache, and users' files are in the one above it.
  const usual = process.platform === 'win32' ? path.dirname(cache) : cache;
  return path.resolve(process.env.FORETRACE_CACHE_DIR || usual, name);
}
