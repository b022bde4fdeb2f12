import path from 'node:path';
import { InputError } from '../core/errors';
import type { Language } from './language';
import { python } from './python';
import { javascript } from './javascript';

export const LANGUAGES: readonly Language[] = [python, javascript];

export function languageNamed(id: string): Language | undefined {
  return LANGUAGES.find((language) => language.id === id);
}

export function findLanguage(file: string): Language | undefined {
  const extension = path.extname(file).toLowerCase();
  return LANGUAGES.find((language) => language.extensions.includes(extension));
}

export function languageOf(file: string): Language {
  const language = findLanguage(file);
  if (language) return language;
  throw new InputError(
    'unsupported',
    `Foretrace cannot run ${path.basename(file)}.`,
    `Name a file that ends in ${LANGUAGES.flatMap(({ extensions }) => extensions).join(', ')}.`,
  );
}
