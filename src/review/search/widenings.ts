/** Inputs that differ from one in more than a literal's value: in an argument, a key or a type. */
import { groupBy, interleaved } from '../../core/lists';
import { plainCode, type Datum } from '../../languages/inputs';
import type { Slot } from '../../languages/signature';
import type { Input } from '../format';
import type { Callee } from './callees';
import { asksForIterable, knownIn, testedIn, type Domain } from './domain';
import { allows, changed, recordsIn, saidWithin } from './places';
import type { Place, Site } from './places';
import { isCallable, isOwnState, Samples, type Sampled } from './samples';
import { keyOfEntry } from './slots';

/** An input whose trial says what a place takes. */
export type Probe = { id: string; input: Input } & (
  | { asks: 'open' | 'spares' }
  /** The original must do for it what it does for `like`. */
  | { asks: 'iterates'; like: Input }
);

const MOST_PLACES = 10;
/** They come before and after any other, once sorted. */
const KEYWORDS = ['a', 'zz'];

function withImports(input: Input, { imports }: Sampled): Input {
  const lines = [...new Set(imports)].filter((line) => !input.setup.includes(line));
  return { ...input, setup: [...lines, input.setup].filter(Boolean).join('\n') };
}

const textsOf = ({ given }: Site): string[] => given.map(({ text }) => text);

/** The input without each of the call's arguments that it may do without. */
function narrowed(site: Site): Input[] {
  const { given } = site;
  const last = given.findLastIndex(({ keyword }) => keyword === undefined);
  return given.flatMap(({ keyword, slot }, at) =>
    slot?.optional && (keyword !== undefined || at === last)
      ? site.withArguments(textsOf(site).toSpliced(at, 1))
      : [],
  );
}

const without =
  (key: string | undefined) =>
  (datum: Datum): Datum =>
    datum.kind === 'map'
      ? { ...datum, items: datum.items.filter((entry) => keyOfEntry(entry) !== key) }
      : datum;

/** Values of other types that could stand where this one does. */
function othersThan(datum: Datum): Datum[] {
  const text = (value: string): Datum => ({ kind: 'text', value });
  const held: Datum[] = [
    { kind: 'list', items: [datum] },
    { kind: 'map', items: [{ kind: 'entry', items: [text('id'), datum] }] },
  ];
  switch (datum.kind) {
    case 'integer': {
      const fraction: Datum = { kind: 'float', value: Number(datum.value) + 0.5 };
      return [...held, text(String(datum.value)), { kind: 'boolean', value: false }, fraction];
    }
    case 'text':
      return [...held, { kind: 'integer', value: 0n }];
    case 'float':
    case 'boolean':
      return [...held, text(String(datum.value))];
    default:
      return [{ kind: 'integer', value: 0n }, text('')];
  }
}

/** Each is like the item, to a set, to an object's keys or to a loose comparison. */
function lookalikesOf(item: Datum): Datum[] {
  if (item.kind === 'text') return [];
  if (item.kind !== 'integer') return [item];
  return [
    { kind: 'text', value: String(item.value) },
    { kind: 'float', value: Number(item.value) },
  ];
}

/** With its keywords in the other order, and with more of them where it takes any. */
function withKeywords(site: Site): Input[] {
  const [texts, named] = [textsOf(site), site.given.filter(({ keyword }) => keyword !== undefined)];
  const free = named.find(({ slot }) => slot === undefined);
  if (free === undefined) return [];
  const value = free.text.slice(free.from - free.start);
  const placed = texts.slice(0, texts.length - named.length);
  return [
    [...placed, ...named.map(({ text }) => text).reverse()],
    ...KEYWORDS.map((keyword) => [...texts, `${keyword}=${value}`]),
  ].map((all) => site.withArguments(all));
}

export class Widenings {
  private readonly samples = new Map<Callee, Samples>();
  private readonly values = new Map<string, Sampled[]>();

  constructor(private readonly domain: Domain) {}

  /** Without an optional argument. */
  narrowings(input: Input): Input[] {
    return this.sitesOf(input).flatMap(narrowed);
  }

  /** A list for each parameter and field: with it, without it, or with another of its own types. */
  of(input: Input): Input[][] {
    const ofSites = this.sitesOf(input).flatMap((site) => [
      ...site.callee!.form.slots.map((slot) => this.withArgument(site, slot)),
      narrowed(site),
      withKeywords(site),
    ]);
    const ofPlaces = this.groupsOf(input).flatMap((places) => [
      this.withOwnTypes(places),
      this.asOtherIterables(places),
      ...this.withFields(places),
    ]);
    return [...ofSites, ...ofPlaces].filter(({ length }) => length > 0);
  }

  /** With no value, or with one of a type that nothing names. The probes come with them. */
  strangers(input: Input): { probes: Probe[]; inputs: Input[] } {
    const { domain } = this;
    const { syntax } = domain.places;
    const { nothing, notANumber, opaque, iterator } = syntax.specials;
    const probes: Probe[] = [];
    const lists = this.groupsOf(input).map((places): Input[] => {
      const [place] = places as [Place];
      const { id, datum, said, role } = place;
      const seen = domain.seenAt(place) ?? new Set();
      const [isTyped, isFree] = [knownIn(said.declared).length > 0, domain.isFree(place)];
      const isGeneric = domain.mayBeAnything(place) !== undefined;
      if ((isFree && !seen.has('boolean')) || isGeneric)
        probes.push({ asks: 'open', id, input: changed(places, () => plainCode(opaque)) });
      for (const key of domain.fieldsAt(place).slice(0, MOST_PLACES))
        probes.push({ asks: 'spares', id: `${id}.${key}`, input: changed(places, without(key)) });
      const isList = !isTyped && datum.kind === 'list' && datum.items.length > 0;
      if (role === 'argument' && !seen.has('iterator') && (isList || asksForIterable(place))) {
        const once = changed(places, (list) => plainCode(iterator.join(syntax.spell(list))));
        probes.push({ asks: 'iterates', id, input: once, like: input });
      }
      const takesOthers =
        allows(said.declared, 'anything') ||
        isGeneric ||
        (isFree && role === 'item' && !seen.has('code'));
      const others = takesOthers ? othersThan(datum) : [];
      const isNumber = datum.kind === 'float' || (datum.kind === 'integer' && !isTyped);
      const variants = [
        ...nothing.map((text) => () => plainCode(text)),
        ...others.map((_, at) => (own: Datum) => othersThan(own)[at] ?? own),
        ...(isNumber ? [() => plainCode(notANumber)] : []),
      ].filter((change) => !seen.has(domain.kindOf(change(datum))));
      const inputs = interleaved([
        ...variants.map((change) => atEach(places, change)),
        takesOthers ? this.withLookalikes(place) : [],
      ]);
      // Where a type says what may stand there, nothing else is worth a run, apart from NaN.
      return inputs.filter((one) => {
        const standing = isTyped ? domain.standingOf(one) : 'meant';
        return typeof standing === 'string' || standing.kind === 'nan';
      });
    });
    return { probes, inputs: interleaved(lists) };
  }

  /** The list that an item is in, with one like it before it and after it. */
  private withLookalikes({ holder, datum }: Place): Input[] {
    const list = holder?.datum;
    if (!holder || list?.kind !== 'list') return [];
    const truths: Datum[] = [
      { kind: 'integer', value: 1n },
      { kind: 'boolean', value: true },
    ];
    return [
      ...lookalikesOf(datum).flatMap((other) => [
        [...list.items, other],
        [other, ...list.items],
      ]),
      [...truths, ...list.items],
    ].map((items) => changed([holder], () => ({ ...list, items })));
  }

  private asOtherIterables(places: Place[]): Input[] {
    const [place] = places as [Place];
    const { syntax } = this.domain.places;
    const isWritten = /^(list|tuple|text)$/.test(place.datum.kind);
    if (place.role !== 'argument' || !isWritten || !asksForIterable(place)) return [];
    return syntax.phrases
      .otherIterables(syntax.spell(place.datum))
      .map((text) => changed([place], () => plainCode(text)));
  }

  /** The first call of each of the original's functions. */
  private sitesOf(input: Input): Site[] {
    const sites = this.domain.places.read(input).sites.filter(({ callee }) => callee);
    return [...groupBy(sites, ({ name }) => name).values()].map(([first]) => first!);
  }

  /** Each place with the like ones in its argument, such as all of a list's items. Outer ones first. */
  private groupsOf(input: Input): Place[][] {
    const places = this.domain.places.read(input).places.filter(({ callee }) => callee);
    return [...groupBy(places, ({ id }) => id).values()]
      .map((all) => all.filter(({ argument }) => argument === all[0]!.argument))
      .sort((a, b) => a[0]!.path.length - b[0]!.path.length)
      .slice(0, MOST_PLACES);
  }

  private samplesFor(callee: Callee): Samples {
    if (!this.samples.has(callee))
      this.samples.set(callee, new Samples(this.domain.places, callee));
    return this.samples.get(callee)!;
  }

  private valuesFor(id: string, find: () => Sampled[]): Sampled[] {
    if (!this.values.has(id)) this.values.set(id, find());
    return this.values.get(id)!;
  }

  private withArgument(site: Site, slot: Slot): Input[] {
    const { places } = this.domain;
    const { given, callee } = site;
    const own = given.findLast((one) => one.slot === slot);
    const placed = given.filter(({ keyword }) => keyword === undefined).length;
    if (given.some(({ isSpread }) => isSpread) || isOwnState(slot.name)) return [];
    if (own)
      return slot.rest ? [site.withArguments(textsOf(site).toSpliced(placed, 0, own.text))] : [];

    const skipped = callee!.form.slots.indexOf(slot) - placed;
    const { absent } = places.syntax.specials;
    if (!slot.hasKeyword && skipped > 0 && absent === undefined) return [];
    const values = this.valuesFor(`${site.name}(${slot.name}`, () =>
      this.samplesFor(callee!).of(slot.name, places.saidOf(site, slot)),
    );
    return values.map((value) => {
      const texts = slot.hasKeyword
        ? [...textsOf(site), `${slot.name}=${value.text}`]
        : textsOf(site).toSpliced(placed, 0, ...Array<string>(skipped).fill(absent!), value.text);
      return withImports(site.withArguments(texts), value);
    });
  }

  /** With what it is compared with, and with the other types that are declared or tested for. */
  private withOwnTypes(places: Place[]): Input[] {
    const { domain } = this;
    const [place] = places as [Place];
    const { id, name, said, callee } = place;
    const seen = domain.seenAt(place);
    const values = this.valuesFor(`${id} own`, () => {
      const declared = knownIn(said.declared);
      const isComputed = seen?.has('code') === true;
      const shapes = [...declared, ...testedIn(said)].filter((shape) => {
        if (shape.kind === 'values') return !declared.some(isCallable) && !isCallable(shape);
        // What an example computes, such as a sorted list, may have a form that the code relies on.
        if (isComputed && (declared.length < 2 || /list|map|form/.test(shape.kind))) return false;
        return !domain.kindsOf(shape).some((kind) => seen?.has(kind));
      });
      const samples = this.samplesFor(callee!);
      const converted = domain.convertedAt(place).map((one) => domain.places.syntax.spell(one));
      return [
        ...[...(said.values ?? []), ...converted].map((text) => ({ text, imports: [] })),
        ...interleaved(shapes.map((shape) => samples.ofShape(name, shape, said))),
      ];
    });
    const lists = values.map((value) =>
      atEach(places, () => plainCode(value.text)).map((one) => withImports(one, value)),
    );
    return interleaved(lists);
  }

  /** For each field that the original knows of and the map lacks, and without each key that it has. */
  private withFields(places: Place[]): Input[][] {
    const [{ id, datum, said, callee }] = places as [Place];
    if (datum.kind !== 'map') return [];
    const keys = datum.items.map(keyOfEntry);
    const names = [said.declared, said.used]
      .flatMap(recordsIn)
      .flatMap(({ slots }) => slots.map(({ name }) => name));
    const added = [...new Set(names)]
      .filter((name) => !keys.includes(name))
      .map((name) =>
        this.valuesFor(`${id}.${name}`, () =>
          this.samplesFor(callee!).of(name, saidWithin(said, true, name), 1),
        ).flatMap((value) => {
          const items: Datum[] = [{ kind: 'text', value: name }, plainCode(value.text)];
          const inputs = atEach(places, (own) => {
            const rest = without(name)(own);
            return rest.kind === 'map'
              ? { ...rest, items: [...rest.items, { kind: 'entry', items }] }
              : own;
          });
          return inputs.map((one) => withImports(one, value));
        }),
      );
    const dropped = keys.slice(0, MOST_PLACES).map((key) => atEach(places, without(key)));
    return [...added, interleaved(dropped)];
  }
}

/** With the change made at the first of the places, at all of them, and at the last. */
function atEach(places: Place[], change: (datum: Datum) => Datum): Input[] {
  const choices = places.length > 1 ? [places.slice(0, 1), places, places.slice(-1)] : [places];
  return choices.map((chosen) => changed(chosen, change));
}
