/** The gate for counts and checkpoints. It goes line by line, so that no mistake hides behind another's excuse. */
import type { MeasuredCheckpoint, Trace } from '../actual';
import { CodeMap, isLoop, isTest } from '../code-map';
import type { CheckpointVerdict, CountedLine, Unjudged } from '../judgement';
import { countsOf } from '../lists';
import type { Prediction, Shown } from '../prediction';
import type { Question, Run } from '../run';
import { targetFunction } from '../scope';
import { checkpointsFrom } from '../score/checkpoints';
import { countsFrom, isMiscounted } from '../score/counts';
import { lineOf, placeOfStep, sourceOf, type Place } from '../step';
import { SCOPES } from '../vocabulary';
import { chanceDecides } from './chance';
import { linesAt, Reliance } from './reliance';
import { holds, isInScope, reasonOf } from './unseen';
import { isShown } from './withheld';

/** A count this high that was the same in every run is not so by luck. */
const STEADY_COUNT = 10;

/** From the step with this index in the path on, the call's way could not be known. */
interface Doubt {
  from: number;
  reason: string;
}

/** The prediction with each such count and value made neutral, and the figures that this leaves open. */
export function excuseWholeCall(run: Run, prediction: Prediction): [Prediction, Unjudged] {
  const { judgement, shown } = prediction;
  const { question, actual } = run;
  if (judgement === null || question === null || actual.trace === null) return [prediction, {}];
  const excuses = new Excuses(run, actual.trace, question, shown);
  const [scores, verdicts, unjudged] = [{ ...prediction.scores }, { ...judgement }, {} as Unjudged];

  if (judgement.counts.lines.length > 0) {
    let reason = excuses.ofAllCounts();
    const lines = judgement.counts.lines.map((line): CountedLine => {
      const place = placeOfStep(`${line.file}:${line.line}`, run.sources)!;
      // A line that was not shown was not asked.
      if (excuses.isHidden(place) && line.verdict !== 'right')
        return { ...line, verdict: 'not-judged', reason: 'the prompt does not show the line' };
      const own = excuses.ofCount(line, place);
      reason ??= own;
      return own ? { ...line, verdict: 'not-judged', reason: own } : line;
    });
    const judged = countsFrom(lines);
    verdicts.counts = judged.verdict;
    Object.assign(scores, judged.scores);
    if (lines.every(({ verdict }) => verdict === 'not-judged'))
      reason ??= 'the prompt shows none of the lines that ran';
    if (reason && judged.verdict.verdict !== 'wrong') unjudged.counts = reason;
  }

  if (judgement.checkpoints.items.length > 0) {
    let reason: string | undefined;
    const items = judgement.checkpoints.items.map((item, index): CheckpointVerdict => {
      const own = excuses.ofCheckpoint(item, actual.checkpoints![index]!);
      if (item.verdict === 'wrong') reason ??= own;
      return own ? { id: item.id, verdict: 'not-judged', reason: own } : item;
    });
    const judged = checkpointsFrom(items);
    verdicts.checkpoints = judged.verdict;
    Object.assign(scores, judged.scores);
    if (judged.verdict.verdict === 'not-scored')
      reason ??= items.find((item) => item.reason)?.reason ?? 'the call comes to none of them';
    if (reason && judged.verdict.verdict !== 'wrong') unjudged.checkpoints = reason;
  }
  return [{ ...prediction, scores, judgement: verdicts }, unjudged];
}

/** Why the counts are only those so far, if they are. */
export function whyCountsAreShort({
  actual: { trace, outcome },
  question,
}: Run): string | undefined {
  if (outcome?.kind === 'timeout') return 'the call was stopped before it ended';
  if (outcome?.kind === 'crashed') return 'the call crashed';
  if (trace?.running) return 'the call had not ended';
  const whole = SCOPES.slice(0, SCOPES.findIndex((name) => name === trace?.wholeScope) + 1);
  const isShort = trace?.partial && !whole.some((name) => name === question?.scope);
  return isShort ? 'recording stopped before the call ended' : undefined;
}

/** Each method gives the reason why something cannot be held against the answer, if there is one. */
class Excuses {
  private readonly code: CodeMap;
  private readonly counts = new Map<number, Map<Place, number>>();
  private withheld?: { doubt?: Doubt; reliance?: Reliance; what?: string };

  constructor(
    private readonly run: Run,
    private readonly trace: Trace,
    private readonly question: Question,
    private readonly shown: Shown | undefined,
  ) {
    this.code = new CodeMap(run.sources);
  }

  isHidden(place: Place): boolean {
    const { code, run, shown } = this;
    if (shown === undefined || code.text(place) === undefined) return false;
    return !linesAt(code, place).every((line) => isShown(run, shown, line));
  }

  /** Even an answer that agrees on every line may be wrong. */
  ofAllCounts(): string | undefined {
    const { run, trace } = this;
    if (trace.recorder === 'debugger') return "a debugger's own stops are no counts of steps";
    const hole = trace.unseen?.find((each) => isInScope(run, each));
    const { chance } = run.actual;
    const varies = chance?.seen && this.chanceInPath() && (chance.lines?.length ?? 1) > 0;
    return (
      whyCountsAreShort(run) ??
      (hole && reasonOf(hole)) ??
      (varies ? this.chanceInPath()!.reason : undefined)
    );
  }

  ofCount(line: CountedLine, place: Place): string | undefined {
    const { run, trace } = this;
    if (trace.recorder === 'debugger') return this.ofAllCounts();
    const short = whyCountsAreShort(run);
    if (!isMiscounted(line)) return short;
    if (this.code.text(place) === undefined) return undefined;
    const predicted = line.predicted!;
    if (predicted > line.actual) {
      const hole = trace.unseen?.find((each) => holds(run, each, `${line.file}:${line.line}`));
      if (short ?? hole) return short ?? reasonOf(hole!);
      if (trace.undercounted?.includes(place)) return 'the debugger does not stop at every step';
    }
    const { chance } = run.actual;
    const isSteady = chance?.lines?.includes(place) === false && line.actual >= STEADY_COUNT;
    // No count can be below the steps that the line took before any doubt began.
    const doubts = [isSteady ? undefined : this.chanceInPath(), this.leftOut().doubt];
    return doubts.find(
      (doubt) =>
        doubt && predicted + 1 >= this.stepsBefore(doubt.from, place) && !this.isPast(place, doubt),
    )?.reason;
  }

  ofCheckpoint({ id, verdict }: CheckpointVerdict, real: MeasuredCheckpoint): string | undefined {
    if (real.chance && (verdict === 'wrong' || (verdict === 'right' && real.chance.seen)))
      return `${chanceDecides(real.chance)} its value`;
    const asked = this.question.checkpoints?.find((each) => each.id === id);
    if (verdict !== 'wrong' || asked === undefined) return undefined;
    const place = placeOfStep(asked.line, this.run.sources)!;
    if (this.isHidden(place)) return `the prompt does not show ${this.name(place)}`;
    const { doubt, reliance, what } = this.leftOut();
    const step = asked.visit === 'last' ? null : real.step;
    if (doubt && (step ?? Infinity) > doubt.from && !this.isPast(place, doubt)) return doubt.reason;
    return what && real.state === 'value' && reliance?.reliesOn(asked.name.split('.'))
      ? `it may depend on ${what}`
      : undefined;
  }

  private chanceInPath(): Doubt | undefined {
    const { chance } = this.run.actual;
    if (chance === undefined) return undefined;
    const { step, threads, ending, lines } = chance;
    if (step === null && !threads && !ending && !lines?.length) return undefined;
    const { pathIndexes } = this.question;
    const from = pathIndexes[step ?? Infinity] ?? pathIndexes.at(-1) ?? 0;
    return { from, reason: `${chanceDecides(chance)} how often lines run` };
  }

  /** Where code that was not shown first runs, or a test first reads a value that was not given. */
  private leftOut(): NonNullable<Excuses['withheld']> {
    if (this.withheld) return this.withheld;
    const { code, run, shown, trace } = this;
    const found: Excuses['withheld'] = (this.withheld = {});
    if (shown === undefined) return found;
    const { places } = trace.path;
    const hidden = new Set(trace.hits.flatMap(({ place }) => (this.isHidden(place) ? place : [])));
    if (hidden.size > 0) {
      // It may have run on another thread, or after the steps that were kept.
      const from = Math.max(
        0,
        places.findIndex((place) => hidden.has(place)),
      );
      const place = hidden.has(places[from]!) ? places[from]! : [...hidden][0]!;
      found.doubt = {
        from,
        reason: `it may depend on ${this.name(place)}, which the prompt does not show`,
      };
    }
    if (shown.unknown.length === 0 && shown.input === undefined) return found;
    for (const path of [trace.path, ...trace.threadPaths]) {
      const reliance = new Reliance(code, path, shown, targetFunction(run), false);
      found.reliance ??= reliance;
      const end = path === trace.path ? (found.doubt?.from ?? places.length) : path.places.length;
      for (let index = 0; index < end; index++) {
        if (reliance.step(index, false).what === undefined) continue;
        found.what ??= reliance.stack.at(-1)!.what;
        const test = reliance.stack.find(
          ({ place, what }) => what && code.statements(place).some(isTest),
        );
        if (test === undefined) continue;
        found.doubt = {
          from: path === trace.path ? index : 0,
          reason: `it may depend on ${test.what}`,
        };
        return found;
      }
    }
    return found;
  }

  /** Whether the called function, entered once, had left this line of its own behind for good. */
  private isPast(place: Place, { from }: Doubt): boolean {
    const { code, trace } = this;
    const { places, depths, entries } = trace.path;
    const now = places[depths.findLastIndex((depth, index) => depth === 1 && index <= from)];
    if (now === undefined || now <= place || code.owner(now) !== code.owner(place)) return false;
    const owner = code.owner(place);
    const calls = entries.filter((index) => code.owner(places[index]!) === owner);
    const comesBack = code
      .ancestors(now)
      .some((loop) => isLoop(loop) && code.within(now, loop, place));
    const { hits = 0, threadHits = 0 } = trace.hits.find((line) => line.place === place) ?? {};
    return calls.length === 1 && !comesBack && hits + threadHits === this.stepsBefore(from, place);
  }

  private stepsBefore(index: number, place: Place): number {
    if (!this.counts.has(index))
      this.counts.set(index, countsOf(this.trace.path.places.slice(0, index)));
    return this.counts.get(index)!.get(place) ?? 0;
  }

  private name(place: Place): string {
    return `line ${lineOf(place)} of ${this.run.sources[sourceOf(place)]?.file}`;
  }
}
