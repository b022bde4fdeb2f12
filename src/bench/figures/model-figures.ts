/** All the figures of one row of the leaderboard. */
import { SHAKES, type Shake } from '../../core/variant';
import { AMOUNTS, FIGURE_IDS, type Amount, type FigureId, type Ranking } from '../../core/figures';
import type { PromptName } from '../options';
import { accuracyOf, BUCKET_NAMES, bucketOf, taskMean, type Accuracy } from './accuracy';
import { countsOf, groupBy } from '../../core/lists';
import { shareOfCalls, total, type Estimate } from './bootstrap';
import { calibrationOf, type Calibration } from './calibration';
import {
  amountFigures,
  hotSpotFigures,
  outcomeFigures,
  type AmountFigures,
  type OutcomeFigures,
  type RankingFigures,
} from './resources';
import type { CaseFacts, ErrorKind, Result, TraceResult } from './result';
import { wholeCallFigures, type WholeCallFigures } from './whole-call';

/** The share of matching calls in one part of the suite. */
export interface Slice {
  name: string;
  /** Those whose trace was judged, and those whose trace was not. */
  answers: number;
  unjudged: number;
  fair: Estimate | null;
  strict: Estimate | null;
}

/** Fair Acc Mean before and after a change that keeps the meaning, over the same cases. */
export interface Brittleness {
  variant: Shake;
  pairs: number;
  before: Estimate | null;
  after: Estimate | null;
  change: Estimate | null;
  /** Answers that went from right to wrong, and the reverse. */
  lost: number;
  gained: number;
}

type ByAmount = Record<Amount['id'], AmountFigures>;

export interface ModelFigures extends ByAmount, WholeCallFigures {
  model: string;
  /** Null for `baseline`. */
  prompt: PromptName | null;
  /** `wanted` is the sum of the next four. `cut` replies are among the `answered`. */
  counts: Record<
    'wanted' | 'answered' | 'unreadable' | 'endpointFailures' | 'notAsked' | 'cut',
    number
  >;
  /** For each figure, the answers that are in none of its averages, because it was not judged. */
  unjudged: Record<FigureId, number>;
  fair: Accuracy;
  strict: Accuracy;
  /** By CoCoNUT's own rule of matching. */
  paper: Accuracy;
  /** Over the calls that branch or loop. */
  branching: { fair: Accuracy; strict: Accuracy };
  /** Fair Acc Mean if every answer that never came had been wrong. */
  accMeanAtLeast: number | null;
  /** Fair Acc Mean less `baseline`'s, on the same cases. */
  overBaseline: Estimate | null;
  similarity: Estimate | null;
  gestalt: Estimate | null;
  byLength: Slice[];
  byTopic: Slice[];
  byLanguage: Slice[];
  errors: Partial<Record<ErrorKind, number>>;
  /** Null if no outcome was ever predicted. */
  outcome: OutcomeFigures | null;
  /** Over the `answers` to whole scripts whose output was judged. */
  stdout: { answers: number; exact: Estimate | null };
  hotSpots: Record<Ranking['id'], RankingFigures>;
  calibration: Calibration;
  brittleness: Brittleness[];
  /** As the endpoint counted them, variants included. Null if it never did. */
  tokens: { prompt: number; reply: number } | null;
}

type Traced = Result & { trace: TraceResult };
const isTraced = (result: Result): result is Traced => result.trace !== null;
const fair = ({ trace }: Result): boolean => trace?.fair ?? false;
const strict = ({ trace }: Traced): boolean => trace.strict;

/** `baseline` has that row's results, unless this is that row. */
export function modelFiguresOf(
  who: Pick<ModelFigures, 'model' | 'prompt'>,
  all: readonly Result[],
  baseline: readonly Result[] | null,
): ModelFigures {
  const asWritten = all.filter(({ variant }) => variant === null);
  const wanted = asWritten.filter(({ facts }) => facts.unreached === null);
  const count = (status: Result['status']): number =>
    total(wanted, (each) => each.status === status);
  const given = wanted.filter(({ status }) => status === 'answered' || status === 'unreadable');
  const traced = given.filter(isTraced);
  const branching = traced.filter(({ facts }) => facts.branches);
  const easy = new Map(
    baseline
      ?.filter((each) => !each.variant && isTraced(each))
      .map((each) => [each.facts, fair(each)]),
  );
  const sliced = given.filter(
    ({ trace, facts, unjudged }) => trace ?? (facts.steps > 0 && unjudged.trace),
  );
  const errors = countsOf(traced.flatMap(({ trace }) => trace.error ?? []));
  const printing = given.filter(({ stdoutExact }) => stdoutExact !== null);
  const counted = all.filter(({ promptTokens }) => promptTokens !== null);
  return {
    ...who,
    counts: {
      wanted: wanted.length,
      answered: count('answered'),
      unreadable: count('unreadable'),
      endpointFailures: count('endpoint-failed'),
      notAsked: count('not-asked'),
      cut: total(traced, ({ trace }) => trace.cut),
    },
    unjudged: Object.fromEntries(
      FIGURE_IDS.map((figure) => [figure, total(asWritten, ({ unjudged }) => figure in unjudged)]),
    ) as ModelFigures['unjudged'],
    fair: accuracyOf(traced, fair),
    strict: accuracyOf(traced, strict),
    paper: accuracyOf(traced, ({ trace }) => trace.paper),
    branching: { fair: accuracyOf(branching, fair), strict: accuracyOf(branching, strict) },
    accMeanAtLeast:
      taskMean(
        wanted.filter(
          ({ facts, trace, unjudged }) =>
            trace ?? (facts.steps > 0 && !unjudged.trace && !facts.unjudgeable.trace),
        ),
        fair,
      )?.value ?? null,
    overBaseline:
      baseline &&
      taskMean(
        traced.filter(({ facts }) => easy.has(facts)),
        (each) => Number(fair(each)) - Number(easy.get(each.facts)),
      ),
    similarity: taskMean(traced, ({ trace }) => trace.similarity),
    gestalt: taskMean(traced, ({ trace }) => trace.gestalt),
    byLength: slices(sliced, ({ steps }) => bucketOf(steps), BUCKET_NAMES),
    byTopic: slices(sliced, ({ topic }) => topic),
    byLanguage: slices(sliced, ({ language }) => language),
    errors: Object.fromEntries([...errors].sort(([, a], [, b]) => b - a)),
    outcome: outcomeFigures(given),
    stdout: {
      answers: printing.length,
      exact: shareOfCalls(printing, (each) => each.stdoutExact!),
    },
    ...(Object.fromEntries(
      AMOUNTS.map((each) => [each.id, amountFigures(given, each)]),
    ) as ByAmount),
    hotSpots: hotSpotFigures(given),
    ...wholeCallFigures(given),
    calibration: calibrationOf(given),
    brittleness: SHAKES.flatMap((variant) => brittleness(all.filter(isTraced), variant) ?? []),
    tokens:
      counted.length === 0
        ? null
        : {
            prompt: total(counted, ({ promptTokens }) => promptTokens!),
            reply: total(counted, ({ replyTokens }) => replyTokens!),
          },
  };
}

function slices(
  results: readonly Result[],
  nameOf: (facts: CaseFacts) => string | null,
  order?: readonly string[],
): Slice[] {
  const groups = groupBy(results, ({ facts }) => nameOf(facts));
  const names = order ?? [...groups.keys()].filter((name) => name !== null).sort();
  return names.map((name) => {
    const all = groups.get(name) ?? [];
    const own = all.filter(isTraced);
    return {
      name,
      answers: own.length,
      unjudged: all.length - own.length,
      fair: shareOfCalls(own, fair),
      strict: shareOfCalls(own, strict),
    };
  });
}

function brittleness(traced: readonly Traced[], variant: Shake): Brittleness | null {
  const keyOf = ({ facts, sample }: Result): string => `${sample} ${facts.id}`;
  const shaken = new Map(
    traced.filter((each) => each.variant === variant).map((each) => [keyOf(each), fair(each)]),
  );
  const pairs = traced.flatMap((each) => {
    const after = each.variant === null ? shaken.get(keyOf(each)) : undefined;
    return after === undefined ? [] : [{ task: each.task, before: fair(each), after }];
  });
  if (pairs.length === 0) return null;
  return {
    variant,
    pairs: pairs.length,
    before: taskMean(pairs, ({ before }) => before),
    after: taskMean(pairs, ({ after }) => after),
    change: taskMean(pairs, ({ before, after }) => Number(after) - Number(before)),
    lost: total(pairs, ({ before, after }) => before && !after),
    gained: total(pairs, ({ before, after }) => after && !before),
  };
}
