/** The one rule for answers at the branches. A model's are first read from its trace. */
import { NOTHING_PREDICTED } from '../core/answer';
import { CodeMap, isLoop, isTest } from '../core/code-map';
import type { AlignedStep } from '../core/judgement';
import type { Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import { judgeTrace } from '../core/score/trace';
import { placeOfStep, type Place, type Step } from '../core/step';
import type { Branch } from './quiz';
import { alike, visitsOf, type Visit } from './visits';

/** The line said to run next. Null is "no more steps", and undefined is no answer. */
export type Choice = Step | null | undefined;

export interface BranchScore {
  right: number;
  unanswered: number;
  firstWrong: Branch | undefined;
}

const JUMPS = new Set(['break', 'return', 'raise']);

/** As in any trace, a loop's last test may be left out. */
export function isRightChoice(run: Run, { index, answer }: Branch, choice: Step | null): boolean {
  if (choice === answer) return true;
  const code = new CodeMap(run.sources);
  const [real, said] = [placeIn(code, answer ?? 0), placeIn(code, choice ?? 0)];
  const loop = code.statements(real).find(isLoop);
  if (!loop || code.inFirstBlock(real, loop, said)) return false;
  const trace = run.question!.steps.slice(0, index).concat(choice ?? []);
  const predicted = { ...NOTHING_PREDICTED, trace, traceCut: choice !== null };
  const { divergence, alignment } = judgeTrace(run, predicted, 'person')!.verdict;
  // A line that is still running is no mistake in a trace, but neither is it the next step.
  return !divergence && !alignment.some((row) => row.predicted === index && row.actual === null);
}

export function scoreBranches(
  run: Run,
  branches: readonly Branch[],
  choices: readonly Choice[],
): BranchScore {
  const answered = branches.flatMap((branch, at) => {
    const choice = choices[at];
    return choice === undefined ? [] : { branch, isRight: isRightChoice(run, branch, choice) };
  });
  return {
    right: answered.filter(({ isRight }) => isRight).length,
    unanswered: branches.length - answered.length,
    firstWrong: answered.find(({ isRight }) => !isRight)?.branch,
  };
}

/** A step that names no known file stands on no line. */
const placeIn = (code: CodeMap, step: Step): Place => placeOfStep(step, code.sources) ?? 0;

/** A prediction's steps, without its notation. */
function stepsIn(code: CodeMap, rows: readonly AlignedStep[]): Step[] {
  const parting = rows.findIndex(({ kind }) => !['match', 'forgiven', 'unanswered'].includes(kind));
  const agreed =
    parting < 0
      ? rows.length
      : rows.slice(0, parting).findLastIndex(({ actual }) => actual !== null);
  const steps: Step[] = [];
  for (const [at, { kind, notation, step, actual, predicted }] of rows.entries()) {
    // In recursion, a branch that is wrongly taken may lead to the line that a caller is running.
    const [before, place] = [placeIn(code, steps.at(-1) ?? 0), placeIn(code, step)];
    const isBranch =
      at > agreed &&
      notation === 'still-running' &&
      code.statements(before).some(isTest) &&
      code.owner(before) === code.owner(place) &&
      place > before;
    if (isBranch || (kind === 'forgiven' ? actual : predicted) !== null) steps.push(step);
  }
  return steps;
}

/** The index of the first visit after `from` that `fits`, or else the list's length. */
function nextAfter(from: Visit, visits: readonly Visit[], fits: (visit: Visit) => boolean): number {
  return visits.slice(from.index + 1).find(fits)?.index ?? visits.length;
}

/** Where a list goes after a loop whose last test it left out. Undefined if it did not. */
function afterLastPass(code: CodeMap, pass: Visit, visits: readonly Visit[]): number | undefined {
  const loop = code.statements(pass.place).find(isLoop);
  const inBody = ({ place }: Visit): boolean =>
    !!loop && code.inFirstBlock(pass.place, loop, place);
  const next = nextAfter(
    pass,
    visits,
    (visit) => visit.depth < pass.depth || (visit.depth === pass.depth && !inBody(visit)),
  );
  const last = visits.slice(0, next).findLast(({ depth }) => depth === pass.depth)!;
  return inBody(last) && !JUMPS.has(code.statements(last.place)[0]?.kind ?? '') ? next : undefined;
}

/** The index of the step with which the list `said` answers a branch, if it comes to that branch. */
function answerIn(
  code: CodeMap,
  real: Visit[],
  said: Visit[],
  { test, index }: Branch,
): number | undefined {
  const { nth } = real[test]!;
  const matches = alike(real[test]!, said);
  const visit = matches[nth];
  if (!visit) {
    const pass = matches[nth - 1];
    return pass && afterLastPass(code, pass, said);
  }
  // What lies between a test and its answer is the calls that it made.
  const calls = real.slice(test + 1, index);
  return calls.every(({ place }, at) => said[visit.index + 1 + at]?.place === place)
    ? visit.index + 1 + calls.length
    : nextAfter(visit, said, ({ depth }) => depth <= visit.depth);
}

/**
 * What a prediction said at each branch: the step that it lists after that test, in the same call
 * and the same pass of each loop. Null if it has no trace, or was not judged as far as the last.
 */
export function choicesIn(
  run: Run,
  { judgement, predicted }: Prediction,
  branches: readonly Branch[],
): Choice[] | null {
  if (!judgement?.trace) return null;
  const { verdict, matched, alignment } = judgement.trace;
  if (verdict === 'not-judged' && branches.some(({ index }) => index >= matched)) return null;
  const code = new CodeMap(run.sources);
  const steps = stepsIn(code, alignment);
  const placesOf = (list: Step[]): Place[] => list.map((step) => placeIn(code, step));
  const real = visitsOf(code, placesOf(run.question!.steps));
  const said = visitsOf(code, placesOf(steps));
  const end = predicted!.traceCut || run.question!.cut ? undefined : null;
  return branches.map((branch) => {
    const at = answerIn(code, real, said, branch);
    return at === undefined ? undefined : (steps[at] ?? end);
  });
}
