import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors';
import { findLanguage } from '../../languages/registry';

const NOT_THE_PROJECTS = /^(\..*|__pycache__|node_modules|site-packages|build|dist|out|coverage)$/;
const ENVIRONMENT_MARKERS = ['pyvenv.cfg', 'conda-meta'];
const MOST_FOLDERS = 5000;

/** The source files under a folder, without what is installed or built there. */
export function sourceFilesIn(dir: string): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError('not-found', `${dir} is not a folder.`, "Name the project's folder.");
  }
  const [folders, files] = [[dir], [] as string[]];
  for (const folder of folders) {
    if (folders.length > MOST_FOLDERS) {
      throw new InputError(
        'too-large',
        `${dir} has over ${MOST_FOLDERS} folders.`,
        'Name one project in it.',
      );
    }
    for (const entry of entriesOf(folder)) {
      const file = path.join(folder, entry.name);
      if (entry.isFile() && findLanguage(file)) files.push(file);
      if (!entry.isDirectory() || NOT_THE_PROJECTS.test(entry.name)) continue;
      if (!ENVIRONMENT_MARKERS.some((name) => existsSync(path.join(file, name))))
        folders.push(file);
    }
  }
  return files.sort();
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
