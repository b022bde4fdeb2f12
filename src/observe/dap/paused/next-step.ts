/** Where a step from a paused line can lead, so that none is taken that could end the program. */
import type { DebugProtocol } from '@vscode/debugprotocol';
import { CodeMap } from '../../../core/code-map';
import { orNothing } from '../../../core/errors';
import { LIMITS } from '../../../core/limits';
import type { Source } from '../../../core/outline';
import { readUserText } from '../../../host/files';
import { javascript } from '../../../languages/javascript';
import { fileOf } from '../link';
import { codeLines, type CodeLine } from './code-lines';
import { layoutOutline } from './layout';

/** `last`: the frame ends with this step, so it need not be taken. `unsafe`: the program may. */
export type NextStep = 'safe' | 'last' | 'unsafe';

type Stop = Pick<DebugProtocol.StackFrame, 'line' | 'column'>;

/** A generator that is not resumed lets the program run to its end. */
const MAY_NOT_COME_BACK = /\b(_?exit|Exit|abort|quit|Fatal\w*)\s*\(|\b(co_)?yield\b/;
const TRY = /^(\}\s*)?(try|catch|except|rescue|begin)\b/;
const FINALLY = /^(\}\s*)?finally\b/;
const WITH = /^(async\s+)?(with|using)\b/;
const LOOP = /^(async\s+)?(for|foreach|while|until)\b/;
const CLAUSE = /^(elif|elsif|else|except|case)\b/;
const MOST_CALLERS = 20;

/** One function's lines, or a top level's. Lines count from 1. */
export class FrameCode {
  private readonly code: CodeMap;
  private readonly lines: CodeLine[];
  private readonly first: number;
  private readonly end: number;
  /** V8 stops at each statement within a line, and once more as a frame returns. */
  private readonly isV8: boolean;

  constructor(source: Source, language: string) {
    this.code = new CodeMap([source]);
    this.lines = codeLines(source.text, language);
    const [own] = source.outline.functions;
    [this.first, this.end] = [own?.headerEnd ?? 0, own?.endLine ?? this.lines.length];
    this.isV8 = javascript.editorIds.includes(language);
  }

  has(line: number): boolean {
    return line >= this.first && line <= this.end;
  }

  /** The whole of the statement on a line, or its header. */
  statementAt(line: number): string {
    const from = this.startOf(line);
    const to = this.code.statements(from)[0]?.headerEnd ?? from;
    return this.lines
      .slice(from - 1, to)
      .map(({ code }) => code)
      .join(' ');
  }

  /** V8's stop as a frame returns. It is no step, and may be on a line that did not run. */
  isReturning({ line, column }: Stop): boolean {
    const isAtEnd = this.lines.slice(line, this.end).every(({ code }) => !code);
    if (!this.isV8 || !(isAtEnd || /\breturn\b/.test(this.statementAt(line)))) return false;
    return /^[\s;,)}]*(\/\/.*)?$/.test(this.code.text(line)?.slice(Math.max(0, column - 1)) ?? '');
  }

  /** `stops` end with the one to step from. `isCaught`: a caller is sure to stop after this frame. */
  nextStep(stops: readonly Stop[], isCaught: () => boolean): NextStep {
    const { line, column } = stops.at(-1)!;
    const [start, statement] = [this.startOf(line), this.statementAt(line)];
    const rest = this.isV8 ? this.code.text(line)?.slice(Math.max(0, column - 1)) : statement;
    const hasCloser = this.first > 0 && /^(\}|end\b)/.test(this.lines[this.end - 1]!.code);
    if (this.isReturning({ line, column })) return 'last';
    if (hasCloser && line === this.end && !this.code.statements(start)[0]) return 'last';
    if (MAY_NOT_COME_BACK.test(statement)) return 'unsafe';

    const around = this.around(start).map((at) => this.lines[at - 1]!.code);
    const [isTried, isWithin] = [TRY, WITH].map((block) => around.some((it) => block.test(it)));
    const [leaving] = /^(return|throw|raise|panic)\b/.exec(rest?.trim() ?? '') ?? [];
    const hasFinally = this.around(start).some((at) => this.leadsToFinally(at));
    if (leaving && leaving !== 'return') return isTried || isWithin || hasFinally ? 'safe' : 'last';
    if (leaving) {
      if (hasFinally) return 'safe';
      if (isTried && /[([]|\bawait\b/.test(statement))
        return this.isV8 || hasCloser || isCaught() ? 'safe' : 'unsafe';
      return isWithin && isCaught() ? 'safe' : 'last';
    }
    const returned = hasFinally ? undefined : this.returnUnderWay(stops);
    if (returned !== undefined) {
      const isPlain = !isTried && !/[{:]$|^(if|for|while)\b/.test(statement);
      return returned === 'surely' && isPlain ? 'last' : 'unsafe';
    }
    if (this.isV8 || hasCloser) return 'safe';

    // With no closing brace to stop on, the frame can end with no warning.
    const before = this.startOf(stops.at(-2)?.line ?? 0);
    const isLeftAgain = WITH.test(statement) && this.around(before).includes(start);
    const mayReturn = /\b(return|raise)\b/.test(statement);
    const opens = this.opens(start) && !isLeftAgain;
    if (!mayReturn && ((opens && this.entersBlock(start)) || this.goesOn(start))) return 'safe';
    if (!mayReturn && !opens && !isTried) return 'last';
    return isCaught() ? 'safe' : 'unsafe';
  }

  /** Whether another line of this frame is sure to run once the statement on this one is done. */
  goesOn(line: number): boolean {
    const start = this.startOf(line);
    const statement = this.statementAt(start);
    if (MAY_NOT_COME_BACK.test(statement) || /^(return|raise)\b/.test(statement)) return false;
    const around = this.around(start);
    const isLoop = (at: number): boolean => LOOP.test(this.lines[at - 1]!.code);
    if (/^break\b/.test(statement)) return around.some(isLoop) && this.goesOn(around.find(isLoop)!);
    if (this.after(start).some((code) => !CLAUSE.test(code))) return true;
    const [outer] = around;
    if (outer === undefined) return false;
    return isLoop(outer) || WITH.test(this.lines[outer - 1]!.code) || this.goesOn(outer);
  }

  /** Whether a header is a `try`, or one of its clauses, that a `finally` follows. */
  private leadsToFinally(header: number): boolean {
    const next = this.after(header).find(
      (code) => !/^(\}\s*)?((catch|except|else)\b|\{?$)/.test(code),
    );
    return FINALLY.test(next ?? '');
  }

  /** Whether this is the last statement of a `finally` that a `return` led to. No stop follows it. */
  private returnUnderWay(stops: readonly Stop[]): 'surely' | 'maybe' | undefined {
    const start = this.startOf(stops.at(-1)!.line);
    const around = this.around(start);
    const level = around.findIndex((at) => FINALLY.test(this.lines[at - 1]!.code));
    if (level < 0) return undefined;
    const isClause = (code: string): boolean => /^([{}]|finally\b)/.test(code) || CLAUSE.test(code);
    if (!this.after(around[level - 1] ?? start).every(isClause)) return undefined;
    const before = stops.filter(({ line }) => line < around[level]!).map(({ line }) => line);
    if (level === 0 && /^return\b/.test(this.statementAt(before.at(-1) ?? start))) return 'surely';
    const mayHave = (line: number): boolean =>
      /\breturn\b/.test(this.statementAt(line)) &&
      this.around(this.startOf(line)).some((at) => this.leadsToFinally(at));
    return before.some(mayHave) ? 'maybe' : undefined;
  }

  private startOf(line: number): number {
    return this.code.continued(line) ?? line;
  }

  private opens(start: number): boolean {
    return /:$|^(if|elif|for|while)\b/.test(this.statementAt(start));
  }

  /** Whether some line of a header's block, or of its other arms, is sure to run. */
  private entersBlock(start: number): boolean {
    const statement = this.statementAt(start);
    if (/^(try|finally|else|except|while (True|1))\b/.test(statement) || WITH.test(statement))
      return true;
    return /^(if|elif)\b/.test(statement) && /^(elif|else)\b/.test(this.after(start)[0] ?? '');
  }

  /** The later lines of a statement's block that stand level with it. */
  private after(start: number): string[] {
    const { indent } = this.lines[start - 1]!;
    const found: string[] = [];
    for (const line of this.lines.slice(start, this.end)) {
      if (!line.code || line.opensAt > 0) continue;
      if (line.indent < indent) break;
      if (line.indent === indent) found.push(line.code);
    }
    return found;
  }

  /** The headers of the blocks around a line, innermost first. */
  private around(start: number): number[] {
    const found: number[] = [];
    let indent = this.lines[start - 1]?.indent ?? 0;
    for (let at = start - 1; at > this.first; at--) {
      const line = this.lines[at - 1]!;
      if (!line.code || line.code === '{' || line.indent >= indent) continue;
      indent = line.indent;
      found.push(this.startOf(at));
    }
    return found;
  }
}

/** Whether some caller has more to do, where a debugger would stop after the innermost frame. */
export function hasCallerThatGoesOn(stack: DebugProtocol.StackFrame[], language: string): boolean {
  for (const frame of stack.slice(1, MOST_CALLERS)) {
    const [{ line, name }, file] = [frame, fileOf(frame)];
    if (!file || frame.presentationHint === 'subtle') continue;
    const text = orNothing(() => readUserText(file, 'source file', LIMITS.sourceBytes));
    if (text === undefined || line < 1 || line > text.split('\n').length) continue;
    const outline = layoutOutline(text, language, name, [line]);
    const caller = new FrameCode({ file, text, outline }, language);
    if (MAY_NOT_COME_BACK.test(caller.statementAt(line))) return false;
    if (caller.goesOn(line)) return true;
  }
  return false;
}
