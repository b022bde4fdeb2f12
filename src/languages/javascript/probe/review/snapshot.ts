import { types } from 'node:util';
import type { Value, ValueNode } from '../../../trial';
import { classOf } from '../values/shape';
import { Missing, takeItems, type ObjectReader } from './objects';
import { Relations } from './relations';

const MOST_VALUES = 5_000_000;
/** A getter may make a new object each time, such as a parent or an inverse. */
const DEEPEST_PROPERTY = 2;
const HOLE = new Missing('empty');
/** How far floats of fewer than 64 bits may differ, relative to their size. */
const ROUNDING: Record<string, number> = { Float32Array: 1e-5, Float16Array: 1e-3 };
const ITERATORS = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;

/** A generator, or what `values()` and its like give. */
export const isIterator = (value: unknown): value is Iterable<unknown> =>
  Object.prototype.isPrototypeOf.call(ITERATORS, value as object);

function atomOf(value: unknown): string | undefined {
  switch (typeof value) {
    case 'number':
      return `~${value}`;
    case 'string':
      return JSON.stringify(value);
    case 'bigint':
      return `${value}n`;
    case 'function':
    case 'symbol':
      return typeof value === 'function' ? '<function>' : `<${String(value)}>`;
    case 'object':
      if (value === null) return 'null';
      if (value instanceof Missing) return `<${value.why}>`;
      if (types.isPromise(value)) return '<promise>';
      return value === globalThis ||
        value === process ||
        value === console ||
        types.isModuleNamespaceObject(value)
        ? '<module>'
        : undefined;
    default:
      return String(value);
  }
}

/** Writes values out whole, with what they share. */
export class Snapshot {
  readonly nodes: ValueNode[] = [];
  cut = false;
  private room = MOST_VALUES;
  private readonly relations = new Relations();
  private readonly indexes = new Map<unknown, number>();
  private readonly queue: [object, number][] = [];

  constructor(private readonly objects: ObjectReader) {}

  /** With `draws`, the iterators in it are run, which uses them up. */
  add(value: unknown, draws = false): Value {
    const written = this.refer(value, 0);
    for (let at = this.nodes.length; at < this.queue.length; at++) {
      const [next, depth] = this.queue[at]!;
      this.nodes.push(this.nodeOf(next, depth, draws));
      this.relations.add(next, at, this.nodes[at]!);
    }
    return written;
  }

  /** Sets the values so far against each other. */
  relate(): void {
    this.relations.write(this.nodes, this.objects);
  }

  /** Whatever comes next is read again, because it may have changed. */
  forget(): void {
    this.indexes.clear();
  }

  private refer(value: unknown, depth: number): Value {
    this.room--;
    const known = atomOf(value) ?? this.indexes.get(value);
    if (known !== undefined) return known;
    this.cut ||= this.room < 0;
    if (this.room < 0) return '<cut>';
    this.indexes.set(value, this.queue.length);
    return this.queue.push([value as object, depth]) - 1;
  }

  private nodeOf(value: object, depth: number, draws: boolean): ValueNode {
    const prototype: unknown = Object.getPrototypeOf(value);
    const plain = prototype === null || prototype === Object.prototype;
    const type = plain ? 'Object' : isIterator(value) ? 'iterator' : classOf(value);
    const frozen = Object.isFrozen(value);
    const traits = [
      ...(frozen ? ['Object.isFrozen({0})'] : []),
      ...(prototype === null ? ['Object.getPrototypeOf({0}) === null'] : []),
    ];
    const { parts, ...node } = {
      type,
      mutable: !frozen,
      ...(traits.length > 0 && { traits }),
      ...this.builtIn(value, type, draws),
    };
    if (parts) {
      this.cut ||= parts.length > this.room;
      const length = Math.min(parts.length, Math.max(0, this.room - (this.room % 2)));
      node.items = Array.from({ length }, (_, at) =>
        this.refer(at in parts ? parts[at] : HOLE, depth),
      );
    }
    // Listing a long array's keys costs far more than its items do.
    if (
      node.text !== undefined ||
      (node.shape === 'list' &&
        (type !== 'Array' ? types.isTypedArray(value) : parts!.length > 100))
    )
      return node;

    const indexed = node.shape === 'list';
    const withProperties = depth < DEEPEST_PROPERTY;
    const { fields, text } = this.objects.read(value, {
      plain: plain || type === 'Array',
      indexed,
      withProperties,
    });
    if (types.isNativeError(value) && !fields.some(([name]) => name === 'message'))
      fields.push(['message', value.message, 'public']);
    const data = fields.every(
      ([, field, role]) => role === 'public' && typeof field !== 'function',
    );
    return {
      ...node,
      text,
      brackets:
        plain && data
          ? fields.length > 0
            ? ['{ ', ' }']
            : ['{', '}']
          : fields.length > 0
            ? undefined
            : node.brackets,
      ...(fields.length > 0 && {
        fields: fields.map(([name, field, role]) => [
          name,
          this.refer(field, depth + Number(role === 'property')),
          role,
        ]),
      }),
    };
  }

  private builtIn(
    value: object,
    type: string,
    draws: boolean,
  ): Partial<ValueNode> & { parts?: ArrayLike<unknown> } {
    const made: [string, string] = [`new ${type}([`, '])'];
    if (Array.isArray(value))
      return { shape: 'list', parts: value, brackets: type === 'Array' ? ['[', ']'] : undefined };
    if (types.isTypedArray(value))
      return {
        shape: 'list',
        parts: value,
        rounding: ROUNDING[type],
        brackets: type === 'Buffer' ? ['Buffer.from([', '])'] : made,
      };
    if (types.isAnyArrayBuffer(value)) return { shape: 'list', parts: new Uint8Array(value) };
    if (types.isDataView(value))
      return {
        shape: 'list',
        parts: new Uint8Array(value.buffer, value.byteOffset, value.byteLength),
      };
    if (types.isSet(value))
      return {
        shape: 'set',
        mutable: true,
        parts: [...Set.prototype.values.call(value)],
        brackets: made,
      };
    if (types.isMap(value))
      return {
        shape: 'lookup',
        mutable: true,
        parts: [...Map.prototype.entries.call(value)].flat(),
        brackets: made,
      };
    if (types.isDate(value))
      return { shape: 'list', parts: [value.toJSON()], brackets: ['new Date(', ')'] };
    if (types.isRegExp(value)) {
      const lastIndex = this.refer(value.lastIndex, 0);
      return { mutable: false, text: String(value), fields: [['lastIndex', lastIndex, 'setting']] };
    }
    if (types.isBoxedPrimitive(value))
      return { mutable: false, shape: 'list', parts: [value.valueOf()] };
    if (!isIterator(value) || !draws) return {};
    const drawn = this.objects.attempt(() => takeItems(value));
    return { shape: 'list', parts: Array.isArray(drawn) ? drawn : [drawn] };
  }
}
