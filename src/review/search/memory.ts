/** Inputs for a new version that remembers something from one call to the next. */
import { interleaved } from '../../core/lists';
import type { Datum } from '../../languages/inputs';
import { keyOf, type Input } from '../format';
import type { Domain } from './domain';
import { twinsOf } from './edges';
import { changed } from './places';
import type { Scope } from './scope';
import { readInput, slotsOf, spellInput } from './slots';
import { Widenings } from './widenings';

/** An input that has run, and that the original took or refused on purpose. */
export interface Tried {
  input: Input;
  /** The same for inputs that ran the same lines and ended alike. */
  route: string;
  /** Its result has parts. */
  hasParts: boolean;
}

export interface Sequel {
  /** To run just before it. A cache may take one of them for the input. */
  leads: Input[];
  input: Input;
  /** Its set-up keeps the result of the same call, with which the new one may share nothing more. */
  isRepeat?: boolean;
}

const MOST = { confused: 16, optional: 24, repeated: 8, stale: 3, slots: 3 };
const REMEMBERS = [
  /cache|memo/i,
  // A variable at the top of the file, a field, or a default that every call shares.
  /^(?:(?:export )?(?:const|let|var) )?[\w$]+(?::[^=]+)? = (?!function|require|.*=>)/,
  /\b(self|this|cls)\.[\w#]+ *(\?\?|\|\|)?= |\w ?= ?(\{\}|\[\])[,)]/,
];

export const mayRemember = (newLines: readonly string[]): boolean =>
  newLines.some((line) => REMEMBERS.some((sign) => sign.test(line)));

/** Other values that are equal to it, or that read the same as a text. */
function alikeTo(datum: Datum): Datum[] {
  if (datum.kind === 'text')
    return /^-?\d{1,9}$/.test(datum.value) ? [{ kind: 'integer', value: BigInt(datum.value) }] : [];
  if (!('value' in datum) || !Number.isSafeInteger(Number(datum.value))) return [];
  const value = Number(datum.value);
  const all: Datum[] = [
    ...(value === 0 || value === 1 ? [{ kind: 'boolean', value: value === 1 } as const] : []),
    { kind: 'float', value },
    { kind: 'integer', value: BigInt(value) },
    { kind: 'text', value: String(value) },
  ];
  return all.filter(({ kind }) => kind !== datum.kind);
}

/** Pairs of values for two neighbours, of which each two make one key if they are joined or sorted. */
function joinedAlike(first: Datum, second: Datum, joints: readonly string[]): Datum[][][] {
  if (first.kind !== second.kind) return [];
  const swapped = [
    [second, first],
    [first, second],
  ];
  if (first.kind === 'integer') {
    const numbers = (...values: bigint[]): Datum[] => values.map((value) => ({ ...first, value }));
    return [swapped, [numbers(1n, 12n), numbers(11n, 2n)]];
  }
  if (first.kind !== 'text' || second.kind !== 'text') return [swapped];
  const texts = (...values: string[]): Datum[] => values.map((value) => ({ ...first, value }));
  const [a, b] = [first.value, second.value];
  return [swapped, ...joints.map((joint) => [texts(a + joint + b, b), texts(a, b + joint + b)])];
}

/** So many, with every route among them if there is room. */
function spread(tried: readonly Tried[], count: number): Input[] {
  const routes = [...new Set(tried.map(({ route }) => route))];
  return interleaved(
    routes.slice(0, count).map((one) => tried.filter(({ route }) => route === one)),
  )
    .slice(0, count)
    .map(({ input }) => input);
}

export class Memory {
  private readonly joints: string[];

  /** `constants` stand in the changed code. `held` are inputs with their object in a variable. */
  constructor(
    private readonly domain: Domain,
    private readonly scope: Scope,
    constants: readonly Datum[],
    private readonly held: readonly Input[],
  ) {
    const texts = constants.flatMap((one) => (one.kind === 'text' ? one.value : []));
    this.joints = [...new Set(['', ',', ':', '|', ...texts.filter((one) => /^\W$/.test(one))])];
  }

  /** They are to run in this order, in a process of their own. */
  sequels(tried: readonly Tried[]): Sequel[] {
    const widenings = new Widenings(this.domain);
    const optional = spread(tried, 8 * MOST.optional)
      .map((input): Sequel => ({ leads: widenings.narrowings(input), input }))
      .filter(({ leads }) => leads.length > 0)
      .slice(0, MOST.optional);
    const some = spread(tried, MOST.confused);
    const withParts = tried.filter(({ hasParts }) => hasParts);
    const all = [
      ...some.slice(0, 1).flatMap((input) => this.joined(input)),
      ...optional,
      ...some.map((input): Sequel => ({ leads: this.lookalikes(input), input })),
      ...[...this.held, ...spread(withParts, MOST.repeated)].flatMap((one) => this.repeated(one)),
      ...some.slice(0, MOST.stale).flatMap((input) => this.afterChange(input)),
    ];
    return all.filter(({ input }) => this.domain.counts(input));
  }

  private lookalikes(input: Input): Input[] {
    const { syntax } = this.scope;
    return slotsOf(readInput(input, syntax))
      .filter(({ datum }) => 'value' in datum)
      .slice(0, MOST.slots)
      .flatMap(({ datum, replace }) => alikeTo(datum).map(replace))
      .map((datum) => spellInput(datum, syntax))
      .filter((lead) => keyOf(lead) !== keyOf(input));
  }

  private joined(input: Input): Sequel[] {
    const { places, syntax } = this.scope;
    const site = places.read(input).sites.find(({ callee, given }) => callee && given.length > 1);
    if (site === undefined) return [];
    const texts = site.given.map(({ text }) => text);
    const [first, second] = texts.map((text) => places.valueOf(text));
    return joinedAlike(first!, second!, this.joints).map((both): Sequel => {
      const [lead, last] = both.map((pair) =>
        site.withArguments(texts.toSpliced(0, 2, ...pair.map((one) => syntax.spell(one)))),
      );
      return { leads: [lead!], input: last! };
    });
  }

  /** Only the project calls a private function, and may well leave its result alone. */
  private repeated(input: Input): Sequel[] {
    const { scope } = this;
    if (scope.places.read(input).sites.some(({ name }) => /^_(?!_)/.test(name))) return [];
    const kept = scope.declare(scope.freeName('earlier', input), input.call);
    return [{ leads: [], input: scope.withSteps(input, kept), isRepeat: true }];
  }

  /** The same list or map again, once one of its items has changed. */
  private afterChange(input: Input): Sequel[] {
    const { scope } = this;
    const { syntax } = scope;
    // A statement that sorts or checks it would come too early to keep it valid.
    if (syntax.findStatements(input.setup).some(({ names }) => names.length === 0)) return [];
    return scope.places.read(input).places.flatMap((place): Sequel[] => {
      const { datum, role, callee } = place;
      if (role !== 'argument' || !callee || (datum.kind !== 'list' && datum.kind !== 'map'))
        return [];
      const [first] = datum.items;
      const [key, item] = first?.kind === 'entry' ? first.items : [undefined, first];
      const [other] = item ? twinsOf(item) : [];
      if (other === undefined) return [];
      const name = scope.freeName('changing', input);
      const { setup, call } = changed([place], () => scope.places.valueOf(name));
      const steps = [call, `${name}[${key ? syntax.spell(key) : 0}] = ${syntax.spell(other)}`];
      const declared = { setup: scope.declare(name, syntax.spell(datum)), call };
      return [
        { leads: [], input: scope.withSteps(declared, setup, ...steps.map(scope.statement)) },
      ];
    });
  }
}
