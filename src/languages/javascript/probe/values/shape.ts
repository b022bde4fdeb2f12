import { types } from 'node:util';

/** What a value is, found without running any of the program's code: no getter, trap or iterator. */
export type Shape =
  | { type: string; text: string; literal: boolean }
  | {
      type: string;
      form: 'list' | 'map' | 'fields';
      open: string;
      close: string;
      literal: boolean;
      size: number;
      /** Each item with its index, key or name. */
      entries(): Iterable<[unknown, unknown]>;
    };

/** Stands where there is no value to read. */
export class Gap {
  constructor(readonly text: string) {}
}
const [GETTER, HOLE] = [new Gap('[Getter]'), new Gap('<empty>')];

const { getOwnPropertyDescriptor, keys } = Object;
const prototypeOf = (value: object): object | null => Object.getPrototypeOf(value) as object | null;

/** A built-in method or getter, taken before the program can replace it. */
function builtIn<Result>(holder: object, name: string): (value: object) => Result {
  const found = getOwnPropertyDescriptor(holder, name) as { get?: unknown; value?: unknown };
  const method = (found.get ?? found.value) as () => Result;
  return (value) => Reflect.apply(method, value, []);
}
const mapEntries = builtIn<Iterable<[unknown, unknown]>>(Map.prototype, 'entries');
const mapSize = builtIn<number>(Map.prototype, 'size');
const setValues = builtIn<Iterable<unknown>>(Set.prototype, 'values');
const setSize = builtIn<number>(Set.prototype, 'size');
const typedLength = builtIn<number>(prototypeOf(Uint8Array.prototype)!, 'length');
const timeOf = builtIn<number>(Date.prototype, 'getTime');
const patternOf = builtIn<string>(RegExp.prototype, 'source');
const FLAGS = Object.entries({
  g: 'global',
  i: 'ignoreCase',
  m: 'multiline',
  s: 'dotAll',
  u: 'unicode',
  y: 'sticky',
}).map(([letter, name]) => [letter, builtIn<boolean>(RegExp.prototype, name)] as const);

function ownValue(holder: object, key: PropertyKey): unknown {
  try {
    const found = getOwnPropertyDescriptor(holder, key);
    return found === undefined ? HOLE : 'value' in found ? found.value : GETTER;
  } catch {
    // A module's export that is not yet initialised.
    return HOLE;
  }
}

/** A property's value, own or inherited, if it is plain data. */
export function dataOf(value: object, key: string): unknown {
  for (
    let holder: object | null = value;
    holder && !types.isProxy(holder);
    holder = prototypeOf(holder)
  ) {
    const found = ownValue(holder, key);
    if (found !== HOLE) return found;
  }
  return undefined;
}

export function classOf(value: object): string {
  const prototype = types.isProxy(value) ? null : prototypeOf(value);
  const maker = prototype && dataOf(prototype, 'constructor');
  const name = typeof maker === 'function' && dataOf(maker, 'name');
  return typeof name === 'string' && name !== '' ? name : 'Object';
}

const ESCAPES: Record<string, string> = {
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  "'": "\\'",
  '\\': '\\\\',
};

export function quoted(text: string): string {
  const escape = (char: string): string =>
    ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `'${text.replace(/['\\\p{Cc}\p{Cs}\u2028\u2029]/gu, escape)}'`;
}

function* numbered(items: Iterable<unknown>): Iterable<[number, unknown]> {
  let index = 0;
  for (const item of items) yield [index++, item];
}

function* fields(holder: object, names: Iterable<string | number>): Iterable<[unknown, unknown]> {
  for (const name of names) yield [name, ownValue(holder, name)];
}

function* upTo(length: number): Iterable<number> {
  for (let index = 0; index < length; index++) yield index;
}

function objectShape(value: object): Shape {
  if (types.isProxy(value)) return { type: 'Proxy', text: '[Proxy]', literal: false };
  const type = classOf(value);
  const shown = (text: string): Shape => ({ type, text, literal: false });
  if (typeof value === 'function') {
    const name = dataOf(value, 'name');
    return {
      type: 'function',
      text: typeof name === 'string' && name ? `[Function ${name}]` : '[Function]',
      literal: false,
    };
  }
  const list = (open: string, close: string, size: number, literal: boolean): Shape => {
    return {
      type,
      form: 'list',
      open,
      close,
      size,
      literal,
      entries: () => fields(value, upTo(size)),
    };
  };
  if (Array.isArray(value))
    return list(type === 'Array' ? '[' : `${type} [`, ']', value.length, true);
  if (types.isTypedArray(value)) {
    return list(
      type === 'Buffer' ? 'Buffer.from([' : `new ${type}([`,
      '])',
      typedLength(value),
      true,
    );
  }
  const collection = { type, open: `new ${type}([`, close: '])' };
  if (types.isMap(value)) {
    return {
      ...collection,
      form: 'map',
      literal: true,
      size: mapSize(value),
      entries: () => mapEntries(value),
    };
  }
  if (types.isSet(value)) {
    return {
      ...collection,
      form: 'list',
      literal: true,
      size: setSize(value),
      entries: () => numbered(setValues(value)),
    };
  }
  if (types.isDate(value)) {
    const time = timeOf(value);
    return shown(
      Number.isNaN(time) ? 'new Date(NaN)' : `new Date('${new Date(time).toISOString()}')`,
    );
  }
  if (types.isRegExp(value)) {
    return shown(
      `/${patternOf(value)}/${FLAGS.map(([letter, isSet]) => (isSet(value) ? letter : '')).join('')}`,
    );
  }
  if (types.isNativeError(value)) {
    const message = dataOf(value, 'message');
    return shown(`new ${type}(${typeof message === 'string' ? quoted(message) : ''})`);
  }
  if (types.isGeneratorObject(value)) return shown('[Generator]');
  if (types.isMapIterator(value) || types.isSetIterator(value)) return shown('[Iterator]');
  if (types.isPromise(value) || types.isBoxedPrimitive(value)) return shown(`[${type}]`);
  const names = keys(value);
  const prototype = prototypeOf(value);
  // By its place in the chain, because a test runner's sandbox has an Object of its own.
  const literal =
    prototype === null ||
    (type === 'Object' && !types.isProxy(prototype) && prototypeOf(prototype) === null);
  const open = literal ? '{' : `${type} {`;
  return {
    type,
    form: 'fields',
    open,
    close: '}',
    size: names.length,
    // With no field in sight, all of an instance's state is private.
    literal: literal || names.length > 0,
    entries: () => fields(value, names),
  };
}

/** A string is quoted only as far as `chars`. */
export function shapeOf(value: unknown, chars: number): Shape {
  const type = value === null ? 'null' : typeof value;
  switch (typeof value) {
    case 'string':
      return { type, text: quoted(value.slice(0, chars)), literal: true };
    case 'bigint':
      return { type, text: `${value}n`, literal: true };
    case 'symbol':
      return { type, text: String(value), literal: false };
    case 'object':
    case 'function':
      if (value === null) break;
      if (!types.isProxy(value) && prototypeOf(value) === Gap.prototype) {
        return { type: '', text: (value as Gap).text, literal: false };
      }
      return objectShape(value);
    default:
      break;
  }
  return { type, text: Object.is(value, -0) ? '-0' : String(value), literal: true };
}
