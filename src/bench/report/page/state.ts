/** The reader's choices. */
import type { Summary } from '../../figures/summary';
import { h } from '../../../document/page/dom';
import { recall, remember } from '../../../document/page/host';
import { redraw } from '../../../document/page/start';
import { ranked, rowLabel } from '../words';

/** At first, the best model. */
export function chosenRow({ models }: Summary): number {
  const best = ranked(models).find(([, { prompt }]) => prompt !== null)?.[0] ?? 0;
  return Math.min(recall('row', best), models.length - 1);
}

export function chooseRow(row: number): void {
  remember('row', row);
  redraw();
}

export interface Filters {
  text: string;
  /** A trace's verdict, a kind of answer such as `wrong-and-sure`, or empty for all. */
  verdict: string;
  variant: string;
  /** How many rows are listed. */
  shown: number;
}

export const PAGE_ROWS = 25;

export const filters = (): Filters =>
  recall('filters', { text: '', verdict: '', variant: '', shown: PAGE_ROWS });

export function setFilters(change: Partial<Filters>): void {
  remember('filters', { ...filters(), shown: PAGE_ROWS, ...change });
}

const COLOURS = 7;
const SYMBOLS = [
  ['circle', '●'],
  ['square', '■'],
  ['triangle', '▲'],
  ['diamond2', '◆'],
  ['star', '★'],
] as const;

/** A row looks the same in every chart, and differs from its neighbours by shape as well as colour. */
export function seriesOf(
  { models }: Summary,
  row: number,
): { colour: string; symbol: (typeof SYMBOLS)[number][0]; glyph: string } {
  if (models[row]!.prompt === null)
    return { colour: 'var(--series-base)', symbol: 'circle', glyph: '○' };
  const [symbol, glyph] = SYMBOLS[row % SYMBOLS.length]!;
  return { colour: `var(--series-${row % COLOURS})`, symbol, glyph };
}

export function rowName(summary: Summary, row: number): HTMLElement {
  const { colour, glyph } = seriesOf(summary, row);
  return h(
    'span',
    { class: 'row-name' },
    h('span', { class: 'key', 'aria-hidden': 'true', style: { color: colour } }, glyph),
    rowLabel(summary.models[row]!),
  );
}
