/** How many steps each line takes in the whole call. */
import { CodeMap, isLoop } from '../code-map';
import type { CountedLine, CountsVerdict, Scores } from '../judgement';
import { sum } from '../numbers';
import type { Statement } from '../outline';
import type { Predicted } from '../prediction';
import type { Run } from '../run';
import { lineOf, placeOfStep, sourceOf, type Place } from '../step';
import { isAsked, termsOf } from '../terms';
import { leftBehind } from './hand-over';

/** A count that is off by no more than this share of the true one has a mark of its own. */
const CLOSE_WITHIN = 0.1;

export interface JudgedCounts {
  verdict: CountsVerdict;
  scores?: Pick<Scores, 'countsExact' | 'countsLogError'>;
}

/** The steps of each line in scope that ran, on all the threads that the question follows. */
export function trueCounts(run: Run): Map<Place, number> {
  const terms = termsOf(run);
  const inScope = isAsked(terms);
  const lines = (run.actual.trace?.hits ?? []).map(
    ({ place, hits, threadHits }) => [place, hits + (terms.threads ? threadHits : 0)] as const,
  );
  return new Map(lines.filter(([place, count]) => count > 0 && inScope(place)));
}

/** An answer's counts by the statement that each stands for, without what is only notation. */
export function countsByStatement(run: Run, counts: Record<string, number>): Map<Place, number> {
  const code = new CodeMap(run.sources);
  const [inScope, real] = [isAsked(termsOf(run)), trueCounts(run)];
  const [own, continuing] = [new Map<Place, number>(), new Map<Place, number>()];
  for (const [step, count] of Object.entries(counts)) {
    const place = placeOfStep(step, run.sources);
    if (place === null) continue;
    const isStep = code.statements(place).some((each) => each.kind !== 'definition');
    const statement = code.continued(place);
    if (real.has(place) || code.text(place) === undefined) own.set(place, count);
    else if (!isStep && code.header(place)) continue;
    else if (code.statements(place).length > 0) own.set(place, count);
    else if (statement !== undefined && !continuing.get(statement))
      continuing.set(statement, count);
  }
  const isKept = ([place]: [Place, number]): boolean =>
    inScope(place) || code.text(place) === undefined;
  return new Map([...continuing, ...own].filter(isKept));
}

export function judgeCounts(run: Run, { counts, countsCut = false }: Predicted): JudgedCounts {
  const { trace } = run.actual;
  if (counts === null) return { verdict: { verdict: 'not-predicted', lines: [] } };
  if (trace === null || run.question === null)
    return { verdict: { verdict: 'not-measured', lines: [] } };
  const [real, said] = [trueCounts(run), countsByStatement(run, counts)];
  const spellings = new Spellings(new CodeMap(run.sources), real);
  const behind = leftBehind(trace);
  const places = [...new Set([...real.keys(), ...said.keys()])].sort((a, b) => a - b);
  const lines = places.flatMap((place): CountedLine[] => {
    const [actual, predicted = countsCut ? null : 0] = [real.get(place) ?? 0, said.get(place)];
    if (!predicted && (actual === 0 || behind.has(place))) return [];
    const line = {
      file: run.sources[sourceOf(place)]!.file,
      line: lineOf(place),
      actual,
      predicted,
    };
    if (predicted === null) return [{ ...line, verdict: 'unanswered' }];
    if (predicted === actual) return [{ ...line, verdict: 'right' }];
    const notation = spellings.notationOf(place, predicted);
    if (notation) return [{ ...line, verdict: 'right', notation }];
    const isClose = Math.abs(predicted - actual) <= actual * CLOSE_WITHIN;
    return [{ ...line, verdict: isClose ? 'close' : 'wrong' }];
  });
  return countsFrom(lines);
}

export const isMiscounted = ({ verdict }: CountedLine): boolean =>
  verdict === 'wrong' || verdict === 'close';

/** The verdict and scores that follow from those of the lines. */
export function countsFrom(lines: CountedLine[]): JudgedCounts {
  const isWrong = lines.some(isMiscounted);
  if (!isWrong && lines.some(({ verdict }) => verdict === 'unanswered'))
    return {
      verdict: { verdict: 'cut', lines },
      scores: { countsExact: null, countsLogError: null },
    };
  const errors = lines.flatMap((line) => {
    if (isMiscounted(line)) return Math.abs(Math.log10((1 + line.predicted!) / (1 + line.actual)));
    return line.verdict === 'right' ? 0 : [];
  });
  return {
    verdict: { verdict: isWrong ? 'wrong' : 'right', lines },
    scores: { countsExact: !isWrong, countsLogError: sum(errors) / (errors.length || 1) },
  };
}

/** The other numbers that say the same of a line, as the trace's scorer would forgive them. */
class Spellings {
  constructor(
    private readonly code: CodeMap,
    private readonly counts: Map<Place, number>,
  ) {}

  notationOf(place: Place, predicted: number): CountedLine['notation'] {
    const statements = this.code.statements(place);
    const loop = statements.find(isLoop);
    if (loop)
      return predicted > 0 && predicted === this.heldTests(place, loop)
        ? 'last-loop-test'
        : undefined;
    // A definition that ran may be counted again for each call, as a header.
    const first = this.code.entered(place);
    const [own = 0, calls = 0] = [place, first ?? 0].map((each) => this.counts.get(each));
    if (first !== place && calls > 0 && predicted === own + calls) return 'function-header';
    // `a = 1; b = 2` is one step, and may be counted as two.
    const allRun = statements.every(({ parent }) => parent === statements[0]!.parent);
    return allRun && predicted === statements.length * own ? 'still-running' : undefined;
  }

  private count(near: Place, { line }: Statement): number {
    return this.counts.get(this.code.beside(near, line)) ?? 0;
  }

  /** How many of a loop's tests led into its body. NaN where the counts do not tell. */
  private heldTests(near: Place, loop: Statement): number {
    const first = this.code.children(near, loop).find(({ arm }) => !arm);
    if (first === undefined) return NaN;
    if (loop.kind === 'loop' && first.line !== loop.line) return this.entries(near, first);
    return (
      this.count(near, loop) - this.entriesFromBefore(near, loop) + this.jumps(near, loop, true)
    );
  }

  /** How often a statement was begun: a loop ends once for each time. */
  private entries(near: Place, statement: Statement): number {
    if (!isLoop(statement)) return this.count(near, statement);
    const failed = this.count(near, statement) - this.heldTests(near, statement);
    return failed + this.jumps(near, statement, true);
  }

  /** As often as a plain statement just before it ran. */
  private entriesFromBefore(near: Place, loop: Statement): number {
    const { statements } = this.code.sources[sourceOf(near)]!.outline;
    const before = statements.findLast(
      (each) =>
        each.owner === loop.owner && each.parent === loop.parent && each.line < loop.startLine,
    );
    return before?.kind === 'simple' && before.arm === loop.arm ? this.count(near, before) : NaN;
  }

  /** How often it was left by a jump. `breaks`: a `break` here leaves the loop in question. */
  private jumps(near: Place, outer: Statement, breaks: boolean): number {
    return sum(
      this.code.children(near, outer).map((child) => {
        const { kind } = child;
        if (kind === 'return' || kind === 'raise' || (kind === 'break' && breaks))
          return child.line === outer.line ? NaN : this.count(near, child);
        return this.jumps(near, child, breaks && !isLoop(child) && kind !== 'switch');
      }),
    );
  }
}
