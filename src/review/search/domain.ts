/** Which values a function is meant for: those of the types that are declared or were seen. */
import { wordsOf } from '../../check/offers/names';
import type { Datum } from '../../languages/inputs';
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
  /** By place: whether both versions took a value that nothing can be done with, in every trial. */
  private readonly open = new Map<string, boolean>();
  /** By place: whether the original gave the same for an iterator as for a list, in every trial. */
  private readonly iterates = new Map<string, boolean>();

  /** `examples` show what the code is for. */
  constructor(
    readonly places: Places,
    examples: readonly Input[],
  ) {
    for (const place of examples.flatMap((input) => places.read(input).places)) {
      const { id, family, datum, role, name } = place;
      for (const key of [id, `*${family}`]) addTo(this.kinds, key, this.kindOf(datum));
      if (!('items' in datum) || datum.kind === 'code') addTo(this.texts, id, this.spell(datum));
      if (role === 'field') this.fields.add(name);
      if (datum.kind !== 'map') continue;
      const own = keysOf(datum);
      this.keys.set(id, this.keys.get(id)?.filter((key) => own.includes(key)) ?? own);
    }
  }

  /** The kinds of value that the examples have there. Undefined if they have none. */
  seenAt({ id, family }: Place): ReadonlySet<string> | undefined {
    return this.kinds.get(id) ?? this.kinds.get(`*${family}`);
  }

  noteTrial(what: 'open' | 'iterates', id: string, holds: boolean): void {
    this[what].set(id, holds && this[what].get(id) !== false);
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
    const isIterator = text.startsWith(`${iterator[0]}[`) && text.endsWith(`]${iterator[1]}`);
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

  private spell(datum: Datum): string {
    return this.places.syntax.spell(datum);
  }

  private standingAt(place: Place): Standing {
    const { id, datum, role, name, said } = place;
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
      if (!this.iterates.get(id)) return 'moot';
      const isWanted =
        allows(said.declared, 'iterator') ||
        (knownIn(said.declared).length === 0 && /(^| )it(er\w*)?$/.test(wordsOf(name)));
      return isWanted ? 'excused' : stranger(WORDS[kind]!, true);
    }
    const isOpen = this.open.get(id) === true;
    if (isOpen && this.places.syntax.specials.nothing.includes(kind)) return 'excused';
    return stranger(WORDS[kind] ?? kind, isOpen && kind !== 'nan');
  }

  private isMeant(place: Place, kind: string): boolean {
    const { said, callee, role, name } = place;
    const { nothing, absent } = this.places.syntax.specials;
    const seen = this.seenAt(place);
    if (kind === 'code' || seen?.has(kind)) return true;
    if (kind === 'nan') return /isnan|\bnan\b|isfinite/i.test(callee?.text ?? '');
    if (kind === 'opaque' || (kind === 'iterator' && seen)) return false;
    if (allows(said.declared, 'anything')) return true;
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
  private missingField({ id, datum, said }: Place): string | undefined {
    if (datum.kind !== 'map' || allows(said.declared, 'fewer')) return undefined;
    const { absent } = this.places.syntax.specials;
    const [own, always] = [keysOf(datum), this.keys.get(id)];
    const isMissing = (key: string): boolean => !own.includes(key) && always?.includes(key) !== false;
    if (knownIn(said.declared).length > 0) {
      const lacking = recordsIn(said.declared).map(({ slots }) =>
        slots.find(({ name, optional }) => !optional && isMissing(name)),
      );
      return lacking.every(Boolean) ? lacking[0]?.name : undefined;
    }
    // Where reading a missing field raises, an original that returns has dealt with it.
    if (absent === undefined || said.optional || always === undefined) return undefined;
    const isReadyFor = (key: string): boolean => {
      const field = saidWithin(said, true, key);
      return (
        allows(field.used, 'condition') ||
        testedIn(field).some((shape) => this.kindsOf(shape).includes(absent)) ||
        this.open.get(`${id}.${key}`) === true
      );
    };
    return recordsIn(said.used)
      .flatMap(({ slots }) => slots)
      .find(({ name }) => isMissing(name) && !isReadyFor(name))?.name;
  }
}
