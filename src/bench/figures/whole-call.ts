/** The questions about a whole call: its counts and checkpoints, and accuracy against depth. */
import type { FigureId } from '../../core/figures';
import { formatCount } from '../../core/format';
import { meanOfCalls, shareOfCalls, total, type Estimate } from './bootstrap';
import type { Result } from './result';

/** Whether each of the answers that can be worked out exactly is right, if it is judged. */
function exactParts(result: Result): [FigureId, boolean][] {
  const values = result.checkpoints?.filter(({ right }) => right !== null) ?? [];
  const parts: [FigureId, boolean | null | undefined][] = [
    ['trace', result.trace?.fair],
    ['counts', result.lineCounts?.exact],
    ['checkpoints', values.length > 0 ? values.every(({ right }) => right) : null],
    ['outcome', result.outcomeCorrect],
    ['stdout', result.stdoutExact],
  ];
  return parts.filter((part): part is [FigureId, boolean] => typeof part[1] === 'boolean');
}

export const wrongParts = (result: Result): FigureId[] =>
  exactParts(result).flatMap(([id, right]) => (right ? [] : id));

/** Null if none of the trace, the counts, the checkpoints, the result and the output is judged. */
export const isAllRight = (result: Result): boolean | null =>
  exactParts(result).length === 0 ? null : wrongParts(result).length === 0;

export interface Share {
  judged: number;
  unjudged: number;
  right: Estimate | null;
}

/** The share that is right at one depth. */
export type Depth = Share & { name: string };

export interface WholeCallFigures {
  /** Over the `answers` that were asked for counts. `predicted` of them have an error to measure. */
  lineCounts: {
    answers: number;
    predicted: number;
    exact: Estimate | null;
    logError: Estimate | null;
  };
  /** Over single values. */
  checkpoints: Share & { byVisit: Depth[] };
  /** Over answers, by the steps that the whole call takes in the project. */
  allRight: Share & { bySteps: Depth[] };
}

interface Item {
  task: string;
  depth: number | null;
  right: boolean | null;
}

function shareOf(items: readonly Item[]): Share {
  const judged = items.filter(({ right }) => right !== null);
  return {
    judged: judged.length,
    unjudged: items.length - judged.length,
    right: shareOfCalls(judged, ({ right }) => right!),
  };
}

/** Each bucket holds its upper edge. */
function byDepth(items: readonly Item[], edges: readonly number[]): Depth[] {
  return [...edges, Infinity].map((most, at) => {
    const above = edges[at - 1] ?? 0;
    const name =
      most === Infinity
        ? `over ${formatCount(above)}`
        : `${formatCount(above + 1)}–${formatCount(most)}`;
    const own = items.filter(({ depth }) => depth !== null && depth > above && depth <= most);
    return { name, ...shareOf(own) };
  });
}

const VISITS = [10, 100, 1000, 10_000];
const STEPS = [100, 1000, 10_000, 100_000];

export function wholeCallFigures(results: readonly Result[]): WholeCallFigures {
  const counted = results.flatMap(({ task, lineCounts }) =>
    lineCounts ? { task, ...lineCounts } : [],
  );
  const measured = counted.filter(({ logError }) => logError !== null);
  const values = results.flatMap(({ task, checkpoints }) =>
    (checkpoints ?? []).map(({ visit, right }) => ({ task, depth: visit, right })),
  );
  const answers = results.map((each) => ({
    task: each.task,
    depth: each.facts.callSteps,
    right: isAllRight(each),
  }));
  return {
    lineCounts: {
      answers: counted.length,
      predicted: measured.length,
      exact: shareOfCalls(counted, ({ exact }) => exact),
      logError: meanOfCalls(measured, ({ logError }) => logError!),
    },
    checkpoints: { ...shareOf(values), byVisit: byDepth(values, VISITS) },
    allRight: { ...shareOf(answers), bySteps: byDepth(answers, STEPS) },
  };
}

/** The share of one answer's judged checkpoints that is right. */
export function checkpointsRight({ checkpoints }: Result): number | null {
  const judged = total(checkpoints ?? [], ({ right }) => right !== null);
  return judged === 0 ? null : total(checkpoints!, ({ right }) => right === true) / judged;
}
