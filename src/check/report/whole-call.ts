/** The sections of a run's report on the whole call: checkpoints by depth, and counts. */
import { because, formatCount, plural } from '../../core/format';
import type { CountedLine } from '../../core/judgement';
import { countsOf, groupBy } from '../../core/lists';
import type { Run } from '../../core/run';
import { dim, mono, only, prose, section, table, widgetsFor } from '../../document/blocks';
import type { Action, Blocks, Inline } from '../../document/blocks';
import type { Spot } from '../../document/listing';
import { LINE_VERDICTS, NOTATIONS, stepLabel } from '../../document/words';
import { depthText, valuesOf, type CheckpointView } from './view/checkpoints';
import { countError, countState } from './view/counts';
import type { SourceLines } from './view/spots';
import type { Comparison } from './view/types';

export interface WholeCallWidgets {
  /** A row for each visit, with a cell for each variable. */
  checkpoints: {
    variables: { name: string; where: string; spot: Spot | null }[];
    rows: { visit: string; cells: (CheckpointView | null)[] }[];
    debug: Action | null;
  };
  spot: { label: string; spot: Spot };
}

const MOST_COUNTS = 20;

const verdictOf = ({ figures }: Comparison, wanted: 'counts' | 'checkpoints'): Inline =>
  figures.find(({ id }) => id === wanted)?.verdict;

export function checkpointsSection(shown: Comparison, lines: SourceLines, debug?: Action): Blocks {
  const all = shown.checkpoints;
  const columns = [...groupBy(all, ({ name, line }) => `${line} ${name}`).values()];
  const rows = [...groupBy(all, ({ visit }) => visit)]
    .filter(([, own]) => own.some(({ verdict }) => verdict !== 'unreached'))
    .map(([visit, own]) => ({
      visit: visit === 'last' ? 'Last' : formatCount(visit),
      cells: columns.map((column) => own.find((each) => column.includes(each)) ?? null),
    }));
  if (rows.length === 0) return null;
  const variables = columns.map(([first]) => ({
    name: first!.name,
    where: stepLabel(first!.line),
    spot: lines.spotOf(first!.line),
  }));
  const asText = table({
    label: 'Checkpoints',
    columns: [
      { title: 'Visit', right: true },
      ...variables.map(({ name, where }) => `${name} at ${where}`),
    ],
    rows: rows.map(({ visit, cells }) => [
      visit,
      ...cells.map((cell) => cell && [{ ...cell.mark, text: '' }, valuesOf(cell)]),
    ]),
    fit: 'wrap',
  });
  const reasons = new Set(all.flatMap(({ reason }) => reason ?? []));
  return section(
    'checkpoints',
    ['Checkpoints  ', verdictOf(shown, 'checkpoints')],
    prose(depthText(all)),
    widgetsFor<WholeCallWidgets>()(
      'checkpoints',
      { variables, rows, debug: debug ?? null },
      asText,
    ),
    [...reasons].map((reason) => prose(dim(`? ${because('not judged', reason)}`))),
  );
}

function verdictCell(line: CountedLine): Inline {
  if (line.verdict === 'unanswered') return dim('not answered');
  const mark = LINE_VERDICTS[countState(line)];
  if (line.verdict !== 'right')
    return {
      ...mark,
      text:
        countError(line) ||
        (line.verdict === 'wrong' ? (line.actual ? 'not predicted' : 'never ran') : mark.text),
    };
  const note = line.notation && `forgiven: ${NOTATIONS[line.notation]}`;
  return { ...mark, text: note ? 'right' : 'exact', note };
}

/** A line that is not judged must not crowd out a mistake. */
const errorOf = ({ verdict, predicted, actual }: CountedLine): number =>
  verdict === 'not-judged' ? 0 : Math.abs(Math.log((1 + (predicted ?? actual)) / (1 + actual)));

/** Of many lines, it has those that are furthest off. */
function countsTable(run: Run, lines: SourceLines, all: readonly CountedLine[]): Blocks {
  const worst = new Set(all.toSorted((a, b) => errorOf(b) - errorOf(a)).slice(0, MOST_COUNTS));
  const rows = all
    .filter((each) => worst.has(each))
    .map((each): Inline[] => {
      const spot = { file: each.file, line: each.line };
      const label = `${spot.file === run.target.file ? '' : `${spot.file}:`}${spot.line}`;
      return [
        { text: label, widget: { name: 'spot', data: { label, spot } } },
        each.predicted === null ? '' : formatCount(each.predicted),
        formatCount(each.actual),
        verdictCell(each),
        mono(lines.textAt(spot) ?? '', 'dim'),
      ];
    });
  const numbers = ['Predicted', 'Actual'].map((title) => ({ title, right: true }));
  const rest = all.filter((each) => !worst.has(each));
  const orExcused = rest.some(({ verdict }) => verdict === 'not-judged') ? ', or not judged' : '';
  return [
    table({ label: 'Counts', columns: ['Line', ...numbers, 'Verdict', 'Code'], rows }),
    rest.length > 0 &&
      prose(dim(`Left out: ${plural(rest.length, 'line')} no further off than these${orExcused}.`)),
  ];
}

export function countsSection(run: Run, shown: Comparison, lines: SourceLines): Blocks {
  const answered = shown.counts.filter(({ verdict }) => verdict !== 'unanswered');
  if (answered.length === 0) return null;
  const off = answered.filter(({ verdict }) => verdict !== 'right');
  return section(
    'counts',
    ['Counts  ', verdictOf(shown, 'counts')],
    only(
      ['page', 'markdown'],
      prose('How often each line ran in the whole call.'),
      countsTable(run, lines, answered),
    ),
    // The source follows at once there, with every line's count.
    only(['terminal'], countsTable(run, lines, off)),
    [...countsOf(off.flatMap(({ reason }) => reason ?? []))].map(([reason, count]) =>
      prose(dim(`? ${because(`${plural(count, 'line')} not judged`, reason)}`)),
    ),
  );
}
