/** A run as a document. */
import { abbreviate, capitalized, formatCount, plural } from '../../core/format';
import type { Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import type { Step } from '../../core/step';
import { blocksOf, bold, code, details, dim, mono } from '../../document/blocks';
import { notice, only, output, prose, quietSection, section } from '../../document/blocks';
import { source, table, tabs, widgetsFor } from '../../document/blocks';
import type { Action, Block, Blocks, Code, Doc, Inline, Tab } from '../../document/blocks';
import { formatShare, listed, NOTATIONS, right, wrong } from '../../document/words';
import { argumentsText, callText } from './call';
import { divergenceText, figureTable, rankingTables, traceRows } from './fallbacks';
import { printedSection } from './printed';
import { questionText, tokensText } from './summary';
import { memoryText } from './text/memory';
import { amountsOf } from './view/amounts';
import { debuggable } from './view/checkpoints';
import { comparisonsOf } from './view/comparisons';
import { cautionsOf } from './view/confidence';
import { adviceFor } from './view/figures';
import { flameOf, type Flame } from './view/flame';
import { leadOf, type Lead } from './view/lead';
import { isMeasuring } from './view/measured';
import { memoryOf, type MemoryView } from './view/memory';
import { rankingsOf } from './view/rankings';
import { SourceLines } from './view/spots';
import { stripOf, type Excerpt } from './view/step-pairs';
import { stepList } from './view/steps';
import type { Amounts, Comparison, DivergenceView, Figure, Ranking, Steps } from './view/types';
import { unjudgedSentences } from './view/unjudged';
import { withFirstWrong } from './view/whole-call';
import { checkpointsSection, countsSection, type WholeCallWidgets } from './whole-call';

/**
 * A button at the top or, if it `needs` one, at the first divergence, a wrong checkpoint or a small
 * figure. It is the main one if it is `primary`, or the first that `suits` what the tab shows.
 */
export type ReportAction = Action & {
  needs?: 'divergence' | 'checkpoint' | 'too-small';
  suits?: 'right' | 'unanswered';
};

export interface RunWidgets extends WholeCallWidgets {
  lead: Lead & { main: Action | null; more: Action[] };
  tiles: Figure[];
  advice: { text: string; actions: Action[] };
  divergence: DivergenceView & { excerpt: Excerpt | null; actions: Action[] };
  /** The page remembers under `key` which folds were opened. */
  traces: { steps: Steps; compared: boolean; key: string };
  amounts: { charts: Amounts[]; memoryMeaning: string };
  memory: MemoryView;
  rankings: Ranking[];
  flame: Flame;
}

const widget = widgetsFor<RunWidgets>();

const TITLE_CHARS = 240;
const SETUP_CHARS = 140;
const MOST_THREADS = 32;
/** Files that ran but were not asked about are left out once the text passes this. */
const SOURCE_BUDGET_CHARS = 1_000_000;

function folded(
  title: string,
  text: string | null,
  { open, syntax }: { open?: boolean; syntax?: Code['syntax'] } = {},
): Blocks {
  if (!text) return null;
  const note = plural(text.length, 'character');
  return details({ title, note, open }, code(title, text, { syntax }));
}

function forgiven(prediction?: Prediction): Blocks {
  const alignment = prediction?.judgement?.trace?.alignment ?? [];
  return Object.entries(NOTATIONS).map(([notation, text]) => {
    const steps = alignment.filter((row) => row.notation === notation).map(({ step }) => step);
    const distinct = [...new Set(steps)];
    const where = `${distinct.length === 1 ? 'line' : 'lines'} ${stepList(distinct, 8)}`;
    const times = steps.length > 1 ? ` ${plural(steps.length, 'time')}.` : '';
    return steps.length > 0 && prose(dim(`Forgiven: ${text} (${where}).${times}`));
  });
}

function tracesSection({ prediction, steps, divergence }: Comparison, key: string): Blocks {
  if (steps === null || steps.rows.length === 0) return null;
  const compared = steps.rows.some(({ kind }) => kind !== 'ran');
  return quietSection(
    'traces',
    compared ? 'Traces, side by side' : 'Steps',
    widget('traces', { steps, compared, key }, traceRows(steps, divergence)),
    forgiven(prediction),
  );
}

function threadsSection({ question }: Run, prediction?: Prediction): Blocks {
  const [predicted, actual] = [prediction?.predicted?.threads, question?.threads ?? []];
  if (actual.length === 0 && !predicted?.length) return null;
  const side = (name: string, threads: readonly Step[][]): Inline[][] => {
    if (threads.length === 0) return [[dim(name), 'No other thread took a step.']];
    const paths = threads.slice(0, MOST_THREADS).map((steps) => stepList(steps, 60) || 'no steps');
    const more = threads.length - MOST_THREADS;
    if (more > 0) paths.push(`and ${formatCount(more)} more`);
    return paths.map((path) => [dim(name), mono(path)]);
  };
  const exact = prediction?.scores.threadsExact ?? null;
  const verdict = exact === null ? null : exact ? right('right, in any order') : wrong('wrong');
  const columns = ['Thread', 'Steps'].map((title) => ({ title, quiet: true }));
  const rows = [...(predicted ? side('Predicted', predicted) : []), ...side('Actual', actual)];
  return section(
    'threads',
    ['Other threads  ', verdict],
    table({ label: 'Threads', columns, rows }),
  );
}

function amountsSection(run: Run, lines: SourceLines, comparisons: readonly Comparison[]): Block {
  const [amounts, { memoryMeaning }] = [amountsOf(run, comparisons), run.runtime];
  // One dot alone says no more than its tile.
  const charts = amounts.filter(({ predicted, steady }) => predicted.length > 0 || steady !== null);
  const drawn = charts.length > 0 && widget('amounts', { charts, memoryMeaning });
  const memory = memoryOf(run, lines, amounts);
  const curve = memory && widget('memory', memory, memoryText(memory));
  return quietSection('amounts', 'Memory and time', drawn, curve);
}

function flameSection(run: Run, prediction?: Prediction): Blocks {
  const flame = flameOf(run, prediction);
  return flame && section('flame', 'Flame graph', widget('flame', flame));
}

function exchangeSection(prediction: Prediction): Block {
  const { error, prompt, reply, reasoning, scores } = prediction;
  const facts = [
    scores.traceSimilarity !== null && `trace similarity ${formatShare(scores.traceSimilarity)}`,
    scores.traceExact === true &&
      (scores.traceExactStrict ? 'exact to the letter' : 'exact once notation is forgiven'),
    prediction.promptStyle !== null &&
      `${prediction.promptStyle === 'cot' ? 'chain-of-thought' : prediction.promptStyle} prompt`,
  ].filter((fact) => fact !== false);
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

/** The one thing that a reader is most likely to do next. */
function mainAction(offered: ReportAction[], shown: Comparison, { mark }: Lead): Action | null {
  const holds = {
    divergence: shown.divergence !== null,
    checkpoint: debuggable(shown.checkpoints).length > 0,
    'too-small': shown.figures.some(({ state }) => state === 'too-small'),
    right: mark?.tone === 'good',
    unanswered: !isAnswered(shown),
  };
  return (
    offered.find(({ primary }) => primary) ??
    offered.find(({ needs }) => needs && holds[needs]) ??
    offered.find(({ suits }) => suits && holds[suits]) ??
    offered.find(({ needs }) => !needs) ??
    null
  );
}

/** The page folds away the figures that have no verdict, with the `caveats` that say why. */
function figureBlocks(figures: Figure[], caveats: Blocks = []): Blocks {
  const open = figures.filter(
    ({ verdict, state }) => verdict?.tone === 'neutral' && state !== 'cut',
  );
  const judged = figures.filter((figure) => !open.includes(figure));
  const words = new Set(
    open.filter(({ state }) => state !== 'not-judged').map(({ verdict }) => verdict!.text),
  );
  const head = {
    title: `Not judged: ${listed(open.map(({ name }) => name))}`,
    note: words.size > 0 ? `(${[...words].join(', ')})` : undefined,
    open: judged.length === 0,
  };
  return [
    only(['terminal', 'markdown'], figureTable(figures), caveats),
    only(
      ['page'],
      judged.length > 0 && widget('tiles', judged),
      open.length > 0 ? details(head, widget('tiles', open), caveats) : caveats,
    ),
  ];
}

/** Several would push the evidence off the page. */
function warningBlocks(warnings: readonly string[]): Blocks {
  const notices = warnings.map((warning) => notice('warn', warning));
  if (notices.length < 2) return notices;
  const title = `${plural(notices.length, 'warning')} about the reply`;
  return [only(['page'], details({ title }, notices)), only(['terminal', 'markdown'], notices)];
}

/** It holds for every prediction. The page shows one at a time, and has it below the verdict. */
const aboutTheRun = (run: Run): Blocks => [
  prose(dim(questionText(run) ?? '')),
  run.notes.map(({ text }) => notice('warn', text, 'Note')),
];

function filesToKeep(run: Run, comparisons: readonly Comparison[]): Set<string> {
  const listings = comparisons.flatMap((comparison) => comparison.listings);
  const kept = new Set(listings.filter(({ shown }) => shown.length > 0).map(({ file }) => file));
  let room = SOURCE_BUDGET_CHARS;
  for (const [index, { file, text }] of run.sources.entries()) {
    if (index === 0 || text.length <= room) kept.add(file);
    if (kept.has(file)) room -= text.length;
  }
  return kept;
}

/** A tab for each prediction over the run, or one of the run alone, and the files that they show. */
export function runTabs(
  run: Run,
  offered: ReportAction[] = [],
): Pick<Doc, 'sources'> & { tabs: Tab[] } {
  const debug = offered.find(({ needs }) => needs === 'checkpoint');
  const lines = new SourceLines(run);
  const comparisons = comparisonsOf(run, lines);
  const kept = filesToKeep(run, comparisons);
  const omitted = run.sources.length - kept.size;
  const amounts = amountsSection(run, lines, comparisons);
  const tabOf = (shown: Comparison, index: number): Tab => {
    const { prediction, model, summary, divergence, steps, listings } = shown;
    const figures = withFirstWrong(shown.figures, shown.checkpoints);
    const [advice, rankings] = [adviceFor(run, figures), rankingsOf(run, lines, prediction)];
    const lead = leadOf(run, shown);
    const main = mainAction(offered, shown, lead);
    const others = (wanted?: ReportAction['needs']): Action[] =>
      offered.filter((action) => action.needs === wanted && action !== main);
    // The advice's own button is folded away with it.
    const more = [...others('too-small'), ...others()];
    const caveats = [
      unjudgedSentences(prediction).map((text) => notice('neutral', text)),
      advice &&
        widget('advice', { text: advice, actions: others('too-small') }, prose(dim(advice))),
    ];
    const measured = prediction
      ? figureBlocks(figures, caveats)
      : quietSection(
          'summary',
          'Measured',
          only(['markdown'], prose(bold(summary))),
          figureBlocks(figures),
        );
    const wholeCall = [checkpointsSection(shown, lines, debug), countsSection(run, shown, lines)];
    const evidence = [
      printedSection(run, shown),
      run.question?.cut && wholeCall,
      divergence &&
        widget(
          'divergence',
          { ...divergence, excerpt: stripOf(steps), actions: others('divergence') },
          divergenceText(divergence),
        ),
      quietSection(
        'source',
        'Source',
        source(listings.filter(({ file }) => kept.has(file))),
        omitted > 0 && prose(dim(`Left out for size: ${plural(omitted, 'more file')} that ran.`)),
      ),
      tracesSection(shown, `${run.id} ${index}`),
      !run.question?.cut && wholeCall,
      threadsSection(run, prediction),
      amounts,
      quietSection('hot-spots', 'Hot spots', widget('rankings', rankings, rankingTables(rankings))),
      flameSection(run, prediction),
    ];
    // A failed model has only the measurement to show, and where tabs follow one another, once is enough.
    const repeats =
      !isAnswered(shown) && (comparisons.some(isAnswered) || index < comparisons.length - 1);
    const once = (blocks: Blocks): Blocks => (repeats ? only(['page'], blocks) : blocks);
    const blocks = blocksOf(
      widget('lead', { ...lead, main, more }, isAnswered(shown) && prose(lead.sentence)),
      prediction?.error && notice('bad', prediction.error),
      cautionsOf(prediction).map(({ tone, text, label }) => notice(tone, text, label)),
      once(measured),
      warningBlocks(prediction?.warnings ?? []),
      only(['page'], aboutTheRun(run)),
      prediction && prose(dim(tokensText([prediction]))),
      once(evidence),
      prediction && exchangeSection(prediction),
    );
    return { label: model ?? '', summary, blocks };
  };
  const sources = run.sources.flatMap(({ file, text }) => (kept.has(file) ? { file, text } : []));
  return { tabs: comparisons.map(tabOf), sources };
}

function inputAndOutput({ target, actual }: Run): Block {
  const [call, printed] = [callText(target), actual.output];
  const { file, language, setup } = target;
  const streams = (['stdout', 'stderr'] as const).map((stream) => {
    const name = `Output on ${stream}${printed?.cut ? ' (cut)' : ''}`;
    return printed?.[stream] && details({ title: name, open: true }, output(name, printed[stream]));
  });
  return quietSection(
    'output',
    'Input and output',
    (call.length > TITLE_CHARS || call.includes('\n')) && folded('Call', call),
    target.prepare && folded('Before the import', target.prepare, { syntax: { language, file } }),
    setup?.trim() ? folded('Set-up', setup, { syntax: { language, file } }) : null,
    folded('Standard input', target.stdin),
    target.inputFiles?.map(({ name, text }) => folded(name, text)),
    only(['page'], folded('Arguments at entry', argumentsText(actual))),
    streams,
  );
}

/** A tab's index is that of its prediction in `run.predictions`. */
export function runDocument(
  run: Run,
  { actions = [], status }: { actions?: ReportAction[]; status?: string | null } = {},
): Doc {
  const { id, target, runtime } = run;
  const { tabs: all, sources } = runTabs(run, actions);
  const call = callText(target);
  const [prepare, setup] = [target.prepare, target.setup].map((code) =>
    abbreviate((code ?? '').trim().replaceAll('\n', ' ⏎ '), SETUP_CHARS),
  );
  const date = run.createdAt.replace(/^(.{10})T(\d\d:\d\d).*Z$/, '$1 $2 UTC');
  return {
    id,
    page: 'report',
    name: call,
    title: mono(abbreviate(call, TITLE_CHARS)),
    facts: [target.file, runtime.version, runtime.machine, date].filter(Boolean),
    blocks: blocksOf(
      prepare && only(['terminal'], prose(dim(`Before the import: ${prepare}`))),
      setup && only(['terminal'], prose(dim(`Set-up: ${setup}`))),
      only(['terminal', 'markdown'], aboutTheRun(run)),
      run.predictions.length > 0 ? tabs('All predictions', all) : all[0]!.blocks,
      inputAndOutput(run),
    ),
    sources,
    status: status ?? (isMeasuring(run) ? 'Measuring…' : null),
  };
}
