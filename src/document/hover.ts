/** The editor cuts a hover off at 250 pixels, so one holds only the parts that it has room for. */
import { abbreviate } from '../core/format';
import { spansOf, type Inline } from './blocks';
import { escapeMarkdown, inlineMarkdown } from './markdown-text';
import { markdownBlocks, markdownTable } from './markdown-text';

/** A paragraph, or a row of the one table. The lower its `rank`, the sooner it is given room. */
export type HoverPart = { rank: number } & ({ text: Inline } | { row: string[] });

/** In pixels, at the editor's usual font size. `room` leaves a line for the links. */
const HEIGHT = { room: 208, line: 19, paragraphGap: 8, rowGap: 4 };
const [LINE_CHARS, CELL_CHARS] = [85, 32];
const LONGEST_CELL = 2 * CELL_CHARS;

function heightOf(part: HoverPart): number {
  if ('row' in part) {
    const lines = part.row.some(({ length }) => length > CELL_CHARS) ? 2 : 1;
    return lines * HEIGHT.line + HEIGHT.rowGap;
  }
  const { length } = spansOf(part.text)
    .map(({ text }) => text)
    .join('');
  return Math.ceil(length / LINE_CHARS) * HEIGHT.line + HEIGHT.paragraphGap;
}

/** A hover's table has no padding of its own, and centres a header. */
function table(rows: string[][]): string {
  const [header = [], ...body] = rows.map((row) =>
    row.map((text) => `${escapeMarkdown(abbreviate(text, LONGEST_CELL))}&emsp;`),
  );
  return markdownTable(header, body).replaceAll('| --- ', '| :-- ');
}

/** The parts that fit, in their given order. The table stands where its first row does. */
export function fittedHover(parts: readonly HoverPart[], header: string[]): string {
  const kept = new Set<HoverPart>();
  let [room, headerHeight] = [HEIGHT.room, heightOf({ rank: 0, row: header })];
  for (const part of parts.toSorted((a, b) => a.rank - b.rank)) {
    const height = heightOf(part) + ('row' in part ? headerHeight : 0);
    if (height > room) continue;
    room -= height;
    if ('row' in part) headerHeight = 0;
    kept.add(part);
  }
  const shown = parts.filter((part) => kept.has(part));
  const rows = shown.filter((part) => 'row' in part);
  return markdownBlocks(
    ...shown.map((part) =>
      'text' in part
        ? inlineMarkdown(part.text)
        : part === rows[0] && table([header, ...rows.map(({ row }) => row)]),
    ),
  );
}
