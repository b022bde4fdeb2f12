/** The variables of one function that are worth asking for, and where. */
import { isLoop } from '../code-map';
import { groupBy } from '../lists';
import type { Statement } from '../outline';
import type { Place } from '../step';
import { namesIn } from '../words';
import { isUsedAsObject, type Body, type Call, type Write } from './body';

export interface Candidate {
  place: Place;
  name: string;
  worth: number;
  /** The loop's own index or item, which is only a last resort. */
  isIndex: boolean;
}

/** How much a variable tells of the call's state. */
const WORTH = {
  accumulates: 6,
  tallies: 5,
  argument: 6,
  carried: 4,
  leftOver: 2,
  outerIndex: 1.5,
  index: 1,
};
/** What a loop gains for each loop around it and for doubling in size, and loses under each test. */
const LOOP = { nested: 1.5, doubled: 0.75, tested: 2.5 };
/** A longer function is generated, and costs more to read than it is worth. */
const MOST_STATEMENTS = 2_000;

export function candidatesIn(body: Body): Candidate[] {
  const { code, statements } = body;
  // Each step on the line must be a visit to this one statement.
  const leads = (statement: Statement): boolean => {
    const [first, ...others] = code
      .statements(body.placeOf(statement.line))
      .filter(({ owner }) => owner !== null || statement.owner === null);
    return first === statement && !others.some((other) => isLoop(other) || other.parent === null);
  };
  const [first] = statements;
  if (first === undefined || statements.length > MOST_STATEMENTS) return [];
  const loops = statements.filter((statement) => isLoop(statement) && leads(statement));
  const calls =
    leads(first) && !isLoop(first)
      ? [body, ...body.called()].flatMap((each) => each.callsOf(body))
      : [];
  if (calls.length === 0 && loops.length === 0) return [];

  const [text, writes] = [body.text(), groupBy(body.writes(), ({ name }) => name)];
  const mayBeScalar = (name: string): boolean =>
    !isUsedAsObject(name, text) && !writes.get(name)?.some(({ builds }) => builds);
  const names = [...writes.keys()].filter(mayBeScalar);
  return [
    ...atEntry(body, calls, writes).filter(({ name }) => mayBeScalar(name)),
    ...loops.flatMap((loop) => new Loop(body, loop, writes).candidates(names)),
  ];
}

/** The parameters that a recursive call is seen to change. */
function atEntry(body: Body, calls: Call[], writes: Map<string, Write[]>): Candidate[] {
  const parameters = body.parameters().filter((name, at) => at > 0 || !/^(?:self|cls)$/.test(name));
  const place = body.placeOf(body.statements[0]!.line);
  return parameters.flatMap((name, at) => {
    const worths = calls.map(({ given, isCertain }) => {
      const byName = given.find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1);
      const value = byName ?? (/^\w+=[^=]|^\*|^\.\.\./.test(given[at] ?? '') ? '' : given[at]);
      if (!value) return 0;
      if (namesIn(value).includes(name) && /[-+*/%>]/.test(value)) return WORTH.argument;
      const isNew = value !== name || writes.get(name)?.some(({ role }) => role === 'update');
      return isCertain && isNew ? WORTH.leftOver : 0;
    });
    const worth = Math.max(0, ...worths);
    return worth > 0 ? { place, name, worth, isIndex: false } : [];
  });
}

const holds = (outer: Statement, { line }: Statement): boolean =>
  line >= outer.startLine && line <= outer.endLine;
const isIndex = ({ role }: Write): boolean => role === 'index' || role === 'item';
const isBranch = ({ kind }: Statement): boolean => /^(?:if|elif|case|except)$/.test(kind);

class Loop {
  private readonly around: Statement[];
  private readonly parameters: string[];

  constructor(
    private readonly body: Body,
    private readonly loop: Statement,
    private readonly writes: Map<string, Write[]>,
  ) {
    this.around = this.ancestors(loop);
    this.parameters = body.parameters();
  }

  candidates(names: string[]): Candidate[] {
    const { body, loop, around } = this;
    const size = body.statements.filter((each) => holds(loop, each)).length;
    // The line that takes the most visits tells the most.
    const weight =
      Math.min(around.filter(isLoop).length, 2) * LOOP.nested +
      Math.log2(size) * LOOP.doubled -
      around.filter(isBranch).length * LOOP.tested;
    const place = body.placeOf(loop.line);
    return names.flatMap((name) => {
      const worth = this.isVisible(name.split('.')[0]!) ? this.worthOf(name) : 0;
      return worth > 0
        ? { place, name, worth: worth + weight, isIndex: worth === WORTH.index }
        : [];
    });
  }

  private ancestors({ line }: Statement): Statement[] {
    return this.body.code.ancestors(this.body.placeOf(line));
  }

  /** It is part of a pass of `loop` after which the header may be visited again. */
  private comesBack(statement: Statement, loop: Statement): boolean {
    if (statement === loop || !holds(loop, statement)) return statement === loop;
    const around = this.ancestors(statement);
    const last = this.body.statements.findLast(
      ({ parent, arm }) => parent === statement.parent && arm === statement.arm,
    );
    const isLastPass =
      around.find((each) => isLoop(each) || each.kind === 'switch') === loop &&
      !this.ancestors(loop).some(isLoop);
    const leaves = last?.kind === 'return' || (last?.kind === 'break' && isLastPass);
    const mayGoOn = this.body.statements.some(
      (each) => each.kind === 'continue' && each.line > statement.line && each.line < last!.line,
    );
    return !leaves || mayGoOn || around[0]?.kind === 'try';
  }

  /** False for a variable of another block. */
  private isVisible(name: string): boolean {
    const { loop, around } = this;
    const declared = this.writes.get(name)?.filter(({ declares }) => declares) ?? [];
    const reaches = ({ statement, role }: Write): boolean => {
      if (around.includes(statement)) return true;
      if (statement === loop) return role === 'index';
      const [parent] = this.ancestors(statement);
      return (
        !isLoop(statement) && statement.line < loop.line && (!parent || around.includes(parent))
      );
    };
    return declared.length === 0 || declared.some(reaches);
  }

  /** 0 for a variable that the loops leave alone, or that may have no value yet. */
  private worthOf(name: string): number {
    const { loop, around } = this;
    const writes = this.writes.get(name)!;
    const inside = writes.filter(({ statement }) => this.comesBack(statement, loop));
    const before = writes.filter(({ statement }) => statement.line < loop.startLine);
    if (inside.some((write) => write.statement === loop && isIndex(write))) return WORTH.index;
    if (inside.length === 0) {
      const outer = before.filter(({ statement }) =>
        around.some((each) => isLoop(each) && this.comesBack(statement, each)),
      );
      return outer.length === 0 ? 0 : outer.some(isIndex) ? WORTH.outerIndex : WORTH.leftOver;
    }
    if (inside.every(isIndex)) return 0;
    const always = inside.filter(({ statement }) =>
      this.ancestors(statement).every((each) => !isBranch(each) || !holds(loop, each)),
    );
    // One that the function only updates belongs to a scope around it.
    const isBound =
      before.length > 0 ||
      this.parameters.includes(name) ||
      name.includes('.') ||
      writes.every(({ role }) => role === 'update');
    if (!isBound) return always.length > 0 ? WORTH.leftOver : 0;
    if (inside.some(({ role }) => role === 'update'))
      return always.length > 0 ? WORTH.accumulates : WORTH.tallies;
    return inside.every(({ isFlag }) => isFlag) ? WORTH.leftOver : WORTH.carried;
  }
}
