/** Inputs that grow step by step, so that one is tried only if the one before it was quick. */
import { generated } from '../../check/size/generate';
import { groupBy, interleaved } from '../../core/lists';
import { plainCode, type Datum } from '../../languages/inputs';
import type { Trial } from '../../languages/trial';
import { SIDES, type Both, type Input } from '../format';
import { knownIn } from './domain';
import { changed, type Places } from './places';
import { readInput, slotsOf, spellInput } from './slots';

export interface Rung {
  input: Input;
  /** How many items it has, if it is a long one. */
  length?: number;
  /** Its own deadline. */
  seconds?: number;
}

/** Past 16 bits, 32 bits and a float's 53. The first step is safe for any call. */
const LARGE_NUMBERS = [[1009n, 65_537n], [4_000_037n], [2n ** 31n + 11n], [2n ** 53n + 1n]];
/** Past the depth at which Python's recursion ends, and then Node's. */
const LENGTHS = [
  { length: 200, seconds: 0.2 },
  { length: 1500, seconds: 0.2 },
  { length: 30_000, seconds: 0.4 },
];
const SPREAD_SECONDS = 3;
const MOST = { numbers: 6, long: 3, thresholds: 4 };
/** A call that a step has made this much longer grows with it, and gets no further one. */
const GROWN_SECONDS = { number: 0.002, long: 0.006 };
/** A result with more parts than this for each item would fill the memory at the next length. */
const MOST_PARTS_PER_ITEM = 40;

function partsIn({ result, nodes, stdout }: Trial): number {
  const values = [result, ...nodes.flatMap(({ items = [] }) => items)];
  return values.reduce<number>((all, value) => all + String(value).length, stdout.length);
}

export class Ladder {
  private usual: number | undefined;

  constructor(private steps: Rung[][]) {}

  /** What to try now. It is empty once the ladder has ended. */
  get step(): readonly Rung[] {
    return this.steps[0] ?? [];
  }

  note(input: Input, trials: Both<Trial>): void {
    const rung = this.step.find((one) => one.input === input);
    if (rung === undefined) return;
    const { length } = rung;
    const taken = Math.max(trials.old.seconds, trials.new.seconds);
    const grown = GROWN_SECONDS[length === undefined ? 'number' : 'long'];
    this.usual ??= Math.min(taken, grown * 2);
    const rest = this.step.filter((other) => other !== rung);
    // Nothing but running it shows whether so many arguments fit, so that step is never skipped for time.
    const isQuick = taken < this.usual + grown || this.steps[1]?.[0]?.seconds === SPREAD_SECONDS;
    const isSmall = (side: keyof typeof trials): boolean =>
      length === undefined || partsIn(trials[side]) <= MOST_PARTS_PER_ITEM * length;
    const goesOn = trials.old.ending === 'returned' && isQuick && SIDES.every(isSmall);
    this.steps = [...(rest.length > 0 ? [rest] : []), ...(goesOn ? this.steps.slice(1) : [])];
  }
}

/** For a few whole numbers. Those near `constants` join the step that is as large. */
export function numberLadders(
  bases: readonly Input[],
  constants: readonly Datum[],
  { syntax }: Places,
): Ladder[] {
  const thresholds = [
    ...new Set(constants.flatMap((one) => (one.kind === 'integer' ? one.value : []))),
  ]
    .filter((value) => value > LARGE_NUMBERS[0]!.at(-1)!)
    .slice(0, MOST.thresholds)
    .flatMap((value) => [value - 1n, value]);
  const steps = LARGE_NUMBERS.map((step, at) => {
    const below = LARGE_NUMBERS[at - 1]?.at(-1) ?? 0n;
    return [...step, ...thresholds.filter((value) => value > below && value < step.at(-1)!)];
  });
  const slots = interleaved(
    bases.map((base) =>
      slotsOf(readInput(base, syntax)).filter(({ datum }) => datum.kind === 'integer'),
    ),
  );
  return slots.slice(0, MOST.numbers).map(({ datum, replace }) => {
    const rungsOf = (values: bigint[]): Rung[] =>
      values
        .map((value) => ({ ...datum, value }) as Datum)
        .filter((large) => syntax.read(syntax.spell(large)).kind === 'integer')
        .map((large) => ({ input: spellInput(replace(large), syntax) }));
    return new Ladder(steps.map(rungsOf));
  });
}

/** For a few lists and texts. `spreads`: the new version spreads something into a call's arguments. */
export function longLadders(bases: readonly Input[], spreads: boolean, places: Places): Ladder[] {
  const { syntax } = places;
  const { tooManyArguments } = syntax.specials;
  const lengths =
    spreads && tooManyArguments
      ? [LENGTHS[0]!.length, tooManyArguments].map((length) => ({
          length,
          seconds: SPREAD_SECONDS,
        }))
      : LENGTHS;
  const growing = bases
    .flatMap((base) => places.read(base).places)
    .filter(({ datum, role, callee }) =>
      datum.kind === 'text'
        ? role === 'argument' && callee !== undefined && datum.value !== ''
        : datum.kind === 'list' && role !== 'item' && datum.items.length > 0,
    )
    // A tuple, or one of a few texts, would no longer be of its type.
    .filter(({ datum, said }) => {
      const declared = knownIn(said.declared);
      const isOfAnyLength =
        declared.length === 0 || declared.some(({ kind }) => kind === datum.kind);
      return isOfAnyLength && !said.values?.length;
    });
  const kindOrder = ({ datum }: { datum: Datum }): number => Number(datum.kind === 'text');
  return [...groupBy(growing, ({ id }) => id).values()]
    .map(([first]) => first!)
    .sort((a, b) => kindOrder(a) - kindOrder(b))
    .slice(0, MOST.long)
    .map((place) => {
      const longer = (length: number): Input =>
        changed([place], (datum) => {
          if (datum.kind === 'text') return plainCode(generated(datum, length, syntax));
          if (datum.kind !== 'list') return datum;
          // With an item twice, the long list has duplicates too.
          const items = [...datum.items, datum.items[0]!];
          return plainCode(generated({ ...datum, items }, length, syntax));
        });
      return new Ladder(lengths.map((rung) => [{ ...rung, input: longer(rung.length) }]));
    });
}
