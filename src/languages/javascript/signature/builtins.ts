/** JavaScript's own values. */
import {
  allowing,
  ANY,
  ANYTHING,
  around,
  BOOLEAN,
  either,
  FLOAT,
  INTEGER,
  listOf,
  mapOf,
  orElse,
  slotOf,
  TEXT,
  UNSTATED,
  valuesOf,
  type Form,
  type Shape,
  type Slot,
  type Stock,
} from '../../signature';
import { havingAll } from '../../uses';
import { spellKey } from '../inputs/literals';

/** By how many arguments they take. */
const ARROWS = [
  ['() => 1'],
  ['(x) => x', '(x) => x % 2 === 0', '(x) => x * 2', '(x) => String(x)'],
  ['(a, b) => a + b', '(a, b) => a - b', '(a, b) => a === b'],
];

export const NUMBER = allowing(either(INTEGER, FLOAT), 'whole');

export const tupleOf = (items: Shape[]): Shape =>
  around(items, (...texts) => `[${texts.join(', ')}]`);

/** A function may ignore arguments, so those that take fewer will do too. */
export function callable(arity = 2, result: Shape = ANY): Shape {
  const arities = arity === 0 ? [0] : arity === 1 ? [1, 0] : [1, 2, 0];
  const usual = arities.flatMap((each) => ARROWS[each]!).map((text) => valuesOf([text]));
  if (result.kind === 'any') return either(...usual);
  const fixed = around([result], (text) => `() => ${text.startsWith('{') ? `(${text})` : text}`);
  return 'slots' in result ? either(fixed, ...usual) : either(...usual, fixed);
}

/** An object literal. Its kind tells it from other forms, so that two can be merged. */
export type RecordForm = Form & { isRecord: true };

export const record = (slots: Slot[]): RecordForm => ({
  kind: 'form',
  isRecord: true,
  slots,
  write(given) {
    const fields = slots.flatMap(({ name }, at) =>
      given[at] ? `${spellKey({ kind: 'text', value: name })}: ${given[at]}` : [],
    );
    return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
  },
});

const call = (callee: string, shape: Shape): Shape =>
  around([shape], (text) => `${callee}(${text})`);

/** By its name, with its type arguments. Undefined for a type that is not known. */
export function builtinType(name: string, given: Shape[] = []): Shape | undefined {
  const [first = UNSTATED, second = UNSTATED] = given;
  const key = first.kind === 'any' ? TEXT : first;
  const table: [RegExp, () => Shape][] = [
    [/^(any|unknown)$/i, () => ANYTHING],
    [/^(null|undefined)$/i, () => orElse(name.toLowerCase())],
    [/^Iterable$/i, () => allowing(listOf(first), 'iterator')],
    [/^(Partial|Omit|Pick)$/, () => allowing(first, 'fewer')],
    [/^(string|PropertyKey)$/i, () => TEXT],
    [/^(number|float|double)$/i, () => NUMBER],
    [/^(int|integer)$/i, () => INTEGER],
    [/^(boolean|bool)$/i, () => BOOLEAN],
    [/^bigint$/i, () => around([INTEGER], (number) => `${number}n`)],
    [/^symbol$/i, () => call('Symbol', TEXT)],
    [/^((Readonly)?Array|ArrayLike)$/i, () => listOf(first)],
    [
      /^(Iterable)?Iterator$|^Generator$/,
      () => around([listOf(first)], (all) => `${all}.values()`),
    ],
    [/^(Readonly)?Set$/, () => call('new Set', listOf(first))],
    [/^(Readonly)?Map$/, () => call('new Map', listOf(tupleOf([key, second])))],
    [/^Weak(Map|Set)$/, () => valuesOf([`new ${name}()`])],
    [/^Record$/, () => mapOf(key, second)],
    [
      /^object$/i,
      () => (given.length === 2 ? mapOf(key, second) : either(mapOf(TEXT, second), RECORD)),
    ],
    [/^(Readonly|Required|NonNullable|Exclude|Awaited|NoInfer)$/, () => first],
    [/^Promise(Like)?$/, () => call('Promise.resolve', first)],
    [/^function$/i, () => callable()],
    [/^Date$/, () => call('new Date', DAYS)],
    [/^RegExp$/, () => valuesOf(['/[a-z]+/g'])],
    [/^URL$/, () => valuesOf(['new URL("https://example.test/docs?page=2")'])],
    [/^URLSearchParams$/, () => valuesOf(['new URLSearchParams("page=2&sort=name")'])],
    [/^\w*Error$/, () => call('new Error', TEXT)],
    [/^Buffer$/, () => call('Buffer.from', TEXT)],
    [/^(Uint|Int|Float)\d+\w*Array$/, () => call(`new ${name}`, listOf(INTEGER))],
    [/^ArrayBuffer$/, () => valuesOf(['new ArrayBuffer(8)'])],
  ];
  return table.find(([names]) => names.test(name))?.[1]();
}

const DAYS = valuesOf(['2024, 2, 15', '2024, 10, 3', '2023, 6, 28']);
const RECORD = record([slotOf('id', INTEGER), slotOf('name', TEXT)]);

export const STOCK: Stock = {
  function: callable(),
  date: builtinType('Date')!,
  stream: record([slotOf('write', callable(1))]),
  pattern: builtinType('RegExp')!,
  error: builtinType('Error')!,
  record: RECORD,
  pair: tupleOf([ANY, ANY]),
  others: either(...['Set', 'Map', 'Buffer'].map((name) => builtinType(name)), valuesOf(['null'])),
};

const namesOf = (type: { prototype: object }, own = ''): string =>
  `${Object.getOwnPropertyNames(type.prototype).join(' ')} ${own}`;

export function builtinsWith(names: string[], item: Shape): Shape[] {
  const typed = (name: string): Shape => builtinType(name, name === 'Map' ? [ANY, item] : [item])!;
  // Nearly every value has these.
  const telling = names.filter((name) => !(name in Object.prototype));
  if (telling.length === 0) return [];
  return havingAll(
    [
      [namesOf(Array), listOf(item)],
      [namesOf(String), TEXT],
      [namesOf(Number), FLOAT],
      [namesOf(Map), typed('Map')],
      [namesOf(Set), typed('Set')],
      [namesOf(Date), typed('Date')],
      [namesOf(RegExp, 'lastIndex'), typed('RegExp')],
      [namesOf(Promise), typed('Promise')],
      ['call apply bind', callable()],
      ['message stack cause', typed('Error')],
      [namesOf(Buffer, 'length byteLength buffer'), typed('Buffer')],
    ],
    telling,
  );
}
