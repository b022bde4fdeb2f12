import { splitLines } from './format';
import { append } from './lists';
import type { Clause, OutlineFunction, Source, Statement, StatementKind } from './outline';
import { lineOf, placeOf, sourceOf, type Place } from './step';

const TESTS: ReadonlySet<StatementKind> = new Set([
  'if',
  'elif',
  'loop',
  'do-while',
  'case',
  'except',
]);

export const isTest = (statement: Statement): boolean => TESTS.has(statement.kind);
export const isLoop = ({ kind }: Statement): boolean => kind === 'loop' || kind === 'do-while';

export const TOP_LEVEL = '(top level)';

interface FileMap {
  texts: string[];
  /** By line. */
  starting: Map<number, Statement[]>;
  continuing: Map<number, Statement>;
  headers: Map<number, OutlineFunction>;
  clauses: Map<number, Clause>;
  children: Map<Statement, Statement[]>;
  bodies: Map<OutlineFunction, Statement[]>;
  top: OutlineFunction;
}

const fileMaps = new WeakMap<Source, FileMap>();

function mapFile({ text, outline }: Source): FileMap {
  const { statements, functions } = outline;
  const texts = splitLines(text);
  const map: FileMap = {
    texts,
    top: {
      name: TOP_LEVEL,
      line: 1,
      startLine: 1,
      headerEnd: 0,
      endLine: texts.length,
      parent: null,
    },
    starting: new Map(),
    continuing: new Map(),
    headers: new Map(),
    clauses: new Map(outline.clauses.map((clause) => [clause.line, clause])),
    children: new Map(),
    bodies: new Map(),
  };
  // A stored outline may be damaged, so no range is trusted beyond the text.
  const eachLine = (from: number, to: number, visit: (line: number) => void): void => {
    for (let line = Math.max(1, from); line <= Math.min(to, map.texts.length); line++) visit(line);
  };
  const innermost = new Map<number, number>();
  functions.forEach((item, index) => {
    eachLine(item.startLine, item.headerEnd, (line) => map.headers.set(line, item));
    eachLine(item.headerEnd + 1, item.endLine, (line) => innermost.set(line, index));
  });
  statements.forEach((statement, index) => {
    append(map.starting, statement.line, statement);
    const parent =
      statement.parent !== null && statement.parent < index && statements[statement.parent];
    if (parent) append(map.children, parent, statement);
    const owner = statement.owner === null ? map.top : functions[statement.owner];
    if (owner) append(map.bodies, owner, statement);
    const from = statement.kind === 'do-while' ? statement.line : statement.startLine;
    eachLine(from, statement.headerEnd, (line) => {
      // The lines of a callback's block lie within a statement's text, but are the callback's.
      const inCallback = (innermost.get(line) ?? -1) > (statement.owner ?? -1);
      if (line !== statement.line && !inCallback) map.continuing.set(line, statement);
    });
  });
  return map;
}

/** Answers what stands at a place in a run's sources. */
export class CodeMap {
  constructor(readonly sources: readonly Source[]) {}

  private file(place: Place): FileMap | undefined {
    const source = this.sources[sourceOf(place)];
    if (source && !fileMaps.has(source)) fileMaps.set(source, mapFile(source));
    return source && fileMaps.get(source);
  }

  /** The line's text, or undefined if the file has no such line. */
  text(place: Place): string | undefined {
    return this.file(place)?.texts[lineOf(place) - 1];
  }

  /** The statements whose step is this line, outermost first. */
  statements(place: Place): readonly Statement[] {
    return this.file(place)?.starting.get(lineOf(place)) ?? [];
  }

  /** The place of the statement that this line continues or decorates. */
  continued(place: Place): Place | undefined {
    const statement = this.file(place)?.continuing.get(lineOf(place));
    return statement && this.beside(place, statement.line);
  }

  /** The function whose signature or decorators are on this line. */
  header(place: Place): OutlineFunction | undefined {
    return this.file(place)?.headers.get(lineOf(place));
  }

  /** For a line of a function's header, the place of that function's first step. */
  entered(place: Place): Place | undefined {
    const header = this.header(place);
    const first = header && this.body(place, header)[0];
    return first && this.beside(place, first.line);
  }

  clause(place: Place): Clause | undefined {
    return this.file(place)?.clauses.get(lineOf(place));
  }

  /** A blank line, comment, docstring or brace. */
  isNotCode(place: Place): boolean {
    const text = this.text(place);
    if (text === undefined || this.statements(place).length > 0) return false;
    if (text.trim() === '') return true;
    return !this.continued(place) && !this.header(place) && !this.clause(place);
  }

  /** The function that a step on this line belongs to. */
  owner(place: Place): OutlineFunction | undefined {
    const owner = this.statements(place).find((statement) => statement.owner !== null)?.owner;
    return this.sources[sourceOf(place)]?.outline.functions[owner ?? -1];
  }

  /** The target file's top level, as a function with no header, whose body a script runs. */
  topLevel(): OutlineFunction {
    return this.file(placeOf(0, 1))!.top;
  }

  /** A function's own statements. `near` is any place in its file. */
  body(near: Place, outlined: OutlineFunction): readonly Statement[] {
    return this.file(near)?.bodies.get(outlined) ?? [];
  }

  children(near: Place, statement: Statement): readonly Statement[] {
    return this.file(near)?.children.get(statement) ?? [];
  }

  /** The compound statements around those on a line, innermost first. */
  ancestors(place: Place): Statement[] {
    const all = this.sources[sourceOf(place)]?.outline.statements ?? [];
    const found: Statement[] = [];
    let parent = all[this.statements(place)[0]?.parent ?? -1];
    for (; parent && !found.includes(parent); parent = all[parent.parent ?? -1]) found.push(parent);
    return found;
  }

  /** Whether a call of some function would take its first step here. */
  beginsFunction(place: Place): boolean {
    const owner = this.owner(place);
    return owner !== undefined && this.body(place, owner)[0]?.line === lineOf(place);
  }

  /** Whether `place` is in the block that runs when the test at `at` holds. */
  inFirstBlock(at: Place, test: Statement, place: Place | null): boolean {
    if (place === null || sourceOf(place) !== sourceOf(at)) return false;
    const line = lineOf(place);
    return this.children(at, test).some(
      (child) => !child.arm && line >= child.startLine && line <= child.endLine,
    );
  }

  /** Whether `place` is anywhere within the statement or clause that stands in the file of `near`. */
  within(
    near: Place,
    span: { line: number; startLine?: number; endLine: number },
    place: Place | null,
  ): boolean {
    if (place === null || sourceOf(place) !== sourceOf(near)) return false;
    return lineOf(place) >= (span.startLine ?? span.line) && lineOf(place) <= span.endLine;
  }

  /** A loop whose body is on its own header's line, so that each step there is a whole pass. */
  isOneLineLoop(place: Place): boolean {
    return this.statements(place).some(
      (loop) =>
        isLoop(loop) &&
        this.children(place, loop).every(({ line, arm }) => arm || line === loop.line),
    );
  }

  /** Another line of the same file. */
  beside(near: Place, line: number): Place {
    return placeOf(sourceOf(near), line);
  }
}
