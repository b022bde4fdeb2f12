import type { Trace } from '../actual';
import { CodeMap } from '../code-map';
import type { Divergence, LineVerdict, Scores, TraceVerdict } from '../judgement';
import type { Answer, Predicted } from '../prediction';
import type { Question, Run } from '../run';
import { isWholeScript } from '../script';
import { lineOf, placeOfStep, sourceOf, stepAt, type Place, type Step } from '../step';
import { isAsked, termsOf } from '../terms';
import { align, type Alignment } from './align';
import { prepareAsked, type Asked, type Row } from './asked';
import { diagnose, type Fork } from './diagnose';
import { explain } from './explain';
import { leftBehind, refiled } from './hand-over';
import { judgeThreads } from './threads';

export type TraceScores = Pick<
  Scores,
  'traceExact' | 'traceExactStrict' | 'traceSimilarity' | 'firstDivergence' | 'threadsExact'
>;

interface Case {
  run: Run;
  question: Question;
  predicted: Predicted;
  steps: Step[];
  listed: (Place | null)[];
  asked: Asked;
}

export function judgeTrace(
  run: Run,
  given: Predicted,
  origin: Answer['origin'],
): { verdict: TraceVerdict; scores: TraceScores } | null {
  const { question } = run;
  const { trace } = run.actual;
  if (question === null || trace === null) return null;

  const code = new CodeMap(run.sources);
  const terms = termsOf(run);
  const [inScope, behind] = [isAsked(terms), leftBehind(trace)];
  const passes = (place: Place): boolean => inScope(place) && !behind.has(place);
  const asking = { code, ask: terms.ask, inScope: passes };
  const predicted = { ...given, ...refiled(run, trace, question, given, asking) };
  const steps = predicted.trace;
  if (steps === null) return null;

  const known = new Map<Step, Place | null>();
  const resolve = (step: Step): Place | null => {
    if (!known.has(step)) known.set(step, placeOfStep(step, run.sources));
    return known.get(step)!;
  };
  const listed = steps.map(resolve);
  const asks = { path: trace.path, indexes: question.pathIndexes, cut: question.cut };
  const asked = prepareAsked(asking, asks, trace.undercounted);
  const judged: Case = { run, question, predicted, steps, listed, asked };
  const alignment = align(asked, listed, predicted.traceCut);
  const { rows, parting, surplus } = alignment;
  const guessed = terms.threads ? predicted.threads : null;
  const threads =
    guessed &&
    judgeThreads(
      run,
      trace,
      guessed.map((thread) => thread.map(resolve)),
      asking,
    );

  const count = (kind: Row['kind']): number => rows.filter((row) => row.kind === kind).length;
  const matched = rows.filter(
    (row) => row.kind === 'match' || row.notation === 'last-loop-test',
  ).length;
  const extra = count('extra') + surplus;
  const open = predicted.traceCut && (!question.cut || count('unanswered') > 0);
  const exact = parting !== null || threads?.exact === false ? false : open ? null : true;
  const length = exact === true ? matched : question.steps.length;
  const lengths = length + matched + extra;
  return {
    verdict: {
      verdict: exact === null ? 'cut' : exact ? 'right' : 'wrong',
      matched,
      asked: length,
      extra,
      alignment: rows.map(({ place, ...row }) => ({
        ...row,
        step: place === null ? steps[row.predicted!]! : stepAt(place, run.sources),
      })),
      divergence: parting && divergenceAt(judged, alignment, origin),
      lines: lineVerdicts(code, trace, [...rows, ...(threads?.rows ?? [])]),
    },
    scores: {
      traceExact: exact,
      traceExactStrict: exact === false ? false : strictlyEqual(judged),
      traceSimilarity: lengths === 0 ? 1 : (2 * matched) / lengths,
      firstDivergence: parting?.actual ?? null,
      threadsExact:
        threads && (question.threads.length > 0 || !threads.exact) ? threads.exact : null,
    },
  };
}

function strictlyEqual({ question, predicted, listed, asked }: Case): boolean | null {
  const { length } = question.steps;
  const given = question.cut ? listed.slice(0, length) : listed;
  if (given.some((place, index) => place !== asked.moments[index]?.next)) return false;
  if (predicted.traceCut && (!question.cut || given.length < length)) return null;
  return given.length === length;
}

function divergenceAt(judged: Case, { parting }: Alignment, origin: Answer['origin']): Divergence {
  const { run, question, predicted, steps, listed, asked } = judged;
  const { code, moments, rules } = asked;
  const index = parting!.actual;
  const fork: Fork = {
    code,
    moment: moments[index]!,
    later: moments.slice(index + 1),
    previous: moments[index - 1]?.next ?? null,
    rest: listed
      .slice(parting!.predicted)
      .filter((place) => place === null || !rules.always(place)),
    empty: listed.every((place) => place !== null && code.isNotCode(place)),
    endless: predicted.traceCut || predicted.outcome?.kind === 'timeout',
    outcome: run.actual.outcome,
    isScript: isWholeScript(run.target),
  };
  const diagnosis = diagnose(fork);
  const { test } = diagnosis;
  const testIndex = test
    ? moments.findLastIndex(({ next }, at) => at < index && next === test.place)
    : -1;
  const condition = run.actual.conditions?.find(({ step }) => step === testIndex);
  const expected = steps[parting!.predicted] ?? null;
  const marker = test?.place ?? fork.moment.next ?? fork.previous ?? 1;
  return {
    index,
    kind: diagnosis.kind,
    actual: question.steps[index] ?? null,
    expected,
    marker: stepAt(marker, run.sources),
    explanation: explain(fork, diagnosis, { origin, expected, condition }),
  };
}

type Hits = Pick<LineVerdict, 'predictedHits' | 'askedHits' | 'totalHits'>;

function lineVerdicts(code: CodeMap, trace: Trace, rows: Row[]): LineVerdict[] {
  const lines = new Map<Place, Hits>();
  for (const { place, hits, threadHits } of trace.hits) {
    lines.set(place, { predictedHits: 0, askedHits: 0, totalHits: hits + threadHits });
  }
  for (const { kind, place, actual } of rows) {
    if (place === null || code.text(place) === undefined) continue;
    if (kind === 'unanswered' || (kind === 'forgiven' && actual === null)) continue;
    const line = lines.get(place) ?? { predictedHits: 0, askedHits: 0, totalHits: 0 };
    if (kind !== 'missed') line.predictedHits++;
    if (kind !== 'extra') line.askedHits++;
    lines.set(place, line);
  }
  return [...lines]
    .sort(([a], [b]) => a - b)
    .map(([place, hits]) => ({
      file: code.sources[sourceOf(place)]?.file ?? '',
      line: lineOf(place),
      verdict: verdictOf(hits, trace.partial),
      ...hits,
    }));
}

function verdictOf(
  { predictedHits, askedHits, totalHits }: Hits,
  partial: boolean,
): LineVerdict['verdict'] {
  if (predictedHits === askedHits) return askedHits === 0 ? 'outside' : 'agrees';
  if (predictedHits === 0) return 'not-predicted';
  // "Never" can only be said of a call that was followed to its end.
  return totalHits === 0 && !partial ? 'never-ran' : 'count-differs';
}
