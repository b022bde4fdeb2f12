import { overlap } from '../../core/spans';
import { keyOf, type Input } from '../format';
import type { Domain } from '../search/domain';
import { shrinksOf } from '../search/shrinks';
import { readInput, spellInput } from '../search/slots';
import { Widenings } from '../search/widenings';
import type { Attempt, Examined, Examiner } from './examiner';

const BUDGET_SECONDS = 8;
const ROUND = { candidates: 60, seconds: 0.7, most: 40 };
const MOST_PREDECESSORS = 300;
const MOST_STATEMENTS = 12;

const differs = ({ trials, evidence }: Examined, like: Examined): boolean =>
  evidence.length > 0 &&
  (trials.old.ending === 'returned' ||
    (trials.old.ending === 'raised' && trials.old.exception === like.trials.old.exception));

/** A deadline that the original meets with room to spare. */
const shortDeadline = ({ trials }: Examined): number => Math.max(0.2, 10 * trials.old.seconds);

/** Without each of its set-up's statements and optional arguments, and then with simpler values. */
function* simplerInputs(input: Input, domain: Domain): Generator<Input> {
  const { syntax } = domain.places;
  const { setup, call } = input;
  const { assertions } = syntax.findWritten(setup);
  const used = syntax.findNames(call);
  for (const { from, to, names } of syntax.findStatements(setup).slice(-MOST_STATEMENTS)) {
    // One that sorts or checks an argument is what keeps the input valid.
    if (assertions.some((span) => overlap(span, { from, to }))) continue;
    if (
      names.length === 0 &&
      syntax.findNames(setup.slice(from, to)).some((name) => used.includes(name))
    )
      continue;
    const rest = setup.slice(0, from) + setup.slice(to).trimStart();
    yield { setup: rest.trimEnd(), call };
  }
  yield* new Widenings(domain).narrowings(input);
  for (const datum of shrinksOf(readInput(input, syntax))) yield spellInput(datum, syntax);
}

/** The simplest input that can be reached from one that differs, and that still does. Unconfirmed. */
export async function shrink(
  found: Examined,
  examiner: Examiner,
  domain: Domain,
): Promise<Examined> {
  // A long input is short to write, and one nearer to a limit would make a test that fails by chance.
  if (found.resultOnly) return found;
  const stopAt = performance.now() + BUDGET_SECONDS * 1000;
  const tried = new Set<string>();
  let best = found;
  for (let round = 0; round < ROUND.most && performance.now() < stopAt; round++) {
    const candidates = new Map<string, Input>();
    for (const input of simplerInputs(best.input, domain)) {
      if (!tried.has(keyOf(input)) && domain.counts(input)) candidates.set(keyOf(input), input);
      if (candidates.size === ROUND.candidates) break;
    }
    if (candidates.size === 0) break;
    const seconds = shortDeadline(best);
    const attempts = [...candidates.values()].map((input): Attempt => ({
      input,
      after: found.after ?? [],
      guarded: true,
      seconds,
    }));
    const examined = await examiner.examine(attempts, ROUND.seconds);
    const at = examined.findIndex((one) => differs(one, found));
    examined.slice(0, at < 0 ? undefined : at).forEach(({ input }) => tried.add(keyOf(input)));
    best = examined[at] ?? best;
  }
  return best;
}

/** For an input that differs only after others have run: the fewest of those that make it so. */
export async function findHistory(
  found: Examined,
  before: readonly Input[],
  examiner: Examiner,
): Promise<Examined | undefined> {
  const firstToDiffer = async (histories: (readonly Input[])[]): Promise<Examined | undefined> => {
    const attempts = histories.map((after): Attempt => ({
      input: found.input,
      after,
      guarded: true,
      seconds: shortDeadline(found),
    }));
    return (await examiner.examine(attempts, BUDGET_SECONDS / 2)).find((one) =>
      differs(one, found),
    );
  };
  const singles = before
    .slice(-MOST_PREDECESSORS)
    .sort((a, b) => keyOf(a).length - keyOf(b).length);
  let best =
    (await firstToDiffer(singles.map((input) => [input]))) ?? (await firstToDiffer([before]));
  for (let round = 0; best && best.after!.length > 2 && round < 8; round++) {
    const { after } = best;
    const width = Math.ceil(after!.length / 4);
    const shorter = await firstToDiffer(
      [0, 1, 2, 3]
        .map((part) => after!.toSpliced(part * width, width))
        .filter(({ length }) => length < after!.length),
    );
    if (shorter === undefined) break;
    best = shorter;
  }
  return best;
}
