import { inspect, types } from 'node:util';
import type { OwnClass } from '../../../trial';
import { describeThrown } from '../values/describe';
import { classOf } from '../values/shape';
import { OVERDUE, within } from './deadline';
import { privateFieldsOf } from './private-fields';

export type Field = [
  name: string,
  value: unknown,
  role: 'public' | 'property' | 'private' | 'compared' | 'setting',
];

/** Stands for a value that could not be had. */
export class Missing {
  constructor(readonly why: string) {}
}

const ATTEMPT_SECONDS = 1;
/** Past this many objects in one result, the rest show only their plain fields. */
const MOST_ASKED = 2000;
const MOST_ITEMS = 10_000;
/** Google's style guide, and the projects that follow it, put the mark at the end. */
const PRIVATE = /^_|_$/;
const TEXT_CHARS = 10_000;
export const EQUALITY = ['equals', 'isEqual', 'eq'];

type Members = Record<string | symbol, unknown>;
const isNative = (fn: unknown): boolean =>
  typeof fn !== 'function' || Function.prototype.toString.call(fn).endsWith('{ [native code] }');

export function takeItems(items: Iterable<unknown>, most = MOST_ITEMS): unknown[] {
  const taken: unknown[] = [];
  for (const item of items) {
    taken[taken.length] = item;
    if (taken.length >= most) break;
  }
  return taken;
}

/** Reads what an object holds, and what it shows. The call is over, so its own code may run. */
export class ObjectReader {
  private asked = 0;
  private readonly members = new Map<object | null, Map<string | symbol, PropertyDescriptor>>();

  attempt(action: () => unknown, seconds = ATTEMPT_SECONDS): unknown {
    try {
      const value = within(seconds, action);
      if (value !== OVERDUE) return value;
      this.asked = MOST_ASKED;
      return new Missing('does not end');
    } catch (error) {
      return new Missing(`raises ${describeThrown(error).exception}`);
    }
  }

  /** `plain`: it is data, and equality sees all of it. `indexed`: its numbered fields are items. */
  read(
    value: object,
    { plain, indexed, withProperties }: Record<'plain' | 'indexed' | 'withProperties', boolean>,
  ): { fields: Field[]; text?: string } {
    const inherited = this.membersOf(Object.getPrototypeOf(value) as object | null);
    const own = (): [string, PropertyDescriptor][] =>
      Object.keys(value)
        .filter((name) => !indexed || !/^\d+$/.test(name))
        .map((name) => [name, Object.getOwnPropertyDescriptor(value, name)!]);
    const methodOf = (name: string | symbol): unknown =>
      (Object.getOwnPropertyDescriptor(value, name) ?? inherited.get(name))?.value;
    const has = (name: string | symbol): boolean => !isNative(methodOf(name));
    const call = (name: string | symbol, ...given: unknown[]): unknown =>
      (methodOf(name) as (...given: unknown[]) => unknown).apply(value, given);

    const readers: [string, () => unknown][] = [...inherited, ...own()].flatMap(([name, member]) =>
      'get' in member && member.get && typeof name === 'string' && !name.startsWith('_')
        ? [[name, () => (value as Members)[name]] as [string, () => unknown]]
        : [],
    );
    if (has('toJSON')) readers.push(['toJSON()', () => structuredClone(call('toJSON'))]);
    if (has('valueOf')) readers.push(['valueOf()', () => call('valueOf')]);
    if (has(Symbol.iterator) && !indexed && !has('next'))
      readers.push([
        '[Symbol.iterator]()',
        () => Object.freeze(takeItems(value as Iterable<unknown>)),
      ]);
    const shows = has('toString')
      ? () => String(call('toString'))
      : has(inspect.custom)
        ? () => inspect(value)
        : null;
    const equality = EQUALITY.find(has);
    const asks = (!plain || readers.length > 0 || shows !== null) && this.asked++ < MOST_ASKED;

    const text = asks && shows ? this.attempt(shows) : undefined;
    const shown = (asks && withProperties ? readers : []).map(([name, read]): Field => [
      name,
      this.attempt(read),
      'property',
    ]);
    const compared =
      asks && equality && !plain ? this.compared(value, (copy) => call(equality, copy)) : [];
    const roleOf = (name: string): Field[2] =>
      compared.includes(name) ? 'compared' : !plain && PRIVATE.test(name) ? 'private' : 'public';
    return {
      fields: [
        ...shown,
        ...own().flatMap(([name, member]): Field[] =>
          'value' in member ? [[name, member.value, roleOf(name)]] : [],
        ),
        ...(asks && !plain ? privateFieldsOf(value) : []).map(([name, field]): Field => [
          name,
          field,
          'private',
        ]),
      ],
      text:
        text instanceof Missing
          ? `<${text.why}>`
          : (text as string | undefined)?.slice(0, TEXT_CHARS),
    };
  }

  /** Nothing for a value whose class has no methods but the language's. */
  classOf(value: unknown): OwnClass[] {
    if (typeof value !== 'object' || value === null || types.isProxy(value)) return [];
    const members = this.membersOf(Object.getPrototypeOf(value) as object | null);
    const methods = [...members].flatMap(([name, { value: method }]) => {
      const isPublic = typeof name === 'string' && name[0] !== '_' && name !== 'constructor';
      if (!isPublic || typeof method !== 'function' || types.isAsyncFunction(method)) return [];
      const [, list = ''] = /\(([^)]*)/.exec(Function.prototype.toString.call(method)) ?? [];
      const names = list.split(',').map((one) => /[\w$]+/.exec(one)?.[0] ?? '');
      return { name, parameters: names.slice(0, (method as () => void).length) };
    });
    return methods.length > 0 ? [{ name: classOf(value), methods, subclasses: [] }] : [];
  }

  /** The private fields that make a copy unequal when they are replaced. */
  private compared(value: object, equals: (copy: object) => unknown): string[] {
    const equalsCopy = (changes: Members): boolean => {
      const made = Object.create(Object.getPrototypeOf(value) as object) as object;
      return this.attempt(() => equals(Object.assign(made, value, changes))) === true;
    };
    // This also fills any cache that equality keeps, as it does in the other version.
    if (!equalsCopy({})) return [];
    return Object.keys(value).filter((name) => PRIVATE.test(name) && !equalsCopy({ [name]: {} }));
  }

  /** What a class and those above it define, without the language's own getters. */
  private membersOf(prototype: object | null): Map<string | symbol, PropertyDescriptor> {
    let members = this.members.get(prototype);
    if (members !== undefined) return members;
    members = new Map(
      prototype ? this.membersOf(Object.getPrototypeOf(prototype) as object | null) : [],
    );
    for (const name of prototype ? Reflect.ownKeys(prototype) : []) {
      const member = Object.getOwnPropertyDescriptor(prototype, name)!;
      if (!isNative(Reflect.get(member, 'get') ?? member.value)) members.set(name, member);
    }
    this.members.set(prototype, members);
    return members;
  }
}
