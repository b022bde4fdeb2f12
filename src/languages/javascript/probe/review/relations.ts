/** What shows only between two values: their order, their equality, and memory that they share. */
import { orNothing } from '../../../../core/errors';
import type { ValueNode } from '../../../trial';
import { EQUALITY, type ObjectReader } from './objects';

/** Of each class, so many objects are set against the next few. */
const [MOST_PEERS, NEIGHBOURS] = [24, 3];
const ORDER = ['compare', 'compareTo'];

type Test = [text: string, test: (first: object, second: object) => unknown];

function overlap(first: ArrayBufferView, second: ArrayBufferView): boolean {
  const [start, end] = [
    Math.max(first.byteOffset, second.byteOffset),
    Math.min(first.byteOffset + first.byteLength, second.byteOffset + second.byteLength),
  ];
  return first.buffer === second.buffer && start < end;
}

function testsFor(value: object): Test[] {
  if (ArrayBuffer.isView(value)) return [['{0}.buffer === {1}.buffer', overlap as Test[1]]];
  const has = (name: string): boolean => typeof Reflect.get(value, name) === 'function';
  const ask = (name: string, first: object, second: object): unknown =>
    (first as Record<string, (other: object) => unknown>)[name]!(second);
  return [
    ...EQUALITY.filter(has).map((name): Test => [`{0}.${name}({1})`, (a, b) => ask(name, a, b)]),
    ...ORDER.filter(has).flatMap((name): Test[] => [
      [`{0}.${name}({1}) < 0`, (a, b) => Number(ask(name, a, b)) < 0],
      [`{0}.${name}({1}) > 0`, (a, b) => Number(ask(name, a, b)) > 0],
    ]),
  ];
}

export class Relations {
  private readonly peers = new Map<unknown, [object, number][]>();

  add(value: object, index: number, { fields = [] }: ValueNode): void {
    const hides = fields.some(([, , role]) => role === 'private' || role === 'compared');
    if (!hides && !ArrayBuffer.isView(value)) return;
    const kind: unknown = Object.getPrototypeOf(value);
    const peers = this.peers.get(kind) ?? [];
    if (peers.length < MOST_PEERS) this.peers.set(kind, [...peers, [value, index]]);
  }

  write(nodes: ValueNode[], objects: ObjectReader): void {
    for (const peers of this.peers.values()) {
      if (peers.length < 2) continue;
      objects.attempt(() => {
        for (const [text, test] of testsFor(peers[0]![0]))
          for (const [at, [value, index]] of peers.entries())
            for (const [other, otherIndex] of peers.slice(at + 1, at + 1 + NEIGHBOURS)) {
              const holds = orNothing(() => test(value, other));
              if (typeof holds === 'boolean')
                (nodes[index]!.relations ??= []).push([text, otherIndex, holds]);
            }
      });
    }
  }
}
