/** The built-in functions and methods that only read. Each gives undefined for other arguments. */
import { binary, numberOf } from './arithmetic';
import { COMPARISONS, indexIn } from './comparisons';
import {
  isCollection,
  isMapping,
  isTrue,
  lengthOf,
  membersOf,
  requireWhole,
  unknown,
  type Value,
} from './values';

type Builtin = (values: Value[]) => Value | undefined;

const ofOne =
  (work: (value: Value) => Value | undefined): Builtin =>
  (values) =>
    values.length === 1 ? work(values[0]!) : undefined;

function allOf(value: Value): Value[] {
  if (typeof value === 'string') return [...value];
  if (!isCollection(value)) throw unknown('a loop', value);
  requireWhole(value);
  return membersOf(value);
}

const best =
  (operator: '<' | '>'): Builtin =>
  (values) => {
    const all = values.length === 1 ? allOf(values[0]!) : values;
    if (all.length === 0) return undefined;
    return all.reduce((kept, next) => (COMPARISONS[operator]!(next, kept) ? next : kept));
  };

export const FUNCTIONS = new Map<string, Builtin>(
  Object.entries({
    len: ofOne((value) => BigInt(lengthOf(value))),
    bool: ofOne(isTrue),
    any: ofOne((value) => allOf(value).some(isTrue)),
    all: ofOne((value) => allOf(value).every(isTrue)),
    min: best('<'),
    max: best('>'),
    abs: ofOne((value) => {
      const number = numberOf(value);
      if (typeof number !== 'bigint') return number === undefined ? undefined : Math.abs(number);
      return number < 0n ? -number : number;
    }),
    // Since 3.12 a sum of floats is rounded otherwise, so only ints are added.
    sum: ofOne((value) => {
      const all = allOf(value);
      if (all.some((one) => typeof numberOf(one) !== 'bigint')) return undefined;
      return all.reduce((total, next) => binary(total, '+', next), 0n);
    }),
    ord: ofOne((value) =>
      typeof value === 'string' && lengthOf(value) === 1
        ? BigInt(value.codePointAt(0)!)
        : undefined,
    ),
  }),
);

/** Gives the method of a value, if that value has it. */
type Method = (holder: Value) => Builtin | undefined;

const ofTexts =
  (work: (text: string, other: string) => Value): Method =>
  (text) =>
    typeof text === 'string'
      ? ofOne((other) => (typeof other === 'string' ? work(text, other) : undefined))
      : undefined;

export const METHODS = new Map<string, Method>(
  Object.entries({
    startswith: ofTexts((text, start) => text.startsWith(start)),
    endswith: ofTexts((text, end) => text.endsWith(end)),
    get(holder) {
      if (!isMapping(holder)) return undefined;
      return ([key, otherwise = null, ...rest]) => {
        if (key === undefined || rest.length > 0) return undefined;
        const index = indexIn(holder, key);
        return index < 0 ? otherwise : holder.items()[index];
      };
    },
  } satisfies Record<string, Method>),
);
