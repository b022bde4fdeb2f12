import type { Datum, InputSyntax } from '../../languages/inputs';
import type { Input } from '../format';

/** A value inside a datum, and the way to put another in its place. */
export interface Slot {
  datum: Datum;
  /** How many values are around it. */
  depth: number;
  /** It is a key of a map. */
  isKey: boolean;
  replace: (datum: Datum) => Datum;
}

/** Data nested deeper than this is left as it is. */
const DEEPEST = 40;

/** Every value that can be varied, outer ones first. */
export function slotsOf(root: Datum): Slot[] {
  const slots: Slot[] = [{ datum: root, depth: 0, isKey: false, replace: (datum) => datum }];
  for (const { datum, depth, replace } of slots) {
    if (!('items' in datum) || depth > DEEPEST) continue;
    datum.items.forEach((item, at) => {
      const put = (other: Datum): Datum =>
        replace({ ...datum, items: datum.items.with(at, other) });
      slots.push({
        datum: item,
        depth: depth + 1,
        isKey: datum.kind === 'entry' && at === 0,
        replace: put,
      });
    });
  }
  return slots.filter(({ datum }) => datum.kind !== 'code' && datum.kind !== 'entry');
}

export const keyOfEntry = (entry: Datum): string | undefined =>
  entry.kind === 'entry' && entry.items[0]!.kind === 'text' ? entry.items[0]!.value : undefined;

/** An input as one datum, so that its set-up and its call are varied alike. */
export function readInput({ setup, call }: Input, syntax: InputSyntax): Datum {
  return { kind: 'entry', items: [syntax.read(setup), syntax.read(call)] };
}

export function spellInput(datum: Datum, syntax: InputSyntax): Input {
  const [setup = '', call = ''] =
    'items' in datum ? datum.items.map((item) => syntax.spell(item)) : [];
  return { setup, call };
}

/** Smaller is simpler to read: fewer parts, shorter texts, numbers nearer to zero. */
export function sizeOf(datum: Datum): number {
  switch (datum.kind) {
    case 'integer':
    case 'float': {
      const value = Math.min(Math.abs(Number(datum.value)), Number.MAX_VALUE) || 0;
      const digits = String(value).split('.')[1]?.length ?? 0;
      return 4 + Math.log2(1 + value) + digits + (datum.value < 0 ? 0.5 : 0);
    }
    case 'boolean':
      return 4 + Number(datum.value);
    case 'text':
      return 4 + 2 * datum.value.length;
    default: {
      const own = datum.kind === 'code' ? datum.texts.join('').length / 10 : 4;
      return datum.items.reduce((total, item) => total + sizeOf(item), own);
    }
  }
}
