/** What the terminal and Markdown show in place of a run's widgets. */
import { FIGURE } from '../../core/figures';
import { aligned, dim, mono, prose, section, styled, table } from '../../document/blocks';
import type { Blocks, Inline } from '../../document/blocks';
import { paint, widthOf } from '../../document/terminal-text';
import { DIVERGENCE_GLYPH, formatShare, realPlace, shortStep } from '../../document/words';
import { aroundDivergence, type Excerpt } from './view/step-pairs';
import type { DivergenceView, Figure, Ranking, Reading, Steps } from './view/types';

const readingCell = ({ state, text, code, detail }: Reading): Inline => [
  state !== 'value' ? dim(text) : code ? mono(text) : text,
  detail !== null && dim(` (${detail})`),
];

export function figureTable(figures: readonly Figure[]): Blocks {
  const quiet = !figures.some(({ verdict }) => verdict);
  return table({
    label: 'The figures',
    columns: [
      { title: 'Figure', quiet: true },
      ...['Verdict', 'Predicted', 'Actual'].map((title) => ({ title, quiet })),
    ],
    rows: figures.map(({ label, predicted, actual, verdict }) => [
      label,
      verdict,
      predicted && readingCell(predicted),
      readingCell(actual),
    ]),
    fit: 'wrap',
  });
}

/** A divergence that has a line is told there, in the source. */
export const divergenceText = ({ spot, title, prose: why }: DivergenceView): Blocks =>
  spot === null && [prose(styled(`${DIVERGENCE_GLYPH} ${title}`, 'bad')), prose(why)];

function traceRow(name: 'Predicted' | 'Actual', { pairs, earlier, later }: Excerpt): Inline {
  const size = (text: string): number => widthOf(paint(text));
  const cells = pairs.map(({ predicted, actual, verdict }) => {
    const row = name === 'Actual' ? actual : predicted;
    const text = shortStep(row?.label ?? '·');
    const widest = Math.max(...[predicted, actual].map((one) => size(shortStep(one?.label ?? ''))));
    const cell = ' '.repeat(Math.max(0, widest - size(text))) + text;
    return verdict === 'differs' ? ['[', styled(cell, 'bad'), '] '] : [row ? cell : dim(cell), ' '];
  });
  return [dim(name.padEnd(13)), earlier && '… ', cells, later && '…'];
}

export function traceRows(steps: Steps, divergence: DivergenceView | null): Blocks {
  const excerpt = aroundDivergence(steps, 6, 24);
  return [
    excerpt && aligned([traceRow('Predicted', excerpt), traceRow('Actual', excerpt)]),
    divergence?.rightByWrongPath &&
      prose(styled('The result is right, but by a wrong path.', 'warn')),
  ];
}

function rankingTable({ id, title, actual, predicted, verdict }: Ranking): Blocks {
  const length = Math.max(actual.length, predicted?.length ?? 0);
  const rows = Array.from({ length }, (_, index): Inline[] => {
    const [real, guess] = [actual[index], predicted?.[index]];
    return [
      dim(String(index + 1)),
      guess && [guess.label, dim(` (${realPlace(guess.rank)})`)],
      real && formatShare(real.share ?? 0),
      real && { text: '', share: real.share ?? 0 },
      real?.amount,
      real && [real.label, real.code && ['  ', mono(real.code, 'dim')]],
    ];
  });
  const columns = [
    { title: 'Rank', quiet: true },
    { title: 'Predicted', quiet: !predicted },
    { title: 'Share', quiet: !predicted, right: true },
    '',
    { title: 'Amount', quiet: !predicted, right: true },
    { title: 'Actual', quiet: !predicted },
  ];
  return section(id, [title, '  ', verdict], table({ label: title, columns, rows }));
}

/** A ranking of one function says nothing, unless it was predicted. */
export const rankingTables = (rankings: readonly Ranking[]): Blocks =>
  rankings
    .filter(
      ({ id, actual, predicted }) =>
        actual.length > (FIGURE[id].of === 'functions' && predicted === null ? 1 : 0),
    )
    .map(rankingTable);
