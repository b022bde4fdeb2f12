import { CodeMap } from '../../core/code-map';
import type { Source } from '../../core/outline';
import type { Shown } from '../../core/prediction';
import { partsOf, type Part } from './parts';

/** About 10,000 tokens: a whole module of common size, and a slice of a large one. */
export const CODE_BUDGET_CHARS = 32_000;
const LINE_CHARS = 2_000;
const NAMES_IN_A_CUT = 6;
/** A model is judged on the steps asked, so their code may take this many times the budget. */
const ASKED_ALLOWANCE = 3;
const LONG_PROSE_LINES = 4;

export interface ShownFile {
  file: string;
  /** Numbered, with a note in place of each run of lines that is left out. */
  listing: string;
}

/** A source, and which of its lines ran. Those matter only when not everything fits. */
export interface UsedSource {
  source: Source;
  ran: ReadonlySet<number>;
  /** The lines of the steps that are asked for. */
  asked: ReadonlySet<number>;
}

export interface Sliced {
  files: ShownFile[];
  /** Names the code that the call needs and that did not fit. */
  missing: string[];
  lines: Shown['lines'];
  /** `whole`: none of its code was left out. `needed`: some was, and the call may use it. */
  parts: (Part & { file: string; ran: boolean; whole: boolean; needed: boolean })[];
}

/** `12| code`, for each line of `text`. */
export function numberLines(text: string): string[] {
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) => {
      const shown = line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS)} … (cut)` : line;
      return `${index + 1}| ${shown}`.trimEnd();
    });
}

interface Piece extends Part {
  file: string;
  inTargetFile: boolean;
  lines: string[];
  source: Source;
  ran: boolean;
  asked: boolean;
  /** How many of its lines are shown. */
  kept: number;
}

const sizeOf = (lines: string[]): number => lines.reduce((size, line) => size + line.length + 1, 0);

/**
 * The code to show, the target file first. Past the budget, whole functions are kept or left out,
 * never single lines, since that would tell which branches ran.
 */
export function sliceCode(
  used: readonly UsedSource[],
  wanted: { target: string | null; mentions: string },
  budget: number,
): Sliced {
  // A run lists its files in the order in which they ran.
  const others = used.slice(1).sort((a, b) => (a.source.file < b.source.file ? -1 : 1));
  const files = [...used.slice(0, 1), ...others].map(({ source, ran, asked }, index) => {
    const numbered = numberLines(source.text);
    return partsOf(source).map((part): Piece => {
      const lines = numbered.slice(part.from - 1, part.to);
      const holds = (set: ReadonlySet<number>): boolean =>
        lines.some((_, offset) => set.has(part.from + offset));
      const facts = { ran: holds(ran), asked: holds(asked), inTargetFile: index === 0 };
      return { ...part, ...facts, source, file: source.file, lines, kept: 0 };
    });
  });
  const pieces = files.flat();
  let missing: Piece[] = [];
  if (sizeOf(pieces.flatMap(({ lines }) => lines)) <= budget) {
    for (const piece of pieces) piece.kept = piece.lines.length;
  } else {
    missing = choose(pieces, wanted, budget);
  }
  const longLines = pieces.filter(({ lines, kept }) => lines.slice(0, kept).some(isCut));
  const needed = new Set([...missing, ...longLines]);
  return {
    files: files
      .filter((file, index) => index === 0 || file.some(({ kept }) => kept > 0))
      .map((file) => ({ file: file[0]!.file, listing: listingOf(file) })),
    missing: [...needed].map(({ name, file, from }) =>
      name ? `the code of ${name}` : `the code at ${file}:${from}`,
    ),
    lines: files.map((file) => ({ file: file[0]!.file, ranges: rangesOf(file) })),
    parts: pieces.map((piece) => ({
      ...piece,
      whole: piece.kept === piece.lines.length && !needed.has(piece),
      needed: needed.has(piece),
    })),
  };
}

const isCut = (line: string): boolean => line.length > LINE_CHARS && line.endsWith('… (cut)');

function rangesOf(pieces: Piece[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const { from, lines, kept } of pieces) {
    lines.slice(0, kept).forEach((text, offset) => {
      if (!/^\d/.test(text) || isCut(text)) return;
      const [line, last] = [from + offset, ranges.at(-1)];
      if (last?.[1] === line - 1) last[1] = line;
      else ranges.push([line, line]);
    });
  }
  return ranges;
}

/** Marks what is kept, and gives the needed pieces that were not. */
function choose(
  pieces: Piece[],
  { target, mentions }: { target: string | null; mentions: string },
  budget: number,
): Piece[] {
  const words = new Set<string>();
  const mention = (text: string): void => {
    for (const [word] of text.matchAll(/[\p{L}_$][\p{L}\d_$]*/gu)) words.add(word);
  };
  let left = budget;
  const keep = (piece: Piece, count = piece.lines.length, overdraft = 0): void => {
    const lines = piece.lines.slice(0, count);
    if (piece.kept > 0 || sizeOf(lines) > left + overdraft) return;
    piece.kept = count;
    left -= sizeOf(lines);
    mention(`${piece.name ?? ''}\n${piece.code}`);
  };
  const isMentioned = ({ defines }: Piece): boolean => defines.some((name) => words.has(name));

  mention(mentions);
  const main = pieces.filter(
    ({ name, inTargetFile }) => inTargetFile && name && `${target}.`.startsWith(`${name}.`),
  );
  for (const piece of main) {
    let size = 0;
    keep(piece, piece.lines.filter((line) => (size += line.length + 1) <= left).length);
  }
  const ran = pieces.filter((piece) => piece.ran);
  if (sizeOf(ran.flatMap(({ lines, kept }) => lines.slice(kept))) > left / 2) {
    for (const piece of pieces) if (piece.name !== null && piece.kept === 0) dropLongProse(piece);
  }
  const overdraft = (ASKED_ALLOWANCE - 1) * budget;
  for (const piece of pieces) if (piece.asked) keep(piece, undefined, overdraft);
  const definitions = pieces.filter(({ name }) => name === null);
  const keepDefinitions = (): void => {
    // Twice, because one constant is often made from another.
    for (const piece of [...definitions, ...definitions]) if (isMentioned(piece)) keep(piece);
  };
  keepDefinitions();
  for (const piece of ran) keep(piece);
  keepDefinitions();
  const needed = [...main, ...ran, ...definitions.filter(isMentioned)];
  // Functions that might have run are shown too, so that what is shown does not give the path away.
  for (const piece of pieces.filter(isMentioned)) keep(piece);
  for (const piece of definitions.filter(isMentioned)) keep(piece);
  return needed.filter(({ kept, lines }) => kept < lines.length);
}

/** Leaves the first line of each long docstring or comment, and a note for the rest. */
function dropLongProse({ source, from, lines }: Piece): void {
  const code = new CodeMap([source]);
  // A closing brace is no code either, but it has to stay.
  const isProse = (at: number): boolean =>
    at < lines.length && code.isNotCode(from + at) && !/^\s*[)\]}]/.test(code.text(from + at)!);
  for (let start = 0, end; start < lines.length; start = end + 1) {
    for (end = start; isProse(end);) end++;
    if (end - start < LONG_PROSE_LINES) continue;
    lines.fill('', start + 1, end);
    lines[start + 1] =
      `… lines ${from + start + 1} to ${from + end - 1} are documentation, and are not shown`;
  }
}

function listingOf(pieces: Piece[]): string {
  const shown: string[] = [];
  let cut: Piece[] = [];
  const closeCut = (): void => {
    const [first, last] = [cut[0], cut.at(-1)];
    const hasText = cut.some(({ lines }) => lines.some((line) => !/^\d+\|$/.test(line)));
    if (first && last && hasText) {
      const names = cut.flatMap(({ name }) => name ?? []);
      const listed =
        names.length > NAMES_IN_A_CUT ? [...names.slice(0, NAMES_IN_A_CUT), '…'] : names;
      const holding = names.length > 0 ? ` (${listed.join(', ')})` : '';
      const from = first.from + first.kept;
      const which = from === last.to ? `line ${from} is` : `lines ${from} to ${last.to} are`;
      shown.push(`… ${which} not shown${holding}`);
    }
    cut = [];
  };
  for (const piece of pieces) {
    if (piece.kept > 0) {
      closeCut();
      shown.push(piece.lines.slice(0, piece.kept).filter(Boolean).join('\n'));
    }
    if (piece.kept < piece.lines.length) cut.push(piece);
  }
  closeCut();
  return shown.join('\n');
}
