/** Finds which change causes a difference, by taking one at a time back out of the new version. */
import { isAboutTheCall } from '../../core/errors';
import { lastName } from '../../core/scope';
import type { Finding } from '../format';
import { inputText } from '../report/words';
import { goesWith, type Change } from './changed';
import { contains } from './parts';
import type { Entry, Outcome, Reviewer } from './reviewer';

const MOST_SUSPECTS = 24;

export const failsToLoad = ({ review }: Outcome): boolean =>
  review.behaviour.finding?.differences[0]!.kind === 'load';

/** What shows the difference again, with no search. */
function replayOf({ entry, review }: Outcome): Entry['given'] {
  const { input, earlier, differences } = review.behaviour.finding!;
  const [first] = differences;
  if (input) {
    // Each given call is made twice in one process, which covers one that must follow itself.
    const before = earlier.filter(({ call }) => call !== input.call).map(inputText);
    return {
      calls: [{ call: input.call, setup: [...before, input.setup].filter(Boolean).join('\n') }],
    };
  }
  if (first!.kind === 'test') return { tests: [first!.where] };
  return entry.given?.script ? entry.given : { calls: [{ call: '0' }] };
}

const usesOf = ({ parts }: Change): string[] =>
  [...parts.old, ...parts.new].flatMap(({ uses }) => [...uses]);

/** What may have had a part in it, the likeliest first. */
function suspectsOf(
  outcome: Outcome,
  all: readonly Change[],
  known: ReadonlySet<Change>,
): Change[] {
  const { entry, ran, without, review, loaded } = outcome;
  const { input, differences } = review.behaviour.finding!;
  // A function that hangs, or refuses its arguments, is not seen to run. Nor is one in a test.
  const isAllSeen = input !== null && differences.every(({ kind }) => kind !== 'ending');
  const used = new Set([...ran, ...(entry.change ? [entry.change] : [])].flatMap(usesOf));
  const rankOf = (change: Change): number => {
    const { name, kind, file } = change;
    const isNew = kind === 'function' && change.change === 'added';
    // A new method may take the place of an inherited one. A new function waits to be called.
    if (isNew && !name.includes('.') && !failsToLoad(outcome)) return Infinity;
    if (change === entry.change || ran.has(change)) return known.has(change) ? 0 : isNew ? 2 : 1;
    if (kind === 'function' && isAllSeen && change.parts.new[0]?.kind === 'function')
      return Infinity;
    if (input !== null && file.language && !loaded.has(file)) return Infinity;
    if (known.has(change)) return 0;
    if (used.has(lastName(name)) || used.has(`.${lastName(name)}`)) return 2;
    return file === entry.file ? 3 : 4;
  };
  return all
    .filter(({ file }) => goesWith(file, entry.file))
    .filter((change) => !without.includes(change) && rankOf(change) < Infinity)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, MOST_SUSPECTS);
}

/** A replay also runs the function's examples, and a difference in those is another one. */
function findingAgain(replay: Outcome, first: Outcome): Finding | null {
  const { finding } = replay.review.behaviour;
  const isOfCall = finding?.input && finding.origin !== 'given';
  return isOfCall || (failsToLoad(first) && !failsToLoad(replay)) ? null : finding;
}

const textOf = (finding: Finding): string => JSON.stringify(finding.differences[0]);

/** `known` holds the causes of other differences. The result is empty if no change can be singled out. */
export async function causesOf(
  outcome: Outcome,
  all: readonly Change[],
  known: ReadonlySet<Change>,
  reviewer: Reviewer,
): Promise<Change[]> {
  const { entry, without, review } = outcome;
  const suspects = suspectsOf(outcome, all, known);
  if (suspects.length === 1 && (suspects[0] === entry.change || outcome.ran.has(suspects[0]!)))
    return suspects;
  const replay = { ...entry, given: replayOf(outcome) };
  const [ending, altering]: [Change[], Change[]] = [[], []];
  for (const suspect of suspects) {
    const hasRun = suspect.change === 'edited' && outcome.ran.has(suspect);
    // The others are tried only while nothing explains it.
    if (ending.length > 0 && !hasRun) continue;
    try {
      const finding = findingAgain(
        await reviewer.run(replay, [...without, suspect], 'replay'),
        outcome,
      );
      if (finding === null && (known.has(suspect) || failsToLoad(outcome))) return [suspect];
      if (finding === null) ending.push(suspect);
      // Without a change that others rely on, the code fails in a new way.
      else if (
        textOf(finding) !== textOf(review.behaviour.finding!) &&
        (hasRun || (failsToLoad(outcome) && suspect.change === 'edited'))
      )
        altering.push(suspect);
    } catch (error) {
      if (!isAboutTheCall(error)) throw error;
    }
  }
  const causes = ending.length > 0 ? ending : altering;
  const holdsAnother = (one: Change): boolean =>
    causes.some(
      (other) =>
        other !== one &&
        other.file === one.file &&
        one.parts.new.some((part) =>
          other.parts.new.some((inner) => contains(part, inner) && !contains(inner, part)),
        ),
    );
  return causes.filter((one) => !holdsAnother(one));
}
