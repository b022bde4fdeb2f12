/** Where each value of an input goes: to which parameter, and to which part of it. */
import { edited, type Span } from '../../core/spans';
import { plainCode, type Datum, type InputSyntax } from '../../languages/inputs';
import type { WrittenArgument, WrittenCall } from '../../languages/inputs';
import { either, optionsOf, ANYTHING } from '../../languages/signature';
import type { Evidence, Form, Shape, Slot } from '../../languages/signature';
import type { Input } from '../format';
import type { Callee, Callees } from './callees';
import { isCollection } from './edges';
import { keyOfEntry } from './slots';

/** A call in an input. */
export interface Site {
  name: string;
  isMember: boolean;
  callee: Callee | undefined;
  /** Each argument as it is written, with its keyword, and the parameter that it goes to. */
  given: (WrittenArgument & { text: string; slot: Slot | undefined })[];
  /** The input with these arguments in place of those. */
  withArguments: (texts: readonly string[]) => Input;
}

/** A whole argument, or the value of the variable that it names. */
interface Argument {
  datum: Datum;
  put(datum: Datum): Input;
}

export interface Place {
  /** The same for all of a list's items, and in every input: `total(orders[].price`. */
  id: string;
  /** The same for all of a map's values too. */
  family: string;
  /** The parameter's or the field's, or else that of what holds it. */
  name: string;
  role: 'argument' | 'item' | 'field';
  datum: Datum;
  callee: Callee | undefined;
  /** What the original says of it. */
  said: Evidence & Pick<Slot, 'optional' | 'fallback'>;
  argument: Argument;
  /** The list or map that it is in. */
  holder?: Place;
  /** The indexes that lead to it from there. */
  path: number[];
}

const DEEPEST = 5;

export const allows = (shape: Shape | undefined, what: string): boolean =>
  shape?.allows?.some((one) => one === what) === true;

export const recordsIn = (shape: Shape | undefined): Form[] =>
  optionsOf(shape).filter((one): one is Form => one.kind === 'form' && one.isRecord === true);

/** The slots of a value that is only written around others, as a tuple or a set is. */
export const partsOf = (shape: Shape): Slot[] =>
  shape.kind === 'form' && shape.slots.every(({ name }) => name === '') ? shape.slots : [];

function itemShape(shape: Shape | undefined, inMap: boolean): Shape {
  const shapes = optionsOf(shape).map((one) => {
    if (one.kind === 'list') return one.item;
    if (one.kind === 'map') return inMap ? one.value : one.key;
    const parts = partsOf(one).map((slot) => slot.evidence().declared);
    return parts.length === 1 ? itemShape(parts[0], inMap) : either(...parts);
  });
  return either(...shapes, allows(shape, 'anything') ? ANYTHING : undefined);
}

/** What is said of a collection's items, or of a map's values under `key`. */
export function saidWithin(
  { declared, used }: Evidence,
  inMap: boolean,
  key?: string,
): Place['said'] {
  const slots = [declared, used]
    .flatMap(recordsIn)
    .flatMap((record) => record.slots.filter(({ name }) => name === key));
  const fields = slots.map((slot) => slot.evidence());
  return {
    declared: either(itemShape(declared, inMap), ...fields.map((one) => one.declared)),
    used: either(itemShape(used, inMap), ...fields.map((one) => one.used)),
    values: fields.flatMap(({ values = [] }) => values),
    optional: slots.some(({ optional }) => optional),
  };
}

export function changedAt(datum: Datum, [at, ...rest]: number[], next: Datum): Datum {
  if (at === undefined || !('items' in datum)) return next;
  return { ...datum, items: datum.items.with(at, changedAt(datum.items[at]!, rest, next)) };
}

/** The input with other values at these places, which lie in one argument. */
export function changed(places: readonly Place[], change: (datum: Datum) => Datum): Input {
  const { argument } = places[0]!;
  return argument.put(
    places.reduce((all, { path, datum }) => changedAt(all, path, change(datum)), argument.datum),
  );
}

function slotFor({ slots }: Form, all: readonly WrittenArgument[], at: number): Slot | undefined {
  const { keyword } = all[at]!;
  if (keyword !== undefined) return slots.find(({ name }) => name === keyword);
  if (all.slice(0, at + 1).some(({ isSpread }) => isSpread)) return undefined;
  return slots.slice(0, at).find(({ rest }) => rest) ?? slots[at];
}

export interface Reading {
  sites: Site[];
  /** An argument comes before its parts. */
  places: Place[];
}

export class Places {
  private readonly said = new Map<string, Place['said']>();
  private readonly values = new Map<string, Datum>();
  private readonly readings = new WeakMap<Input, Reading>();

  constructor(
    readonly syntax: InputSyntax,
    private readonly callees: Pick<Callees, 'of'>,
  ) {}

  read(input: Input): Reading {
    if (!this.readings.has(input)) this.readings.set(input, this.readAnew(input));
    return this.readings.get(input)!;
  }

  /** An expression as a literal, or else as code with no parts. */
  valueOf(text: string): Datum {
    if (!this.values.has(text)) {
      const read = this.syntax.read(`_(${text})`);
      const isWhole = read.kind === 'code' && read.texts.join() === '_(,)';
      this.values.set(text, isWhole ? read.items[0]! : plainCode(text));
    }
    return this.values.get(text)!;
  }

  saidOf(site: Pick<Site, 'name'>, slot: Slot): Place['said'] {
    const { optional, fallback, rest } = slot;
    return this.once(`${site.name}(${slot.name}`, () => ({
      ...slot.evidence(),
      optional: optional && !rest,
      fallback,
    }));
  }

  private once(id: string, find: () => Place['said']): Place['said'] {
    if (!this.said.has(id)) this.said.set(id, find());
    return this.said.get(id)!;
  }

  private readAnew(input: Input): Reading {
    const { syntax } = this;
    const reading: Reading = { sites: [], places: [] };
    const setup = syntax.findWritten(input.setup);
    const putIn = (part: keyof Input, span: Span, text: string): Input => ({
      ...input,
      [part]: edited(input[part], [{ from: span.from, to: span.to, text }]),
    });
    const add = (part: keyof Input, call: WrittenCall): void => {
      const callee = this.callees.of(call);
      const given = call.arguments.map((one, at) => ({
        ...one,
        text: input[part].slice(one.start, one.to),
        slot: callee && slotFor(callee.form, call.arguments, at),
      }));
      const withArguments: Site['withArguments'] = (texts) =>
        putIn(part, call.inside, texts.join(', '));
      reading.sites.push({
        name: call.name,
        isMember: call.isMember,
        callee,
        given,
        withArguments,
      });
      for (const [at, { from, to, keyword, slot, isSpread }] of given.entries()) {
        if (isSpread) continue;
        const named = setup.variables.get(input[part].slice(from, to));
        const [where, span] = named ? (['setup', named] as const) : [part, { from, to }];
        const datum = this.valueOf(input[where].slice(span.from, span.to));
        const name = slot?.name ?? keyword ?? `argument ${at + 1}`;
        const id = `${call.name}(${name}`;
        const put = (other: Datum): Input => putIn(where, span, syntax.spell(other));
        const said = slot ? this.saidOf(call, slot) : {};
        const argument = { datum, put };
        this.descend(
          { id, family: id, name, role: 'argument', datum, callee, said, argument, path: [] },
          reading.places,
        );
      }
    };
    for (const call of syntax.findWritten(input.call).calls) add('call', call);
    for (const call of setup.calls) add('setup', call);
    return reading;
  }

  private descend(place: Place, all: Place[]): void {
    all.push(place);
    const { datum, path, said } = place;
    if (!isCollection(datum) || path.length > DEEPEST) return;
    const inMap = datum.kind === 'map';
    for (const [at, item] of datum.items.entries()) {
      if (inMap && item.kind !== 'entry') continue;
      const key = keyOfEntry(item);
      const id = key === undefined ? `${place.id}[]` : `${place.id}.${key}`;
      const own = this.once(id, () => saidWithin(said, inMap, key));
      const isField =
        key !== undefined &&
        [said.declared, said.used]
          .flatMap(recordsIn)
          .some(({ slots }) => slots.some(({ name }) => name === key));
      this.descend(
        {
          ...place,
          ...{ id, family: `${place.family}[]`, said: own, holder: place },
          ...(isField ? { name: key, role: 'field' } : { role: 'item' }),
          datum: item.kind === 'entry' ? item.items[1]! : item,
          path: inMap ? [...path, at, 1] : [...path, at],
        },
        all,
      );
    }
  }
}
