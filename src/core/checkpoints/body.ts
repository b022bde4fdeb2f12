/** A function as its outline and text tell it: what it assigns, and what it calls. */
import type { CodeMap } from '../code-map';
import { linesAt } from '../gate/reliance';
import type { OutlineFunction, Statement } from '../outline';
import { calleeNames, lastName } from '../scope';
import { placeOf, type Place } from '../step';
import { codeOf, parametersIn, escapeForPattern } from '../words';
import { assignmentsIn, type Assignment } from './assignments';

export type Write = Assignment & { statement: Statement };

export interface Call {
  /** False for another object's method, which may only share the name. */
  isCertain: boolean;
  given: string[];
}

export class Body {
  readonly statements: readonly Statement[];

  constructor(
    readonly code: CodeMap,
    private readonly source: number,
    readonly item: OutlineFunction,
  ) {
    this.statements = code.body(this.placeOf(item.line), item);
  }

  placeOf(line: number): Place {
    return placeOf(this.source, line);
  }

  /** From its first statement on, with no comments or strings. */
  text(): string {
    if (this.item === this.code.topLevel())
      return codeOf(
        this.statements.map(({ line, headerEnd }) => this.lines(line, headerEnd)).join('\n'),
      );
    return codeOf(this.lines(this.statements[0]?.line ?? this.item.endLine, this.item.endLine));
  }

  parameters(): string[] {
    const { line, headerEnd, name } = this.item;
    // An arrow function's body may begin on its header's line.
    return parametersIn(this.lines(line, headerEnd).replace(/=>(?![^]*=>)[^{]*$/, ''), name);
  }

  /** With those that its own methods and inner functions make for it, at the statement that calls them. */
  writes(): Write[] {
    const own = this.ownWrites();
    const outer = this.item.name.replace(/[^.]*$/, '');
    const helpers = new Map([...this.inner(), ...this.called()].map((each) => [each.item, each]));
    const helped = [...helpers.values()].flatMap((helper) => {
      const short = lastName(helper.item.name);
      const isInner = helper.item.name.startsWith(`${this.item.name}.`);
      if (!isInner && (outer === '' || helper.item.name !== outer + short)) return [];
      const callers = this.statements.filter(({ calls }) => calls.includes(short));
      const isShared = ({ name }: Write): boolean =>
        /^(?:self|this)\./.test(name) ||
        (isInner && own.some((write) => write.name === name.split('.')[0]));
      const updates = helper
        .ownWrites()
        .filter((write) => write.role === 'update' && isShared(write));
      return updates.flatMap((write) => callers.map((statement) => ({ ...write, statement })));
    });
    return [...own, ...helped];
  }

  inner(): Body[] {
    const { functions } = this.code.sources[this.source]!.outline;
    const index = functions.indexOf(this.item);
    return functions.flatMap((item) =>
      item.parent === index ? new Body(this.code, this.source, item) : [],
    );
  }

  /** Every function with a name that it calls. */
  called(): Body[] {
    return this.named(calleeNames);
  }

  /** The methods by which an object that it makes is walked or called. */
  implied(): Body[] {
    return this.named((name) =>
      ['__iter__', '__next__', '__call__'].map((method) => `${name}.${method}`),
    );
  }

  /** Each call that it makes of `other`. */
  callsOf(other: Body): Call[] {
    const name = lastName(other.item.name);
    if (!this.statements.some(({ calls }) => calls.includes(name))) return [];
    const receiver = other.item.name.includes('.') ? String.raw`((?!super\b)[\w$]+\.)?` : '()';
    const call = String.raw`(?<![\w$.])${receiver}${escapeForPattern(name)}\(((?:[^()]|\([^()]*\))*)\)`;
    return [...this.text().matchAll(new RegExp(call, 'g'))].map(([, object, given]) => ({
      isCertain: !object || /^(?:self|this|cls)\.$/.test(object),
      given: given!
        .replace(/\([^()]*\)|\[[^\]]*\]/g, '()')
        .split(',')
        .map((each) => each.trim()),
    }));
  }

  private lines(from: number, to: number): string {
    return Array.from({ length: to - from + 1 }, (_, at) =>
      this.code.text(this.placeOf(from + at)),
    ).join('\n');
  }

  private ownWrites(): Write[] {
    const { code } = this;
    return this.statements.flatMap((statement, index) => {
      if (this.statements[index - 1]?.line === statement.line) return [];
      const lines = linesAt(code, this.placeOf(statement.line)).map((line) => code.text(line));
      return assignmentsIn(lines.join('\n')).map((write) => ({ ...write, statement }));
    });
  }

  private named(namesFor: (called: string) => string[]): Body[] {
    const names = [...new Set(this.statements.flatMap(({ calls }) => calls))].flatMap(namesFor);
    const isNamed = ({ name }: OutlineFunction): boolean =>
      names.some((each) => name === each || name.endsWith(`.${each}`));
    return this.code.sources.flatMap(({ outline }, index) =>
      outline.functions.filter(isNamed).map((item) => new Body(this.code, index, item)),
    );
  }
}

/** It is indexed, called, walked or measured, or has members. */
export function isUsedAsObject(name: string, text: string): boolean {
  const own = String.raw`(?<![\w$.])${escapeForPattern(name)}(?![\w$])`;
  const taking = String.raw`\b(?:in|of) |\b(?:len|enumerate|sorted)\(|\.\.\.|[(,] ?\*\*?`;
  const uses = String.raw`${own}(?:[[(]|\??\.\w)|(?:${taking})${own}(?!\.)`;
  return /^(?:self|cls|_)$/.test(name) || new RegExp(uses).test(text);
}
