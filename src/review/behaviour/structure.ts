import { groupBy } from '../../core/lists';
import type { Value, ValueNode } from '../../languages/trial';
import type { Both } from '../format';
import { sameAtom, sameText } from './tolerance';
import { isPlainName, valueText } from './value-text';

export interface Rules {
  tolerance: number;
  ignoreFields: readonly string[];
}

/** A place in both versions' values. */
export interface Spot extends Both<Value> {
  parent: Spot | null;
  /** A root's name, or what continues the parent's expression. Null inside a set. */
  step: string | null;
  /** How many steps ago a private field was entered; 0 if none was. */
  hidden: number;
  /** Inside an unchangeable object that one version reuses, where sharing means nothing. */
  interned: boolean;
}

export interface Mismatch {
  /** `order`: of a map's keys. `property`: one that only the new version has. */
  kind: 'value' | 'text' | 'sharing' | 'order' | 'property';
  spot: Spot;
  /** For `sharing`: the other place, and whether it is the new version that has one object. */
  other?: Spot;
  sharedInNew?: boolean;
  /** For `property`, and a field or key that one version lacks. */
  name?: string;
}

/** A value or a text that differs outside any private field. */
export const isShownChange = ({ kind, spot }: Mismatch): boolean =>
  spot.hidden === 0 && (kind === 'value' || kind === 'text');

const MOST_MISMATCHES = 200;
const MOST_LOOSE_MATCHES = 300;
const FINGERPRINT_DEPTH = 8;

/** A probe names what it read by calling a method as that call: `__len__()`. */
function stepTo(field: string): string {
  if (field.endsWith('()')) return field.startsWith('[') ? field : `.${field}`;
  return isPlainName(field) ? `.${field}` : `[${JSON.stringify(field)}]`;
}

export const rootSpot = (name: string, values: Both<Value>): Spot => ({
  ...values,
  parent: null,
  step: name,
  hidden: 0,
  interned: false,
});

/** Walks both versions' values side by side, with no recursion, and lists where they part. */
export class Structures {
  readonly mismatches: Mismatch[] = [];
  private readonly queues = { shown: [] as Spot[], hidden: [] as Spot[] };
  private readonly visited = new Set<string>();
  private readonly firstSeen = { old: new Map<number, Spot>(), new: new Map<number, Spot>() };

  constructor(
    private readonly nodes: Both<readonly ValueNode[]>,
    private readonly rules: Rules,
  ) {}

  /** Private fields come last, so that whatever is also public is judged as public. */
  compare(roots: readonly Spot[]): Mismatch[] {
    for (const root of roots) {
      this.queues.shown = [root];
      for (const spot of this.queues.shown) this.visit(spot);
    }
    for (const spot of this.queues.hidden) this.visit(spot);
    return this.mismatches;
  }

  private report(kind: Mismatch['kind'], spot: Spot, more?: Partial<Mismatch>): void {
    const decides = kind === 'sharing' || isShownChange({ kind, spot });
    // Many remarks must never crowd out what decides the verdict.
    if (this.mismatches.length < MOST_MISMATCHES * (decides ? 2 : 1))
      this.mismatches.push({ kind, spot, ...more });
  }

  private follow(
    parent: Spot,
    step: () => string | null,
    old: Value,
    next: Value,
    hides = false,
  ): void {
    if (
      typeof old === 'string' &&
      typeof next === 'string' &&
      sameAtom(old, next, this.rules.tolerance)
    )
      return;
    const hidden = parent.hidden > 0 || hides ? parent.hidden + 1 : 0;
    const spot = { parent, step: step(), old, new: next, hidden, interned: parent.interned };
    this.queues[hidden > 0 ? 'hidden' : 'shown'].push(spot);
  }

  private visit(spot: Spot): void {
    const { old, new: next } = spot;
    if (typeof old === 'string' || typeof next === 'string') {
      const atoms = typeof old === 'string' && typeof next === 'string';
      if (!atoms || !sameAtom(old, next, this.rules.tolerance)) this.report('value', spot);
      return;
    }
    if (this.visited.has(`${old} ${next}`)) return;
    this.visited.add(`${old} ${next}`);
    const [a, b] = [this.nodes.old[old]!, this.nodes.new[next]!];
    if (a.type !== b.type || a.shape !== b.shape) return this.report('value', spot);

    const [inOld, inNew] = [this.firstSeen.old.get(old), this.firstSeen.new.get(next)];
    const other = inNew ?? inOld;
    if (other && !(a.mutable && b.mutable)) spot.interned ||= a.fields !== undefined;
    else if (other && !spot.interned) this.report('sharing', spot, { other, sharedInNew: !!inNew });
    if (!inOld) this.firstSeen.old.set(old, spot);
    if (!inNew) this.firstSeen.new.set(next, spot);

    const items = { old: a.items ?? [], new: b.items ?? [] };
    if (a.shape === 'list' || a.shape === 'ordered-map') this.compareInOrder(spot, items, a.shape);
    else if (a.shape) this.compareByKey(spot, items, a.shape);
    this.compareFields(spot, a, b);
    const showsIgnored = this.rules.ignoreFields.some((name) =>
      `${a.text} ${b.text}`.includes(name),
    );
    if (a.text === undefined || b.text === undefined || showsIgnored) return;
    if (!sameText(a.text, b.text, this.rules.tolerance)) this.report('text', spot);
  }

  private compareInOrder(spot: Spot, items: Both<Value[]>, shape: 'list' | 'ordered-map'): void {
    if (items.old.length !== items.new.length) return this.report('value', spot);
    items.old.forEach((item, at) => {
      const step = (): string | null => (shape === 'list' ? `[${at}]` : null);
      this.follow(spot, step, item, items.new[at]!);
    });
  }

  private compareByKey(spot: Spot, items: Both<Value[]>, shape: 'set' | 'map' | 'lookup'): void {
    const stride = shape === 'set' ? 1 : 2;
    const keysOf = (list: Value[]): number[] =>
      list.flatMap((key, at) =>
        at % stride > 0 || (stride > 1 && this.isIgnored(key)) ? [] : [at],
      );
    const waiting = groupBy(keysOf(items.new).reverse(), (at) =>
      this.fingerprint(items.new[at]!, this.nodes.new),
    );
    const pairs = keysOf(items.old).map((at) => ({
      at,
      match: waiting.get(this.fingerprint(items.old[at]!, this.nodes.old))?.pop(),
    }));
    const left = [...waiting.values()].flat();
    // Floats that are within the tolerance can still differ in their fingerprints.
    for (const pair of left.length <= MOST_LOOSE_MATCHES ? pairs : []) {
      if (pair.match !== undefined) continue;
      const found = left.findIndex((at) => this.areAlike(items.old[pair.at]!, items.new[at]!));
      if (found < 0) break;
      [pair.match] = left.splice(found, 1);
    }
    if (left.length > 0 || pairs.some(({ match }) => match === undefined))
      return this.report('value', spot);
    if (stride > 1 && pairs.some(({ match }, at) => match! < (pairs[at - 1]?.match ?? 0)))
      this.report('order', spot);
    for (const { at, match } of pairs) {
      this.follow(spot, () => null, items.old[at]!, items.new[match!]!);
      const step = (): string | null => {
        const { text, literal } = valueText(items.old[at]!, this.nodes.old, 200);
        return !literal ? null : shape === 'lookup' ? `.get(${text})` : `[${text}]`;
      };
      if (stride > 1) this.follow(spot, step, items.old[at + 1]!, items.new[match! + 1]!);
    }
  }

  private compareFields(spot: Spot, a: ValueNode, b: ValueNode): void {
    if (!a.fields && !b.fields) return;
    const [old, next] = [a, b].map(
      ({ fields = [] }) => new Map(fields.map(([name, value, role]) => [name, { value, role }])),
    );
    for (const name of new Set([...old!.keys(), ...next!.keys()])) {
      if (this.rules.ignoreFields.includes(name)) continue;
      const [before, after] = [old!.get(name), next!.get(name)];
      const step = stepTo(name);
      if (before && after) {
        const hides = before.role === 'private' || after.role === 'private';
        this.follow(spot, () => step, before.value, after.value, hides);
        continue;
      }
      const { value, role } = (before ?? after)!;
      if (role === 'private' || role === 'compared') {
        const values = { old: before?.value ?? '<absent>', new: after?.value ?? '<absent>' };
        this.report('value', { ...spot, ...values, parent: spot, step, hidden: spot.hidden + 1 });
      } else if (after && (role === 'property' || value === '<function>'))
        this.report('property', spot, { name });
      else this.report('value', spot, { name });
    }
  }

  private isIgnored(key: Value): boolean {
    return (
      typeof key === 'string' &&
      /^['"]/.test(key) &&
      this.rules.ignoreFields.includes(key.slice(1, -1))
    );
  }

  private areAlike(old: Value, next: Value): boolean {
    const found = new Structures(this.nodes, this.rules).compare([
      rootSpot('', { old, new: next }),
    ]);
    return !found.some(isShownChange);
  }

  /** Equal for values that are the same, bar a float on the edge of its rounding. */
  private fingerprint(value: Value, nodes: readonly ValueNode[], depth = 0): string {
    if (typeof value === 'string') {
      const rounds = value[0] === '~' && value.includes('.');
      return rounds ? `~${Number(Number(value.slice(1)).toPrecision(12))}` : value;
    }
    const { type, shape, items = [], fields = [], text = '' } = nodes[value]!;
    if (depth >= FINGERPRINT_DEPTH) return type;
    // Objects may point at each other, so their fields are followed less far than items.
    const parts = items.map((item) => this.fingerprint(item, nodes, depth + 2));
    const shown = fields
      .filter(
        ([name, , role]) =>
          role !== 'private' && role !== 'property' && !this.rules.ignoreFields.includes(name),
      )
      .map(([name, field]) => `${name}=${this.fingerprint(field, nodes, depth + 4)}`);
    const said = this.rules.ignoreFields.length > 0 ? '' : text;
    return `${type}(${(shape === 'list' ? parts : parts.sort()).join()};${shown.sort().join()};${said})`;
  }
}
