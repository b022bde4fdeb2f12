import { CodeMap, isLoop } from './code-map';
import { AMOUNTS, fieldsOf, FUNCTION_RANKINGS, LINE_RANKINGS } from './figures';
import { countsOf, recordOf } from './lists';
import type { OutlineFunction, Statement } from './outline';
import { NOTHING_PREDICTED } from './answer';
import type { Predicted } from './prediction';
import type { Run } from './run';
import { calleesOf, functionsNamed } from './scope';
import { hasNoValue } from './script';
import { placeOf, placeOfStep, stepAt, type Place } from './step';
import { isAsked, termsOf, testFunctionOf } from './terms';

/** Round numbers that fit no program in particular. */
const PASSES = 2;
/** Code outside the scope is walked too, for the calls that it makes, but only so far. */
const MOST_WALKED = 100_000;

type Jump = 'return' | 'raise' | 'break' | 'continue';
const isJump = (kind: string): kind is Jump =>
  ['return', 'raise', 'break', 'continue'].includes(kind);

/**
 * A guess from the code's shape alone, as a floor for models to beat: every loop makes two passes,
 * a test holds unless its block would jump away, nothing raises, and calls are entered but never
 * recursively. It sees no values, and nothing of the run but the question's terms.
 */
export function guessFromStructure(run: Run): Predicted {
  const { sources, target, question } = run;
  const terms = termsOf(run);
  const start =
    target.function === null ? undefined : functionsNamed(sources[0]!, target.function).at(-1);
  const walk = new Walk(
    new CodeMap(sources),
    isAsked(terms),
    terms.entry !== 'paused',
    question?.ask ?? 0,
  );
  const test = terms.entry === 'test' ? testFunctionOf(run) : undefined;
  if (test) walk.call(test.end, test.item);
  if (terms.entry === 'script') walk.call(placeOf(0, 1), walk.code.topLevel());
  if (terms.entry === 'call') for (const name of callsIn(target.call ?? '')) walk.callNamed(name);
  // A name alone does not always tell which function is meant.
  if (start && !walk.entered.has(start)) walk.call(placeOf(0, start.line), start);

  const hits = countsOf(walk.places);
  const hot = [...hits.keys()].sort((a, b) => hits.get(b)! - hits.get(a)! || b - a).slice(0, 5);
  const lines = hot.map((place) => stepAt(place, sources));
  const functions = [...new Set(hot.flatMap((place) => walk.code.owner(place)?.name ?? []))];
  return {
    ...NOTHING_PREDICTED,
    trace: question && walk.places.map((place) => stepAt(place, sources)),
    ...(question?.cut && terms.entry !== 'paused' && wholeCall(run, hits)),
    ...(terms.entry === 'test' && { outcome: { kind: 'returned', test: 'passed' } }),
    ...(hasNoValue(target) && { outcome: { kind: 'returned' } }),
    ...Object.fromEntries(AMOUNTS.map(({ field, guess }) => [field, guess(walk.places.length)])),
    ...recordOf(fieldsOf(LINE_RANKINGS), lines),
    ...recordOf(fieldsOf(FUNCTION_RANKINGS), functions),
  };
}

/** Its loops are too short for any numbered visit, and a variable that it cannot see is 0. */
function wholeCall({ sources, question }: Run, hits: Map<Place, number>): Partial<Predicted> {
  const values = question?.checkpoints?.map(
    ({ id, line, visit }) =>
      [id, visit === 'last' && hits.has(placeOfStep(line, sources)!) ? '0' : null] as const,
  );
  return {
    counts: Object.fromEntries([...hits].map(([place, count]) => [stepAt(place, sources), count])),
    checkpoints: values?.length ? Object.fromEntries(values) : null,
  };
}

/** The names that an expression calls, each after those in its arguments. */
function callsIn(expression: string): string[] {
  const [open, called]: [(string | undefined)[], string[]] = [[], []];
  const tokens = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|([\p{L}\d_$]+)(\()?|[()]/gu;
  for (const [token, name, bracket] of expression.matchAll(tokens)) {
    if (bracket || token === '(') open.push(name);
    const closed = token === ')' && open.pop();
    if (closed) called.push(closed);
  }
  return called;
}

class Walk {
  readonly places: Place[] = [];
  readonly entered = new Set<OutlineFunction>();
  private walked = 0;
  private readonly active = new Set<OutlineFunction>();
  /** The current frame's last step. */
  private last: Place | null = null;

  constructor(
    readonly code: CodeMap,
    private readonly inScope: (place: Place) => boolean,
    private readonly entersCalls: boolean,
    private readonly limit: number,
  ) {}

  call(near: Place, called: OutlineFunction): void {
    if (this.active.has(called)) return;
    const caller = this.last;
    this.active.add(called);
    this.entered.add(called);
    this.last = null;
    this.block(
      near,
      this.code.body(near, called).filter(({ parent }) => parent === null),
    );
    this.active.delete(called);
    this.last = caller;
  }

  private block(near: Place, statements: readonly Statement[]): Jump | undefined {
    for (const statement of statements) {
      const goesOn = this.places.length < this.limit && ++this.walked < MOST_WALKED;
      const jump = goesOn ? this.statement(near, statement) : 'return';
      if (jump) return jump;
    }
    return undefined;
  }

  private statement(near: Place, statement: Statement): Jump | undefined {
    const children = this.code.children(near, statement);
    const arm = (name: Statement['arm']): Statement[] =>
      children.filter((child) => child.arm === name && child.kind !== 'except');
    if (isLoop(statement)) return this.loop(near, statement, arm(undefined), arm('else'));
    this.step(near, statement);
    switch (statement.kind) {
      case 'if':
      case 'elif':
        return this.block(
          near,
          arm(arm(undefined).some(({ kind }) => isJump(kind)) ? 'else' : undefined),
        );
      case 'try': {
        const jump = this.block(near, [...arm(undefined), ...arm('else')]);
        return this.block(near, arm('finally')) ?? jump;
      }
      case 'switch': {
        const jump = this.block(near, arm(undefined).slice(0, 1));
        return jump === 'break' ? undefined : jump;
      }
      default:
        return isJump(statement.kind) ? statement.kind : this.block(near, children);
    }
  }

  private loop(
    near: Place,
    loop: Statement,
    body: Statement[],
    otherwise: Statement[],
  ): Jump | undefined {
    if (loop.kind === 'loop') this.step(near, loop);
    for (let pass = 0; pass < PASSES; pass++) {
      const jump = this.block(near, body);
      if (jump === 'break') return undefined;
      if (jump && jump !== 'continue') return jump;
      this.last = null;
      this.step(near, { ...loop, calls: [] });
    }
    return this.block(near, otherwise);
  }

  private step(near: Place, { line, calls }: Statement): void {
    const place = this.code.beside(near, line);
    const isNew = place !== this.last && this.inScope(place);
    if (isNew && this.places.length < this.limit) this.places.push(place);
    this.last = place;
    if (this.entersCalls) for (const name of calls) this.callNamed(name);
  }

  /** Enters the function or constructor of that name, if there is just one. */
  callNamed(name: string): void {
    const found = calleesOf(this.code.sources, name);
    if (found.length === 1) this.call(found[0]!.near, found[0]!.item);
  }
}
