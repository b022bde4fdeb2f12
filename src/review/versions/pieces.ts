/** A text's top-level statements, and what each is to the others. */
import { orNothing } from '../../core/errors';
import { isMainGuard } from '../../core/script';
import { edited, overlap, type Span } from '../../core/spans';
import { changedBy, LOGGING } from '../../core/words';
import type { Syntax } from '../../languages/language';
import { placedFunctions, type Placed } from './changes';

export interface Piece extends Span {
  source: string;
  /** What it defines or imports. */
  names: string[];
  functions: Placed[];
}

/** None if the text does not parse. */
export function piecesOf(text: string, file: string, syntax: Syntax): Piece[] {
  const functions = placedFunctions(text, file, syntax);
  return syntax.inputs.findStatements(text).map((statement) => ({
    ...statement,
    source: text.slice(statement.from, statement.to),
    functions: functions.filter((found) => overlap(found, statement)),
  }));
}

const begins =
  (pattern: RegExp) =>
  ({ source }: Piece): boolean =>
    pattern.test(source);

export const isImport = begins(/^(import|from)\s|^(const|let|var)\s[^=]*= *require\([^()]*\);?$/);
export const isExport = begins(/^(export\s*(\{|default [\w$]+;?$)|module\.exports\s*=\s*[\w${])/);
export const isLoop = begins(/^(for|while)\b/);
export const isGuard = ({ source }: Piece): boolean =>
  /^if\b/.test(source) && isMainGuard(source.split('\n')[0]!);

/** A function or a class, whose code waits until it is called. */
export const isDefinition = (piece: Piece): boolean =>
  /^(export (default )?)?(abstract |async )?(def|function|class)\b/m.test(piece.source) ||
  piece.functions.some(({ name }) => piece.names.includes(name));

/** The variables that it gives a value, or whose value it may change. */
export const changesOf = (piece: Piece): string[] =>
  isDefinition(piece) || isImport(piece)
    ? piece.names
    : [
        ...piece.names,
        // A body may stand on its header's line.
        ...piece.source
          .split(/\n|;|: |[){] /)
          .flatMap((part) => (LOGGING.test(part) ? [] : changedBy(part))),
      ];

const REPORTS = /^\s*(assert\b|print\(|console\.)/m;

/**
 * The pieces of pasted code that only show it in use: they print, assert or keep a result after
 * the function that they try, or serve such a piece, and nothing else needs them.
 */
export function examplesIn(
  { code, file, pieces }: { code: string; file: string; pieces: readonly Piece[] },
  rewrites: (piece: Piece) => boolean,
  /** What the file itself defines. */
  ownNames: ReadonlySet<string>,
  syntax: Syntax,
): Set<Piece> {
  // Methods with no class around them do not parse.
  const locals = (orNothing(() => syntax.findVariables(code, file)) ?? []).flatMap(
    ({ kind, uses }) => (kind === 'local' ? uses : []),
  );
  const withoutLocals = edited(
    code,
    locals.map((use) => ({ ...use, text: '_'.repeat(use.to - use.from) })),
  );
  const uses = new Map(
    pieces.map((piece) => [
      piece,
      syntax.inputs.findNames(withoutLocals.slice(piece.from, piece.to)),
    ]),
  );
  const mentions = (piece: Piece, names: readonly string[]): boolean =>
    uses.get(piece)!.some((name) => names.includes(name));

  const rewritten = pieces.filter((piece) => rewrites(piece) && piece.functions.length > 0);
  const tried = rewritten.flatMap(({ names }) => names);
  const shows = (piece: Piece): boolean =>
    piece.from > (rewritten[0]?.from ?? Infinity) &&
    !isDefinition(piece) &&
    (isGuard(piece) ||
      REPORTS.test(piece.source) ||
      (piece.names.length > 0 && mentions(piece, tried)));
  const examples = new Set<Piece>();
  for (let size = -1; size < examples.size;) {
    size = examples.size;
    for (const piece of pieces.filter((one) => !rewrites(one))) {
      // An import's name, such as `time`, is not changed by calling what it holds.
      const changes = changesOf(piece).filter(
        (name) =>
          isImport(piece) || !pieces.some((one) => isImport(one) && one.names.includes(name)),
      );
      const users = pieces.filter((other) => other !== piece && mentions(other, changes));
      const isNeeded =
        changes.some((name) => ownNames.has(name)) || users.some((user) => !examples.has(user));
      if (isGuard(piece) ? shows(piece) : !isNeeded && (shows(piece) || users.length > 0))
        examples.add(piece);
    }
  }
  return examples;
}
