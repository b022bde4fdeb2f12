/** One answer to one case, boiled down to what the figures need. */
import type { Outcome } from '../../core/actual';
import { CodeMap, isTest } from '../../core/code-map';
import { isRight, stakesOf } from '../../core/confidence';
import type { DivergenceKind, Unjudged } from '../../core/judgement';
import { amountIn } from '../../core/peak';
import type { PredictedOutcome, Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import { judgeOutcome } from '../../core/score/outcome';
import { hasNoValue, isWholeScript } from '../../core/script';
import { whyUnreached } from '../../core/unreached';
import { placeOfStep, stepAt, type Step } from '../../core/step';
import type { Shake } from '../../core/variant';
import { AMOUNTS, FIGURES, RANKINGS, type Amount, type Ranking } from '../../core/figures';
import { whatIsKnown } from '../../predict/prompt/known';
import { asksForThreads } from '../../predict/prompt/sections';
import { judgeTruth } from '../true-answer';
import { gestalt, sameSteps, withoutRepeats } from './gestalt';
import { wholeCallResult, type WholeCallResult } from './whole-call-result';

/** A value for each amount, under its field's name. */
export type Amounts<Value> = Record<Amount['field'], Value | null>;

export const amounts = <Value>(of: (figure: Amount) => Value | null | undefined): Amounts<Value> =>
  Object.fromEntries(AMOUNTS.map((figure) => [figure.field, of(figure) ?? null])) as Amounts<Value>;

/** Why a trace is not matched. The kinds of divergence come from the judge. */
export type ErrorKind = DivergenceKind | 'wrong-thread' | 'cut' | 'no-trace' | 'unreadable';

/** What is true of a case, whoever answers. */
export interface CaseFacts extends Amounts<number> {
  id: string;
  task: string;
  topic: string | null;
  language: string;
  /** The steps asked, on all threads. With none, the trace is not scored. */
  steps: number;
  /** The calling thread's steps in the whole call. Null if they were not all counted. */
  callSteps: number | null;
  branches: boolean;
  isTest: boolean;
  /** The call raised, or the test did not pass. Null if how it ended is not known. */
  fails: boolean | null;
  memoryFloorBytes: number;
  /** Why no model is asked, if the call never reached its target. */
  unreached: string | null;
  /** What is not judged even of a right answer. */
  unjudgeable: Unjudged;
}

export interface Claim {
  confidence: number;
  right: boolean;
}

export interface TraceResult {
  fair: boolean;
  strict: boolean;
  /** By CoCoNUT's own rule. */
  paper: boolean;
  similarity: number;
  gestalt: number;
  error: ErrorKind | null;
  cut: boolean;
}

/** Its amounts are the predicted ones. */
export interface Result extends Amounts<number>, WholeCallResult {
  facts: CaseFacts;
  task: string;
  sample: number;
  variant: Shake | null;
  status: 'answered' | 'unreadable' | 'endpoint-failed' | 'not-asked';
  /** Why each figure that is in no average is not. */
  unjudged: Unjudged;
  /** Each of the rest is null where it cannot be scored. Saying nothing is scored as wrong. */
  trace: TraceResult | null;
  outcomeCorrect: boolean | null;
  exceptionCorrect: boolean | null;
  /** What a script prints. */
  stdoutExact: boolean | null;
  /** As `facts.fails`, or null if no outcome was predicted. */
  predictsFailure: boolean | null;
  /** Null for a figure that is too small to judge, too. */
  withinTwofold: Amounts<boolean>;
  rankings: Partial<Record<Ranking['id'], { ndcg: number; recall: boolean }>> | null;
  claims: Claim[];
  promptTokens: number | null;
  replyTokens: number | null;
}

const failing = (outcome: Outcome | PredictedOutcome, byTest: boolean): boolean =>
  byTest && outcome.test ? outcome.test !== 'passed' : outcome.kind !== 'returned';

export function factsOf(run: Run, about: Pick<CaseFacts, 'id' | 'task' | 'topic'>): CaseFacts {
  const { question, actual, sources } = run;
  const steps = [question?.steps ?? [], ...(question?.threads ?? [])].flat();
  const code = new CodeMap(sources);
  const decides = (step: Step): boolean =>
    code.statements(placeOfStep(step, sources) ?? 0).some(isTest);
  const whole = run.target.wholeTest === true;
  return {
    id: about.id,
    task: about.task,
    topic: about.topic,
    language: run.target.language,
    steps: steps.length,
    callSteps: actual.trace && !actual.trace.partial ? actual.trace.projectSteps : null,
    branches: [...new Set(steps)].some(decides),
    isTest: whole,
    fails:
      actual.outcome && actual.outcome.kind !== 'timeout' ? failing(actual.outcome, whole) : null,
    ...amounts((figure) => amountIn(actual, figure)),
    memoryFloorBytes: run.runtime.memoryFloorBytes,
    unreached: whyUnreached(run) ?? null,
    unjudgeable: judgeTruth(run).unjudged ?? {},
  };
}

export function resultOf(
  run: Run,
  prediction: Prediction | undefined,
  about: Pick<Result, 'facts' | 'sample' | 'variant'>,
): Result {
  const { facts } = about;
  const statuses = { endpoint: 'endpoint-failed', unreadable: 'unreadable' } as const;
  const status = prediction?.errorKind ? statuses[prediction.errorKind] : 'answered';
  const scored = prediction && status !== 'endpoint-failed' ? prediction : null;
  const { outcome } = run.actual;
  const said = prediction?.predicted?.outcome ?? null;
  const named = outcome?.kind === 'raised' &&
    said && { ...said, kind: outcome.kind, test: undefined };
  const unjudged = facts.unreached ? facts.unjudgeable : scored ? unjudgedOf(scored, facts) : {};
  const outcomeJudged = unjudged.outcome === undefined ? scored : null;
  return {
    ...about,
    task: facts.task,
    status: prediction ? status : 'not-asked',
    ...wholeCallResult(run, scored, unjudged),
    trace:
      scored && facts.steps > 0 && unjudged.trace === undefined ? traceResult(run, scored) : null,
    outcomeCorrect: outcomeJudged && outcomeResult(run, outcomeJudged),
    exceptionCorrect:
      outcomeJudged && outcome?.kind === 'raised'
        ? judgeOutcome(outcome, named || null) === 'right'
        : null,
    stdoutExact: scored && unjudged.stdout === undefined ? stdoutResult(run, scored) : null,
    predictsFailure: said && failing(said, facts.isTest),
    ...amounts(({ field }) => prediction?.predicted?.[field]),
    withinTwofold: amounts(({ id }) => isRight(prediction?.judgement?.[id].verdict)),
    rankings: scored && rankingResults(run, scored, unjudged),
    claims: scored ? stakesOf(scored).map(({ confidence, right }) => ({ confidence, right })) : [],
    promptTokens: prediction?.usage?.promptTokens ?? null,
    replyTokens: prediction?.usage?.replyTokens ?? null,
  };
}

/** Saying nothing is scored as wrong, but not where the right answer would have earned nothing. */
function unjudgedOf({ predicted, unjudged }: Prediction, { unjudgeable }: CaseFacts): Unjudged {
  const unsaid = FIGURES.filter(({ kind, field }) => kind !== 'amount' && !predicted?.[field]);
  const excused = unsaid.flatMap(({ id }) =>
    unjudgeable[id] ? [[id, unjudgeable[id]] as const] : [],
  );
  return { ...Object.fromEntries(excused), ...unjudged };
}

/** A case whose result no answer could match is scored for no model. */
function outcomeResult(
  { actual: { outcome }, target }: Run,
  { judgement }: Prediction,
): boolean | null {
  if (outcome === null || outcome.kind === 'timeout') return null;
  if (target.wholeTest || hasNoValue(target)) return judgement?.outcome === 'right';
  // For a function inside a test, "it passes" says nothing of what the function gave.
  const own = { ...outcome, test: undefined };
  return judgeOutcome(own, own) === 'right' ? judgement?.outcome === 'right' : null;
}

/** `baseline` sees no values, so it is not asked. */
function stdoutResult({ target, actual }: Run, { origin, scores }: Prediction): boolean | null {
  const isAsked = isWholeScript(target) && actual.output !== null && origin !== 'baseline';
  return isAsked ? scores.stdoutExact === true : null;
}

function traceResult(run: Run, { predicted, scores, judgement }: Prediction): TraceResult {
  const question = run.question!;
  const cut = judgement?.trace?.verdict === 'cut' || (predicted?.traceCut ?? false);
  // A library may start a thread of which the prompt gives no sign, and for which it does not ask.
  const threads =
    question.threads.length === 0 ||
    scores.threadsExact === true ||
    !asksForThreads(whatIsKnown(run));
  const fair = scores.traceExact === true && threads;
  const spelled = (step: Step): Step => {
    const place = typeof step === 'number' ? null : placeOfStep(step, run.sources);
    return place === null ? step : stepAt(place, run.sources);
  };
  const upTo = (actual: readonly Step[]): Step[] =>
    (predicted?.trace ?? []).slice(0, question.cut ? actual.length : undefined).map(spelled);
  const collapsed = withoutRepeats(question.steps);
  const whyNot = (): ErrorKind => {
    if (predicted === null) return 'unreadable';
    if (!judgement?.trace) return 'no-trace';
    const { divergence, verdict } = judgement.trace;
    return divergence?.kind ?? (verdict === 'cut' ? 'cut' : 'wrong-thread');
  };
  const whole = predicted?.trace != null && (!cut || question.cut);
  return {
    fair,
    strict: fair && scores.traceExactStrict === true,
    paper: whole && threads && sameSteps(upTo(collapsed), collapsed),
    similarity: scores.traceSimilarity ?? 0,
    gestalt: predicted?.trace ? gestalt(upTo(question.steps), question.steps) : 0,
    error: fair ? null : whyNot(),
    cut: cut && !fair,
  };
}

function rankingResults(
  { actual }: Run,
  { scores, judgement }: Prediction,
  unjudged: Unjudged,
): Result['rankings'] {
  const ranked = RANKINGS.filter(({ id, field }) => actual[field]?.length && !unjudged[id]).map(
    ({ id, scores: [ndcg] }) =>
      [id, { ndcg: scores[ndcg] ?? 0, recall: judgement?.[id].recall ?? false }] as const,
  );
  return ranked.length > 0 ? Object.fromEntries(ranked) : null;
}
