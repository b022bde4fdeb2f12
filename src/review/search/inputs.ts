import { interleaved } from '../../core/lists';
import { seededRandom } from '../../core/random';
import type { Datum, InputSyntax } from '../../languages/inputs';
import { keyOf, type Input } from '../format';
import type { Pool } from './edges';
import { readInput, slotsOf, spellInput } from './slots';
import { edgeVariations, miniature, poolOf, Variations } from './variations';

const LONGEST_INPUT_CHARS = 20_000;
const MOST_BASES = 12;
const MOST_KEPT = 300;
/** Past 16 bits, 32 bits and a float's 53, by steps that show a call which grows with its number. */
const LARGE_NUMBERS = [1009n, 65_537n, 4_000_037n, 2n ** 31n + 11n, 2n ** 53n + 1n];
const MOST_LARGE_SLOTS = 6;

/** Makes new inputs from valid ones: first each value's edges, then random variations. */
export class InputMaker {
  private readonly seen = new Set<string>();
  private readonly bases: Datum[];
  /** Valid inputs that did something new, to vary further. */
  private readonly kept: Datum[] = [];
  private readonly pool: Pool;
  private readonly variations: Variations;
  private readonly edges: Datum[];

  /** `constants` stand in the changed code. `costly` seeds are first made small. */
  constructor(
    seeds: readonly { input: Input; costly: boolean }[],
    constants: readonly Datum[],
    private readonly syntax: InputSyntax,
    seed: number,
  ) {
    const read = seeds.map(({ input }) => readInput(input, syntax));
    read.forEach((datum) => this.unseen(datum));
    const bases = read.map((datum, at) => (seeds[at]!.costly ? miniature(datum) : datum));
    this.bases = [
      ...new Map(bases.map((datum) => [keyOf(spellInput(datum, syntax)), datum])).values(),
    ];
    this.pool = poolOf([...constants, ...this.bases]);
    this.variations = new Variations(this.pool, seededRandom(seed));
    const edges = this.bases
      .slice(0, MOST_BASES)
      .map((base) => [base, ...edgeVariations(base, this.pool)]);
    this.edges = interleaved(edges).reverse();
  }

  /** Up to `count` inputs not made before, of which up to `edgeCount` are edges. */
  next(count: number, edgeCount: number): Input[] {
    const inputs: Input[] = [];
    while (inputs.length < Math.min(count, edgeCount) && this.edges.length > 0)
      inputs.push(...this.unseen(this.edges.pop()!));
    for (
      let tries = 0;
      inputs.length < count && tries < count * 8 && this.bases.length > 0;
      tries++
    ) {
      const from = this.variations.pick(
        this.kept.length > 0 && tries % 2 === 0 ? this.kept : this.bases,
      );
      inputs.push(...this.unseen(this.variations.vary(from, this.bases)));
    }
    return inputs;
  }

  keep(input: Input): void {
    if (this.kept.length < MOST_KEPT) this.kept.push(readInput(input, this.syntax));
  }

  /** For each of a few whole numbers, the input with ever larger ones in its place. */
  ladders(): Input[][] {
    const slots = interleaved(
      this.bases.map((base) => slotsOf(base).filter(({ datum }) => datum.kind === 'integer')),
    );
    return slots.slice(0, MOST_LARGE_SLOTS).map(({ datum, replace }) =>
      LARGE_NUMBERS.map((value) => ({ ...datum, value }) as Datum)
        .filter((large) => this.syntax.read(this.syntax.spell(large)).kind === 'integer')
        .map((large) => spellInput(replace(large), this.syntax)),
    );
  }

  private unseen(datum: Datum): Input[] {
    const input = spellInput(datum, this.syntax);
    const key = keyOf(input);
    if (this.seen.has(key) || key.length > LONGEST_INPUT_CHARS) return [];
    this.seen.add(key);
    return [input];
  }
}
