/** Wrong answers that depend on code or input which the prompt left out. */
import type { HotFunction, HotLine, Path, Trace } from '../actual';
import { CodeMap, isLoop, isTest } from '../code-map';
import { AMOUNTS, LINE_RANKINGS, RANKINGS } from '../figures';
import type { TraceVerdict, Unjudged } from '../judgement';
import { sum } from '../numbers';
import type { Prediction, Shown } from '../prediction';
import type { Run } from '../run';
import { targetFunction } from '../scope';
import { lineOf, placeOfStep, sourceOf, type Place } from '../step';
import { entryOf } from '../terms';
import { linesAt, Reliance, type Running } from './reliance';

const mayDepend = (what: string | undefined): string | undefined =>
  what && `it may depend on ${what}`;

/** A right answer stands, and so does a mistake that came before anything left out could matter. */
export function withheld(run: Run, { shown, predicted, judgement }: Prediction): Unjudged {
  if (shown === undefined || predicted === null || judgement === null) return {};
  const { actual, question } = run;
  const gaps = new Gaps(run, shown, settledSteps(run, judgement.trace));
  const found: Unjudged = {};

  if (judgement.trace?.verdict === 'wrong' && actual.trace && question) {
    const { divergence } = judgement.trace;
    const { path, threadPaths } = actual.trace;
    const at = (index: number): number => question.pathIndexes[index] ?? path.places.length;
    found.trace = divergence
      ? gaps.before(
          path,
          divergence.index === 0 ? 0 : at(divergence.index - 1),
          at(divergence.index),
        )
      : gaps.anywhere(threadPaths, ({ place }) => gaps.isTest(place));
  }
  if (judgement.outcome === 'wrong') {
    const testMissed = predicted.outcome?.test && predicted.outcome.test !== actual.outcome?.test;
    found.outcome = gaps.inOutcome() ?? mayDepend(testMissed ? shown.input?.what : undefined);
  }
  if (judgement.stdout.verdict === 'wrong') found.stdout = gaps.inOutput();
  for (const { id, quantity } of AMOUNTS) {
    const { verdict } = judgement[id];
    const byLine = LINE_RANKINGS.find((ranking) => ranking.quantity === quantity);
    if (verdict === 'too-low' || verdict === 'too-high')
      found[id] = gaps.inCost(byLine ? actual[byLine.field] : null, quantity.key);
  }
  for (const { id, field } of RANKINGS)
    if (judgement[id].verdict === 'wrong') found[id] = gaps.inLeader(actual[field]?.[0]);
  return Object.fromEntries(Object.entries(found).filter(([, reason]) => reason !== undefined));
}

/** The asked steps, by index in the path, whose frame's next step was predicted rightly. */
function settledSteps({ actual, question }: Run, verdict: TraceVerdict | null): Set<number> {
  const right = question?.pathIndexes.slice(0, verdict?.divergence?.index ?? verdict?.matched ?? 0);
  const [settled, open] = [new Set<number>(), [] as number[]];
  const depths = actual.trace?.path.depths ?? [];
  for (const index of right ?? []) {
    while (open.length > 0 && depths[open.at(-1)!]! >= depths[index]!) settled.add(open.pop()!);
    open.push(index);
  }
  return settled;
}

/** Each method gives the reason why something could not be known, if there is one. */
class Gaps {
  private readonly code: CodeMap;
  private readonly trace: Trace | null;
  /** The lines that ran and were not shown. */
  private readonly hidden: Set<Place>;
  private readonly hasUnknowns: boolean;

  constructor(
    private readonly run: Run,
    private readonly shown: Shown,
    /** The steps of the trace's path after which the prediction went the right way. */
    private readonly predicted: Set<number>,
  ) {
    this.code = new CodeMap(run.sources);
    this.trace = run.actual.trace;
    this.hidden = new Set(
      this.trace?.hits.flatMap(({ place }) => (this.isHidden(place) ? place : [])),
    );
    this.hasUnknowns = shown.unknown.length > 0 || shown.input !== undefined;
  }

  isTest(place: Place): boolean {
    return this.code.statements(place).some(isTest);
  }

  /** For a prediction that was right up to the step at `from`, and missed the one at `to`. */
  before(path: Path, from: number, to: number): string | undefined {
    const hidden = path.places.find((place, index) => index <= to && this.hidden.has(place));
    if (hidden !== undefined) return this.ranUnshown(hidden);
    if (!this.hasUnknowns) return undefined;
    const reliance = this.reliance(path, this.shown);
    for (let index = 0; index < to; index++) {
      const step = reliance.step(index, this.predicted.has(index));
      if (index >= from && step.what !== undefined) return mayDepend(step.what);
    }
    const deciding = reliance.deciding(to);
    // A prediction may leave out a loop's last test, and so part from the run at the loop itself.
    const next = path.places[to];
    if (next !== undefined && this.code.statements(next).some(isLoop))
      deciding.push(reliance.step(to, false));
    return mayDepend(deciding.find(({ what }) => what !== undefined)?.what);
  }

  /** For whatever hidden code on these paths, or a step of this sort, could decide. */
  anywhere(paths: Path[], decides: Decides): string | undefined {
    const hidden = paths.flatMap(({ places }) => places.find((at) => this.hidden.has(at)) ?? []);
    if (hidden[0] !== undefined) return this.ranUnshown(hidden[0]);
    return this.relying(paths, this.shown, decides);
  }

  inOutcome(): string | undefined {
    const { code, run, trace } = this;
    const [hidden] = this.hidden;
    if (hidden !== undefined) return this.ranUnshown(hidden);
    if (trace === null) return mayDepend(this.shown.input?.what);
    // Any statement of a test or a script may be the one that ends it.
    const isWhole = ['test', 'script'].includes(entryOf(run));
    const raised = run.actual.outcome?.kind === 'raised';
    return this.relying(this.paths(), this.shown, ({ place }, isOutermost, isLast) => {
      const kinds = code.statements(place);
      if (kinds.some(({ kind }) => kind === 'raise')) return this.isTest(place);
      const gives = kinds.some(({ kind, suspends }) => kind === 'return' || suspends);
      return this.isTest(place) || (isOutermost && (gives || isWhole)) || (isLast && raised);
    });
  }

  /** Any step may print, if only through a library. */
  inOutput(): string | undefined {
    const [hidden] = this.hidden;
    if (hidden !== undefined) return this.ranUnshown(hidden);
    if (this.shown.printing) return mayDepend(this.shown.printing);
    if (this.trace === null) return mayDepend(this.shown.unknown[0]?.what);
    return this.relying(this.paths(), this.shown, () => true);
  }

  /** `ranking` is the measured one by that cost. Without it, steps stand in for the cost. */
  inCost(ranking: HotLine[] | null, cost: 'seconds' | 'bytes'): string | undefined {
    const lines = ranking?.length
      ? ranking.map((line) => ({ place: this.placeOf(line), cost: line[cost] ?? 0 }))
      : (this.trace?.hits ?? [])
          .map(({ place, hits, threadHits }) => ({ place, cost: hits + threadHits }))
          .sort((a, b) => b.cost - a.cost);
    const hidden = lines.filter(({ place }) => this.isHidden(place));
    const total = (list: typeof lines): number => sum(list.map((line) => line.cost));
    if (hidden[0] && (hidden[0] === lines[0] || total(hidden) * 2 >= total(lines)))
      return `much of it is spent in ${this.name(hidden[0].place)}, which the prompt does not show`;
    const { input } = this.shown;
    const sized = { ...this.shown, input: input?.sizeKnown ? undefined : input };
    if (this.trace === null) return mayDepend(sized.input?.what);
    return this.relying(
      this.paths(),
      sized,
      ({ place }) =>
        !ranking?.length || place === lines[0]?.place || this.code.statements(place).some(isLoop),
    );
  }

  inLeader(leader: HotLine | HotFunction | undefined): string | undefined {
    if (leader === undefined) return undefined;
    const { code } = this;
    const place = this.placeOf(leader);
    const whole = 'name' in leader ? code.header(place) : undefined;
    const body = whole ? code.body(place, whole).map(({ line }) => code.beside(place, line)) : [];
    const hidden = [place, ...body.filter((at) => this.hidden.has(at))].find((at) =>
      this.isHidden(at),
    );
    return hidden === undefined
      ? undefined
      : `the true leader is in ${this.name(body[0] ?? hidden)}, which the prompt does not show`;
  }

  private relying(paths: Path[], shown: Shown, decides: Decides): string | undefined {
    for (const path of this.hasUnknowns ? paths : []) {
      const reliance = this.reliance(path, shown);
      for (let index = 0; index < path.places.length; index++) {
        const step = reliance.step(index, path === this.trace?.path && this.predicted.has(index));
        if (step.what === undefined) continue;
        const { stack } = reliance;
        const isLast = index === path.places.length - 1;
        const at = stack.findIndex(
          (each, depth) =>
            each.what && !each.settled && decides(each, depth === 0, isLast && each === step),
        );
        if (at >= 0) return mayDepend(stack[at]!.what);
      }
    }
    return undefined;
  }

  private reliance(path: Path, shown: Shown): Reliance {
    const { code, run } = this;
    return new Reliance(code, path, shown, targetFunction(run), entryOf(run) === 'paused');
  }

  private paths(): Path[] {
    return this.trace ? [this.trace.path, ...this.trace.threadPaths] : [];
  }

  private isHidden(place: Place): boolean {
    return !linesAt(this.code, place).every((line) => isShown(this.run, this.shown, line));
  }

  private placeOf({ file, line }: HotLine | HotFunction): Place {
    return placeOfStep(`${file}:${line}`, this.run.sources) ?? 0;
  }

  private name(place: Place): string {
    const file = this.run.sources[sourceOf(place)]?.file;
    const owner = this.code.owner(place);
    const isWhole = owner && !isShown(this.run, this.shown, this.code.beside(place, owner.line));
    return isWhole ? `${owner.name} in ${file}` : `line ${lineOf(place)} of ${file}`;
  }

  private ranUnshown(place: Place): string | undefined {
    return mayDepend(`${this.name(place)}, which the prompt does not show`);
  }
}

type Decides = (step: Running, isOutermost: boolean, isLast: boolean) => boolean;

export function isShown({ sources }: Run, { lines }: Shown, place: Place): boolean {
  const ranges = lines.find(({ file }) => file === sources[sourceOf(place)]?.file)?.ranges ?? [];
  return ranges.some(([from, to]) => lineOf(place) >= from && lineOf(place) <= to);
}
