/** A benchmark as a document. A terminal has less room, so it gets the main figures alone. */
import { abbreviate, formatCount, plural } from '../../core/format';
import { blocksOf, bold, details, dim, list, mono, notice, only } from '../../document/blocks';
import { prose, section, table, widgetsFor } from '../../document/blocks';
import type { Blocks, Column, Inline } from '../../document/blocks';
import type { ErrorKind } from '../figures/result';
import type { Summary } from '../figures/summary';
import { catalogue } from './catalogue';
import { drawn, figure, figureTable, nameOf, rowsIn, type FigureColumn, type Row } from './cells';
import { bucketsOf, CURVES, type CurveName } from './curves';
import { HEADLINES, headlinesFor, OVER_BASELINE, type Headline } from './headlines';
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

/** `main` gets a column for its interval. */
function board(label: string, rows: Row[], shown: Headline[], main?: Headline): Blocks {
  const columns = shown.flatMap((headline): FigureColumn<Row>[] => {
    const { title, meaning, unit, of, basis } = headline;
    const cell = (row: Row): Inline =>
      figure(of(row), unit, { main: headline === main, basis: basis?.(row) });
    const interval = (row: Row): Inline => ({
      ...drawn(intervalText(of(row)), 'bar', { estimate: of(row) ?? null, row: row.index }),
      style: 'dim',
    });
    return [
      { title, meaning, cell },
      ...(headline === main ? [{ title: '95% interval', cell: interval }] : []),
    ];
  });
  const having = rows.filter((row) => main ?? shown.some(({ of }) => of(row)));
  return byModel(label, having, columns);
}

function leaderboard(rows: Row[]): Blocks {
  const [title, shown] = ['Leaderboard', headlinesFor('leaderboard', rows)];
  const [main, ...rest] = shown;
  const others = rest.filter((each) => each !== OVER_BASELINE);
  // With every column, a terminal has room for the counts and checkpoints only in a second table.
  const below = others.length > 3 ? others.slice(0, 2) : [];
  const explained = Object.values<Headline[]>(HEADLINES)
    .flat()
    .filter(({ of }) => rows.some(of));
  const note =
    "Ranges are 95% intervals, from resampling tasks. Baseline guesses from the code's structure and sees no values.";
  return (
    main &&
    section(
      'leaderboard',
      title,
      inTerminal(
        board(title, rows, [main, ...others.filter((each) => !below.includes(each))], main),
        board('The whole call', rows, below),
      ),
      withRoom(
        board(title, rows, shown, main),
        prose(dim(note)),
        details(
          { title: 'What the columns mean' },
          list(explained.map(({ title, meaning }) => [bold(title), `: ${meaning}.`])),
        ),
      ),
    )
  );
}

function part(id: keyof typeof HEADLINES, title: string, rows: Row[]): Blocks {
  const shown = headlinesFor(id, rows);
  return shown.length > 0 && section(id, title, board(title, rows, shown));
}

function calibration(rows: Row[]): Blocks {
  const figures = rows[0]!.calibration.bins.map(({ name }, at) => ({
    title: `${name} sure`,
    cell: (row: Row) => valueText(row.calibration.bins[at]!.right),
  }));
  const having = rows.filter((row) => row.calibration.claims > 0);
  const label = 'Figures right, by confidence';
  return (
    having.length > 0 &&
    section('calibration', label, widget('calibration', null, byModel(label, having, figures)))
  );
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

function curve(summary: Summary, rows: Row[], id: CurveName): Blocks {
  const { title, unit, points } = CURVES[id];
  const buckets = bucketsOf(summary, id).flatMap(({ name, size }, at) =>
    size > 0 ? { name, at } : [],
  );
  const figures = buckets.map(({ name, at }, nth) => ({
    title: nth === 0 ? `${name} ${unit}` : name,
    cell: (row: Row) => valueText(points(row)[at]!.right),
  }));
  const having = rows.filter((row) => points(row).some(({ right }) => right));
  return (
    having.length > 0 && section(id, title, widget('curve', id, byModel(title, having, figures)))
  );
}

function slices({ models }: Summary, rows: Row[]): Blocks {
  const whole = models.at(-1)!;
  return (['byTopic', 'byLanguage'] as const).map((by) => {
    const label = `Traces right, by ${by.slice(2).toLowerCase()}`;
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
    { title: 'Right before', cell: ({ before }) => figure(before, 'share') },
    { title: 'Right after', cell: ({ after }) => figure(after, 'share') },
    { title: 'Change (points)', cell: ({ change }) => bold(valueText(change, 'points')) },
    { title: '95% interval', cell: ({ change }) => dim(intervalText(change, 'points')) },
  ];
  const counts: FigureColumn<Item>[] = [
    { title: 'Answers lost', cell: ({ lost }) => formatCount(lost) },
    { title: 'Answers gained', cell: ({ gained }) => formatCount(gained) },
    { title: 'Answers compared', cell: ({ pairs }) => formatCount(pairs) },
  ];
  const part = (items: Item[], figures: FigureColumn<Item>[]): Blocks =>
    items.length > 0 &&
    section(
      'brittleness',
      'Brittleness',
      prose(
        dim(
          'Traces right when names, comments or layout change. Each variant was run, and took the same steps as its original.',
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
      curve(summary, rows, 'steps'),
      curve(summary, rows, 'visits'),
      part('confidence', 'Confidence', rows),
      calibration(rows),
      part('amounts', 'How far off', rows),
      part('stricter', 'Traces, by stricter rules', rows),
      curve(summary, rows, 'length'),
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
