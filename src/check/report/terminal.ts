import { abbreviate } from '../../core/format';
import type { Run } from '../../core/run';
import { legendLines, listingLines } from '../../document/terminal-listing';
import { table } from '../../document/terminal-table';
import {
  bar,
  clip,
  heading,
  line,
  pad,
  widthOf,
  paint,
  paintMark,
  paintProse,
  toText,
  wrap,
  type Styled,
  type TerminalOptions,
} from '../../document/terminal-text';
import {
  reportView,
  type Comparison,
  type RankedItem,
  type Ranking,
  type Reading,
  type ReportView,
} from './view';
import { aroundDivergence, type Excerpt } from './view/step-pairs';
import { headAndTail, printedListings, printedRankings } from './view/excerpts';
import {
  DIVERGENCE_GLYPH,
  formatShare,
  NOT_JUDGED,
  realPlace,
  shortStep,
} from '../../document/words';

export type { TerminalOptions };

const [NARROWEST, WIDEST] = [40, 160];
const OUTPUT_LINES = 20;
const VALUE_CHARS = 300;

/** Lines that belong together. A blank line parts one block from the next. */
type Block = Styled[];

const labelled = (label: Styled, text: string, width: number): Block =>
  text
    .split('\n')
    .flatMap((part, index) =>
      wrap(paint(part), width, index === 0 ? label : line('  '), line('  ')),
    );

function header(view: ReportView, width: number): Block {
  return [
    ...wrap(paint(abbreviate(view.title, VALUE_CHARS), 'bold'), width),
    ...wrap(paint([view.file, ...view.facts.slice(0, 2)].join(' · '), 'dim'), width),
    ...(view.setup === null
      ? []
      : [
          clip(
            paint(`Set-up: ${abbreviate(view.setup.trim().replaceAll('\n', ' ⏎ '), width)}`, 'dim'),
            width,
          ),
        ]),
    ...(view.question === null ? [] : wrap(paint(view.question, 'dim'), width)),
  ];
}

function readingText({ state, text, detail }: Reading, withDetail: boolean): Styled {
  const cut = text.length > VALUE_CHARS ? `${text.slice(0, VALUE_CHARS)}…` : text;
  const shown = withDetail && detail !== null ? ` (${detail})` : '';
  return line(paint(cut, state === 'value' ? 'plain' : 'dim'), paint(shown, 'dim'));
}

function figures({ figures, advice }: Comparison, width: number): Block {
  const judged = figures.some(({ verdict }) => verdict !== null);
  const rows = figures.map(({ id, label, actual, predicted, verdict }) => [
    label,
    predicted ? readingText(predicted, true) : '',
    readingText(
      actual,
      !judged || id !== 'time' || actual.state !== 'value' || actual.qualified === true,
    ),
    verdict ? paintMark(verdict) : '',
  ]);
  const titles = judged ? ['', 'Predicted', 'Actual', 'Verdict'] : undefined;
  return [
    ...table(rows, { width, header: titles, overflow: 'wrap' }),
    ...(advice === null ? [] : wrap(paint(advice, 'dim'), width)),
  ];
}

function traceRow(
  side: 'Predicted' | 'Actual',
  { pairs, earlier, later }: Excerpt,
  width: number,
): Styled {
  const cells = pairs.map(({ predicted, actual, verdict }) => {
    const row = side === 'Actual' ? actual : predicted;
    const size = Math.max(
      ...[predicted, actual].map((each) => widthOf(paint(shortStep(each?.label ?? '')))),
    );
    const cell = pad(
      paint(shortStep(row?.label ?? '·'), verdict === 'differs' ? 'bad' : row ? 'plain' : 'dim'),
      size,
      'right',
    );
    return verdict === 'differs' ? line('[', cell, '] ') : line(cell, ' ');
  });
  return clip(
    line(paint(side.padEnd(13), 'dim'), earlier ? '… ' : '', ...cells, later ? '…' : ''),
    width,
  );
}

function traces({ steps, divergence, forgiven }: Comparison, width: number): Block {
  const block: Block = [];
  if (divergence !== null && divergence.spot === null) {
    block.push(
      paint(`${DIVERGENCE_GLYPH} ${divergence.title}`, 'bad'),
      ...wrap(paintProse(divergence.prose), width),
    );
  }
  const excerpt = aroundDivergence(steps, 6, 24);
  if (excerpt !== null)
    block.push(traceRow('Predicted', excerpt, width), traceRow('Actual', excerpt, width));
  if (divergence?.rightByWrongPath)
    block.push(...wrap(paint('The result is right, but by a wrong path.', 'warn'), width));
  for (const { text, steps: where } of forgiven)
    block.push(...wrap(paint(`Forgiven: ${text} (${where}).`, 'dim'), width));
  return block;
}

function ranking({ title, actual, predicted, verdict }: Ranking, width: number): Block {
  const name = (item: RankedItem): Styled =>
    line(item.label, paint(item.code ? `  ${item.code}` : '', 'dim'));
  const rows = Array.from(
    { length: Math.max(actual.length, predicted?.length ?? 0) },
    (_, index) => {
      const [real, guess] = [actual[index], predicted?.[index]];
      return [
        paint(String(index + 1), 'dim'),
        guess ? line(guess.label, paint(` (${realPlace(guess.rank)})`, 'dim')) : '',
        real ? formatShare(real.share ?? 0) : '',
        width < 70 ? '' : paint(bar(real?.share ?? 0, 8), 'heat'),
        real?.amount ?? '',
        real ? name(real) : '',
      ];
    },
  );
  const titles = predicted ? ['', 'Predicted', 'Actual', '', '', ''] : undefined;
  return [
    line(paint(title, 'bold'), '  ', verdict ? paintMark(verdict) : ''),
    ...table(rows, { width, header: titles, right: [2, 4] }),
  ];
}

function threads({ threads }: Comparison, width: number): Block {
  if (threads === null) return [];
  const rows = (name: string, lists: string[] | null): (Styled | string)[][] =>
    (lists ?? []).map((steps, index) => [paint(index === 0 ? name : '', 'dim'), steps]);
  return [
    line(paint('Other threads', 'bold'), '  ', threads.verdict ? paintMark(threads.verdict) : ''),
    ...table([...rows('Predicted', threads.predicted), ...rows('Actual', threads.actual)], {
      width,
    }),
  ];
}

function modelHeader({ model, summary, unjudged }: Comparison, width: number): Block {
  if (model === null) return [];
  return [
    heading(model.label, width),
    ...wrap(paint(summary, 'bold'), width),
    ...(model.error === null ? [] : labelled(paint('✗ ', 'bad'), model.error, width)),
    ...unjudged.flatMap((text) => labelled(paint(`${NOT_JUDGED.glyph} `, 'neutral'), text, width)),
    ...model.warnings.flatMap((warning) => labelled(paint('! ', 'warn'), warning, width)),
  ];
}

function body(view: ReportView, comparison: Comparison, width: number): Block[] {
  const { listings, rest } = printedListings(comparison);
  return [
    ...listings.map((listing) => listingLines(listing, view.sources, width)),
    [...legendLines(listings, width), ...(rest === null ? [] : [paint(rest, 'dim')])],
    traces(comparison, width),
    figures(comparison, width),
    ...printedRankings(comparison).map((each) => ranking(each, width)),
    threads(comparison, width),
  ];
}

function output(view: ReportView, width: number): Block[] {
  return (['stdout', 'stderr'] as const).map((stream) => {
    const text = view.output?.[stream];
    if (!text) return [];
    return [
      line(paint(`Output on ${stream}`, 'bold'), paint(view.output?.cut ? ' (cut)' : '', 'dim')),
      ...headAndTail(text, OUTPUT_LINES).map((row) => clip(line(paint('│ ', 'dim'), row), width)),
    ];
  });
}

function scoreboard({ comparisons }: ReportView, width: number): Block {
  if (comparisons.length < 2) return [];
  return [
    heading('All predictions', width),
    ...comparisons.flatMap(({ model, summary }) => [
      clip(paint(model?.label ?? '', 'bold'), width),
      ...wrap(paint(summary), width, line('  ')),
    ]),
  ];
}

/** The report for a terminal. It ends with a newline. */
export function renderTerminal(run: Run, options: TerminalOptions): string {
  const width = Math.min(Math.max(options.width || 80, NARROWEST), WIDEST);
  const view = reportView(run);
  const answered = view.comparisons.filter(({ figures }) => figures.some(({ verdict }) => verdict));
  // A failed model has only the measurement to show, and once is enough for that.
  const detailed = answered.length > 0 ? answered : view.comparisons.slice(-1);
  const blocks = [
    header(view, width),
    ...view.comparisons.flatMap((comparison) => [
      modelHeader(comparison, width),
      ...(detailed.includes(comparison) ? body(view, comparison, width) : []),
    ]),
    ...output(view, width),
    view.notes.flatMap((note) => labelled(paint('Note: ', 'warn'), note, width)),
    scoreboard(view, width),
  ].filter((block) => block.length > 0);
  return toText(
    blocks.flatMap((block, index) => (index === 0 ? block : [[], ...block])),
    options.colour,
  );
}
