import type { Outcome } from '../actual';
import { isLoop, isTest, type CodeMap } from '../code-map';
import type { DivergenceKind } from '../judgement';
import type { Statement } from '../outline';
import { sourceOf, type Place } from '../step';
import type { Moment } from './moments';

/** The point where a prediction leaves the real path. */
export interface Fork {
  code: CodeMap;
  moment: Moment;
  /** The real run from there on. */
  later: readonly Moment[];
  /** The real step before it. */
  previous: Place | null;
  /** The prediction's steps from here on. */
  rest: readonly (Place | null)[];
  /** It has no step at all. */
  empty: boolean;
  /** It was broken off, or said that the call never ends. */
  endless: boolean;
  outcome: Outcome | null;
  /** The target file's top-level statements are steps. */
  isScript: boolean;
}

export interface Diagnosis {
  kind: DivergenceKind;
  /** The test whose result the prediction got wrong, and whether it held, if that is known. */
  test?: { place: Place; statement: Statement; held: boolean | null };
}

export function diagnose(fork: Fork): Diagnosis {
  if (fork.empty) return { kind: 'empty' };
  const expected = fork.rest.length === 0 ? null : meant(fork, fork.rest[0]!);
  if (expected === undefined) return { kind: 'impossible-line' };
  return (
    wrongTest(fork, expected) ?? { kind: wrongCall(fork, expected) ?? otherKind(fork, expected) }
  );
}

/** The step that a listed line stands for, or undefined if no call could ever run it. */
function meant({ code, isScript }: Fork, listed: Place | null): Place | undefined {
  if (listed === null) return undefined;
  const mayRun = (place: Place): boolean =>
    isScript && sourceOf(place) === 0
      ? code.statements(place).length > 0
      : code.owner(place) !== undefined;
  if (mayRun(listed)) return listed;
  const [first, clause] = [code.entered(listed), code.clause(listed)];
  if (first) return first;
  for (let place = listed; clause && code.within(listed, clause, place); place++) {
    if (mayRun(place)) return place;
  }
  const continued = code.continued(listed);
  return continued !== undefined && mayRun(continued) ? continued : undefined;
}

function wrongTest(fork: Fork, expected: Place | null): Diagnosis | undefined {
  const { code, moment, previous, outcome } = fork;
  const actual = moment.next;
  if (moment.entry || (actual === null && outcome?.kind === 'raised')) return undefined;
  const place = [previous, moment.sameFrame].find(
    (at) =>
      at !== null &&
      code.statements(at).some(isTest) &&
      code.owner(at) === code.owner(expected ?? at),
  );
  if (place == null) return undefined;
  const statement = code.statements(place).find(isTest)!;
  const handles = (at: Place | null): boolean =>
    at !== null && code.statements(at)[0]?.kind === 'except';
  if (handles(actual) && statement.kind !== 'except') return undefined;

  // With its block on its own line, a test's result cannot be read from the next step.
  const oneLine = code
    .children(place, statement)
    .every(({ line, arm }) => arm || line === statement.line);
  if (oneLine && isLoop(statement)) {
    const held = actual === place;
    if (held === (expected === place)) return undefined;
    return {
      kind: held ? 'loop-left-early' : ranOn(fork, place, statement),
      test: { place, statement, held: null },
    };
  }
  if (oneLine) return { kind: 'wrong-branch', test: { place, statement, held: null } };

  const held = code.inFirstBlock(place, statement, actual);
  const test = { place, statement, held };
  if (held === code.inFirstBlock(place, statement, expected)) {
    const skipsElse =
      !held && code.within(place, statement, actual) && !code.within(place, statement, expected);
    return skipsElse && !isTestAt(code, actual) ? { kind: 'wrong-branch', test } : undefined;
  }
  if (!isLoop(statement)) return { kind: 'wrong-branch', test };
  return { kind: held ? 'loop-left-early' : ranOn(fork, place, statement), test };
}

function ranOn({ code, rest, endless }: Fork, place: Place, loop: Statement): DivergenceKind {
  return endless && rest.every((step) => code.within(place, loop, step))
    ? 'never-exits'
    : 'loop-ran-on';
}

const isTestAt = (code: CodeMap, place: Place | null): boolean =>
  place !== null && code.statements(place).some(isTest);

/** Whether the same statement calls that function too, after the call that is beginning. */
function isCalledNext({ code, moment, later }: Fork, expected: Place): boolean {
  const depth = moment.callers.length;
  for (const { next, entry, callers } of later) {
    if (next === null || callers.length < depth || callers[depth - 1] !== moment.callers.at(-1))
      break;
    if (entry && callers.length === depth && code.owner(next) === code.owner(expected)) return true;
  }
  return false;
}

function wrongCall(fork: Fork, expected: Place | null): DivergenceKind | undefined {
  const { code, moment } = fork;
  const actual = moment.next;
  const recurs = (place: Place, stack: Place[]): boolean =>
    stack.some((frame) => code.owner(frame) === code.owner(place));
  const loopsBack =
    expected !== null && code.statements(expected).some(isLoop) && recurs(expected, moment.running);
  const expectsCall = expected !== null && code.beginsFunction(expected) && !loopsBack;
  if (actual !== null && moment.entry) {
    if (expectsCall && code.owner(expected) !== code.owner(actual)) {
      return isCalledNext(fork, expected) ? 'call-not-entered' : 'wrong-method';
    }
    if (expected !== null && !recurs(expected, moment.callers)) {
      if (code.owner(expected) === code.owner(actual)) return undefined;
    }
    return recurs(actual, moment.callers) ? 'wrong-recursion-depth' : 'call-not-entered';
  }
  if (!expectsCall) return undefined;
  return recurs(expected, moment.running) ? 'wrong-recursion-depth' : 'call-not-entered';
}

function otherKind(fork: Fork, expected: Place | null): DivergenceKind {
  const { code, moment, previous, outcome } = fork;
  const actual = moment.next;
  if (actual === null) return outcome?.kind === 'raised' ? 'missed-exception' : 'never-exits';
  const statement = code.statements(actual)[0];
  const expectsHandler = expected !== null && code.statements(expected)[0]?.kind === 'except';
  if (statement?.kind === 'except') {
    return previous !== null && code.statements(previous)[0]?.kind === 'except'
      ? 'condition-skipped'
      : 'missed-exception';
  }
  if (expectsHandler) return 'wrong-branch';

  const returned = moment.running.length > moment.callers.length + 1;
  if (returned && previous !== null && code.owner(previous) === code.owner(actual)) {
    return 'wrong-recursion-depth';
  }
  if (statement && isLoop(statement) && code.inFirstBlock(actual, statement, moment.sameFrame)) {
    if (!code.within(actual, statement, expected)) return 'loop-left-early';
  }
  const loop = expected === null ? undefined : code.statements(expected).find(isLoop);
  if (loop && code.within(expected!, loop, previous) && !code.within(expected!, loop, actual)) {
    return ranOn(fork, expected!, loop);
  }
  return isTestAt(code, actual) ? 'condition-skipped' : 'statement-skipped';
}
