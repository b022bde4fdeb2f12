import type { ErrorKind } from '../figures/result';
import type { ModelFigures } from '../figures/model-figures';
import type { Summary } from '../figures/summary';
import type { Score } from '../score';
import { abbreviate, formatCount, plural } from '../../core/format';
import { table } from '../../document/terminal-table';
import {
  heading,
  line,
  paint,
  toText,
  wrap,
  type Styled,
  type TerminalOptions,
} from '../../document/terminal-text';
import { FIGURE_NAMES } from '../../check/report/view/unjudged';
import { headlinesFor } from './catalogue';
import {
  caveats,
  ERROR_KINDS,
  intervalText,
  ranked,
  rowLabel,
  scopeText,
  UNJUDGED_TITLE,
  unjudgedFigures,
  valueText,
  VARIANTS,
} from './words';

const FAILURES_SHOWN = 5;
const ERRORS_SHOWN = 4;

type Cell = Styled | string;

function figures(title: string, header: string[], rows: Cell[][], width: number): Styled[] {
  if (header.length === 0 || rows.length === 0) return [];
  const right = header.map((_, column) => column + 1);
  return [
    [],
    heading(title, width),
    ...table(rows, { width, header: ['', ...header], right, overflow: 'wrap' }),
  ];
}

export function renderSummary(summary: Summary, { colour, width }: TerminalOptions): string {
  const models = ranked(summary.models).map(([, row]) => row);
  const each = (cells: (row: ModelFigures) => Cell[]): Cell[][] =>
    models.map((row) => [rowLabel(row), ...cells(row)]);
  const headlines = headlinesFor(models);
  const [shares, amounts] = (['share', 'number'] as const).map((unit) =>
    headlines.filter((headline) => headline.unit === unit),
  );
  const intervals = models.some(({ fair }) => fair.accMean) ? ['95% interval'] : [];
  const buckets = summary.models
    .at(-1)!
    .byLength.filter(({ answers, unjudged }) => answers + unjudged > 0);
  const lines = [
    line(paint(summary.suite, 'bold')),
    ...wrap(paint(scopeText(summary), 'dim'), width),
    ...figures(
      'Leaderboard',
      shares!.flatMap(({ title }, at) => [title, ...(at === 0 ? intervals : [])]),
      each((row) =>
        shares!.flatMap(({ of }, at) => [
          paint(valueText(of(row)), at === 0 ? 'bold' : 'plain'),
          ...(at === 0 ? intervals : []).map(() => paint(intervalText(of(row)), 'dim')),
        ]),
      ),
      width,
    ),
    ...figures(
      'Right traces, by steps asked',
      buckets.map(({ name }) => name),
      each((row) =>
        buckets.map(({ name }) => valueText(row.byLength.find((own) => own.name === name)?.fair)),
      ),
      width,
    ),
    ...figures(
      'Calls large enough to judge (errors in log10, hot lines by NDCG@5)',
      amounts!.map(({ title }) => title),
      each((row) =>
        amounts!.map(({ of, basis }) =>
          line(paint(basis?.(row) ? `(${basis(row)}) ` : '', 'dim'), valueText(of(row), 'number')),
        ),
      ),
      width,
    ),
    ...figures(
      'Acc Mean when only the look of the code changes',
      ['Before', 'After', 'Change', '95% interval'],
      models.flatMap((row) =>
        (row.prompt === null ? [] : row.brittleness).map(({ variant, before, after, change }) => [
          `${rowLabel(row)}, ${VARIANTS[variant]}`,
          ...[valueText(before), valueText(after), valueText(change, 'points')],
          paint(intervalText(change, 'points'), 'dim'),
        ]),
      ),
      width,
    ),
    ...setAside(summary, width),
    ...mistakes(models, width),
    ...warnings(summary, width),
  ];
  return toText(lines, colour);
}

function setAside(summary: Summary, width: number): Styled[] {
  const rows = ranked(summary.models).flatMap(([, row]) => {
    const counts = unjudgedFigures(summary)
      .filter((figure) => row.unjudged[figure] > 0)
      .map((figure) => `${FIGURE_NAMES[figure]} ${formatCount(row.unjudged[figure])}`);
    return counts.length === 0 ? [] : [[rowLabel(row), counts.join(', ')]];
  });
  if (rows.length === 0) return [];
  return [[], heading(UNJUDGED_TITLE, width), ...table(rows, { width, overflow: 'wrap' })];
}

function mistakes(models: ModelFigures[], width: number): Styled[] {
  const rows = models.flatMap((row) => {
    const kinds = (Object.entries(row.errors) as [ErrorKind, number][]).slice(0, ERRORS_SHOWN);
    const listed = kinds.map(([kind, count]) => `${ERROR_KINDS[kind]} ${formatCount(count)}`);
    const cut = row.counts.cut > 0 ? ` (${plural(row.counts.cut, 'reply', 'replies')} cut)` : '';
    return kinds.length === 0 ? [] : [[rowLabel(row), listed.join(', ') + cut]];
  });
  if (rows.length === 0) return [];
  return [[], heading('Commonest errors', width), ...table(rows, { width, overflow: 'wrap' })];
}

function warnings(summary: Summary, width: number): Styled[] {
  const { failures } = summary;
  const more = failures.length - FAILURES_SHOWN;
  const lines = [
    ...caveats(summary).flatMap((text) =>
      wrap(paint(text), width, paint('! ', 'warn'), paint('  ')),
    ),
    ...failures
      .slice(0, FAILURES_SHOWN)
      .flatMap(({ id, problem }) =>
        wrap(paint(abbreviate(`${id}: ${problem}`, 400)), width, paint('✗ ', 'bad'), paint('  ')),
      ),
    ...(more > 0 ? [paint(`  and ${formatCount(more)} more, listed in the report`, 'dim')] : []),
  ];
  return lines.length > 0 ? [[], ...lines] : [];
}

export function renderScore(score: Score, { colour, width }: TerminalOptions): string {
  const { accHard, accMean, gestalt } = score.intervals;
  const unreadable = `${plural(score.unreadable, 'answer')} that ${score.unreadable === 1 ? 'is' : 'are'} not a list of numbers, scored as wrong`;
  const scope = [`${plural(score.calls, 'call')} in ${plural(score.tasks, 'task')}`];
  const thousandths = (value: number | null): string => value?.toFixed(3) ?? '';
  const range =
    gestalt.low === null ? '' : `${thousandths(gestalt.low)}–${thousandths(gestalt.high)}`;
  const lines = [
    ...wrap(paint([...scope, ...(score.unreadable > 0 ? [unreadable] : [])].join(' · ')), width),
    ...figures(
      "CoCoNUT's figures",
      ['Value', '95% interval'],
      [
        ['Acc Hard', paint(valueText(accHard), 'bold'), intervalText(accHard)],
        ['Acc Mean', paint(valueText(accMean), 'bold'), intervalText(accMean)],
        ['Gestalt', paint(thousandths(gestalt.value), 'bold'), range],
      ],
      width,
    ),
    ...figures(
      'Matching calls, by steps',
      ['Calls', 'Match', '95% interval'],
      score.byLength.map(({ name, calls, accuracy }) => [
        name,
        formatCount(calls),
        valueText(accuracy),
        intervalText(accuracy),
      ]),
      width,
    ),
    [],
    ...wrap(
      paint(
        "Gestalt is over steps. The paper's script takes it over characters, so the two differ.",
        'dim',
      ),
      width,
    ),
  ];
  return toText(lines, colour);
}
