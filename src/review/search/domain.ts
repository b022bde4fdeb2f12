/** Which values a function is meant for: those of the types that are declared or were seen. */
import { wordsOf } from '../../check/offers/names';
import { plainCode, type Datum } from '../../languages/inputs';
import { optionsOf, type Shape } from '../../languages/signature';
import type { Input } from '../format';
import { allows, partsOf, recordsIn, saidWithin } from './places';
import type { Place, Places } from './places';
import { keyOfEntry } from './slots';

/** A value of a type that is neither declared for its place nor was seen there. */
export interface Stranger {
  /** Such as `None in xs`. */
  what: string;
  kind: string;
  /** The original has been seen to take any value there, so a caller may well pass this one. */
  isLikely: boolean;
}

/** `excused`: it counts, but only on the evidence of a trial. `moot`: the original mistakes it. */
type Standing = 'meant' | 'excused' | 'moot' | Stranger;

/**
 * What a trial can show of a place. `open`: both versions take a value that nothing can be done
 * with. `takes`: the original does. `passes`: it also gives that value back.
 * `iterates`: the original takes an iterator as it does a list. `spares`: it returns without this key.
 */
export type Question = 'open' | 'takes' | 'passes' | 'iterates' | 'spares';

const WORDS: Record<string, string> = {
  integer: 'a whole number',
  float: 'a fraction',
  boolean: 'a boolean',
  text: 'a text',
  list: 'a list',
  tuple: 'a tuple',
  set: 'a set',
  map: 'a dictionary',
  iterator: 'an iterator',
  nan: 'NaN or infinity',
};
const NOT_FINITE = /^-?(NaN|Infinity|(math|np)\.(nan|inf)|float\(["']-?(nan|inf\w*)["']\))$/i;
const MEANS_FRACTIONS =
  /(^| )(price|amount|weight|score|angle|radius|rate|ratio|factor|threshold|tolerance|value|x|y)$/;

/** The options of a shape that say something. */
export const knownIn = (shape: Shape | undefined): Shape[] =>
  optionsOf(shape).filter(({ kind }) => kind !== 'any');

/** What the code or its types let in by name, as a test of a value's type does. */
export const testedIn = ({ declared, used }: Place['said']): Shape[] =>
  [declared, used]
    .flatMap((shape) => shape?.allows ?? [])
    .flatMap((one) => (typeof one === 'string' ? [] : knownIn(one)));

const namesIterable = (name: string): boolean => /(^| )it(er(able|ator)?s?)?$/.test(wordsOf(name));

/** By its type or, if it has none, by its name or by what the original is and says. */
export function asksForIterable({ said: { declared, used }, name, datum, callee }: Place): boolean {
  if (knownIn(declared).length > 0) return allows(declared, 'iterator');
  const streams = /\b(yield|iterables?)\b/.test(callee?.text ?? '');
  const isMany = datum.kind === 'list' || datum.kind === 'tuple';
  return namesIterable(name) || allows(used, 'iterator') || (streams && isMany);
}

const keysOf = (datum: Datum): string[] =>
  datum.kind === 'map' ? datum.items.flatMap((entry) => keyOfEntry(entry) ?? []) : [];

function addTo(sets: Map<string, Set<string>>, key: string, value: string): void {
  sets.set(key, (sets.get(key) ?? new Set<string>()).add(value));
}

export class Domain {
  /** The keys that are the names of records' fields, and no data. */
  readonly fields = new Set<string>();
  /** By a place's id, and by its family. */
  private readonly kinds = new Map<string, Set<string>>();
  private readonly texts = new Map<string, Set<string>>();
  /** The keys that every map at a place had. */
  private readonly keys = new Map<string, string[]>();
  /** The places where a list had several maps. */
  private readonly rows = new Set<string>();
  /** The examples' statements, each without its literals. */
  private readonly statements = new Set<string>();
  /** By question and place: whether every trial said yes. */
  private readonly answers = new Map<string, boolean>();

  /** `examples` show what the code is for. */
  constructor(
    readonly places: Places,
    examples: readonly Input[],
  ) {
    for (const { setup } of examples)
      for (const { from, to } of places.syntax.findStatements(setup))
        this.statements.add(this.outlineOf(setup.slice(from, to)));
    for (const place of examples.flatMap((input) => places.read(input).places)) {
      const { id, family, datum, role, name } = place;
      for (const key of [id, `*${family}`]) addTo(this.kinds, key, this.kindOf(datum));
      if (!('items' in datum) || datum.kind === 'code') addTo(this.texts, id, this.spell(datum));
      if (role === 'field') this.fields.add(name);
      if (datum.kind !== 'map') continue;
      const own = keysOf(datum);
      if (role === 'item' && this.keys.has(id)) this.rows.add(id);
      this.keys.set(id, this.keys.get(id)?.filter((key) => own.includes(key)) ?? own);
    }
  }

  /** The kinds of value that the examples have there. Undefined if they have none. */
  seenAt({ id, family }: Place): ReadonlySet<string> | undefined {
    return this.kinds.get(id) ?? this.kinds.get(`*${family}`);
  }

  /** Whether an example's set-up has this statement, with any literals. */
  hasStatement(text: string): boolean {
    return this.statements.has(this.outlineOf(text));
  }

  /** What the original converts to the kind that the examples have, which those have no need of. */
  convertedAt(place: Place): Datum[] {
    const [{ used }, seen] = [place.said, this.seenAt(place)];
    const [fraction, text]: [Datum, Datum] = [
      { kind: 'float', value: 2.5 },
      { kind: 'text', value: '2' },
    ];
    if (allows(used, 'to-number') && (seen?.has('integer') || seen?.has('float')))
      return [fraction, text];
    if (!allows(used, 'to-text') || !seen?.has('text')) return [];
    return [
      { kind: 'integer', value: 0n },
      fraction,
      { kind: 'list', items: [text, text] },
      ...this.places.syntax.specials.nothing.map(plainCode),
    ];
  }

  /** An item of a collection that is for items of any type, if the original takes one there. */
  mayBeAnything(place: Place): 'takes' | 'passes' | undefined {
    const { holder, role, said } = place;
    if (!holder || role !== 'item' || this.seenAt(place)?.has('code')) return undefined;
    const isBare = allows(said.declared, 'unstated');
    if (knownIn(holder.said.declared).length > 0 && !isBare) return undefined;
    if (holder.role === 'argument' && namesIterable(holder.name)) return 'takes';
    // A type such as `list` may be short for a list of nodes, which the code only looks up.
    return isBare ? 'passes' : undefined;
  }

  /** The keys that all the examples have there, as the names of fields and not as data. */
  fieldsAt({ id, said }: Place): string[] {
    const read = recordsIn(said.used).flatMap(({ slots }) => slots.map(({ name }) => name));
    return (this.keys.get(id) ?? []).filter((key) => this.rows.has(id) || read.includes(key));
  }

  noteTrial(question: Question, id: string, holds: boolean): void {
    this.answers.set(`${question} ${id}`, holds && this.answer(question, id) !== false);
  }

  /** Of the value in it that is the least at home. */
  standingOf(input: Input): Standing {
    const all = this.places.read(input).places.map((place) => this.standingAt(place));
    return (
      all.find((one) => one === 'moot') ??
      all.find((one) => typeof one !== 'string') ??
      all.find((one) => one === 'excused') ??
      'meant'
    );
  }

  /** Whether a difference on it decides the verdict. */
  counts(input: Input): boolean {
    const standing = this.standingOf(input);
    return standing === 'meant' || standing === 'excused';
  }

  /** A literal's kind, the text of what stands for no value, or `code` for what cannot be told. */
  kindOf(datum: Datum): string {
    if (datum.kind === 'text' && datum.bytes) return 'bytes';
    if (datum.kind !== 'code') return datum.kind;
    const { nothing, opaque, iterator } = this.places.syntax.specials;
    const text = this.spell(datum);
    if (nothing.includes(text)) return text;
    if (text === opaque) return 'opaque';
    if (NOT_FINITE.test(text)) return 'nan';
    const isIterator = text.startsWith(iterator[0]) && text.endsWith(iterator[1]);
    return isIterator ? 'iterator' : 'code';
  }

  /** The kinds of the values that are written for a shape. */
  kindsOf(shape: Shape): string[] {
    const kindOf = (text: string): string => this.kindOf(this.places.valueOf(text));
    if (shape.kind === 'values') return shape.texts.map(kindOf);
    return [shape.kind === 'form' ? kindOf(shape.write(shape.slots.map(() => '[0]'))) : shape.kind];
  }

  /** Neither a type nor what the original does with it narrows what may stand there. */
  isFree({ said }: Place): boolean {
    return [said.declared, said.used].flatMap(knownIn).length === 0;
  }

  /** Undefined if no trial has asked. */
  private answer(question: Question, id: string): boolean | undefined {
    return this.answers.get(`${question} ${id}`);
  }

  private outlineOf(statement: string): string {
    const datum = this.places.syntax.read(statement);
    return datum.kind === 'code' ? datum.texts.join() : '';
  }

  private spell(datum: Datum): string {
    return this.places.syntax.spell(datum);
  }

  private standingAt(place: Place): Standing {
    const { id, datum, role, name } = place;
    const kind = this.kindOf(datum);
    const stranger = (what: string, isLikely = false): Stranger => ({
      what: `${what} ${role === 'item' ? 'in' : 'for'} ${name}`,
      kind,
      isLikely,
    });
    if (this.isMeant(place, kind)) {
      const missing = this.missingField(place);
      if (missing !== undefined) return { ...stranger(''), what: `no ${missing} in ${name}` };
      return this.fitsType(place) ? 'meant' : stranger('a value that its type rules out');
    }
    if (kind === 'opaque') return 'moot';
    if (kind === 'iterator') {
      if (!this.answer('iterates', id)) return 'moot';
      const listed: Place = { ...place, datum: { kind: 'list', items: [] } };
      return asksForIterable(listed) ? 'excused' : stranger(WORDS[kind]!, true);
    }
    const question = this.mayBeAnything(place);
    if (question && kind !== 'nan' && this.answer(question, id)) return 'excused';
    const isOpen = this.answer('open', id) === true;
    if (isOpen && this.places.syntax.specials.nothing.includes(kind)) return 'excused';
    return stranger(WORDS[kind] ?? kind, isOpen && kind !== 'nan');
  }

  private isMeant(place: Place, kind: string): boolean {
    const { said, callee, role, name } = place;
    const { nothing, absent } = this.places.syntax.specials;
    const seen = this.seenAt(place);
    if (kind === 'code' || seen?.has(kind)) return true;
    const isTested = (): boolean => testedIn(said).some((one) => this.kindsOf(one).includes(kind));
    if (kind === 'nan')
      return /isnan|\bnan\b|isfinite|SameValueZero/i.test(callee?.text ?? '') || isTested();
    if (kind === 'opaque' || (kind === 'iterator' && seen)) return false;
    if (allows(said.declared, 'anything')) return true;
    if (this.convertedAt(place).some((one) => this.kindOf(one) === kind)) return true;
    const declared = knownIn(said.declared);
    const kinds = [...declared, ...testedIn(said)].flatMap((shape) => this.kindsOf(shape));
    if (nothing.includes(kind)) {
      // Where every object is true, a test for truth asks whether there is one.
      const asksForOne =
        absent !== undefined &&
        allows(said.used, 'condition') &&
        !['integer', 'float', ...(declared.length > 0 ? ['text', 'boolean'] : [])].some((one) =>
          seen?.has(one),
        );
      const isDefault = kind === said.fallback || (kind === absent && said.optional === true);
      return kinds.includes(kind) || isDefault || asksForOne;
    }
    if (kind === 'float' && seen && allows(said.declared, 'whole'))
      return role === 'item' || MEANS_FRACTIONS.test(wordsOf(name));
    if (kinds.includes(kind)) return true;
    if (kind === 'integer' && (seen?.has('float') || kinds.includes('float'))) return true;
    if (/^(list|map|set)$/.test(kind) && /unhashable/i.test(callee?.text ?? '')) return true;
    // What the examples compute, or never pass, may be of any type.
    return seen ? seen.has('code') : declared.length === 0;
  }

  /** False for a value that a type of a few literals does not list, or a tuple of another length. */
  private fitsType({ id, datum, said }: Place): boolean {
    const kind = this.kindOf(datum);
    if (kind === 'code' || allows(said.declared, 'anything')) return true;
    const alike = knownIn(said.declared).filter((shape) => this.kindsOf(shape).includes(kind));
    const fits = (shape: Shape): boolean => {
      if ('items' in datum && datum.kind !== 'code')
        return partsOf(shape).length < 2 || partsOf(shape).length === datum.items.length;
      if (shape.kind !== 'values') return true;
      const text = this.spell(datum);
      const listed = shape.texts.map((one) => this.spell(this.places.valueOf(one)));
      return listed.includes(text) || this.texts.get(id)?.has(text) === true;
    };
    return alike.length === 0 || alike.some(fits);
  }

  /** A field that every example has, and that the original takes for granted. */
  private missingField(place: Place): string | undefined {
    const { id, datum, said } = place;
    if (datum.kind !== 'map' || allows(said.declared, 'fewer')) return undefined;
    const { absent } = this.places.syntax.specials;
    const [own, always] = [keysOf(datum), this.keys.get(id)];
    const isMissing = (key: string): boolean =>
      !own.includes(key) && always?.includes(key) !== false;
    if (knownIn(said.declared).length > 0) {
      const lacking = recordsIn(said.declared).map(({ slots }) =>
        slots.find(({ name, optional }) => !optional && isMissing(name)),
      );
      return lacking.every(Boolean) ? lacking[0]?.name : undefined;
    }
    const needed = this.fieldsAt(place).find(
      (key) => isMissing(key) && this.answer('spares', `${id}.${key}`) === false,
    );
    // Where reading a missing field is no error, only the code can show that it is ready for one.
    if (needed !== undefined || absent === undefined || said.optional || !always) return needed;
    const isReadyFor = (key: string): boolean => {
      const field = saidWithin(said, true, key);
      return (
        allows(field.used, 'condition') ||
        testedIn(field).some((shape) => this.kindsOf(shape).includes(absent)) ||
        this.answer('open', `${id}.${key}`) === true
      );
    };
    return recordsIn(said.used)
      .flatMap(({ slots }) => slots)
      .find(({ name }) => isMissing(name) && !isReadyFor(name))?.name;
  }
}
