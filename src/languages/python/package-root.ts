import { existsSync } from 'node:fs';
import path from 'node:path';

/** The folder above the outermost package that holds the file, or else the file's own. */
export function packageRoot(file: string): string {
  let dir = path.dirname(file);
  while (existsSync(path.join(dir, '__init__.py')) && dir !== path.dirname(dir)) {
    dir = path.dirname(dir);
  }
  return dir;
}
