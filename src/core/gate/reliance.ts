/** Follows values that a prompt did not give through the steps of a run, by their names. */
import type { Path } from '../actual';
import type { CodeMap } from '../code-map';
import type { OutlineFunction } from '../outline';
import type { Shown } from '../prediction';
import { lineOf, type Place } from '../step';
import { boundBy, changedBy, LOGGING, parametersIn, wordsOf } from '../words';

/** A statement that some frame is at, and the unknown thing that it relies on, if any. */
export interface Running {
  place: Place;
  what: string | undefined;
  /** A branch that the prediction got right, so that nothing after it is in doubt for its sake. */
  settled: boolean;
}

interface Statement {
  reads: string[];
  changes: string[];
  /** It does more than log, or call a method of something unknown. */
  passesOn: boolean;
  /** The first of the prompt's unknowns that it reads, and that is not its function's own name. */
  source: Shown['unknown'][number] | undefined;
}

/** The lines of the statements that start at a place, without their blocks and comments. */
export function linesAt(code: CodeMap, place: Place): Place[] {
  const last = Math.max(lineOf(place), ...code.statements(place).map((item) => item.headerEnd));
  const lines = Array.from({ length: last - lineOf(place) }, (_, offset) => place + offset + 1);
  return [place, ...lines.filter((line) => code.continued(line) === place)];
}

/**
 * A name that has taken an unknown value stays unknown, in every function. It errs towards "relies":
 * a step that it clears never read an unknown value, but through an alias.
 */
export class Reliance {
  /** Each frame's statement, outermost first. */
  readonly stack: Running[] = [];
  private readonly unknown = new Map<string, string>();
  private readonly locals = new Map<OutlineFunction, Set<string>>();
  private readonly statements = new Map<Place, Statement>();
  private readonly entries: Set<number>;
  /** What the outermost calls are given. */
  private input: string | undefined;
  private hasEntered = false;

  constructor(
    private readonly code: CodeMap,
    private readonly path: Path,
    private readonly shown: Shown,
    private readonly target: OutlineFunction | undefined,
    /** The unknowns are a paused function's own variables. */
    private readonly areLocal: boolean,
  ) {
    this.entries = new Set(path.entries);
    this.input = shown.input?.what;
  }

  /** The frames that decide whether the step at `index` is the next. */
  deciding(index: number): Running[] {
    const depth = this.path.depths[index] ?? 1;
    return this.stack.slice(Math.max(0, depth - (this.entries.has(index) ? 2 : 1)));
  }

  /** Takes the path's next step. `predicted`: the prediction has it, and its frame's next. */
  step(index: number, predicted: boolean): Running {
    const { stack } = this;
    const [place, depth] = [this.path.places[index]!, this.path.depths[index]!];
    stack.length = Math.min(stack.length, depth - 1);
    if (this.entries.has(index)) this.enter(place, depth === 1 ? this.input : stack.at(-1)?.what);
    const what = this.reads(place);
    const kinds = this.code.statements(place).map(({ kind }) => kind);
    const settled = predicted && kinds.every((kind) => /^(if|elif|switch|case)$/.test(kind));
    const running = { place, what, settled: settled && kinds.length > 0 };
    stack.push(running);
    if (what === undefined) return running;

    const { changes, passesOn } = this.statementAt(place);
    if (!passesOn) return running;
    this.mark(changes, what);
    for (let at = stack.length - 1; at > 0; at--) {
      const caller = stack[at - 1]!;
      if (stack[at]!.settled || caller.what !== undefined) return running;
      caller.what = what;
      this.mark(this.statementAt(caller.place).changes, what);
    }
    if (!stack[0]!.settled) this.input ??= what;
    return running;
  }

  /** Whether any of these words is unknown by now. */
  reliesOn(words: string[]): boolean {
    const isSource = this.shown.unknown.some(({ name }) => words.includes(name));
    return isSource || words.some((word) => this.unknown.has(word));
  }

  private reads(place: Place): string | undefined {
    const { reads, source } = this.statementAt(place);
    return source?.what ?? this.unknown.get(reads.find((word) => this.unknown.has(word)) ?? '');
  }

  private mark(names: string[], what: string): void {
    for (const name of names) if (!this.unknown.has(name)) this.unknown.set(name, what);
  }

  private enter(place: Place, given: string | undefined): void {
    const called = this.code.owner(place);
    if (called === undefined) return;
    if (given !== undefined) this.mark([...this.parameters(place, called), 'this'], given);
    if (called === this.target && !this.hasEntered) {
      this.hasEntered = true;
      for (const name of this.shown.inFull) this.unknown.delete(name);
    }
  }

  private parameters(near: Place, { name, line, headerEnd }: OutlineFunction): string[] {
    const lines = Array.from({ length: headerEnd - line + 1 }, (_, offset) =>
      this.code.text(this.code.beside(near, line + offset)),
    );
    return parametersIn(lines.join('\n'), name);
  }

  private localsAt(place: Place): Set<string> {
    const { code, locals } = this;
    const owner = code.owner(place);
    if (owner === undefined || this.areLocal) return new Set();
    if (!locals.has(owner)) {
      const lines = code.body(place, owner).map(({ line }) => code.text(code.beside(place, line)));
      const bound = lines.flatMap((line) => boundBy(line ?? ''));
      locals.set(owner, new Set([...this.parameters(place, owner), ...bound]));
    }
    return locals.get(owner)!;
  }

  private statementAt(place: Place): Statement {
    let statement = this.statements.get(place);
    if (statement === undefined) {
      const { code } = this;
      // A case is tested against its switch's value.
      const isCase = code.statements(place).some(({ kind }) => kind === 'case');
      const subject = isCase ? code.ancestors(place).slice(0, 1) : [];
      const lines = [
        ...linesAt(code, place),
        ...subject.map(({ line }) => code.beside(place, line)),
      ];
      const text = lines.map((line) => code.text(line)).join('\n');
      const [reads, own] = [wordsOf(text), this.localsAt(place)];
      const source = this.shown.unknown.find(({ name }) => reads.includes(name) && !own.has(name));
      const changes = changedBy(text);
      const staysUnknown = changes.length > 0 && changes.every((name) => name === source?.name);
      statement = { reads, changes, source, passesOn: !staysUnknown && !LOGGING.test(text) };
      this.statements.set(place, statement);
    }
    return statement;
  }
}
