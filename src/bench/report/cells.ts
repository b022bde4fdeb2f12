/** The cells and tables that a benchmark's document is made of. */
import { table, type Blocks, type Column, type Inline, type Span } from '../../document/blocks';
import type { Estimate } from '../figures/bootstrap';
import type { ModelFigures } from '../figures/model-figures';
import type { Summary } from '../figures/summary';
import type { BenchWidgets } from './view';
import { intervalText, ranked, rowLabel, valueText, type Unit } from './words';

/** On the page, the widget stands in place of the text. */
export const drawn = <Name extends keyof BenchWidgets>(
  text: string,
  name: Name,
  data: BenchWidgets[Name],
): Span => ({ text, widget: { name, data } });

/** A model, and its index in the summary. */
export type Row = ModelFigures & { index: number };

/** Best first. */
export const rowsIn = ({ models }: Summary): Row[] =>
  ranked(models).map(([index, figures]) => ({ ...figures, index }));

export const nameOf = (row: Row): Span => drawn(rowLabel(row), 'name', row.index);

type Given = Estimate | null | undefined;

/** The page has room for its interval too. `basis` says how few answers it rests on. */
export function figure(estimate: Given, unit: Unit, { main = false, basis = '' } = {}): Span {
  const [value, interval] = [valueText(estimate, unit), intervalText(estimate, unit)];
  const span = drawn(basis ? `(${basis}) ${value}` : value, 'figure', {
    value,
    interval,
    basis,
    main,
  });
  return main ? { ...span, style: 'bold' } : span;
}

export interface FigureColumn<Item> {
  title: string;
  /** The page shows it when the title is pointed at. */
  meaning?: string;
  cell: (item: Item) => Inline;
}

/** A row for each item: its head, and then figures. With no figure there is no table. */
export function figureTable<Item>(
  label: string,
  items: readonly Item[],
  head: FigureColumn<Item>,
  figures: readonly FigureColumn<Item>[],
): Blocks {
  const column = ({ title, meaning }: FigureColumn<Item>): Column => ({
    title,
    right: true,
    widget: meaning ? drawn(title, 'term', { title, meaning }).widget : undefined,
  });
  return (
    figures.length > 0 &&
    table({
      label,
      columns: [head.title, ...figures.map(column)],
      rows: items.map((item) => [head, ...figures].map(({ cell }) => cell(item))),
      fit: 'wrap',
    })
  );
}
