/** What a function does with a value, and the shapes that would allow all of it. */
import {
  allowing,
  ANY,
  either,
  INTEGER,
  listOf,
  mapOf,
  optionsOf,
  TEXT,
  type Allowance,
  type Evidence,
  type Shape,
  type Slot,
} from './signature';

/** A language's own values, as far as `Uses` needs them. */
export interface Dialect {
  /** The built-in types and the project's classes that have all of these members. */
  withMembers(names: string[], item: Shape): Shape[];
  /** With fields that are read by a key, and by a dot. */
  record(fields: Slot[]): Shape;
  object(fields: Slot[]): Shape;
  tuple(items: Shape[]): Shape;
  callable(arity: number, result?: Shape): Shape;
}

function within<Key>(all: Map<Key, Uses>, key: Key): Uses {
  if (!all.has(key)) all.set(key, new Uses());
  return all.get(key)!;
}

export class Uses {
  /** What it must be for an operator, or for a function that it is passed to. */
  readonly shapes: Shape[] = [];
  /** What a test of its type asks for. */
  readonly tested: Shape[] = [];
  readonly values: string[] = [];
  /** What the code is ready for, such as no value at all. */
  readonly allows: Allowance[] = [];
  /** It is indexed by something that may be no number. */
  isKeyed = false;
  private readonly members = new Map<string, Uses>();
  private readonly keys = new Map<string, Uses>();
  private readonly parts = new Map<number, Uses>();
  private items: Uses | undefined;
  private call: { arity: number; result: Uses } | undefined;

  /** Each of these notes a use, and gives the uses of what comes from it. */
  readonly member = (name: string): Uses => within(this.members, name);
  readonly key = (name: string): Uses => within(this.keys, name);
  readonly part = (index: number): Uses => within(this.parts, index);
  readonly item = (): Uses => (this.items ??= new Uses());
  readonly called = (arity: number): Uses => (this.call ??= { arity, result: new Uses() }).result;

  /** Reads the uses of what holds this value at times, and is tested for holding none. */
  aside(read: () => void): void {
    const { length } = this.allows;
    read();
    this.allows.length = length;
  }

  evidence(dialect: Dialect): Evidence {
    return { used: this.shape(dialect), values: [...new Set(this.values)] };
  }

  private shape(dialect: Dialect): Shape {
    const fields = (all: Map<string, Uses>): Slot[] =>
      [...all].map(([name, uses]) => ({ name, evidence: () => uses.evidence(dialect) }));
    const { members, keys, parts, call } = this;
    const item = this.items?.asItem(dialect) ?? ANY;
    const width = Math.max(0, ...parts.keys()) + 1;
    const owners = members.size > 0 ? dialect.withMembers([...members.keys()], item) : [];
    // An object that only imitates the methods of a known type would make a silly call.
    const isKnown = owners.length > 0 && [...members.values()].some((uses) => uses.call);
    const unpacked = Array.from({ length: width }, (_, at) => parts.get(at)?.shape(dialect) ?? ANY);
    return either(
      call && dialect.callable(call.arity, call.result.shape(dialect)),
      keys.size > 0 ? dialect.record(fields(keys)) : undefined,
      parts.size > 0 ? dialect.tuple(unpacked) : undefined,
      ...owners,
      ...this.tested,
      this.items && listOf(item),
      this.isKeyed ? mapOf(either(TEXT, INTEGER), item) : undefined,
      ...this.shapes,
      this.items && TEXT,
      members.size > 0 && !isKnown ? dialect.object(fields(members)) : undefined,
      allowing(ANY, ...this.allows, ...this.tested),
    );
  }

  /** An item has no slot to hold its values, so they are among its shapes. */
  private asItem(dialect: Dialect): Shape {
    const texts = [...new Set(this.values)];
    return either(this.shape(dialect), texts.length > 1 ? { kind: 'values', texts } : undefined);
  }
}

/** What a function that is handed a value wants of it. Its tests may let in more than its type says. */
export function wantedFrom({ declared, used }: Evidence): Shape | undefined {
  if (declared?.kind === 'any') return used;
  const lists = optionsOf(declared).some(({ kind }) => kind === 'list') ? optionsOf(used) : [];
  const items = lists.flatMap((one) => (one.kind === 'list' ? (one.item.allows ?? []) : []));
  return either(
    declared,
    items.length > 0 ? listOf(allowing(ANY, ...items)) : undefined,
    allowing(ANY, ...(used?.allows ?? [])),
  );
}

/** The shapes of a table whose lists of members, with spaces between, hold all of `names`. */
export const havingAll = (table: [members: string, shape: Shape][], names: string[]): Shape[] =>
  table.flatMap(([members, shape]) =>
    names.every((name) => members.split(' ').includes(name)) ? [shape] : [],
  );
