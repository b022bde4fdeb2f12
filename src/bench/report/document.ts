/** A benchmark as a document. A terminal has less room, so it gets the main figures alone. */
import { abbreviate, formatCount, plural } from '../../core/format';
import { blocksOf, bold, details, dim, list, mono, notice, only } from '../../document/blocks';
import { prose, section, table, widgetsFor } from '../../document/blocks';
import type { Blocks, Column, Inline } from '../../document/blocks';
import type { ErrorKind } from '../figures/result';
import type { Summary } from '../figures/summary';
import { catalogue, headlinesFor, type Headline } from './catalogue';
import { drawn, figure, figureTable, nameOf, rowsIn, type FigureColumn, type Row } from './cells';
import type { BenchDoc, Benchmark, BenchWidgets } from './view';
import { caveats, ERROR_KINDS, figureTitle, intervalText, rowLabel, scopeText } from './words';
import { unjudgedFigures, valueText, VARIANTS } from './words';

const FAILURES_SHOWN = 5;
const ERRORS_SHOWN = 4;

const widget = widgetsFor<BenchWidgets>();
const inTerminal = (...content: Blocks[]): Blocks => only(['terminal'], content);
const withRoom = (...content: Blocks[]): Blocks => only(['markdown', 'page'], content);

const byModel = (label: string, rows: Row[], figures: FigureColumn<Row>[]): Blocks =>
  figureTable(label, rows, { title: 'Model', cell: nameOf }, figures);

const modelColumn = (row: Row, right: boolean): Column => ({
  title: rowLabel(row),
  widget: nameOf(row).widget,
  right,
});

function leaderboard(rows: Row[]): Blocks {
  const headlines = headlinesFor(rows);
  const [first] = headlines;
  if (first === undefined) return null;
  const columnsOf = (headline: Headline): FigureColumn<Row>[] => {
    const { title, meaning, unit, of, basis } = headline;
    const main = headline === first;
    const cell = (row: Row): Inline => figure(of(row), unit, { main, basis: basis?.(row) });
    const interval = (row: Row): Inline => ({
      ...drawn(intervalText(of(row)), 'bar', { estimate: of(row) ?? null, row: row.index }),
      style: 'dim',
    });
    const hasBar = main && unit === 'share';
    return [
      { title, meaning, cell },
      ...(hasBar ? [{ title: '95% interval', cell: interval }] : []),
    ];
  };
  const overBaseline: Headline = {
    title: 'Over baseline',
    meaning: 'Acc Mean less that of baseline on the same cases, in points',
    unit: 'points',
    of: (row) => row.overBaseline,
  };
  const all = headlines.toSpliced(1, 0, ...(rows.some(overBaseline.of) ? [overBaseline] : []));
  const board = (title: string, shown: Headline[]): Blocks =>
    byModel(title, rows, shown.flatMap(columnsOf));
  const part = (id: string, title: string, wanted: Headline['unit']): Blocks =>
    section(
      id,
      title,
      board(
        title,
        headlines.filter(({ unit }) => unit === wanted),
      ),
    );
  return [
    inTerminal(
      part('leaderboard', 'Leaderboard', 'share'),
      part(
        'amounts',
        'Calls large enough to judge (errors in log10, hot lines by NDCG@5)',
        'number',
      ),
    ),
    withRoom(
      section(
        'leaderboard',
        'Leaderboard',
        board('Leaderboard', all),
        prose(
          dim(
            "Ranges are 95% intervals, from resampling tasks. Baseline guesses from the code's structure and sees no values. “Over baseline” counts only the cases that were judged for both.",
          ),
        ),
        details(
          { title: 'What the columns mean' },
          list(all.map(({ title, meaning }) => [bold(title), `: ${meaning}.`])),
        ),
      ),
    ),
  ];
}

function setAside(summary: Summary, rows: Row[]): Blocks {
  const title = 'Answers not judged, and in no average';
  const figures = unjudgedFigures(summary).map((name) => ({
    title: figureTitle(name),
    cell: (row: Row) => formatCount(row.unjudged[name]),
  }));
  const why =
    'Chance decided these, or they could not be measured or compared fairly. Open a case for its reason.';
  return (
    figures.length > 0 &&
    section('unjudged', title, byModel(title, rows, figures), only(['page'], prose(dim(why))))
  );
}

function byLength({ models }: Summary, rows: Row[]): Blocks {
  const title = 'Right traces, by steps asked';
  const buckets = models.at(-1)!.byLength.filter(({ answers, unjudged }) => answers + unjudged > 0);
  const figures = buckets.map(({ name }) => ({
    title: name,
    cell: (row: Row) => valueText(row.byLength.find((own) => own.name === name)?.fair),
  }));
  return (
    models.some(({ fair }) => fair.accMean) &&
    section('length', title, widget('length', null, byModel(title, rows, figures)))
  );
}

function slices({ models }: Summary, rows: Row[]): Blocks {
  const whole = models.at(-1)!;
  return (['byTopic', 'byLanguage'] as const).map((by) => {
    const label = `Right traces, by ${by.slice(2).toLowerCase()}`;
    const cells = whole[by].map(({ name, answers, unjudged }) => [
      [name, ' ', dim(`(${plural(answers + unjudged, 'case')})`)],
      ...rows.map((row) => {
        const estimate = row[by].find((own) => own.name === name)?.fair ?? null;
        return drawn(valueText(estimate), 'slice', { estimate, row: row.index });
      }),
    ]);
    const columns = ['', ...rows.map((row) => modelColumn(row, false))];
    return cells.length > 1 && withRoom(section(by, label, table({ label, columns, rows: cells })));
  });
}

function brittleness(rows: Row[]): Blocks {
  const all = rows.flatMap((row) => row.brittleness.map((each) => ({ ...each, row })));
  type Item = (typeof all)[number];
  const head = {
    title: 'Model and variant',
    cell: ({ row, variant }: Item) => [nameOf(row), `, ${VARIANTS[variant]}`],
  };
  const shares: FigureColumn<Item>[] = [
    { title: 'Before', cell: ({ before }) => figure(before, 'share') },
    { title: 'After', cell: ({ after }) => figure(after, 'share') },
    { title: 'Change', cell: ({ change }) => bold(valueText(change, 'points')) },
    { title: '95% interval', cell: ({ change }) => dim(intervalText(change, 'points')) },
  ];
  const counts: FigureColumn<Item>[] = [
    { title: 'Lost', cell: ({ lost }) => formatCount(lost) },
    { title: 'Gained', cell: ({ gained }) => formatCount(gained) },
    { title: 'Pairs', cell: ({ pairs }) => formatCount(pairs) },
  ];
  const part = (items: Item[], figures: FigureColumn<Item>[]): Blocks =>
    items.length > 0 &&
    section(
      'brittleness',
      'Brittleness',
      prose(
        dim(
          'Acc Mean when names, comments or layout change. Each variant was run, and took the same steps as its original.',
        ),
      ),
      figureTable('Brittleness', items, head, figures),
    );
  const ofModels = all.filter(({ row }) => row.prompt !== null);
  return [inTerminal(part(ofModels, shares)), withRoom(part(all, [...shares, ...counts]))];
}

function commonestErrors(models: Row[]): Blocks {
  const label = 'Commonest errors';
  const rows = models.flatMap((row) => {
    const kinds = (Object.entries(row.errors) as [ErrorKind, number][]).slice(0, ERRORS_SHOWN);
    const listed = kinds.map(([kind, count]) => `${ERROR_KINDS[kind]} ${formatCount(count)}`);
    const cut = row.counts.cut > 0 ? ` (${plural(row.counts.cut, 'reply', 'replies')} cut)` : '';
    return kinds.length === 0 ? [] : [[rowLabel(row), listed.join(', ') + cut]];
  });
  const columns = ['Model', 'Errors'].map((title) => ({ title, quiet: true }));
  return section('errors', label, table({ label, columns, rows, fit: 'wrap' }));
}

function everyFigure(models: Row[]): Blocks {
  const lists = models.map(catalogue);
  const rows = lists[0]!.flatMap(([group, figures], nth) => [
    [bold(group), ...models.map(() => '')],
    ...figures.map(({ label, unit }, at) => [
      dim(label),
      ...lists.map((own) => figure(own[nth]![1][at]!.estimate, unit)),
    ]),
  ]);
  const columns = ['', ...models.map((row) => modelColumn(row, true))];
  return details({ title: 'Every figure' }, table({ label: 'Every figure', columns, rows }));
}

export function benchDocument({ summary, cases = [], packs = [] }: Benchmark): BenchDoc {
  const { suite, failures, runtimes } = summary;
  const rows = rowsIn(summary);
  const warnings = caveats(summary).map((text) => notice('warn', text));
  const more = failures.length - FAILURES_SHOWN;
  return {
    ...{ id: suite, page: 'bench', name: suite, title: suite, summary, cases, packs },
    facts: [scopeText(summary), ...runtimes],
    blocks: blocksOf(
      withRoom(warnings),
      leaderboard(rows),
      setAside(summary, rows),
      byLength(summary, rows),
      slices(summary, rows),
      brittleness(rows),
      widget('model', null, commonestErrors(rows)),
      widget('cases', null),
      section(
        'more',
        'More',
        everyFigure(rows),
        failures.length > 0 &&
          details(
            { title: `${plural(failures.length, 'case')} that could not be measured` },
            list(failures.map(({ id, problem }) => [mono(id), ' ', problem])),
          ),
      ),
      // The end is what stays on the screen.
      inTerminal(
        warnings,
        failures
          .slice(0, FAILURES_SHOWN)
          .map(({ id, problem }) => notice('bad', abbreviate(`${id}: ${problem}`, 400))),
        more > 0 && prose(dim(`And ${formatCount(more)} more, listed in the report.`)),
      ),
    ),
  };
}
