import { parseLiteral } from './literal';
import type { Call, Literal } from './literal-types';
import { sameDecimal, sameRange } from './same-number';

const TOLERANCE = 1e-6;
/** Tiny numbers are all within the tolerance of each other, so they must also be this near. */
const TINY_TOLERANCE = 0.01;
/** What is left of a zero after rounding, as in `0.1 + 0.2 - 0.3`. */
const NOISE = 1e-12;

/** Null: it is spelt in a way that cannot be told from the real value, such as by other fields. */
type Likeness = boolean | null;

export const sameValue = (real: Literal, guessed: Literal): boolean =>
  likeness(real, guessed) === true;

/** A list stands for a tuple or a set, since JSON has neither; the reverse is a different value. */
export function likeness(real: Literal, guessed: Literal): Likeness {
  switch (real.kind) {
    case 'nothing':
      return guessed.kind === 'nothing';
    case 'boolean':
    case 'text':
    case 'bytes':
      return guessed.kind === real.kind && guessed.value === real.value;
    case 'integer':
      if (guessed.kind === 'integer') return guessed.value === real.value;
      // A count is exact however large it is.
      return (
        guessed.kind === 'float' &&
        close(Number(real.value), guessed.value) &&
        Math.abs(guessed.value - Number(real.value)) <= TOLERANCE
      );
    case 'float':
      return (
        (guessed.kind === 'float' || guessed.kind === 'integer') &&
        close(real.value, Number(guessed.value))
      );
    case 'complex':
      return (
        guessed.kind === 'complex' &&
        real.parts.every((part, at) => close(part, guessed.parts[at]!))
      );
    case 'list':
    case 'tuple':
      return (
        (guessed.kind === real.kind || guessed.kind === 'list') &&
        inOrder(real.items, guessed.items, likeness)
      );
    case 'set':
      return (
        (guessed.kind === 'set' || guessed.kind === 'list') &&
        inAnyOrder(real.items, guessed.items, likeness)
      );
    case 'map':
      // As in Python, order counts only between two ordered ones.
      return (
        guessed.kind === 'map' &&
        (real.ordered && guessed.ordered ? inOrder : inAnyOrder)(
          real.entries,
          guessed.entries,
          (a, b) => {
            const key = sameKey(a[0], b[0]);
            return key === false ? false : all([key, likeness(a[1], b[1])]);
          },
        )
      );
    case 'member':
      return sameMember(real, guessed);
    case 'call':
      return sameObject(real, guessed);
  }
}

const all = (parts: Likeness[]): Likeness =>
  parts.includes(false) ? false : parts.includes(null) ? null : true;

function sameMember({ name, holds }: Literal & { kind: 'member' }, guessed: Literal): Likeness {
  if (guessed.kind === 'member') return guessed.name === name;
  if (guessed.kind === 'call' && guessed.items.length === 0) return guessed.name === name;
  if (guessed.kind === 'text' && guessed.value.split('.').at(-1) === name) return true;
  // `Color(1)` is the member whose value is 1.
  const isLookUp = guessed.kind === 'call' && guessed.items.length === 1;
  return holds && likeness(holds, isLookUp ? guessed.items[0]! : guessed);
}

function sameObject(real: Call, guessed: Literal): Likeness {
  if (real.name === 'Decimal' || real.name === 'Fraction') return sameDecimal(real, guessed, close);
  if (real.name === 'range') return sameRange(real, guessed);
  if (guessed.kind === 'call' && guessed.name !== real.name) return false;
  const isWrapper = real.items.length === 1 && (!real.names || real.names[0] === 'data');
  if (isWrapper && !(real.names && guessed.kind === 'call' && guessed.names)) {
    return sameContent(real.items[0]!, guessed);
  }
  if (guessed.kind === 'call') {
    const [only] = guessed.items;
    const holdsFields = guessed.items.length === 1 && !guessed.names && only!.kind === 'map';
    const verdict = sameFields(real, guessed);
    return !verdict && holdsFields && real.items[0]?.kind !== 'map'
      ? sameObject(real, only)
      : verdict;
  }
  if ('items' in guessed) return sameFields(real, guessed);
  if (guessed.kind === 'map') return sameFields(real, fieldsOf(guessed.entries));
  // It may be how the object prints.
  return guessed.kind === 'text' ? null : false;
}

const fieldsOf = (entries: [Literal, Literal][]): Pick<Call, 'items' | 'names'> => ({
  items: entries.map(([, value]) => value),
  names: entries.map(([key]) => (key.kind === 'text' ? key.value : '')),
});

/** A subclass of a built-in container, or a path, may be written with or without its class. */
function sameContent(content: Literal, guessed: Literal): Likeness {
  if (guessed.kind === 'call' && guessed.names) {
    const entries = guessed.items.map((item, at): [Literal, Literal] => [
      { kind: 'text', value: guessed.names![at] ?? '' },
      item,
    ]);
    if (content.kind === 'map' || guessed.printed)
      return sameContent(content, { kind: 'map', entries });
    return likeness(content, guessed.items[0]!) || null;
  }
  if (guessed.kind === 'call' && guessed.items.length === 0) {
    return (
      ('entries' in content ? content.entries : 'items' in content ? content.items : [0]).length ===
      0
    );
  }
  if (guessed.kind === 'call' && guessed.items.length > 1) {
    return likeness(content, { kind: 'list', items: guessed.items }) || null;
  }
  const inner = guessed.kind === 'call' ? guessed.items[0]! : guessed;
  // JavaScript's subclasses of Map and Set are written with a list.
  const pairs =
    inner.kind === 'map' && inner.entries.map((items): Literal => ({ kind: 'list', items }));
  if (content.kind === 'list' && pairs) return inAnyOrder(content.items, pairs, likeness);
  if (content.kind === 'list' && inner.kind === 'set') return likeness(inner, content);
  if (guessed.kind !== 'call' || inner.kind === content.kind) return likeness(content, inner);
  // A constructor may take something else than what it keeps.
  return likeness(content, inner) || null;
}

/** By keyword, else by position. A field that one side lacks may be a default, or private. */
function sameFields(real: Call, guessed: Pick<Call, 'items' | 'names'>): Likeness {
  const places = guessed.items.map((_, at) => {
    const name = guessed.names?.[at] ?? null;
    return name === null || !real.names ? at : real.names.indexOf(name);
  });
  if (places.some((place) => real.items[place] === undefined)) return null;
  const verdict = all(places.map((place, at) => likeness(real.items[place]!, guessed.items[at]!)));
  if (verdict === false) return real.printed && !guessed.names ? null : false;
  return new Set(places).size === real.items.length ? verdict : null;
}

function close(real: number, guessed: number): boolean {
  if (!Number.isFinite(real)) return Object.is(real, guessed);
  const [size, error] = [Math.abs(real), Math.abs(real - guessed)];
  if (real === 0 || guessed === 0) return error <= NOISE;
  return error <= Math.min(TOLERANCE * Math.max(1, size), TINY_TOLERANCE * size);
}

/** JSON and JavaScript objects have only strings as keys, so `1` and `"1"` are one spelling. */
function sameKey(real: Literal, guessed: Literal): Likeness {
  const verdict = likeness(real, guessed);
  if (verdict || (real.kind === 'text') === (guessed.kind === 'text')) return verdict;
  const unquoted = (key: Literal): Literal =>
    (key.kind === 'text' && parseLiteral(key.value)) || key;
  return likeness(unquoted(real), unquoted(guessed));
}

type Compare<Item> = (real: Item, guessed: Item) => Likeness;

const inOrder = <Item>(real: Item[], guessed: Item[], same: Compare<Item>): Likeness =>
  real.length === guessed.length && all(real.map((item, at) => same(item, guessed[at]!)));

function inAnyOrder<Item>(real: Item[], guessed: Item[], same: Compare<Item>): Likeness {
  if (real.length !== guessed.length) return false;
  const left = [...guessed];
  const take = (item: Item, wanted: Likeness): boolean => {
    const at = left.findIndex((other) => same(item, other) === wanted);
    return at >= 0 && left.splice(at, 1).length === 1;
  };
  const unmatched = real.filter((item) => !take(item, true));
  return unmatched.length === 0 || (unmatched.every((item) => take(item, null)) && null);
}
