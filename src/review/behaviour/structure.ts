import { groupBy } from '../../core/lists';
import type { Value, ValueNode } from '../../languages/trial';
import type { Both } from '../format';
import { isReachable, placeOf, rootSpot, type Spot } from './spots';
import { retypedNumber, sameAtom, sameText } from './tolerance';
import { isPlainName, valueText } from './value-text';

export interface Rules {
  tolerance: number;
  ignoreFields: readonly string[];
  /** The private fields that the change fills in its own way. They count only by what shows them. */
  reworked?: ReadonlySet<string>;
  /** Whether the original put these keys in their order on purpose. */
  isOrdered?: (keys: string[]) => boolean;
  /** Some mismatches will be set aside, so many of one sort must not crowd out another. */
  listsAll?: boolean;
}

export type Mismatch = { spot: Spot } & (
  | { kind: 'value' | 'text' | 'setting' }
  | { kind: 'type'; types: Both<string> }
  /** Of keys. It is loose if nothing says that the original's order is meant. */
  | { kind: 'order' | 'loose-order' }
  /** A field, or a key as a literal, that only one version has. `step` would lead to it. */
  | { kind: 'member'; name: string; step: string; isKey: boolean; inNew: boolean }
  /** A property or a method that only the new version has. */
  | { kind: 'property'; name: string }
  /** In one version, the value here and the one at `other` are the same object. */
  | { kind: 'sharing'; other: Spot; inNew: boolean }
  /** A trait, or a relation to `other`, that holds in only one version. */
  | { kind: 'condition'; text: string; other?: Spot; inNew: boolean }
);

/** What differs outside any private field, and is more than a remark. */
export const isShownChange = ({ kind, spot }: Mismatch): boolean =>
  spot.hidden === 0 && kind !== 'sharing' && kind !== 'loose-order' && kind !== 'property';

const MOST_MISMATCHES = 200;
const MOST_ALIKE = 2000;
const MOST_LOOSE_MATCHES = 300;
const FINGERPRINT_DEPTH = 8;

type Role = NonNullable<ValueNode['fields']>[number][2];

/** A probe names what it read by calling a method as that call: `__len__()`. */
function stepTo(field: string, role: Role): string {
  if (field.endsWith('()') || role === 'setting')
    return field.startsWith('[') ? field : `.${field}`;
  return isPlainName(field) ? `.${field}` : `[${JSON.stringify(field)}]`;
}

const familyOf = ({ shape }: ValueNode): ValueNode['shape'] =>
  shape === 'ordered-map' ? 'map' : shape;

/** Walks both versions' values side by side, with no recursion, and lists where they part. */
export class Structures {
  readonly mismatches: Mismatch[] = [];
  private readonly queues = { shown: [] as Spot[], hidden: [] as Spot[] };
  private readonly visited = new Set<string>();
  private readonly alike = new Map<string, number>();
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
    for (const spot of this.firstSeen.old.values()) this.compareRelations(spot);
    for (const spot of this.queues.hidden) this.visit(spot);
    return this.mismatches;
  }

  private report(mismatch: Mismatch): void {
    const decides = mismatch.kind === 'sharing' || isShownChange(mismatch);
    // Many remarks must never crowd out what decides the verdict.
    if (this.mismatches.length < MOST_MISMATCHES * (decides ? 2 : 1))
      this.mismatches.push(mismatch);
    else if (decides && this.rules.listsAll) this.reportUnlessLikeMany(mismatch);
  }

  private reportUnlessLikeMany(mismatch: Mismatch): void {
    const { kind, spot } = mismatch;
    const { name, types, text } = mismatch as Record<string, unknown>;
    const place = placeOf(spot).replace(/\[[^\]]*\]/g, '[]');
    const key = JSON.stringify([kind, place, name, types, text]);
    const count = this.alike.get(key) ?? 0;
    this.alike.set(key, count + 1);
    if (count < MOST_ALIKE) this.mismatches.push(mismatch);
  }

  private follow(
    parent: Spot,
    step: () => string | null,
    old: Value,
    next: Value,
    hides = false,
  ): void {
    if (this.areSameAtoms(old, next, parent)) return;
    const hidden = parent.hidden > 0 || hides ? parent.hidden + 1 : 0;
    const spot = { ...parent, parent, step: step(), old, new: next, hidden };
    this.queues[hidden > 0 ? 'hidden' : 'shown'].push(spot);
  }

  private areSameAtoms(old: Value, next: Value, { rounding }: Spot): boolean {
    return (
      typeof old === 'string' &&
      typeof next === 'string' &&
      sameAtom(old, next, this.rules.tolerance, rounding)
    );
  }

  /** The same number as an `int` and as a `float`, or as Python's and as numpy's, is a change of type. */
  private visitAtom(spot: Spot): void {
    if (this.areSameAtoms(spot.old, spot.new, spot)) return;
    const types = retypedNumber(spot, this.nodes);
    this.report(types ? { kind: 'type', spot, types } : { kind: 'value', spot });
  }

  private visit(spot: Spot): void {
    const { old, new: next } = spot;
    if (typeof old === 'string' || typeof next === 'string') return this.visitAtom(spot);
    if (this.visited.has(`${old} ${next}`)) return;
    this.visited.add(`${old} ${next}`);
    const [a, b] = [this.nodes.old[old]!, this.nodes.new[next]!];
    if (familyOf(a) !== familyOf(b)) return this.report({ kind: 'value', spot });
    const before = this.mismatches.length;
    if (a.type !== b.type) this.report({ kind: 'type', spot, types: { old: a.type, new: b.type } });
    if (a.rounding ?? b.rounding) spot.rounding = Math.max(a.rounding ?? 0, b.rounding ?? 0);

    const [inOld, inNew] = [this.firstSeen.old.get(old), this.firstSeen.new.get(next)];
    const other = inNew ?? inOld;
    if (other && !(a.mutable && b.mutable)) spot.interned ||= a.fields !== undefined;
    else if (other && !spot.interned) this.report({ kind: 'sharing', spot, other, inNew: !!inNew });
    if (!inOld) this.firstSeen.old.set(old, spot);
    if (!inNew) this.firstSeen.new.set(next, spot);

    if (a.shape === 'list') this.compareInOrder(spot, a, b);
    else if (a.shape) this.compareByKey(spot, a, b);
    this.compareFields(spot, a, b);
    for (const text of a.traits ?? [])
      if (!b.traits?.includes(text)) this.report({ kind: 'condition', spot, text, inNew: false });
    for (const text of b.traits ?? [])
      if (!a.traits?.includes(text)) this.report({ kind: 'condition', spot, text, inNew: true });
    if (a.text !== b.text) this.compareTexts(spot, a, b, this.mismatches.slice(before));
  }

  /** A text would only say again that a field is new or left out, or that the class is another. */
  private compareTexts(spot: Spot, a: ValueNode, b: ValueNode, found: Mismatch[]): void {
    if (a.text === undefined || b.text === undefined) return;
    const members = found.flatMap((one) => (one.kind === 'member' && !one.isKey ? one.name : []));
    const { ignoreFields, tolerance } = this.rules;
    const text = `${a.text} ${b.text}`;
    if (ignoreFields.some((name) => text.includes(name))) return;
    if (members.some((name) => text.includes(`${name}=`))) return;
    const renamed = a.type === b.type ? a.text : a.text.replace(a.type, () => b.type);
    if (![a.text, renamed].some((own) => sameText(own, b.text!, tolerance)))
      this.report({ kind: 'text', spot });
  }

  private compareInOrder(spot: Spot, a: ValueNode, b: ValueNode): void {
    const [old, next] = [a.items ?? [], b.items ?? []];
    if (old.length !== next.length) return this.report({ kind: 'value', spot });
    old.forEach((item, at) => this.follow(spot, () => `${a.via ?? ''}[${at}]`, item, next[at]!));
  }

  private compareByKey(spot: Spot, a: ValueNode, b: ValueNode): void {
    const items = { old: a.items ?? [], new: b.items ?? [] };
    const stride = a.shape === 'set' ? 1 : 2;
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

    const keyAt = (side: keyof Both<Value>, at: number) =>
      valueText(items[side][at]!, this.nodes[side], 200);
    const stepOf = (key: string): string => (a.shape === 'lookup' ? `.get(${key})` : `[${key}]`);
    const matched = pairs.filter(({ match }) => match !== undefined);
    const lost = pairs.filter(({ match }) => match === undefined);
    const isMany = lost.length + left.length > MOST_LOOSE_MATCHES;
    const alone = (isMany ? [] : lost)
      .map(({ at }) => ({ ...keyAt('old', at), inNew: false }))
      .concat((isMany ? [] : left).map((at) => ({ ...keyAt('new', at), inNew: true })));
    if (isMany || alone.some(({ literal }) => stride === 1 || !literal))
      return this.report({ kind: 'value', spot });
    for (const { text: name, inNew } of alone)
      this.report({ kind: 'member', spot, name, step: stepOf(name), isKey: true, inNew });

    if (stride > 1 && matched.some(({ match }, at) => match! < (matched[at - 1]?.match ?? 0))) {
      const keys = matched.map(({ at }) => keyAt('old', at).text.replace(/^['"]|['"]$/g, ''));
      const isMeant = a.shape === 'ordered-map' || this.rules.isOrdered?.(keys);
      this.report({ kind: isMeant ? 'order' : 'loose-order', spot });
    }
    for (const { at, match } of matched) {
      this.follow(spot, () => null, items.old[at]!, items.new[match!]!);
      const step = (): string | null => {
        const { text, literal } = keyAt('old', at);
        return literal ? stepOf(text) : null;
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
      const [before, after] = [old!.get(name), next!.get(name)];
      const { value, role } = (before ?? after)!;
      if (this.rules.ignoreFields.includes(role === 'setting' ? name.split('.')[0]! : name))
        continue;
      const step = stepTo(name, role);
      const values = { old: before?.value ?? '<absent>', new: after?.value ?? '<absent>' };
      const inside = (hidden: number): Spot => ({ ...spot, ...values, parent: spot, step, hidden });
      if (role === 'setting') {
        if (!before || !after || this.areSameAtoms(values.old, values.new, spot)) continue;
        if (typeof values.old === 'string' && typeof values.new === 'string')
          this.report({ kind: 'setting', spot: inside(spot.hidden && spot.hidden + 1) });
        else this.follow(spot, () => step, values.old, values.new);
      } else if (before && after) {
        const hides = this.isHidden(name, before.role) || this.isHidden(name, after.role);
        this.follow(spot, () => step, before.value, after.value, hides);
      } else if (role === 'private' || role === 'compared')
        this.report({ kind: 'value', spot: inside(spot.hidden + 1) });
      else if (after && (role === 'property' || value === '<function>'))
        this.report({ kind: 'property', spot, name });
      else this.report({ kind: 'member', spot, name, step, isKey: false, inNew: !before });
    }
    // A plain object in JavaScript is a map.
    if (a.type !== 'Object' || !this.rules.isOrdered) return;
    const keys = [...old!.keys()].filter((name) => next!.has(name));
    const later = [...next!.keys()].filter((name) => old!.has(name));
    if (keys.some((name, at) => name !== later[at]) && this.rules.isOrdered(keys))
      this.report({ kind: 'order', spot });
  }

  /** In a set, two objects with nothing public to tell them by may have been paired at random. */
  private compareRelations(spot: Spot): void {
    const later = this.nodes.new[spot.new as number]!.relations;
    for (const [text, index, holds] of this.nodes.old[spot.old as number]!.relations ?? []) {
      const other = this.firstSeen.old.get(index);
      const same = later?.find(([own, at]) => own === text && at === other?.new);
      if (same && same[2] !== holds && isReachable(spot) && isReachable(other!))
        this.report({ kind: 'condition', spot, text, other, inNew: !holds });
    }
  }

  private isHidden(name: string, role: Role): boolean {
    // Python keeps a class's `__key` as `_Class__key`.
    const spelled = (): string => name.replace(/^_[^_]\w*?(?=__)/, '');
    return role === 'private' || (role === 'compared' && !!this.rules.reworked?.has(spelled()));
  }

  private isIgnored(key: Value): boolean {
    return (
      typeof key === 'string' &&
      /^['"]/.test(key) &&
      this.rules.ignoreFields.includes(key.slice(1, -1))
    );
  }

  /** An item with one more field is still that item, which then has a difference of its own. */
  private areAlike(old: Value, next: Value): boolean {
    const found = new Structures(this.nodes, this.rules).compare([
      rootSpot('', { old, new: next }),
    ]);
    return !found.some((one) => isShownChange(one) && one.kind !== 'member');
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
    // Where the private fields say nothing, the properties must tell one object from another.
    const isVeiled = fields.some(
      ([name, , role]) => role === 'compared' && this.isHidden(name, role),
    );
    const shown = fields
      .filter(
        ([name, , role]) =>
          !this.isHidden(name, role) &&
          (role !== 'property' || isVeiled) &&
          !this.rules.ignoreFields.includes(name),
      )
      .map(([name, field]) => `${name}=${this.fingerprint(field, nodes, depth + 4)}`);
    const said = this.rules.ignoreFields.length > 0 ? '' : text;
    return `${type}(${(shape === 'list' ? parts : parts.sort()).join()};${shown.sort().join()};${said})`;
  }
}
