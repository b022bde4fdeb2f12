import { sum } from '../core/numbers';
import { clip, line, pad, paint, widthOf, wrap, type Styled } from './terminal-text';

export interface TableOptions {
  width: number;
  header?: string[];
  /** The indexes of the columns that are set flush right. */
  right?: number[];
  /** What a cell does when its column must shrink. The default is `clip`. */
  overflow?: 'clip' | 'wrap';
}

const GAP = 2;
const NARROWEST = 8;

/** Columns as wide as their cells; the widest give way until the table fits. */
export function table(
  rows: readonly (readonly (Styled | string)[])[],
  options: TableOptions,
): Styled[] {
  const { width, header, right = [], overflow = 'clip' } = options;
  const cells = [
    ...(header ? [header.map((title) => paint(title, 'dim'))] : []),
    ...rows.map((row) => row.map((cell) => line(cell))),
  ];
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.min(width, Math.max(widths[column] ?? 0, widthOf(cell)));
    }
  }
  const room = width - GAP * (widths.filter(Boolean).length - 1);
  while (sum(widths) > room && Math.max(...widths) > NARROWEST) {
    widths[widths.indexOf(Math.max(...widths))]!--;
  }
  return cells.flatMap((row) => {
    const fitted = row.map((cell, column) =>
      overflow === 'wrap' ? wrap(cell, widths[column]!) : [clip(cell, widths[column]!)],
    );
    return Array.from({ length: Math.max(...fitted.map(({ length }) => length)) }, (_, depth) => {
      const parts = fitted.flatMap((lines, column) => {
        const size = widths[column]!;
        return size === 0
          ? []
          : [pad(lines[depth] ?? [], size, right.includes(column) ? 'right' : 'left')];
      });
      const spaced = parts.flatMap((part, at) => (at === 0 ? part : line(' '.repeat(GAP), part)));
      return clip(spaced, width);
    });
  });
}
