/** Styled text for a terminal. Text becomes `Styled` only through `paint`, which makes it safe. */
import { eastAsianWidth } from 'get-east-asian-width';
import { printable } from '../core/printable';
import type { Mark, Prose, Tone } from './words';

export interface TerminalOptions {
  colour: boolean;
  /** In columns. */
  width: number;
}

export type Style = Tone | 'plain' | 'bold' | 'dim' | 'code' | 'heat' | 'predicted';

/** One line, in runs. Its text is printable, and holds no tab or newline. */
export type Styled = readonly { text: string; style: Style }[];

const CODES: Record<Style, string> = {
  plain: '',
  bold: '1',
  dim: '2',
  neutral: '2',
  good: '32',
  warn: '33',
  bad: '31',
  code: '36',
  heat: '33',
  predicted: '35',
};

export function paint(text: string, style: Style = 'plain'): Styled {
  const safe = printable(text)
    .replaceAll('\t', '    ')
    .replace(/[\n\u2028\u2029]/g, '\\n');
  return safe === '' ? [] : [{ text: safe, style }];
}

/** Joins runs; a bare string is painted plain. */
export const line = (...parts: (Styled | string)[]): Styled =>
  parts.flatMap((part) => (typeof part === 'string' ? paint(part) : part));

export const paintMark = ({ glyph, text, tone, note }: Mark): Styled => [
  ...paint(`${glyph} ${text}`, tone),
  ...(note ? paint(` (${note})`, 'dim') : []),
];

/** Code keeps its backticks, so that it stands out with no colour too. */
export const paintProse = (prose: Prose): Styled =>
  prose.flatMap(({ text, code }) => (code ? paint(`\`${text}\``, 'code') : paint(text)));

const ASCII = /^[ -~]*$/;

function columnsOf(char: string): number {
  if (char <= '~') return 1;
  return /[\p{M}\p{Cf}]/u.test(char) ? 0 : eastAsianWidth(char.codePointAt(0)!);
}

export function widthOf(styled: Styled): number {
  let width = 0;
  for (const { text } of styled) {
    if (ASCII.test(text)) width += text.length;
    else for (const char of text) width += columnsOf(char);
  }
  return width;
}

/** The runs that fit in `width`, and the rest. */
function splitAt(styled: Styled, width: number): [Styled, Styled] {
  let room = width;
  for (const [index, { text, style }] of styled.entries()) {
    let offset = 0;
    for (const char of text) {
      room -= columnsOf(char);
      if (room < 0) {
        return [
          [...styled.slice(0, index), { text: text.slice(0, offset), style }],
          [{ text: text.slice(offset), style }, ...styled.slice(index + 1)],
        ];
      }
      offset += char.length;
    }
  }
  return [styled, []];
}

export function clip(styled: Styled, width: number): Styled {
  if (splitAt(styled, width)[1].length === 0) return styled;
  return line(splitAt(styled, width - 1)[0], paint('…', 'dim'));
}

export function pad(styled: Styled, width: number, align: 'left' | 'right' = 'left'): Styled {
  const space = ' '.repeat(Math.max(0, width - widthOf(styled)));
  return align === 'left' ? line(styled, space) : line(space, styled);
}

/** Breaks at spaces, and inside a word only if it is longer than a line. */
export function wrap(styled: Styled, width: number, first: Styled = [], later = first): Styled[] {
  const lines: Styled[] = [];
  let rest = styled;
  do {
    const lead = lines.length === 0 ? first : later;
    const room = Math.max(width - widthOf(lead), 8);
    let [head, tail] = splitAt(rest, room);
    if (tail.length > 0) {
      const text = splitAt(rest, room + 1)[0]
        .map((run) => run.text)
        .join('');
      const gap = text.lastIndexOf(' ');
      if (gap > 0) {
        const before = widthOf([{ text: text.slice(0, gap), style: 'plain' }]);
        [head, tail] = [splitAt(rest, before)[0], splitAt(rest, before + 1)[1]];
      }
    }
    lines.push(line(lead, head));
    rest = tail;
  } while (rest.length > 0);
  return lines;
}

/** A title with a rule to the right edge. */
export function heading(title: Styled, width: number): Styled {
  const text = clip(title, width - 4);
  const rule = '─'.repeat(width === Infinity ? 2 : Math.max(0, width - widthOf(text) - 4));
  return line(paint('── ', 'dim'), text, paint(` ${rule}`, 'dim'));
}

/** A bar of up to `cells` columns, drawn in eighths. */
export function bar(share: number, cells: number): string {
  const eighths = Math.round(Math.min(Math.max(share, 0), 1) * cells * 8);
  return '█'.repeat(Math.floor(eighths / 8)) + ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'][eighths % 8];
}

/** The text to print. It ends with a newline. */
export function toText(lines: readonly Styled[], colour: boolean): string {
  const show = ({ text, style }: Styled[number]): string =>
    colour && CODES[style] && text ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text;
  return lines.map((runs) => `${runs.map(show).join('').trimEnd()}\n`).join('');
}
