import path from 'node:path';
import { isCell, isOfNotebook } from '../core/cells';
import { InputError } from '../core/errors';
import type { Language } from './language';
import { python } from './python';
import { javascript } from './javascript';

export const LANGUAGES: readonly Language[] = [python, javascript];

export function languageNamed(id: string): Language | undefined {
  return LANGUAGES.find((language) => language.id === id);
}

/** A notebook's cell is source code, but its file is not: that holds outputs too. */
export function findLanguage(file: string): Language | undefined {
  if (isCell(file)) return python;
  const extension = path.extname(file).toLowerCase();
  return LANGUAGES.find((language) => language.extensions.includes(extension));
}

/** The language in which a file runs, be it source code or a notebook. */
export const languageToRun = (file: string): Language | undefined =>
  isOfNotebook(file) ? python : findLanguage(file);

export function languageOf(file: string): Language {
  const language = languageToRun(file);
  if (language) return language;
  throw new InputError(
    'unsupported',
    `Foretrace cannot run ${path.basename(file)}.`,
    `Name a file that ends in ${LANGUAGES.flatMap(({ extensions }) => extensions).join(', ')} or .ipynb.`,
  );
}
