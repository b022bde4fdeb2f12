import type { RecordedValue } from '../../../../core/recording';
import { describe } from './describe';
import { shapeOf } from './shape';

const TEXT_CHARS = 120;
/** How many children are kept at each depth, and in all for one variable. */
const CHILDREN = [100, 30, 20, 10];
const MOST_VALUES = 500;

/** Bounded copies of values, taken without running the program's code. Equal ones are stored once. */
export class Snapshots {
  readonly values: RecordedValue[] = [];
  private readonly primitives = new Map<unknown, number>();
  private readonly others = new Map<string, number>();
  private budget = 0;
  /** How many values have been looked at. */
  copies = 0;
  /** Whether an object that was taken before has changed in this step. */
  mutated = false;
  private step = 0;
  private readonly last = new WeakMap<object, { step: number; index: number }>();

  nextStep(): void {
    this.step++;
    this.mutated = false;
  }

  /** The value's index in `values`. Unless it must be `fresh`, an object's latest copy will do. */
  take(value: unknown, fresh = true): number {
    const last = this.last.get(value as object);
    if (last && (last.step === this.step || !fresh)) return last.index;
    this.budget = MOST_VALUES;
    const index = this.copy(value, 0);
    this.mutated ||= last !== undefined && last.index !== index;
    if (Object(value) === value) this.last.set(value as object, { step: this.step, index });
    return index;
  }

  private copy(value: unknown, depth: number): number {
    this.copies++;
    // A Map cannot tell -0 from 0, and would keep a long string alive.
    const simple =
      typeof value === 'string'
        ? value.length <= TEXT_CHARS
        : Object(value) !== value && !Object.is(value, -0);
    const known = simple ? this.primitives.get(value) : undefined;
    if (known !== undefined) return known;
    const shape = shapeOf(value, 1);
    const isWanted = typeof value === 'string' && (depth === 0 || simple);
    const { value: text, cut } = describe(value, isWanted ? 10 * TEXT_CHARS : TEXT_CHARS);
    const recorded: RecordedValue = { text, type: shape.type };
    if (cut && typeof value === 'string') recorded.length = value.length;
    // With no hidden property, one that is not among its fields is surely undefined.
    const isPlain = 'open' in shape && shape.open === '{';
    if (isPlain && Object.getOwnPropertyNames(value).length === shape.size) recorded.like = 'plain';
    if (simple) {
      this.primitives.set(value, this.values.length);
      return this.values.push(recorded) - 1;
    }
    if ('entries' in shape && shape.size > 0) {
      const room = Math.min(CHILDREN[depth] ?? 0, this.budget, shape.size);
      this.budget -= room;
      const children: [string, number][] = [];
      for (const [key, item] of shape.entries()) {
        if (children.length === room) break;
        const name = shape.form === 'map' ? describe(key, TEXT_CHARS).value : String(key);
        children.push([name, this.copy(item, depth + 1)]);
      }
      if (children.length > 0) recorded.children = children;
      if (shape.size > room) recorded.more = shape.size - room;
    }
    const key = JSON.stringify(recorded);
    if (!this.others.has(key)) this.others.set(key, this.values.push(recorded) - 1);
    return this.others.get(key)!;
  }
}
