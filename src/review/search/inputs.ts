import { interleaved } from '../../core/lists';
import { seededRandom, type Random } from '../../core/random';
import type { Datum, InputSyntax } from '../../languages/inputs';
import type { Trial } from '../../languages/trial';
import { keyOf, type Both, type Input } from '../format';
import { aimedAt } from './aims';
import type { Domain } from './domain';
import type { Pool } from './edges';
import type { Sequences } from './sequences';
import { readInput, spellInput } from './slots';
import type { Goal, Route, Steering } from './steering';
import { awkwardVariations, wordVariations } from './texts';
import { echoesOf, edgeVariations, miniature, poolOf, Variations } from './variations';
import type { Widenings } from './widenings';

const LONGEST_INPUT_CHARS = 20_000;
const MOST = {
  bases: 12,
  kept: 300,
  /** Bases that get awkward texts, and that are aimed at the changed constants. */
  thorough: 2,
  constants: 6,
  goals: 3,
  aimed: 36,
  /** Inputs with a further argument or key whose own edges are tried. */
  widened: 8,
  /** Those that get a second one. */
  paired: 16,
  /** Inputs with a value of another type that are varied further. */
  strangers: 12,
};
/** How often a random variation gains or loses an argument, a key or a type. */
const WIDENED_SHARE = 0.1;
/** Code that refuses this share of so many inputs in a row wants a format. */
const [STRICT_SHARE, RECENT] = [0.4, 50];
/** How many inputs make several calls on an object, where there is one. */
const SEQUENCE_SHARE = { changing: 0.3, fixed: 0.04 };

/** What a maker knows of the code. Without it, it only varies literals. */
export interface Guide {
  domain: Domain;
  widenings: Widenings;
  steering: Steering;
  words: readonly string[];
  sequences: Sequences[];
}

interface Kept {
  input: Input;
  datum: Datum;
  route: Route;
}

/** Makes new inputs from valid ones: first those that are planned, then random variations. */
export class InputMaker {
  /** The seeds, as small as they are varied. */
  readonly bases: Input[];
  private readonly seen = new Set<string>();
  private readonly data: Datum[];
  /** Valid inputs that did something new, to vary further. */
  private readonly kept: Kept[] = [];
  private readonly paths = new Set<string>();
  private readonly pool: Pool;
  private readonly random: Random;
  private readonly variations: Variations;
  private planned: (Input | Datum)[];
  /** For each input with a further argument or key, the others for that argument or key. */
  private readonly widened = new Map<Input, Input[]>();
  private readonly followed = new Set<Input[]>();
  private readonly aimed = new Map<Goal['guard'], Set<Kept>>();
  /** The share of recent inputs that the original did not take. */
  private refusals = 0;
  private paired = 0;
  private strangers = 0;
  private later: (Input | Datum)[][] = [];

  /** `constants` stand in the changed code. `costly` seeds are first made small. */
  constructor(
    seeds: readonly { input: Input; costly: boolean }[],
    constants: readonly Datum[],
    private readonly syntax: InputSyntax,
    seed: number,
    private readonly guide?: Guide,
  ) {
    const read = seeds.map(({ input }) => readInput(input, syntax));
    read.forEach((datum) => this.unseen(datum));
    const small = read.map((datum, at) => (seeds[at]!.costly ? miniature(datum) : datum));
    this.data = [
      ...new Map(small.map((datum) => [keyOf(spellInput(datum, syntax)), datum])).values(),
    ];
    const first = this.data.slice(0, MOST.bases);
    this.bases = first.map((datum) => spellInput(datum, syntax));
    // The bounds in a set-up's assertions are not varied, but are worth meeting.
    const bounds = this.bases.flatMap(({ setup }) => syntax.findConstants(setup));
    this.pool = poolOf(
      [...constants, ...this.data, ...bounds.map(({ datum }) => datum)],
      guide?.domain.fields,
      guide?.words,
    );
    this.random = seededRandom(seed);
    this.variations = new Variations(this.pool, this.random);

    const edges = interleaved(first.map((base) => [base, ...edgeVariations(base, this.pool)]));
    const thorough = first.slice(0, MOST.thorough);
    const telling = poolOf(constants);
    const aims: Datum[] = [
      ...telling.texts.map((value): Datum => ({ kind: 'text', value })),
      ...telling.integers
        .filter((value) => value > 2n)
        .map((value): Datum => ({ kind: 'integer', value })),
    ].slice(0, MOST.constants);
    const further = interleaved<Input | Datum>([
      interleaved(this.bases.map((base) => this.widen(base))),
      interleaved(thorough.map(awkwardVariations)),
      interleaved(thorough.map((base) => wordVariations(base, this.pool.words))),
      [...(guide?.sequences ?? []).flatMap((one) => one.first), ...thorough.flatMap(echoesOf)],
      interleaved(thorough.map((base) => aimedAt(base, aims).slice(0, MOST.aimed))),
    ]);
    this.planned = interleaved([edges, further]);
  }

  /** Up to `count` inputs not made before, of which up to `plannedCount` are not random. */
  next(count: number, plannedCount: number): Input[] {
    const others = interleaved([interleaved(this.later), this.planned]);
    this.planned = [...interleaved(this.aimAtGoals()), ...others];
    this.later = [];
    const inputs: Input[] = [];
    const sequences = this.sequences(count);
    // Few of the planned texts are in any format.
    const share = this.variations.isCareful ? 0.4 : 1;
    const room = Math.min(count, plannedCount * share) - sequences.length;
    while (inputs.length < room && this.planned.length > 0)
      inputs.push(...this.unseen(this.planned.shift()!));
    inputs.push(...sequences);

    const weights = this.kept.map(({ route }) => this.guide?.steering.weightOf(route) ?? 1);
    const total = weights.reduce((all, weight) => all + weight, 0);
    const promising = (): Kept | undefined => {
      let left = this.random() * total;
      return this.kept.find((_, at) => (left -= weights[at]!) < 0);
    };
    for (
      let tries = 0;
      inputs.length < count && tries < count * 8 && this.data.length > 0;
      tries++
    ) {
      const kept = tries % 3 > 0 ? promising() : undefined;
      const wider =
        kept && this.random() < WIDENED_SHARE ? this.widenedAtRandom(kept.input) : undefined;
      const from = kept?.datum ?? this.variations.pick(this.data);
      inputs.push(...this.unseen(wider ?? this.variations.vary(from, this.data)));
    }
    return inputs;
  }

  /** Takes note of what an input did, to steer by. */
  learn(input: Input, trials: Both<Trial>, isStranger = false): void {
    const { guide } = this;
    const route = guide?.steering.routeOf(trials) ?? [];
    guide?.steering.count(route);
    const { ending, result, lines } = trials.old;
    for (const one of guide?.sequences ?? []) one.learn(input, ending === 'returned');
    this.refusals += (Number(ending === 'raised') - this.refusals) / RECENT;
    this.variations.isCareful ||= this.refusals > STRICT_SHARE;
    if (ending !== 'returned' || this.kept.length >= MOST.kept) return;
    // A rare answer, such as `true` among many `false`, is as worth following as a new branch.
    const answer = typeof result === 'string' && result.slice(0, 2);
    // So is a new form of text, where few forms are taken.
    const form = this.variations.isCareful && keyOf(input).replace(/\p{L}+|\d+/gu, '_');
    const path = JSON.stringify([lines, trials.new.lines, answer, form]);
    const others = this.widened.get(input);
    if (this.paths.has(path) && others === undefined && !isStranger) return;
    if (guide && !guide.domain.counts(input)) return;
    // A value of another type may matter only once the call asks for it.
    if (isStranger && this.strangers++ < MOST.strangers)
      this.later.push(echoesOf(readInput(input, this.syntax)));
    if (this.paths.has(path) && others === undefined) return;
    this.paths.add(path);
    const datum = readInput(input, this.syntax);
    this.kept.push({ input, datum, route });
    if (others === undefined) return;
    // Two options together, such as a key and a reversal, may do what neither does alone.
    if (this.paired++ < MOST.paired)
      this.later.push(interleaved(guide!.widenings.of(input)).slice(0, MOST.widened));
    if (this.followed.has(others) || this.followed.size >= MOST.widened) return;
    this.followed.add(others);
    this.later.push(edgeVariations(datum, this.pool).slice(0, MOST.aimed));
  }

  /** Their share of so many inputs. */
  private sequences(among: number): Input[] {
    const all = this.guide?.sequences ?? [];
    const count = among * SEQUENCE_SHARE[all.some((one) => one.canChange) ? 'changing' : 'fixed'];
    return Array.from({ length: all.length > 0 ? count : 0 }, () =>
      this.unseen(this.variations.pick(all).next()),
    ).flat();
  }

  private widen(base: Input): Input[] {
    const { guide } = this;
    if (guide === undefined) return [];
    const lists = guide.widenings.of(base);
    for (const list of lists) for (const input of list) this.widened.set(input, list);
    return interleaved(lists);
  }

  private widenedAtRandom(input: Input): Input | undefined {
    const lists = this.guide?.widenings.of(input) ?? [];
    return lists.length > 0 ? this.variations.pick(this.variations.pick(lists)) : undefined;
  }

  /** For a few statements not yet reached: the newest input that came close, made to meet their tests. */
  private aimAtGoals(): Datum[][] {
    const lists: Datum[][] = [];
    for (const { guard, constants } of this.guide?.steering.goals() ?? []) {
      const tried = this.aimed.get(guard) ?? new Set();
      const near = this.kept.findLast((one) => one.route.includes(guard) && !tried.has(one));
      if (near === undefined || lists.length === MOST.goals) continue;
      this.aimed.set(guard, tried.add(near));
      const edges = edgeVariations(near.datum, poolOf(constants));
      lists.push([...aimedAt(near.datum, constants), ...edges].slice(0, MOST.aimed));
    }
    return lists;
  }

  private unseen(made: Input | Datum): Input[] {
    const input = 'kind' in made ? spellInput(made, this.syntax) : made;
    const key = keyOf(input);
    if (this.seen.has(key) || key.length > LONGEST_INPUT_CHARS) return [];
    this.seen.add(key);
    return [input];
  }
}
