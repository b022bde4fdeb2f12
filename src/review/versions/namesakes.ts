/** What each piece of pasted code stands for in a file. */
import { lastName } from '../../core/scope';
import type { Syntax } from '../../languages/language';
import { wordsIn } from '../model/excerpt';
import { placedFunctions, type Placed } from './changes';
import { changesOf, isExport, isGuard, isImport, isLoop, type Piece } from './pieces';

const targetOf = ({ source }: Piece): string | undefined => /^(\S+) = /.exec(source)?.[1];
const holdsAll = (all: readonly string[], some: readonly string[]): boolean =>
  some.every((one) => all.includes(one));

/** The file has it already, though perhaps in a longer import or export. */
export const isIn = (piece: Piece, own: Piece): boolean =>
  piece.source === own.source ||
  (isImport(piece) && holdsAll(own.names, piece.names) && hasWordsOf(own, piece)) ||
  (isExport(piece) && /^(export|module)\b/.test(own.source) && hasWordsOf(own, piece));

const hasWordsOf = (own: Piece, piece: Piece): boolean =>
  holdsAll(
    wordsIn(own.source.slice(0, own.functions[0] && own.source.indexOf('('))),
    wordsIn(piece.source),
  );

/** The statement of the file that a piece rewrites, or of which it rewrites a part. */
export function statementFor(piece: Piece, own: readonly Piece[]): Piece | undefined {
  if (isGuard(piece)) return own.find(isGuard);
  // A loop goes by the variable that it fills.
  if (isLoop(piece)) {
    const filled = changesOf(piece).filter((name) =>
      own.some((one) => !isLoop(one) && !isImport(one) && one.names.includes(name)),
    );
    return own.find((one) => isLoop(one) && changesOf(one).some((name) => filled.includes(name)));
  }
  if (piece.names.length === 0)
    return own.find((one) => targetOf(piece) !== undefined && targetOf(one) === targetOf(piece));
  // `import a.b` does not undo `import a.c`.
  if (/^import \w+\./.test(piece.source)) return undefined;
  const alike = own.filter(
    (one) =>
      !isLoop(one) && !isGuard(one) && one.names.length > 0 && holdsAll(piece.names, one.names),
  );
  // An overload's stub has the function's name too.
  return alike.find((one) => one.functions.length > 0 === piece.functions.length > 0) ?? alike[0];
}

/** A function, with its text. */
export type Member = Placed & { source: string };

export const membersOf = (text: string, file: string, syntax: Syntax): Member[] =>
  placedFunctions(text, file, syntax).map((found) => ({
    ...found,
    source: text.slice(found.from, found.to),
  }));

/** Undefined if its text does not tell. */
export function isMethod({ source }: Member): boolean | undefined {
  if (/^\s*@staticmethod/m.test(source)) return true;
  const first = /^\s*(?:async )?def \w+[^(]*\(\s*(\w*)/m.exec(source)?.[1];
  if (first !== undefined) return first === 'self' || first === 'cls';
  return /^\s*(export |const |let |var |(async )?function\b)/.test(source) ? false : undefined;
}

/** The function of the file that a pasted one rewrites. A method may come without its class. */
export function functionFor(
  found: Member,
  own: readonly Member[],
  target: string | undefined,
): Member | undefined {
  const isOfKind = (other: Member): boolean =>
    other.name === target || (isMethod(found) === false) === (isMethod(other) === false);
  const bare = own.filter((other) => lastName(other.name) === found.name && isOfKind(other));
  const named = bare.length > 0 ? bare : own.filter((other) => other.name === found.name);
  const name = [target, found.name].find((one) => named.some((other) => other.name === one));
  const alike = named.filter((other) => other.name === (name ?? named[0]!.name));
  if (name === undefined && alike.length < named.length) return undefined;
  // A getter and its setter share a name, so their first words decide, and then the others.
  const words = new Set(wordsIn(found.source));
  const likeness = ({ source }: Member): number =>
    (headOf(source) === headOf(found.source) ? 1 : 0) +
    wordsIn(source).filter((word) => words.has(word)).length / wordsIn(source).length;
  return alike.toSorted((a, b) => likeness(b) - likeness(a))[0];
}

const headOf = (source: string): string => source.trimStart().split(/[(\n]| #/)[0]!;
