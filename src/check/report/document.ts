/** A run as a document. */
import { abbreviate, capitalized, plural } from '../../core/format';
import type { Run } from '../../core/run';
import { blocksOf, bold, code, details, dim, mono } from '../../document/blocks';
import { notice, only, output, prose, quietSection, section } from '../../document/blocks';
import { source, table, tabs, widgetsFor } from '../../document/blocks';
import type { Action, Block, Blocks, Code, Doc, Inline } from '../../document/blocks';
import { divergenceText, figureTable, rankingTables, traceRows } from './fallbacks';
import { reportView, type ViewOptions } from './view';
import { aroundDivergence, type Excerpt } from './view/step-pairs';
import type { Amounts, Comparison, DivergenceView, Figure, ModelView } from './view/types';
import type { Ranking, ReportView, Steps, Threads } from './view/types';

export interface RunWidgets {
  tiles: Figure[];
  divergence: DivergenceView & { excerpt: Excerpt | null; actions: Action[] };
  /** The page remembers under `key` which folds were opened. */
  traces: { steps: Steps; compared: boolean; key: string };
  amounts: { charts: Amounts[]; memoryMeaning: string };
  rankings: Ranking[];
}

const widget = widgetsFor<RunWidgets>();

const TITLE_CHARS = 240;
const SETUP_CHARS = 140;

function folded(
  title: string,
  text: string | null,
  { open, syntax }: { open?: boolean; syntax?: Code['syntax'] } = {},
): Blocks {
  if (!text) return null;
  const note = plural(text.length, 'character');
  return details({ title, note, open }, code(title, text, { syntax }));
}

function tracesSection({ steps, divergence, forgiven }: Comparison, key: string): Blocks {
  if (steps === null || steps.rows.length === 0) return null;
  const compared = steps.rows.some(({ kind }) => kind !== 'ran');
  return quietSection(
    'traces',
    compared ? 'Traces, side by side' : 'Steps',
    widget('traces', { steps, compared, key }, traceRows(steps, divergence)),
    forgiven.map(({ text, count, steps: where }) =>
      prose(dim(`Forgiven: ${text} (${where}).${count > 1 ? ` ${plural(count, 'time')}.` : ''}`)),
    ),
  );
}

function threadsSection({ predicted, actual, verdict }: Threads): Block {
  const side = (name: string, paths: string[] | null): Inline[][] =>
    paths?.length === 0
      ? [[dim(name), 'No other thread took a step.']]
      : (paths ?? []).map((path) => [dim(name), mono(path)]);
  const columns = ['Thread', 'Steps'].map((title) => ({ title, quiet: true }));
  const rows = [...side('Predicted', predicted), ...side('Actual', actual)];
  return section(
    'threads',
    ['Other threads  ', verdict],
    table({ label: 'Threads', columns, rows }),
  );
}

function amountsSection({ amounts, memoryMeaning }: ReportView): Block {
  // One dot alone says no more than its tile.
  const charts = amounts.filter(({ predicted, steady }) => predicted.length > 0 || steady !== null);
  const drawn = charts.length > 0 && widget('amounts', { charts, memoryMeaning });
  return quietSection('amounts', 'Memory and time', drawn);
}

function exchangeSection({ facts, prompt, reasoning, reply, error }: ModelView): Block {
  return only(
    ['markdown', 'page'],
    section(
      'exchange',
      'About this prediction',
      prose(dim(capitalized(facts.join(' · ')))),
      folded('Prompt', prompt),
      folded('Reasoning', reasoning),
      folded('Raw reply', reply, { open: error !== null }),
    ),
  );
}

const isAnswered = ({ figures }: Comparison): boolean => figures.some(({ verdict }) => verdict);

/** One of the view's comparisons: a prediction over the run, or the run alone. */
export function comparisonBlocks(view: ReportView, index: number): Block[] {
  const { comparisons, omittedFiles } = view;
  const shown = comparisons[index]!;
  const { model, figures, divergence, steps, rankings } = shown;
  const tiles = widget('tiles', figures, figureTable(figures));
  const actions = view.actions
    .filter(({ needs }) => needs === 'divergence')
    .map(({ id, label }, at) => ({ id, label, primary: at === 0 }));
  const measured = model
    ? tiles
    : quietSection('summary', 'Measured', only(['markdown'], prose(bold(shown.summary))), tiles);
  const evidence = [
    shown.advice && prose(dim(shown.advice)),
    divergence &&
      widget(
        'divergence',
        { ...divergence, excerpt: aroundDivergence(steps, 5, 8), actions },
        divergenceText(divergence),
      ),
    quietSection(
      'source',
      'Source',
      source(shown.listings),
      omittedFiles > 0 &&
        prose(dim(`Left out for size: ${plural(omittedFiles, 'more file')} that ran.`)),
    ),
    tracesSection(shown, `${view.id} ${index}`),
    shown.threads && threadsSection(shown.threads),
    amountsSection(view),
    quietSection('hot-spots', 'Hot spots', widget('rankings', rankings, rankingTables(rankings))),
  ];
  // A failed model has only the measurement to show, and where tabs follow one another, once is enough.
  const repeats =
    !isAnswered(shown) && (comparisons.some(isAnswered) || index < comparisons.length - 1);
  const once = (blocks: Blocks): Blocks => (repeats ? only(['page'], blocks) : blocks);
  return blocksOf(
    model?.error && notice('bad', model.error),
    model?.warnings.map((warning) => notice('warn', warning)),
    once(measured),
    shown.unjudged.map((text) => notice('neutral', text)),
    once(evidence),
    model && exchangeSection(model),
  );
}

function inputAndOutput(view: ReportView): Block {
  const { title, file, language, setup, arguments: values, output: printed } = view;
  const streams = (['stdout', 'stderr'] as const).map((stream) => {
    const name = `Output on ${stream}${printed?.cut ? ' (cut)' : ''}`;
    return printed?.[stream] && details({ title: name, open: true }, output(name, printed[stream]));
  });
  return quietSection(
    'output',
    'Input and output',
    (title.length > TITLE_CHARS || title.includes('\n')) && folded('Call', title),
    folded('Set-up', setup, { syntax: { language, file } }),
    only(['page'], folded('Arguments at entry', values)),
    streams,
  );
}

/** For a page that already has the view. */
export function viewDocument(view: ReportView): Doc {
  const { setup, question, comparisons } = view;
  const predictions = comparisons.flatMap(({ model, summary }, index) =>
    model ? { label: model.label, summary, blocks: comparisonBlocks(view, index) } : [],
  );
  const setupLine = setup && abbreviate(setup.trim().replaceAll('\n', ' ⏎ '), SETUP_CHARS);
  return {
    id: view.id,
    page: 'report',
    name: view.title,
    title: mono(abbreviate(view.title, TITLE_CHARS)),
    facts: [view.file, ...view.facts],
    blocks: blocksOf(
      setupLine && only(['terminal'], prose(dim(`Set-up: ${setupLine}`))),
      question && prose(dim(question)),
      view.notes.map((note) => notice('warn', note, 'Note')),
      predictions.length > 0 ? tabs('All predictions', predictions) : comparisonBlocks(view, 0),
      inputAndOutput(view),
    ),
    sources: view.sources,
    actions: view.actions.filter(({ needs }) => !needs),
    status: view.status,
  };
}

/** A tab's index is that of its prediction in `run.predictions`. */
export const runDocument = (run: Run, options?: ViewOptions): Doc =>
  viewDocument(reportView(run, options));
