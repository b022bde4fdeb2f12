/** Where the statements of pasted code go in a file, so that it loads as the code was written. */
import { append } from '../../core/lists';
import { edited, overlap, type Edit, type Span } from '../../core/spans';
import type { Syntax } from '../../languages/language';
import { wordsIn } from '../model/excerpt';
import { FUTURE_IMPORT, headerEnd } from './header';
import { isDefinition, isGuard, isImport, type Piece } from './pieces';

/** What a piece stands for in the file. It has no edits if the file has it already. */
export interface Place {
  at: Span;
  edits: Edit[];
}

interface Paste {
  text: string;
  code: string;
  /** The pieces of `text`, and those of `code` that are to be in the result. */
  own: readonly Piece[];
  kept: readonly Piece[];
  /** The others are new. */
  placed: ReadonlyMap<Piece, Place>;
}

/** The end of the line that `at` is on, or of a comment that begins there. */
export const lineEnd = (text: string, at: number): number =>
  at + /^(\/\*[^]*?\*\/|.)*/.exec(text.slice(at))![0].length;

/** The start of the comments that stand right above the line at `from`. */
export function commentStart(text: string, from: number): number {
  const lines = text.slice(0, from).split('\n');
  if (lines.pop()!.trim() !== '') return from;
  while (/^\s*(#(?!\w)|\/\/|\/\*|\*)/.test(lines.at(-1) ?? '')) lines.pop();
  return lines.reduce((length, line) => length + line.length + 1, 0);
}

/**
 * What is new keeps its order. It goes above the first thing that the code after it rewrites, or
 * else below the last. Nothing goes above a definition that it needs as the file loads.
 */
export function arranged(paste: Paste, syntax: Syntax): string {
  const { text, own, kept, placed } = paste;
  const top = headerEnd(text);
  // After the statement before it, so that a comment stays with the code that it is about.
  const above = ({ from }: Span): number => {
    const before = own.findLast(({ to }) => to <= from)?.to ?? 0;
    const end = before && lineEnd(text, before);
    return Math.max(top, end > from ? before : end);
  };
  const below = (span: Span): number =>
    lineEnd(text, (own.find((one) => overlap(one, span)) ?? span).to);
  const changedBy = (pieces: readonly Piece[]): Span[] =>
    pieces.flatMap((piece) => (placed.get(piece)?.edits.length ? placed.get(piece)!.at : []));

  const edits: Edit[] = [];
  const added = new Map<number, string[]>();
  const ends = new Map<Piece, number>();
  const endOf = (one: Piece): number => (own.includes(one) ? below(one) : (ends.get(one) ?? 0));
  let previous = 0;
  for (const [index, piece] of kept.entries()) {
    const known = placed.get(piece);
    if (known?.edits.length === 0) continue;
    const needed = Math.max(0, ...newNeeds(piece, paste, syntax).map(endOf));
    if (known && needed <= below(known.at)) {
      edits.push(...known.edits);
      ends.set(piece, below(known.at));
      continue;
    }
    if (known) edits.push({ ...known.at, text: '' });
    const source = known ? known.edits[0]!.text : sourceOfNew(piece, paste);
    const later = changedBy(kept.slice(index + 1));
    if (FUTURE_IMPORT.test(source)) append(added, top, source);
    else if (isImport(piece) && later.length === 0)
      append(added, Math.min(...changedBy(kept).map(above)), source);
    else {
      const place =
        later.length > 0 ? Math.min(...later.map(above)) : Math.max(...changedBy(kept).map(below));
      previous = Math.max(previous, place, needed);
      append(added, previous, source);
      ends.set(piece, previous);
    }
  }
  const gap = text.includes('\n\n\n') ? '\n\n' : '\n';
  const insertions = [...added].map(([at, sources]) => insertion(sources, at, gap));
  // Of edits that start together, those that only add come first.
  return edited(
    text,
    [...insertions, ...edits].sort((a, b) => a.to - b.to),
  );
}

/** The statements that a piece needs as it runs, less those that its namesake needed already. */
function newNeeds(piece: Piece, { own, kept, placed }: Paste, syntax: Syntax): Piece[] {
  if (isDefinition(piece) || isImport(piece) || piece.functions.length > 0) return [];
  const needsOf = (start: Piece, among: readonly Piece[]): Set<Piece> => {
    const found = new Set([start]);
    for (const { source } of found) {
      const names = syntax.inputs.findNames(source);
      for (const one of among)
        if (!isGuard(one) && one.names.some((name) => names.includes(name))) found.add(one);
    }
    return found;
  };
  const old = own.find((one) => one === placed.get(piece)?.at);
  const before = old && needsOf(old, own);
  return [...needsOf(piece, [...own, ...kept])].filter((one) => !before?.has(one));
}

/** With its comments, and an import without the names that the file has already. */
function sourceOfNew(piece: Piece, { code, own }: Paste): string {
  const from = Math.max(commentStart(code, piece.from), Math.min(headerEnd(code), piece.from));
  const comment = /^[ \t]*(#|\/\/).*/.exec(code.slice(piece.to))?.[0] ?? '';
  const source = code.slice(from, piece.to).trimStart() + comment;
  const taken = own.flatMap(({ names }) => names).filter((name) => piece.names.includes(name));
  // JavaScript refuses a second import of a name.
  if (taken.length === 0 || !isImport(piece)) return source;
  const isNew = (item: string): boolean => !taken.includes(wordsIn(item).at(-1) ?? '');
  return source.replace(
    /\{([^{}]*)\}/,
    (_, list: string) => `{ ${list.split(',').filter(isNew).join(',').trim()} }`,
  );
}

/** `gap` is the blank lines that the file has around a function. */
function insertion(sources: readonly string[], at: number, gap: string): Edit {
  const isLong = (source = ''): boolean => source.includes('\n');
  const joined = sources.reduce(
    (all, source, index) =>
      `${all}\n${isLong(source) || isLong(sources[index - 1]) ? gap : ''}${source}`,
  );
  const text = at === 0 ? `${joined}\n${gap}` : `\n${isLong(sources[0]) ? gap : '\n'}${joined}`;
  return { from: at, to: at, text };
}
