/** Inputs that grow step by step, so that one is tried only if the one before it was quick. */
import { cycled, generated } from '../../check/size/generate';
import { groupBy, interleaved } from '../../core/lists';
import { plainCode, type Datum } from '../../languages/inputs';
import type { Trial } from '../../languages/trial';
import { SIDES, type Both, type Input } from '../format';
import { knownIn } from './domain';
import { changed, changedAt, type Place, type Places } from './places';
import { readInput, slotsOf, spellInput } from './slots';

export interface Rung {
  input: Input;
  /** How many items it has, if it is a long one. */
  length?: number;
  /** Its own deadline. */
  seconds?: number;
  /** Another of its step is as large, and decides whether the ladder goes on. */
  isAside?: boolean;
}

/** Past 16 bits, 32 bits and a float's 53. The first step is safe for any call. */
const LARGE_NUMBERS = [[1009n, 65_537n], [4_000_037n], [2n ** 31n + 11n], [2n ** 53n + 1n]];
/** For each of those steps: where a number gains a digit or a unit, and some below zero. */
const ROUND_NUMBERS = [
  [999n, 1000n, 1023n, 1024n, -1009n],
  [999_999n, 10n ** 6n, 2n ** 20n - 1n],
  [999_999_999n, 2n ** 32n, -(2n ** 31n) - 11n],
  [10n ** 15n - 1n, 10n ** 15n, 10n ** 18n + 1n, 10n ** 24n - 1n],
];
/** Where a fraction is rounded up to another digit, or is written with an exponent. */
const WRITTEN_FRACTIONS = [
  [999.5, 999.999, 0.001],
  [999_999.5, 0.00001],
  [1e16, 1e-7],
  [1e21, -1e21],
];
/** Past the depth at which Python's recursion ends, and then Node's. */
const LENGTHS = [
  { length: 200, seconds: 0.2 },
  { length: 1500, seconds: 0.2 },
  { length: 30_000, seconds: 0.4 },
];
const SPREAD_SECONDS = 3;
const MOST = { numbers: 6, round: 2, long: 3, thresholds: 4 };
/** A call that a step has made this much longer grows with it, and gets no further one. */
const GROWN_SECONDS = { number: 0.002, long: 0.006 };
const PAUSE_SECONDS = 0.05;
/** A result with more parts than this for each item would fill the memory at the next length. */
const MOST_PARTS_PER_ITEM = 40;

function partsIn({ result, nodes, stdout }: Trial): number {
  const values = [result, ...nodes.flatMap(({ items = [] }) => items)];
  return values.reduce<number>((all, value) => all + String(value).length, stdout.length);
}

export class Ladder {
  private usual: number | undefined;
  private retried = false;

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
    const isTaken = trials.old.ending === 'returned';
    const goesOn = rung.isAside || (isTaken && isQuick && SIDES.every(isSmall));
    // A pause of the machine's looks like growth, so a number gets a second try.
    if (!isQuick && !rung.isAside && length === undefined && taken < PAUSE_SECONDS && !this.retried)
      return void (this.retried = true);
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
  return slots.slice(0, MOST.numbers).map(({ datum, replace }, at) => {
    const rungsOf = (values: bigint[]): Rung[] =>
      values
        .map((value) => ({ ...datum, value }) as Datum)
        .filter((large) => syntax.read(syntax.spell(large)).kind === 'integer')
        .map((large) => ({ input: spellInput(replace(large), syntax) }));
    const asides = (step: number): Rung[] =>
      rungsOf(at < MOST.round ? ROUND_NUMBERS[step]! : []).map((one) => ({
        ...one,
        isAside: true,
      }));
    return new Ladder(steps.map((values, step) => [...rungsOf(values), ...asides(step)]));
  });
}

/** For an input whose result is a text. Any other result may rightly lose its last digits here. */
export function fractionLadders(base: Input, { syntax }: Places): Ladder[] {
  return slotsOf(readInput(base, syntax))
    .filter(({ datum }) => datum.kind === 'float')
    .slice(0, 1)
    .map(({ replace }) => {
      const rungOf = (value: number): Rung => ({
        input: spellInput(replace({ kind: 'float', value }), syntax),
      });
      return new Ladder(WRITTEN_FRACTIONS.map((step) => step.map(rungOf)));
    });
}

/** For a list or a map that holds one of its own kind, and so may be nested to any depth. */
export function deepLadders(bases: readonly Input[], places: Places): Ladder[] {
  const { syntax } = places;
  const inner = bases
    .flatMap((base) => places.read(base).places)
    .find(
      ({ datum, holder, callee }) =>
        callee && /list|map/.test(datum.kind) && outerLike(datum, holder) !== undefined,
    );
  if (inner === undefined) return [];
  const outer = outerLike(inner.datum, inner.holder)!;
  const path = inner.path.slice(outer.path.length);
  const layer = syntax.spell(changedAt(outer.datum, path, plainCode('inner')));
  const rungOf = (rung: (typeof LENGTHS)[number]): Rung[] => {
    const deep = syntax.phrases.nested(layer, syntax.spell(inner.datum), rung.length);
    return [{ ...rung, input: changed([outer], () => plainCode(deep)) }];
  };
  return [new Ladder(LENGTHS.map(rungOf))];
}

const outerLike = (datum: Datum, place: Place | undefined): Place | undefined =>
  place === undefined || place.datum.kind === datum.kind ? place : outerLike(datum, place.holder);

/** A long input to a method, with each of that method's numbers far into it. */
function farInto(input: Input, length: number, places: Places): Input[] {
  const far: Datum = { kind: 'integer', value: BigInt(Math.floor(0.8 * length)) };
  return places
    .read(input)
    .sites.filter(({ callee, isMember }) => callee && isMember)
    .slice(0, 1)
    .flatMap(({ given, withArguments }) =>
      given.flatMap(({ text }, at) =>
        places.valueOf(text).kind === 'integer'
          ? withArguments(given.map((one) => one.text).with(at, places.syntax.spell(far)))
          : [],
      ),
    );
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
        : datum.kind === 'list' && (role !== 'item' || spreads) && datum.items.length > 0,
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
    .map((place, rank) => {
      const longer = (length: number): Input =>
        changed([place], (datum) => {
          if (datum.kind === 'text') return plainCode(generated(datum, length, syntax));
          if (datum.kind !== 'list') return datum;
          // With an item twice, the long list has duplicates too.
          const items = [...datum.items, datum.items[0]!];
          return plainCode(generated({ ...datum, items }, length, syntax));
        });
      const others = (length: number): Input[] => {
        const { datum } = place;
        if (rank > 0 || datum.kind !== 'list' || length !== LENGTHS[1]!.length) return [];
        const same = { ...datum, items: [plainCode(cycled(datum.items, syntax))] };
        const repeating = changed([place], () => plainCode(syntax.spellLong(same, length)));
        return [repeating, ...farInto(longer(length), length, places)];
      };
      return new Ladder(
        lengths.map((rung) => [
          { ...rung, input: longer(rung.length) },
          ...others(rung.length).map((input) => ({ ...rung, input, isAside: true })),
        ]),
      );
    });
}
