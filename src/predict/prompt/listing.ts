/** Writes out the parts of a file that were chosen. */
import { CodeMap } from '../../core/code-map';
import { linesOf, type Part } from './parts';
import { kindsOf } from './prose';
import type { DividedFile } from './references';

const LINE_CHARS = 2_000;

const numbered = (text: string, line: number): string =>
  `${line}| ${text.length > LINE_CHARS ? `${text.slice(0, LINE_CHARS)} … (cut)` : text}`.trimEnd();

/** `12| code`, for each line of `text`. */
export const numberLines = (text: string): string[] =>
  linesOf(text).map((line, index) => numbered(line, index + 1));

/** How a line ends when its statement goes on, and how one begins that continues a statement. */
const GOES_ON = /([,([]|[=(:,[] ?\{|return \{|&&|\|\|)$/;
const CONTINUES = /^\s*([)\]}]+[;,]?$|[)\]]|\.\w|[?:+] |&& |\|\| |(and|or) )/;
/** Nothing can follow a gap or a comment. */
const CLOSED = /^…$|#|\/\/|\(cut\)$/;
const JOINED_CHARS = 200;

export interface Listing {
  file: string;
  listing: string;
  /** The lines that count as shown. */
  ranges: [number, number][];
  /** The parts with a line that was too long. */
  cut: Part[];
}

/**
 * A gap is not named, since a name would tell what did not run. Unless the file is shown as it is,
 * a statement's later lines join its first, which has the only number that an answer needs.
 */
export function listingOf(
  { source, parts }: DividedFile,
  kept: ReadonlySet<Part>,
  asItIs: boolean,
): Listing {
  const code = new CodeMap([source]);
  const owners = new Map(parts.flatMap((part) => part.lines.map((line) => [line, part])));
  const [rows, ranges, cut]: [string[], Listing['ranges'], Part[]] = [[], [], []];
  let inKept = false;
  const texts = linesOf(source.text);
  const kinds = kindsOf(source, texts);
  const joins = (line: number, text: string, before = '…'): boolean =>
    kinds[line - 1] === 'code' &&
    before.length + text.trim().length < JOINED_CHARS &&
    !CLOSED.test(before) &&
    (GOES_ON.test(before) || CONTINUES.test(text)) &&
    code.statements(line).length === 0 &&
    code.header(line)?.line !== line;
  for (const [index, text] of texts.entries()) {
    const [line, part] = [index + 1, owners.get(index + 1)];
    if (part) inKept = kept.has(part);
    const isWritten = part ? inKept : asItIs;
    if (isWritten && !asItIs && joins(line, text, rows.at(-1)))
      rows.push(`${rows.pop()} ${text.trim()}`);
    else if (isWritten) rows.push(numbered(text, line));
    else if (part && rows.at(-1) !== '…') rows.push('…');
    if (part && inKept && text.length > LINE_CHARS) cut.push(part);
    // A statement is whole without the comments among its lines.
    const isIdle = !part && inKept && (text.trim() === '' || code.continued(line) !== undefined);
    if (!isIdle && (!isWritten || text.length > LINE_CHARS)) continue;
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return { file: source.file, listing: rows.join('\n'), ranges, cut };
}
