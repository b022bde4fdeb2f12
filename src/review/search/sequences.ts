/** Inputs that make several calls on one object, or that put an object of a subclass in its place. */
import { wordsOf } from '../../check/offers/names';
import { append } from '../../core/lists';
import type { Random } from '../../core/random';
import { edited } from '../../core/spans';
import type { Datum } from '../../languages/inputs';
import type { OwnClass, Trial, Value } from '../../languages/trial';
import type { Operand } from '../behaviour/operands';
import type { Input } from '../format';
import type { Scope } from './scope';
import { readInput, slotsOf } from './slots';

type Method = OwnClass['methods'][number];

/** An object of the project, and an input that holds it in the variable `name`. */
export interface Subject {
  input: Input;
  name: string;
  kind: OwnClass;
}

/** No other method is called, since nothing says what it would do. */
const CHANGES =
  /^(add|append|clear|dec|del|delete|delitem|dequeue|deregister|discard|enqueue|extend|inc|insert|pop|popitem|popleft|push|put|register|remove|reset|set|setdefault|setitem|shift|unshift|update)( |$)/;
const READS =
  /^(bisect|contains|copy|count|find|first|format|get|getitem|has|index|is|items|keys|last|peek|peekitem|size|to|values)( |$)/;
const ADDS = /^(add|append|enqueue|insert|push|put|register|set|setitem)( |$)/;
const MANY = /iterable|bunch|[^su]s( |$)/;
const MOST = { steps: 5, subclasses: 4, failures: 10 };

/** Adding one item seldom fails, and leaves something for the next step to find. */
function weightOf({ name, parameters }: Method): number {
  const words = wordsOf(name);
  if (/^(clear|reset)/.test(words) || MANY.test(wordsOf(parameters.join(' ')))) return 1;
  return ADDS.test(words) ? 8 : 2;
}

/** The first object that the input names, passes or returns. */
export function subjectIn(
  input: Input,
  { classes, nodes, variables, operands: kept, result, awaited }: Trial,
  operands: readonly Operand[],
  scope: Scope,
): Subject | undefined {
  const kindOf = (value: Value | undefined): OwnClass | undefined =>
    typeof value === 'number' ? classes.find(({ name }) => name === nodes[value]!.type) : undefined;
  // A step could undo what the set-up has asserted.
  if (awaited || scope.syntax.findWritten(input.setup).assertions.length > 0) return undefined;
  const used = scope.syntax.findNames(input.call);
  for (const [name, value] of variables) {
    const kind = kindOf(value);
    if (kind && used.includes(name)) return { input, name, kind };
  }
  const name = scope.freeName('subject', input);
  const made = [
    // One that only has a name is the file's own, and outlives the input.
    ...operands
      .filter((one) => one.name !== input.call.slice(one.from, one.to))
      .map((one) => ({ ...one, value: new Map(kept).get(one.number) })),
    { from: 0, to: input.call.length, value: result },
  ];
  for (const { from, to, value } of made) {
    const kind = kindOf(value);
    if (kind === undefined) continue;
    const call = edited(input.call, [{ from, to, text: name }]);
    const declared = scope.declare(name, input.call.slice(from, to));
    return { input: scope.withSteps({ ...input, call }, declared), name, kind };
  }
  return undefined;
}

/** A value, and others of its kind that are not in the input. */
function withNeighbours(datum: Datum): Datum[] {
  if (datum.kind === 'text') return [datum, datum, { ...datum, value: `${datum.value}z` }];
  if (datum.kind !== 'integer') return [datum];
  return [datum.value, datum.value, datum.value + 1n, 0n, 1n, 2n].map((value) => ({
    ...datum,
    value,
  }));
}

export class Sequences {
  private changers: Method[];
  private readers: Method[];
  /** How often each method was in an input that failed, until it is in one that did not. */
  private readonly failures = new Map<Method, number>();
  /** The method that the call itself is of. */
  private readonly own: Method | undefined;
  private readonly isReceiver: boolean;
  private readonly asSubclasses: Input[];
  /** The values that the input gives to parameters with each name. */
  private readonly given = new Map<string, Datum[]>();
  /** What the object is likely to hold, or to know its items by. */
  private readonly keys: Datum[];

  constructor(
    private readonly subject: Subject,
    private readonly scope: Scope,
    private readonly random: Random,
  ) {
    const { input, name, kind } = subject;
    const named = (words: RegExp): Method[] =>
      kind.methods.filter((method) => words.test(wordsOf(method.name)));
    this.readers = named(READS);
    this.changers = named(CHANGES).flatMap((method) =>
      Array<Method>(weightOf(method)).fill(method),
    );
    this.own = kind.methods.find((method) => input.call.includes(`${name}.${method.name}(`));
    this.isReceiver = input.call === name || /[.[]/.test(input.call.split(name)[1]?.[0] ?? '');
    this.asSubclasses = kind.subclasses
      .slice(0, MOST.subclasses)
      .flatMap((one) => this.asSubclass(one));
    for (const place of scope.places.read(input).places)
      if (place.role === 'argument') append(this.given, place.name, place.datum);

    const scalarsIn = (part: Input): Datum[] =>
      slotsOf(readInput(part, scope.syntax))
        .sort((a, b) => Number(b.isKey) - Number(a.isKey) || b.depth - a.depth)
        .flatMap(({ datum }) => ('value' in datum && datum.kind !== 'boolean' ? datum : []));
    const all = scalarsIn(input);
    const model = scalarsIn({ ...input, setup: '' })[0] ?? all[0];
    this.keys = model
      ? all.filter((one) => one.kind === model.kind)
      : [{ kind: 'integer', value: 1n }];
  }

  /** Otherwise the calls can only repeat one another, and a few of them are enough. */
  get canChange(): boolean {
    return this.changers.length > 0;
  }

  /** With no step added. */
  get first(): Input[] {
    return this.asSubclasses;
  }

  /** Gives up a method for which no arguments seem to do. */
  learn({ setup, call }: Input, isTaken: boolean): void {
    for (const method of new Set([...this.changers, ...this.readers])) {
      if (!(setup + call).includes(`${this.subject.name}.${method.name}(`)) continue;
      const count = isTaken ? -Infinity : (this.failures.get(method) ?? 0) + 1;
      this.failures.set(method, count);
    }
  }

  next(): Input {
    const works = (method: Method): boolean => (this.failures.get(method) ?? 0) < MOST.failures;
    [this.changers, this.readers] = [this.changers.filter(works), this.readers.filter(works)];
    const { subject, scope, changers, readers, isReceiver } = this;
    const start =
      this.asSubclasses.length > 0 && this.random() < 0.5
        ? this.pick(this.asSubclasses)
        : subject.input;
    const ownCall = (): string =>
      this.own && this.random() < 0.6 ? this.callOf(this.own) : start.call;
    const step = (): string =>
      changers.length > 0 && this.random() < 0.65 ? this.callOf(this.pick(changers)) : ownCall();
    const steps = Array.from({ length: 1 + Math.floor(this.random() * MOST.steps) }, step);
    const others = isReceiver ? [...readers, ...changers] : [];
    // What the call leaves behind may show only in another method.
    const endsInOther = others.length > 0 && this.random() < 0.4;
    if (endsInOther) steps.splice(Math.floor(this.random() * (steps.length + 1)), 0, ownCall());
    const call = endsInOther ? this.callOf(this.pick(others)) : ownCall();
    const statements = steps.filter((one) => one !== subject.name).map(scope.statement);
    return scope.withSteps({ ...start, call }, ...statements);
  }

  private callOf({ name, parameters }: Method): string {
    const given = parameters.map((parameter, at) => this.valueFor(parameter, at));
    return `${this.subject.name}.${name}(${given.join(', ')})`;
  }

  private valueFor(parameter: string, position: number): string {
    const { syntax } = this.scope;
    const [words, known] = [wordsOf(parameter), this.given.get(parameter)];
    const like = (data: Datum[]): Datum => this.pick(withNeighbours(this.pick(data)));
    const isStored = position > 0 && /^(val|value|default)$/.test(words);
    if (isStored && this.random() < 0.15) return this.pick(syntax.specials.nothing);
    if (known) return syntax.spell(like(known));
    if (isStored || /^(i|idx|index|pos|position)$/.test(words)) return this.pick(['0', '1', '2']);
    if (!MANY.test(words)) return syntax.spell(like(this.keys));
    return syntax.spell({ kind: 'list', items: [like(this.keys), like(this.keys)] });
  }

  /** By the subclass's constructor, in place of the class's or else around the object. */
  private asSubclass({ name, imports }: OwnClass['subclasses'][number]): Input[] {
    const { subject, scope } = this;
    const { setup, call } = subject.input;
    const { variables, calls } = scope.syntax.findWritten(setup);
    const span = variables.get(subject.name);
    if (span === undefined) return [];
    const made = calls.find(({ from, to }) => from === span.from && to === span.to);
    const { from, to } = made?.name === subject.kind.name ? made.inside : span;
    const text = edited(setup, [{ ...span, text: `${name}(${setup.slice(from, to)})` }]);
    return [{ setup: scope.has(name) ? text : `${imports}\n${text}`, call }];
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.random() * items.length)]!;
  }
}
