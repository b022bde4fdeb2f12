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
/** Each needs the project loaded anew, so the likeliest few are tried by themselves. */
const NEAREST = 8;
const MOST_STATEMENTS = 12;

const differs = ({ trials, evidence, isRefused }: Examined, like: Examined): boolean =>
  evidence.length > 0 &&
  (trials.old.ending !== 'raised' || isRefused || !like.isRefused) &&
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
    const text = setup.slice(from, to);
    const isAboutArgument = syntax.findNames(text).some((name) => used.includes(name));
    if (names.length === 0 && isAboutArgument && domain.hasStatement(text)) continue;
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
  if (found.isWhole) return found;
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
      isRepeat: found.isRepeat,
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

/** How many of their arguments and statements only one of two inputs has. */
function distance(first: string, second: string): number {
  const [a, b] = [first, second].map((text) => new Set(text.split(/, |[()\n]/)));
  return 2 * new Set([...a!, ...b!]).size - a!.size - b!.size;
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
    const examined = await examiner.examine(attempts, BUDGET_SECONDS / 2);
    const differing = examined.filter((one) => differs(one, found));
    return differing.sort((a, b) => a.after!.length - b.after!.length)[0];
  };
  const singles = [...new Map(before.map((input) => [keyOf(input), input])).values()]
    .slice(-MOST_PREDECESSORS)
    .reverse()
    .map((input) => ({ input, distance: distance(keyOf(input), keyOf(found.input)) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ input }) => [input]);
  let best =
    (await firstToDiffer([before.slice(-1), ...singles.slice(0, NEAREST)])) ??
    (await firstToDiffer([before, ...singles.slice(NEAREST)]));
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
