/** Reads a file of environment variables. */
import { readUserText } from './files';

const MOST_BYTES = 1_000_000;

/** A quoted value may go on over several lines. A comment needs a space before it. */
const ASSIGNMENT =
  /^[^\S\n]*(?:export +)?(_*[A-Za-z]\w*)[^\S\n]*=(?:[^\S\n]*(["'])((?:\\[^]|(?!\2)[^\\])*\\?)\2[^\S\n]*(?:#.*)?$|(.*))/gm;
const COMMENT = /\s#.*/;
const REFERENCE = /(?<!\\)\$\{([^}]*)(\}?)/g;

/** One reference that is not a plain name, such as `${A:-1}`, leaves all of them as they are. */
function substituted(value: string, lookUp: (name: string) => string): string {
  const isPlain = [...value.matchAll(REFERENCE)].every(
    ([, name, end]) => !end || /^[A-Za-z]\w*$/.test(name!),
  );
  const filled = isPlain
    ? value.replace(REFERENCE, (all, name: string, end: string) => (end ? lookUp(name) : all))
    : value;
  return filled.replaceAll('\\$', () => '$');
}

/**
 * As VS Code's Python extension reads it, but for `export` and a comment after a value. Those are
 * read as python-dotenv does, since a program that loads the file itself keeps what it is given.
 */
export function parseEnvFile(text: string, inherited: NodeJS.ProcessEnv): Record<string, string> {
  const [own, outer] = [new Map<string, string>(), new Map(Object.entries(inherited))];
  for (const [, name, , quoted, bare] of text.matchAll(ASSIGNMENT)) {
    const value = quoted?.replaceAll('\\n', '\n') ?? bare!.replace(COMMENT, '').trim();
    // No variable can hold a NUL.
    const filled = substituted(value, (other) => own.get(other) || outer.get(other) || '');
    own.set(name!, filled.replaceAll('\0', ''));
  }
  return Object.fromEntries(own);
}

export const readEnvFile = (file: string, inherited: NodeJS.ProcessEnv): Record<string, string> =>
  parseEnvFile(readUserText(file, 'file of variables', MOST_BYTES), inherited);
