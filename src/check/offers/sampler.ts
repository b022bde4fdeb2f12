/** Draws values for a function's parameters. Each choice has a cost: how unlikely it is to be meant. */
import { sum } from '../../core/numbers';
import type { Random } from '../../core/random';
import { plainCode, type Datum, type InputSyntax } from '../../languages/inputs';
import {
  BOOLEAN,
  FLOAT,
  INTEGER,
  listOf,
  mapOf,
  optionsOf,
  TEXT,
  type Evidence,
  type Form,
  type Shape,
  type Slot,
  type Stock,
} from '../../languages/signature';
import type { Argument, CallSites } from './call-sites';
import { FORMATS, isPath, meaningsOf, NUMBERS, shapesNamed, singular, type Series } from './names';

/** A series of values of one kind, so that a list's items, or two parameters, can differ. */
export interface Sample {
  /** Undefined for a parameter that is left out. */
  at(index: number): string | undefined;
  cost: number;
  imports: string[];
}

type Option = readonly [cost: number, draw: () => Sample];

/** What a value is for: its name, and how many values are around it. */
interface Place {
  name: string;
  depth: number;
}

const INTEGERS: Series<number>[] = [
  [5, 3, 8, 3, 1, 6, 2],
  [1, 2, 3, 4, 5, 6, 7],
  [4, -1, 0, 7, -3],
  [2, 0, 1],
  [12, 18, 27, 100],
  [0],
  [-7, 2],
  [1234567, 1000, 255],
];
const FLOATS: Series<number>[] = [
  [2.5, 0.75, 4.25, 1.5],
  [0.25, 0.5, 0.1],
  [-1.5, 3.75],
  [1234.567, 98.6],
];
const WORDS = ['apple', 'pear', 'fig', 'apple', 'plum'];
const TEXTS: Series<string>[] = [
  ['the quick brown Fox', 'quick', 'a lazy dog'],
  WORDS,
  ['Hello, big World 42!', 'hello'],
  ['a,b,c', ','],
  ['one\n  two\n\nthree'],
  ['level', 'lever'],
  ['42', '7'],
  [''],
];

/** Past this depth nothing optional is given, and past the next a value is given up on. */
const DEEPEST = { optional: 3, any: 6 };
const LEFT_OUT: Sample = { at: () => undefined, cost: 0, imports: [] };

export const sampleOf = (texts: Series<string>, imports?: string): Sample => ({
  at: (index) => texts[index % texts.length],
  cost: 0,
  imports: imports ? [imports] : [],
});

const joined = (parts: Sample[], at: Sample['at'], imports?: string): Sample => ({
  at,
  cost: sum(parts.map(({ cost }) => cost)),
  imports: [...(imports ? [imports] : []), ...parts.flatMap((part) => part.imports)],
});

/** What a call site gives a slot. */
export function givenAt(site: Argument[], slot: Slot, position: number): string | undefined {
  const placed = site.filter(({ keyword }) => keyword === undefined).map(({ text }) => text);
  if (!slot.rest)
    return site.find(({ keyword }) => keyword === slot.name)?.text ?? placed[position];
  const rest = placed.slice(position);
  return rest.every(Boolean) ? rest.join(', ') || undefined : undefined;
}

export class Sampler {
  /** At 0 each choice is the cheapest. The higher it is, the less a cost matters. */
  heat = 0;
  private readonly evidence = new WeakMap<Slot, Evidence>();

  constructor(
    private readonly syntax: InputSyntax,
    private readonly stock: Stock,
    /** The function's name and the texts in its code, which may say what it parses. */
    private readonly about: { name: string; texts: string[] },
    private readonly random: Random,
    private readonly sites?: CallSites,
  ) {}

  /** `form` is what the slot belongs to. */
  slot(slot: Slot, form?: Form, outer: Place = { name: '', depth: 0 }): Sample {
    const place = { name: slot.name || outer.name, depth: outer.depth };
    if (!slot.optional) return this.given(slot, form, place);
    if (place.depth > DEEPEST.optional) return LEFT_OUT;
    // These are optional only in form: all that a function takes, or the filling of an object.
    const isExpected = slot.name === '' || (slot.rest && form?.slots.length === 1);
    return this.choose([
      [isExpected ? 1.2 : 0, () => LEFT_OUT],
      [isExpected ? 0 : 0.6, () => this.given(slot, form, place)],
    ]);
  }

  private given(slot: Slot, form: Form | undefined, place: Place): Sample {
    const sites = (form?.name && this.sites?.of(form.name)) || [];
    const seen = [
      ...new Set(sites.flatMap((site) => givenAt(site, slot, form!.slots.indexOf(slot)) ?? [])),
    ];
    const made = (): Sample => {
      const one = this.fromEvidence(slot, place);
      const three = (index: number): string => [0, 1, 2].map((at) => one.at(index + at)).join(', ');
      return slot.rest ? { ...one, at: three } : one;
    };
    return seen.length === 0
      ? made()
      : this.choose([
          [0, () => this.among(seen)],
          [0.2, made],
        ]);
  }

  private fromEvidence(slot: Slot, place: Place): Sample {
    if (!this.evidence.has(slot)) this.evidence.set(slot, slot.evidence());
    const { declared, used, values = [] } = this.evidence.get(slot)!;
    const name = slot.rest ? singular(place.name) : place.name;
    const says = (shape?: Shape): Shape[] => optionsOf(shape).filter(({ kind }) => kind !== 'any');
    const [typed, inferred] = [says(declared), says(used)];
    const named = shapesNamed(name, this.stock).flatMap(optionsOf);
    const from = (cost: number, shapes: Shape[]): Option[] =>
      shapes.length > 0 ? [[cost, () => this.oneOf(shapes, { ...place, name }, named)]] : [];
    // A use may tell more than a type does, as of the items of a `list`.
    const fitting = inferred.filter(({ kind }) => typed.some((shape) => shape.kind === kind));
    const isVague = typed.every((shape) => shape.kind === 'list' && shape.item.kind === 'any');
    const doubt = typed.length > 0 ? 2.5 : 0;
    // A slot with no name only passes a value on to what is written around it.
    if (slot.name === '') return this.draw(declared!, place);
    return this.choose([
      ...from(isVague ? 0 : 0.3, fitting),
      ...from(0, typed),
      ...from(doubt, inferred),
      ...(values.length > 0 ? [[0.3, () => this.among(values)] as const] : []),
      ...from(doubt + (inferred.length > 0 ? 0.7 : 0), named),
      [doubt + (inferred.length + named.length > 0 ? 1.5 : 0), () => this.anything(place)],
    ]);
  }

  /** Those that the name agrees with are cheaper. */
  private oneOf(shapes: Shape[], place: Place, named: Shape[] = []): Sample {
    const agreeing = shapes.filter(({ kind }) => kind !== 'form' && kind === named[0]?.kind);
    const ordered = [...new Set([...agreeing, ...shapes])];
    return this.choose(
      ordered.map((shape, at) => [Math.log1p(at) / 2, () => this.draw(shape, place)]),
    );
  }

  private anything(place: Place): Sample {
    // A number would be taken for an open file, which may be one of the probe's own.
    if (isPath(place.name)) return this.text(false, place);
    const { record, pair, date, others, function: callable } = this.stock;
    const usual = [INTEGER, TEXT, listOf(), record, FLOAT, pair, mapOf(), BOOLEAN];
    return this.oneOf([...usual, callable, date, others], place);
  }

  private draw(shape: Shape, place: Place): Sample {
    if (place.depth > DEEPEST.any) return { ...sampleOf(['0']), cost: 3 };
    const inner = { name: singular(place.name), depth: place.depth + 1 };
    switch (shape.kind) {
      case 'any': {
        const named = shapesNamed(place.name, this.stock);
        if (named.length === 0) return this.anything(place);
        return this.choose([
          [0, () => this.oneOf(named, place)],
          [1, () => this.anything(place)],
        ]);
      }
      case 'either':
        return this.oneOf(shape.options, place);
      case 'values':
        return this.among(shape.texts, shape.imports);
      case 'boolean':
        return this.among([true, false].map((value) => this.spell({ kind: 'boolean', value })));
      case 'integer':
      case 'float':
        return this.number(shape.kind, place);
      case 'text':
      case 'bytes':
        return this.text(shape.kind === 'bytes', place);
      case 'list':
        return this.collection('list', [this.draw(shape.item, inner)], place);
      case 'map': {
        const key = this.draw(shape.key, { ...inner, name: 'name' });
        return this.collection('map', [key, this.draw(shape.value, inner)], place);
      }
      case 'form': {
        const isWrapper = shape.slots[0]?.name === '';
        // Half of a `point` is no point itself, which would have halves in its turn.
        const name = isWrapper && shape.slots.length > 1 ? inner.name : place.name;
        const within = { name, depth: place.depth + Number(!isWrapper) };
        const parts = shape.slots.map((slot) => this.slot(slot, shape, within));
        const at = (index: number): string =>
          shape.write(parts.map((part, position) => part.at(index + position)));
        return joined(parts, at, shape.imports);
      }
    }
  }

  private number(kind: 'integer' | 'float', { name }: Place): Sample {
    const fits = (series: Series<number>): boolean =>
      kind === 'float' || series.every(Number.isInteger);
    const all = [...meaningsOf(NUMBERS, name), ...(kind === 'float' ? FLOATS : INTEGERS)];
    return this.ranked(all.filter(fits), String);
  }

  private text(bytes: boolean, { name, depth }: Place): Sample {
    const spell = (value: string): string => this.spell({ kind: 'text', value, bytes });
    const own = [name, ...(depth === 0 ? [this.about.name] : [])];
    const likely = own.flatMap((each) => meaningsOf(FORMATS, each));
    const { texts } = this.about;
    return this.choose([
      [0, () => this.ranked([...likely, ...(depth > 0 ? [WORDS] : []), ...TEXTS], spell)],
      ...(texts.length > 0 ? [[1, () => this.among(texts.map(spell))] as const] : []),
      [1.5, () => sampleOf(this.pick(FORMATS)[1].map(spell))],
    ]);
  }

  /** A list of lists is square. A map's keys are distinct. */
  private collection(kind: 'list' | 'map', parts: Sample[], { depth }: Place): Sample {
    const [first, value] = parts as [Sample, Sample?];
    const isPlain = /^(-?[\d.]+|"\w*")$/.test(first.at(0)!);
    const usual = depth > DEEPEST.optional ? 0 : depth === 0 && isPlain && !value ? 5 : 3;
    const withLength = (length: number): Sample =>
      joined(length > 0 ? parts : [], (index) => {
        const places = Array.from({ length }, (_, at) => index * 2 + at);
        if (!value)
          return this.spell({ kind, items: places.map((at) => plainCode(first.at(at)!)) });
        const entries = new Map(places.map((at) => [first.at(at - index * 2)!, value.at(at)!]));
        const items = [...entries].map((pair): Datum => ({
          kind: 'entry',
          items: pair.map(plainCode),
        }));
        return this.spell({ kind, items });
      });
    return this.choose([
      [0, () => withLength(usual)],
      [1, () => withLength(Math.min(usual, 2))],
      [2, () => withLength(0)],
    ]);
  }

  private ranked<Value>(all: Series<Value>[], spell: (value: Value) => string): Sample {
    return this.choose(
      all.map((series, at) => [Math.log1p(at) / 2, () => sampleOf(series.map(spell))]),
    );
  }

  /** All are as likely. */
  private among(texts: string[], imports?: string): Sample {
    const from = this.heat === 0 ? 0 : Math.floor(this.random() * texts.length);
    return sampleOf([...texts.slice(from), ...texts.slice(0, from)], imports);
  }

  private choose(options: Option[]): Sample {
    const least = Math.min(...options.map(([cost]) => cost));
    const weights = options.map(([cost]) =>
      cost === least ? 1 : Math.exp((least - cost) / this.heat),
    );
    let left = this.heat === 0 ? 0 : this.random() * sum(weights);
    const [cost, draw] = options.find((_, at) => (left -= weights[at]!) < 0) ?? options[0]!;
    const sample = draw();
    return { ...sample, cost: sample.cost + cost };
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.random() * items.length)]!;
  }

  private spell(datum: Datum): string {
    return this.syntax.spell(datum);
  }
}
