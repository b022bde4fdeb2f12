/** Writes out the parts of a file that were chosen. */
import { CodeMap } from '../../core/code-map';
import { isExports, linesOf, type Part } from './parts';
import { scanned, type ScannedLine } from './prose';
import type { DividedFile } from './references';

const LINE_CHARS = 2_000;
const GAP = '…';

const bounded = (text: string): string =>
  text.length > LINE_CHARS ? `${text.slice(0, LINE_CHARS)} … (cut)` : text;
const numbered = (text: string, line: number): string => `${line}| ${bounded(text)}`.trimEnd();

/** `12| code`, for each line of `text`. */
export const numberLines = (text: string): string[] =>
  linesOf(text).map((line, index) => numbered(line, index + 1));

/** A listing's code without its numbers, indented with spaces. */
export const unnumbered = (listing: string): string =>
  listing.replace(/^\d+\|(?:(\t+)| ?)/gm, (_, tabs = '') => '  '.repeat((tabs as string).length));

/** How a line ends when its statement goes on, and how one begins that continues a statement. */
const GOES_ON = /([,([]|[=(:,[] ?\{|(return|const|import) \{|&&|\|\||[^+]\+)$/;
const CONTINUES = /^\s*([)\]}]+[;,]?$|[)\]]|\} (=|from) |\.\w|[?:+] |&& |\|\| |(and|or) )/;
/** Nothing can follow what may be a comment, or a backslash. */
const CLOSED = /(^|\s)(#|\/\/)|\\$/;
/** A line that would continue the one before it, but for a semicolon. */
const RUNS_ON = /^\s*[([`+\-*/<]/;
const JOINED_CHARS = 200;

export interface Listing {
  file: string;
  listing: string;
  /** The lines that count as shown. */
  ranges: [number, number][];
  /** The parts with a line that was too long. */
  cut: Part[];
}

/** A gap is not named, since a name would tell what did not run. */
export function listingOf(
  { source, parts }: DividedFile,
  kept: ReadonlySet<Part>,
  asItIs: boolean,
): Listing {
  const code = new CodeMap([source]);
  const owners = new Map(parts.flatMap((part) => part.lines.map((line) => [line, part])));
  const rows: (number | typeof GAP)[] = [];
  const [ranges, cut]: [Listing['ranges'], Part[]] = [[], []];
  let inKept = false;
  const texts = linesOf(source.text);
  for (const [index, text] of texts.entries()) {
    const [line, part] = [index + 1, owners.get(index + 1)];
    if (part) inKept = kept.has(part);
    const isWritten = part ? inKept : asItIs;
    if (isWritten) rows.push(line);
    // Exports that nothing names are not missed.
    else if (part && rows.at(-1) !== GAP && !isExports(part.holder)) rows.push(GAP);
    if (part && inKept && text.length > LINE_CHARS) cut.push(part);
    // A statement is whole without the comments among its lines.
    const isIdle = !part && inKept && (text.trim() === '' || code.continued(line) !== undefined);
    if (!isIdle && (!isWritten || text.length > LINE_CHARS)) continue;
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  const written = asItIs
    ? rows.map((row) => (row === GAP ? row : numbered(texts[row - 1]!, row)))
    : compact(rows, scanned(source, texts), code);
  return { file: source.file, listing: written.join('\n'), ranges, cut };
}

const widthOf = (text: string): number => /^\s*/.exec(text)![0].replaceAll('\t', '        ').length;

/**
 * With no comments or needless semicolons, and a tab for each depth. A statement's later lines join its first, which has
 * the only number that an answer needs. The text of a string stays as it is.
 */
function compact(rows: (number | typeof GAP)[], lines: ScannedLine[], code: CodeMap): string[] {
  const isLater = (line: number): boolean => (code.continued(line) ?? line) < line;
  const joined: ((ScannedLine & { line: number }) | typeof GAP)[] = [];
  const ends = new Set(
    code.sources[0]!.outline.statements.flatMap(({ kind, endLine }) =>
      /^(simple|return|raise|break|continue)$/.test(kind) ? endLine : [],
    ),
  );
  for (const [index, line] of rows.entries()) {
    const before = joined.at(-1) ?? GAP;
    if (line === GAP) {
      joined.push(GAP);
      continue;
    }
    const own = { ...lines[line - 1]! };
    const next = rows[index + 1] ?? GAP;
    if (ends.has(line) && !own.isOpen && !RUNS_ON.test(next === GAP ? '' : lines[next - 1]!.code))
      own.code = own.code.replace(/;$/, '');
    const text = own.isOpen ? own.code.trimStart() : own.code.trim();
    const joins =
      before !== GAP &&
      own.kind === 'code' &&
      before.code.trim().length + text.length < JOINED_CHARS &&
      !CLOSED.test(before.code) &&
      (GOES_ON.test(before.code) || CONTINUES.test(text)) &&
      code.statements(line).length === 0 &&
      code.header(line)?.line !== line;
    if (joins) {
      const isTight =
        /[([]$/.test(before.code) ||
        /^([)\]]|\.[a-z_])/i.test(text) ||
        /^\}\}/.test(before.code.slice(-1) + text);
      before.code += isTight ? text : ` ${text}`;
    } else joined.push({ ...own, line, code: bounded(own.isOpen ? own.code : own.code.trimEnd()) });
  }

  // Equal indents stay equal, and a deeper one stays deeper.
  const widths = new Set(
    joined.flatMap((row) =>
      row === GAP || row.kind !== 'code' || isLater(row.line) ? [] : widthOf(row.code),
    ),
  );
  return joined.map((row) => {
    if (row === GAP) return row;
    if (row.kind !== 'code') return `${row.line}|${row.code}`;
    const depth = [...widths].filter((width) => width < widthOf(row.code)).length;
    return `${row.line}|${'\t'.repeat(depth)}${row.code.trimStart()}`;
  });
}
