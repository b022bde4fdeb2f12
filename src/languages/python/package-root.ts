import { existsSync } from 'node:fs';
import path from 'node:path';
import { foldersFrom } from '../../host/files';

/** The folder above the outermost package that holds the file, or else the file's own. */
export function packageRoot(file: string): string {
  const folders = foldersFrom(path.dirname(file));
  return folders.find((dir) => !existsSync(path.join(dir, '__init__.py'))) ?? folders.at(-1)!;
}
