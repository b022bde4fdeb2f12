/**
 * What a prediction is judged on. The schemas, the prompt, the reply reader, the scores, the gate,
 * the views, the quiz and the benchmarks all read this table. It loads no zod, so a page may too.
 */
import type { Actual } from './actual';
import { capitalized } from './format';
import { BYTES, SECONDS, type Quantity } from './quantities';
import { isWholeScript, type Scripted } from './script';

export type Pass = keyof Actual['notMeasured'];

/** What the prompt's line for a figure may draw on. */
export interface PromptTerms {
  memoryMeaning: string;
  /** How to write a line of another file. Empty if the prompt shows one file. */
  elsewhere: string;
  /** How the language names its functions. */
  names: string;
  /** What its runtime does not count as an allocation. */
  reuse: string;
  /** All of a script is measured, with its imports. */
  isScript: boolean;
}

interface Entry {
  /** Its key in `judgement` and `unjudged`. */
  id: string;
  /** Its key in a reply, in `predicted` and in `actual`. The last two lie deeper in `actual`. */
  field: keyof Actual | 'counts' | 'stdout';
  /** The pass that measures it, and so its key in `notMeasured`. */
  pass: Pass;
  /** Its keys in `scores`. The first is an amount's log error, or a ranking's NDCG. */
  scores: readonly [string, ...string[]];
  /** In a sentence, and as a heading. */
  name: string;
  title: string;
  /** A pattern for its field's name in a reply. A space stands for any joint between words. */
  called: string;
}

interface CostEntry extends Entry {
  quantity: Quantity;
  /** Its line in the prompt. Null if the line of the figure before it asks for both. */
  ask: ((terms: PromptTerms) => string) | null;
}

/** One number, which is right within a factor of two. */
interface AmountEntry extends CostEntry {
  kind: 'amount';
  /** A pattern for the names that can mean nothing else. A unit may follow them. */
  alsoCalled?: string;
  /** Stands before the measured value in a run's one-line summary. */
  lead: string;
  /** A sentence under its chart. */
  meaning: (memoryMeaning: string) => string;
  /** What `baseline` says of a call that it expects to take this many steps. */
  guess: (steps: number) => number;
}

/** The costliest lines or functions, in order. */
interface RankingEntry extends CostEntry {
  kind: 'ranking';
  /** Its first item is a headline figure, under this name. */
  leader?: string;
}

type AnyEntry =
  | (Entry & { kind: 'trace' | 'counts' | 'checkpoints' | 'outcome' | 'printed' })
  | AmountEntry
  | (RankingEntry & { of: 'functions' })
  // `row` is its row in a line's hover, and `most` says what its first line is.
  | (RankingEntry & { of: 'lines'; row: string; most: string });

/** In the order of the prompt and of every view. Each `kind` has a rule in score/rules.ts. */
const TABLE = [
  {
    id: 'trace',
    kind: 'trace',
    field: 'trace',
    pass: 'trace',
    scores: [
      'traceExact',
      'traceExactStrict',
      'traceSimilarity',
      'firstDivergence',
      'threadsExact',
      'rightByWrongPath',
    ],
    name: 'trace',
    title: 'Trace',
    called: '(?:execution |line )?trace|executed lines|lines executed',
  },
  {
    id: 'counts',
    kind: 'counts',
    field: 'counts',
    pass: 'trace',
    scores: ['countsExact', 'countsLogError'],
    name: 'counts',
    title: 'Counts',
    called: '(?:line |step )?counts',
  },
  {
    id: 'checkpoints',
    kind: 'checkpoints',
    field: 'checkpoints',
    pass: 'checkpoints',
    scores: ['checkpointsRight'],
    name: 'checkpoints',
    title: 'Checkpoints',
    called: 'checkpoints',
  },
  {
    id: 'outcome',
    kind: 'outcome',
    field: 'outcome',
    pass: 'outcome',
    scores: ['outcomeCorrect', 'rightByWrongPath'],
    name: 'result',
    title: 'Result',
    called: 'outcome',
  },
  {
    id: 'stdout',
    kind: 'printed',
    field: 'stdout',
    pass: 'outcome',
    scores: ['stdoutExact', 'stdoutFirstDifference', 'rightByWrongPath'],
    name: 'output',
    title: 'Output',
    called: 'std ?out|(?:standard|printed|console|program) output',
  },
  {
    id: 'memory',
    kind: 'amount',
    field: 'peakBytes',
    pass: 'memory',
    quantity: BYTES,
    scores: ['memoryLogError'],
    name: 'memory',
    title: 'Peak memory',
    lead: 'peak ',
    called: 'peak bytes',
    alsoCalled: '(?:peak )?memory(?: usage| use| estimate)?',
    ask: ({ memoryMeaning }) => `"peakBytes": a number: ${memoryMeaning.replace(/\.$/, '')}.`,
    meaning: (memoryMeaning) => capitalized(memoryMeaning).replace(/\.?$/, '.'),
    guess: (steps) => steps * 32,
  },
  {
    id: 'time',
    kind: 'amount',
    field: 'seconds',
    pass: 'time',
    quantity: SECONDS,
    scores: ['timeLogError'],
    name: 'time',
    title: 'Time',
    lead: '',
    called: 'seconds',
    alsoCalled:
      '(?:(?:(?:wall|wall clock|execution|run|running|elapsed) )?time|duration)(?: estimate)?',
    ask: ({ isScript }) =>
      isScript
        ? '"seconds": a number: its wall time on an idle machine. Waiting counts.'
        : '"seconds": a number: the wall time of a first call in a new process, on an idle machine. Waiting counts; loading and set-up do not.',
    meaning: () => 'Wall time of a first call, with no probe attached.',
    guess: (steps) => Math.max(1, steps) * 5e-8,
  },
  {
    id: 'hotLines',
    kind: 'ranking',
    of: 'lines',
    field: 'hotLines',
    pass: 'profile',
    quantity: SECONDS,
    scores: ['hotLineNdcg', 'hotLineCorrect'],
    name: 'hot lines',
    title: 'Lines by time',
    row: 'Time',
    most: 'slowest',
    leader: 'hot line',
    called: 'hot(?:test)? lines?',
    ask: ({ elsewhere }) =>
      `"hotLines": up to 5 lines of any code above, by time, the hottest first. Libraries count, and waiting while no thread computes, but not the project's functions that a line calls. ${elsewhere}`,
  },
  {
    id: 'hotFunctions',
    kind: 'ranking',
    of: 'functions',
    field: 'hotFunctions',
    pass: 'profile',
    quantity: SECONDS,
    scores: ['hotFunctionNdcg'],
    name: 'hot functions',
    title: 'Functions by time',
    called: 'hot(?:test)? functions?',
    ask: ({ names }) => `"hotFunctions": up to 5 function names, ranked likewise. ${names}`,
  },
  {
    id: 'allocLines',
    kind: 'ranking',
    of: 'lines',
    field: 'allocLines',
    pass: 'allocation',
    quantity: BYTES,
    scores: ['allocLineNdcg'],
    name: 'allocating lines',
    title: 'Lines by allocation',
    row: 'Memory allocated',
    most: 'largest',
    called: 'alloc(?:ation)? lines?',
    ask: ({ reuse }) =>
      `"allocLines" and "allocFunctions": the same by bytes allocated, freed or not. ${reuse}`,
  },
  {
    id: 'allocFunctions',
    kind: 'ranking',
    of: 'functions',
    field: 'allocFunctions',
    pass: 'allocation',
    quantity: BYTES,
    scores: ['allocFunctionNdcg'],
    name: 'allocating functions',
    title: 'Functions by allocation',
    called: 'alloc(?:ation)? functions?',
    ask: null,
  },
] as const satisfies readonly AnyEntry[];

/** An entry, with the optional fields of its kind. */
export type Figure<Shape = unknown> = Extract<(typeof TABLE)[number], Shape> & AnyEntry;
export type FigureId = Figure['id'];
export type Amount = Figure<{ kind: 'amount' }>;
export type Ranking = Figure<{ kind: 'ranking' }>;
export type LineRanking = Figure<{ of: 'lines' }>;

export const FIGURES: readonly Figure[] = TABLE;
export const AMOUNTS = FIGURES.filter((figure) => figure.kind === 'amount');
export const RANKINGS = FIGURES.filter((figure) => figure.kind === 'ranking');
export const LINE_RANKINGS = RANKINGS.filter((figure) => figure.of === 'lines');
export const FUNCTION_RANKINGS = RANKINGS.filter((figure) => figure.of === 'functions');

/** Those that a run can have. What is printed is asked only of a whole script. */
export const figuresFor = (target: Scripted): Figure[] =>
  FIGURES.filter(({ kind }) => kind !== 'printed' || isWholeScript(target));

export const idsOf = <Some extends Figure>(figures: readonly Some[]): Some['id'][] =>
  figures.map(({ id }) => id);

export const fieldsOf = <Some extends Figure>(figures: readonly Some[]): Some['field'][] =>
  figures.map(({ field }) => field);

export const FIGURE_IDS = idsOf(FIGURES);

export const FIGURE = Object.fromEntries(FIGURES.map((figure) => [figure.id, figure])) as {
  [Id in FigureId]: Figure<{ id: Id }>;
};

/** The passes that have given no figure, and no reason for that. The outcome counts only while the call runs. */
export function pendingPasses(actual: Actual): Pass[] {
  const hasReported = (pass: Pass): boolean =>
    actual.notMeasured[pass] !== undefined ||
    FIGURES.some(
      ({ pass: own, field }) =>
        own === pass && field !== 'counts' && field !== 'stdout' && actual[field] !== null,
    );
  const passes = new Set(FIGURES.map(({ pass }) => pass));
  if (!actual.trace?.running) passes.delete('outcome');
  return [...passes].filter((pass) => !hasReported(pass));
}
