/** Makes a found input larger, until the changed lines take a measurable part of its time. */
import { Climber, firstTaking, SECONDS, waysToEnlarge, type Rung } from '../../check/offers/climb';
import type { Way } from '../../check/size/ways';
import { isAboutTheCall } from '../../core/errors';
import { DEFAULTS, JUDGEABLE_SECONDS } from '../../core/limits';
import { sum } from '../../core/numbers';
import type { Syntax } from '../../languages/language';
import type { PassRunner, RunOptions } from '../../observe/pass-runner';
import { SIDES, type Input, type Side } from '../format';
import type { Versions } from '../versions/types';
import { isIn, type Target } from './aim';
import type { Candidate, Candidates } from './candidates';

export interface Sized {
  input: Input;
  /** What it was made from. */
  candidate: Candidate;
  /** Of a version's time: the share on its changed lines, and the share within the target. */
  onLines: number;
  inTarget: number;
}

/** With this share of the time on them, a change to the lines shows in the whole. */
export const MEASURABLE = 0.1;
/** Under the guard, which slows a call: one that is long enough, and the most for a far larger one. */
const TIMED_SECONDS = 0.02;
/** A benchmark has the size that its authors chose, so it is taken if it can be profiled at all. */
const BENCHMARK_SECONDS = 0.003;
const FAR = { seconds: 0.8, ways: 2 };
const MOST = { candidates: 4, ways: 5, climbs: 8, profiles: 4 };

/** For all the targets of one review. It allows for a busy machine, as the user's timeout does. */
export const growingSeconds = ({ timeoutSeconds }: RunOptions): number =>
  timeoutSeconds ?? DEFAULTS.timeoutSeconds;

const weightOf = ({ onLines, inTarget }: Sized): number => onLines + inTarget / 20;

export class Grower {
  /** Time ended while there was more to try. */
  ranOut = false;
  /** The best first. */
  private readonly found: Sized[] = [];
  private stopAt = 0;
  private climbs = 0;
  private profiled = 0;
  private wentFar = false;

  constructor(
    private readonly target: Target,
    private readonly candidates: Candidates,
    private readonly versions: Versions,
    private readonly syntax: Syntax,
    private readonly passes: PassRunner,
  ) {}

  /** The best that these can be made into. Undefined if none takes long enough at any size. */
  async best(from: readonly Candidate[], seconds: number): Promise<Sized | undefined> {
    [this.stopAt, this.climbs, this.profiled] = [performance.now() + seconds * 1000, 0, 0];
    for (const candidate of from.slice(0, MOST.candidates))
      if (this.mayClimb() && candidate.trials.new?.ending === 'returned')
        await this.grow(candidate);
    return this.found[0];
  }

  private isDone(): boolean {
    if ((this.found[0]?.onLines ?? 0) >= MEASURABLE) return true;
    return (this.ranOut = performance.now() > this.stopAt);
  }

  private mayClimb(): boolean {
    return !this.isDone() && this.climbs < MOST.climbs && this.profiled < MOST.profiles;
  }

  /** With a deadline for each call that leaves room for a busy machine, as the user's timeout does. */
  private run<Result>(side: Side, seconds: number, work: () => Promise<Result>): Promise<Result> {
    const slowness = Math.max(1, this.passes.timeoutSeconds / DEFAULTS.timeoutSeconds);
    return this.candidates.calls[side].patiently(6 * seconds * Math.sqrt(slowness), work);
  }

  private async grow(candidate: Candidate): Promise<void> {
    const { input, trials, origin } = candidate;
    if (trials.old.seconds >= (origin === 'benchmark' ? BENCHMARK_SECONDS : SECONDS.most))
      await this.weigh(input, candidate);
    const { calls } = this.candidates;
    const count = this.candidates.counter(this.target, 'old');
    const climber = new Climber(calls.old, count, this.passes.options.onProgress, this.stopAt);
    const ways = waysToEnlarge(input, this.versions.projects.old, this.syntax.inputs);
    const growing: Way[] = [];
    for (const way of ways.slice(0, MOST.ways)) {
      if (!this.mayClimb()) break;
      this.climbs++;
      const rungs = await this.run('old', SECONDS.most, () => climber.climb(way));
      const rung = await this.within(SECONDS.most * 2, rungs, candidate);
      if (rung === undefined || rung.seconds < SECONDS.least) continue;
      if (await this.weigh(rung, candidate)) growing.push({ ...way, size: rung.size });
    }
    // A cost that grows faster than the rest, such as that of `shift` on a long list, shows late.
    if (this.wentFar || (this.found[0]?.inTarget ?? 0) < MEASURABLE) return;
    for (const way of growing.slice(-FAR.ways).reverse()) {
      if (this.isDone()) return;
      this.wentFar = true;
      const rungs = await this.run('old', FAR.seconds, () => climber.climb(way, FAR.seconds));
      const rung = await this.within(FAR.seconds, rungs.slice(-1), candidate);
      if (rung) await this.weigh(rung, candidate, MEASURABLE);
    }
  }

  /** The first rung that is long enough in either version, of those that the new one can run too. */
  private async within(
    seconds: number,
    rungs: readonly Rung[],
    { trials }: Candidate,
  ): Promise<Rung | undefined> {
    if (rungs.length === 0) return undefined;
    const calls = this.candidates.calls.new;
    const count = this.candidates.counter(this.target, 'new');
    const lower = rungs.slice(0, rungs.indexOf(firstTaking(TIMED_SECONDS, rungs)) + 1);
    const tried = await this.run('new', seconds, () => calls.run(lower, seconds));
    const least = Math.min(count(trials.new), 1);
    // If only the new version raises at that size, the review is to find it.
    const fitting = tried.flatMap((one, at) =>
      one.ending === 'raised' || (one.ending === 'returned' && count(one) >= least)
        ? { ...lower[at]!, seconds: Math.max(lower[at]!.seconds, one.seconds) }
        : [],
    );
    return fitting.length > 0 ? firstTaking(TIMED_SECONDS, fitting) : undefined;
  }

  /** Keeps the input if it takes long enough to tell where its time goes. */
  private async weigh({ setup, call }: Input, candidate: Candidate, least = 0): Promise<boolean> {
    const input = { setup, call };
    let best: Sized | undefined;
    this.profiled++;
    for (const side of SIDES) {
      const hasLines = this.candidates.changedIn(this.target, side).length > 0;
      if (best && (!hasLines || best.onLines >= MEASURABLE)) break;
      const shares = await this.profile(input, side);
      const sized = shares && { input, candidate, ...shares };
      if (sized && (!best || weightOf(sized) > weightOf(best))) best = sized;
    }
    if (best === undefined || best.onLines < least) return false;
    this.found.push(best);
    this.found.sort((a, b) => weightOf(b) - weightOf(a));
    return true;
  }

  private async profile(
    { setup, call }: Input,
    side: Side,
  ): Promise<Pick<Sized, 'onLines' | 'inTarget'> | undefined> {
    const { target, passes } = this;
    passes.say('Seeing how much of the time the changed lines take');
    const entry = { kind: 'call', call, setup: setup || null, function: null } as const;
    const request = {
      pass: 'profile',
      entry,
      options: { seconds: TIMED_SECONDS, rough: true },
    } as const;
    const result = await passes
      .run(this.versions.projects[side], request)
      .catch((error: unknown) => {
        if (!isAboutTheCall(error)) throw error;
      });
    const profile = result?.sent.profile.at(-1);
    if (profile === undefined || profile.seconds < JUDGEABLE_SECONDS) return undefined;
    const file = target.pair.file[side];
    const changed = this.candidates.changedIn(target, side);
    const shareOf = (parts: { seconds: number }[]): number =>
      Math.min(1, sum(parts.map(({ seconds }) => seconds)) / profile.seconds);
    const { frames = [], stacks = [] } = profile.stacks ?? {};
    const isTarget = frames.map((one) => one.file === file && isIn(target, side, one.line));
    return {
      onLines: shareOf(
        profile.lines.filter((one) => one.file === file && changed.includes(one.line)),
      ),
      inTarget: shareOf(stacks.filter((stack) => stack.frames.some((at) => isTarget[at]))),
    };
  }
}
