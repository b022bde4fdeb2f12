/** Values for a parameter or a field, from its type, its default, its use and its name. */
import { shapesNamed, wordsOf } from '../../check/offers/names';
import { Sampler } from '../../check/offers/sampler';
import { interleaved } from '../../core/lists';
import { seededRandom } from '../../core/random';
import type { Datum } from '../../languages/inputs';
import { BOOLEAN, INTEGER, optionsOf, slotOf, TEXT } from '../../languages/signature';
import type { Form, Shape, Stock } from '../../languages/signature';
import type { Callee } from './callees';
import { knownIn, testedIn } from './domain';
import { allows, recordsIn, type Place, type Places } from './places';

export interface Sampled {
  text: string;
  /** The lines of set-up that it needs. */
  imports: string[];
}

type Said = Place['said'];

const MOST_VALUES = 10;
const MOST_WORDS = 5;
const QUOTED_WORD = /(["'])([\w-]{1,20})\1/g;
const DEEPEST_RECORD = 2;
export const IS_FUNCTION = /^(lambda|function)\b|=>/;
export const NAMES_A_TEST = /(^| )(pred\w*|filter|test|cond\w*)( |$)/;
/** A callback that does not do the job that its name gives it would show differences of no meaning. */
const CALLBACKS: [name: RegExp, text: RegExp][] = [
  [/(^| )(cmp|compar\w*)( |$)/, /a - b/],
  [/(^| )(eq\w*|same)( |$)/, /a ==/],
  [NAMES_A_TEST, /% 2/],
];
/** What a function keeps for itself as it calls itself. */
const OWN_STATE = /^_|^(memo|cache|seen|visited|acc|accumulator)$/i;

export const isOwnState = (name: string): boolean => OWN_STATE.test(name);

export const isCallable = (shape: Shape): boolean =>
  shape.kind === 'values' && shape.texts.some((text) => IS_FUNCTION.test(text));

const plain = (text: string): Sampled => ({ text, imports: [] });

export class Samples {
  private readonly sampler: Sampler;
  private readonly stock: Stock;
  /** Those in quotes in the function or its documentation, which may name its modes. */
  private readonly words: Datum[];

  constructor(
    private readonly places: Places,
    { stock, text }: Callee,
  ) {
    this.stock = stock;
    const words = new Set([...text.matchAll(QUOTED_WORD)].map(([, , word]) => word!));
    this.words = [...words].slice(0, MOST_WORDS).map((value) => ({ kind: 'text', value }));
    this.sampler = new Sampler(places.syntax, stock, { name: '', texts: [] }, seededRandom(1));
  }

  /** For what no example passes. The likeliest to change what the code does come first. */
  of(name: string, said: Said, depth = 0): Sampled[] {
    const shapes = [...new Set([...this.shapesFor(name, said), ...testedIn(said)])];
    const drawn = interleaved(shapes.map((shape) => this.ofShape(name, shape, said, depth)));
    const all = [...(said.values ?? []).map(plain), ...drawn];
    const job = shapes.some(isCallable)
      ? CALLBACKS.find(([names]) => names.test(wordsOf(name)))?.[1]
      : undefined;
    const fitting = all.filter(({ text }) => text !== said.fallback && job?.test(text) !== false);
    const distinct = [...new Map(fitting.map((one) => [one.text, one])).values()];
    return shapes.some((shape) => recordsIn(shape).length > 0)
      ? distinct
      : distinct.slice(0, MOST_VALUES);
  }

  ofShape(name: string, shape: Shape, said: Said, depth = 0): Sampled[] {
    if (shape.kind === 'values')
      return shape.texts.map((text) => ({ text, imports: shape.imports ? [shape.imports] : [] }));
    if (shape.kind === 'form' && shape.isRecord && depth < DEEPEST_RECORD)
      return this.ofRecord(shape, said, depth);
    const drawn = [0, 0.4, 0.4].map((heat, at): Sampled => {
      this.sampler.heat = heat;
      const sample = this.sampler.slot(slotOf('', shape), undefined, { name, depth: 0 });
      return { text: sample.at(at)!, imports: sample.imports };
    });
    const words = shape.kind === 'text' ? this.words : [];
    const spelled = [...edgesFor(shape), ...words].map((datum) =>
      plain(this.places.syntax.spell(datum)),
    );
    return shape.kind === 'boolean' ? spelled : interleaved([drawn, spelled]);
  }

  /** With one field at a time, besides those that its type requires. */
  private ofRecord(record: Form, { declared }: Said, depth: number): Sampled[] {
    const isTyped = recordsIn(declared).includes(record) && !allows(declared, 'fewer');
    const values = record.slots.map((slot) =>
      this.of(slot.name, { ...slot.evidence(), optional: true }, depth + 1),
    );
    const least = record.slots.map(({ optional }, at) =>
      isTyped && !optional ? values[at]![0] : undefined,
    );
    const written = (parts: (Sampled | undefined)[]): Sampled => ({
      text: record.write(parts.map((part) => part?.text)),
      imports: parts.flatMap((part) => part?.imports ?? []),
    });
    const single = values.map((all, at) => all.map((value) => least.with(at, value)));
    return [...interleaved(single), least].map(written);
  }

  /** Only the best evidence is used, since a value of a wrong type would raise a false alarm. */
  private shapesFor(name: string, { declared, used, fallback }: Said): Shape[] {
    const [typed, inferred, records] = [knownIn(declared), knownIn(used), recordsIn(used)];
    // A type such as `dict` says less than the keys that are read.
    if (typed.length > 0)
      return typed.every(({ kind }) => kind === 'map') ? [...records, ...typed] : typed;
    const { kind } = this.places.valueOf(fallback ?? '');
    if (kind === 'integer' || kind === 'float' || kind === 'boolean' || kind === 'text')
      return [{ kind: /^b["']/.test(fallback!) ? 'bytes' : kind }];
    const named = shapesNamed(name, this.stock).flatMap(optionsOf);
    if (records.length > 0 && (kind === 'map' || named.includes(this.stock.record))) return records;
    if (inferred.some(isCallable)) return inferred.filter((one) => one.kind === 'values');
    const agreed = inferred.find((one) => one.kind !== 'form' && one.kind === named[0]?.kind);
    const best = agreed ?? inferred[0];
    if (best) return [best];
    if (named.some(isCallable)) return named.filter((one) => one.kind === 'values');
    const isFlag = allows(used, 'condition');
    return [
      ...(isFlag ? [BOOLEAN] : []),
      ...(named[0] ? [named[0]] : isFlag ? [] : [INTEGER, TEXT]),
    ];
  }
}

/** The values that are false, which a default written with `or` swallows, and their neighbours. */
function edgesFor({ kind }: Shape): Datum[] {
  switch (kind) {
    case 'boolean':
      return [true, false].map((value) => ({ kind, value }));
    case 'integer':
      return [0n, 1n, 2n].map((value) => ({ kind, value }));
    case 'float':
      return [{ kind, value: 0 }];
    case 'text':
    case 'bytes':
      return [{ kind: 'text', value: '', bytes: kind === 'bytes' }];
    case 'list':
    case 'map':
      return [{ kind, items: [] }];
    default:
      return [];
  }
}
