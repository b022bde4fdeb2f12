/** Gives each difference a name that a reviewer can accept it by, and that names no other. */
import { abbreviate } from '../../core/format';
import { escapeForPattern, namesIn, codeOf } from '../../core/words';
import { sha256 } from '../../host/digest';
import type { Difference, Input } from '../format';
import type { Change } from './evidence';

const MOST_CHARS = { part: 60, input: 80 };

const escaped = (text: string): string => text.replaceAll('*', '\\*');

/** The file's own functions and classes that a call names, or else the call. */
export function subjectOf({ call }: Input, ownNames: ReadonlySet<string>): string {
  const named = new Set(namesIn(codeOf(call)).filter((name) => ownNames.has(name)));
  return [...named].join(', ') || /^[\p{L}\p{N}_$. ]*/u.exec(call)![0].trim() || 'the call';
}

/**
 * `SUBJECT: PLACE: OLD -> NEW for INPUT`, on one line. If a part had to be shortened, a digest of
 * the whole follows.
 */
export function identify(
  { scope, root, place, how }: Change,
  subject: string,
  input?: Input,
): Pick<Difference, 'id' | 'pattern'> {
  const used = scope === 'input' && input && [input.setup, input.call].filter(Boolean).join('; ');
  const spell = (short: (text: string, most: number) => string): string =>
    [
      ...(scope === 'class' ? [] : [subject]),
      short(place, MOST_CHARS.input),
      how.map((part) => short(part, MOST_CHARS.part)).join(' -> '),
    ]
      .filter(Boolean)
      .join(': ') + (used ? ` for ${short(used, MOST_CHARS.input)}` : '');
  const [whole, short] = [spell(String), spell(abbreviate)];
  const id = escaped(whole === short ? short : `${short} #${sha256(whole, 8)}`);
  return scope === 'input' && root ? { id, pattern: `${escaped(`${subject}: ${root}`)}*` } : { id };
}

/** In an identity every `*` has a backslash before it. One that has none stands for any text. */
export function matcherOf(pattern: string): (id: string) => boolean {
  const parts = pattern.trim().split(/(?<!\\)\*+/);
  const matcher = new RegExp(`^${parts.map(escapeForPattern).join('.*')}$`, 's');
  return (id) => matcher.test(id);
}
