/** Asks about one call at several sizes: the user's own, or those that a search finds. */
import { InputError, isAboutTheCall } from '../core/errors';
import { formatCount } from '../core/format';
import { DEFAULTS } from '../core/limits';
import type { Run } from '../core/run';
import { isScript } from '../core/script';
import type { Sizes } from '../core/sizes';
import { badCallIn } from '../core/unreached';
import { languageOf } from '../languages/registry';
import type { TargetSpec } from '../languages/target';
import { askingAhead, askingOnce, mayRepeat } from '../observe/repeats';
import type { Asker } from '../predict/asker';
import { addPredictions, check, type CheckOptions } from '../check/check';
import { between, Grower, triedOf } from '../check/size/grow';
import {
  byVariable,
  callIn,
  leavesFree,
  waysToGrow,
  type CallText,
  type Way,
} from '../check/size/ways';
import { edgeOf, type Point } from './failure';
import { STUDY_FORMAT, type Cliff } from './study';

export interface CliffOptions extends CheckOptions {
  /** The most sizes that a search asks each model about. */
  requests?: number;
}

/** A search goes on between a right and a failed size until they and their steps are this close. */
const CLOSE = 1.3;

/** Refuses a call that is the same at every size. */
export function requireSize(
  { setup, call }: Pick<TargetSpec, 'setup' | 'call'>,
  name: string,
): void {
  if (`${setup ?? ''} ${call ?? ''}`.split(/[^\p{L}\p{N}_$]+/u).includes(name)) return;
  throw new InputError(
    'bad-option',
    `Neither the call nor its set-up uses ${name}.`,
    `Put ${name} where the size goes, as in f(${name}).`,
  );
}

const noSize = (problem: string): InputError =>
  new InputError('bad-option', problem, 'Write a call with n where its size goes, as in f(n).');

/**
 * With no `values`, the sizes are searched for. And if the call then has no free variable of that
 * name, so is its size. Whatever ends the study early, it keeps the answers so far.
 */
export async function findCliff(
  spec: TargetSpec,
  { name, values }: Sizes,
  askers: readonly Asker[],
  options: CliffOptions = {},
): Promise<Cliff> {
  if (isScript(spec))
    throw noSize(
      'A script or a cell has no size that can be made larger, but a call of its function may.',
    );
  const study = new CliffStudy(spec, name, askers, options);
  const { cliff } = study;
  try {
    cliff.stopped = (await (values.length > 0 ? study.askAt(values) : study.search())) ?? null;
  } catch (error) {
    const cancelled = options.signal?.aborted;
    if (cliff.points.length === 0 || !(cancelled || isAboutTheCall(error))) throw error;
    cliff.stopped = cancelled
      ? `It was cancelled at ${study.label}.`
      : `At ${study.label} the call could not begin. ${(error as Error).message}`;
  }
  return cliff;
}

/** Its two ways of working each give why they stopped early, if they did. */
class CliffStudy {
  readonly cliff: Cliff;
  label = '';

  constructor(
    private spec: TargetSpec,
    name: string,
    private readonly askers: readonly Asker[],
    private options: CliffOptions,
  ) {
    const cap = options.ask ?? DEFAULTS.cliffAsk;
    this.cliff = { format: STUDY_FORMAT, kind: 'cliff', name, cap, points: [], stopped: null };
  }

  private get given(): CallText {
    return { setup: this.spec.setup ?? '', call: this.spec.call ?? '' };
  }

  async askAt(sizes: readonly number[]): Promise<string | undefined> {
    const { name, points } = this.cliff;
    requireSize(this.spec, name);
    const way = byVariable(this.given, name, languageOf(this.spec.file));
    const later = (runs: number): number => (sizes.length - points.length - 1) * (runs + 1);
    const confirmRepeat = askingAhead(this.options.confirmRepeat, later);
    this.options = { ...this.options, confirmRepeat };
    for (const size of sizes) {
      const last = points.at(-1);
      if (last && !(await mayRepeat(last.run, 1, confirmRepeat)))
        return `The call has side effects, and running it at ${name} = ${size} was declined.`;
      const { outcome } = (await this.add(way, size)).run.actual;
      if (outcome?.kind === 'timeout' || outcome?.kind === 'crashed')
        return `At ${this.label} the call ${outcome.kind === 'timeout' ? 'timed out' : 'crashed'}.`;
    }
    return undefined;
  }

  async search(): Promise<string | undefined> {
    const { name, points } = this.cliff;
    const { confirmRepeat: confirm, requests = DEFAULTS.cliffRequests } = this.options;
    // Nobody knows how many runs a search will take.
    const confirmRepeat = confirm && askingOnce((effects) => confirm(effects, Infinity));
    this.options = { ...this.options, confirmRepeat };
    const language = languageOf(this.spec.file);
    const { inputs } = await language.syntax();
    const isNamed = name !== 'n' || leavesFree(this.given, name, inputs);
    if (isNamed) requireSize(this.spec, name);
    if (!isNamed && this.spec.test !== undefined) {
      const tested = await check(this.spec, [], { ...this.options, only: ['trace'] });
      const made = callIn(tested);
      if (!made)
        throw noSize("The test's call cannot be written out, so it cannot be made larger.");
      this.spec = { ...this.spec, ...made, test: undefined };
      if (!(await mayRepeat(tested, 1, confirmRepeat)))
        throw new InputError(
          'bad-option',
          'The test has side effects, and a search must repeat its call.',
          'Agree to that, or choose another call.',
        );
    }
    const ways = isNamed
      ? [byVariable(this.given, name, language)]
      : waysToGrow(this.given, inputs);
    if (ways[0] === undefined) throw noSize('The call has no number, list or text to make larger.');

    const first = await this.measure(ways[0].at(ways[0].size)!);
    if (!(await mayRepeat(first, 1, confirmRepeat))) {
      await this.add(ways[0], ways[0].size, first);
      return 'The call has side effects, and running it at other sizes was declined.';
    }
    const grower = new Grower(this.spec, first, DEFAULTS.maxSteps, this.options);
    const way = isNamed ? ways[0] : await grower.choose(ways);
    if (way === undefined)
      throw noSize('No larger input that was tried made the call take more steps.');
    this.cliff.search = { what: way.what, requests, mostSteps: DEFAULTS.maxSteps };

    let last = await this.add(way, way.size, first);
    let stopped: string | undefined;
    for (;;) {
      if (last.run.predictions.every(({ errorKind }) => errorKind === 'endpoint'))
        return `At ${this.label} no reply came.`;
      const edges = this.askers.map((_, index) => edgeOf(points, index));
      const mustGrow = stopped === undefined && edges.some(({ failed }) => !failed);
      const inner = edges
        .map((edge) => sizeWithin(edge, points))
        .find((size) => size !== undefined);
      if (!mustGrow && inner === undefined) return stopped;
      if (points.length >= requests) return `The budget of ${requests} requests ran out.`;
      const largest = points.at(-1)!;
      const size = mustGrow ? await grower.next(way, triedOf(largest.size, largest.run)) : inner;
      if (size !== undefined) last = await this.add(way, size);
      else
        stopped = `No larger call was found that takes more steps, within ${formatCount(DEFAULTS.maxSteps)} steps, a few seconds and what a prompt can show.`;
    }
  }

  private async measure({ setup, call }: CallText): Promise<Run> {
    const { cliff, options } = this;
    const run = await check({ ...this.spec, setup, call: call || undefined }, [], {
      ...options,
      only: ['trace'],
      crossCheck: true,
      explain: true,
      ask: cliff.cap,
      // A scope that narrowed as the call grew would make the question easier part-way.
      scope: cliff.points[0]?.run.question?.scope ?? options.scope,
      onProgress: this.onProgress,
    });
    const badCall = badCallIn(run);
    if (badCall) throw badCall;
    return run;
  }

  private async add(way: Way, size: number, measured?: Run): Promise<Point> {
    const { name, points } = this.cliff;
    this.label = `${name} = ${size}`;
    const watchers = { signal: this.options.signal, onProgress: this.onProgress };
    const run = measured ?? (await this.measure(way.at(size)!));
    const point = { size, run: await addPredictions(run, this.askers, watchers) };
    points.push(point);
    points.sort((a, b) => a.size - b.size);
    return point;
  }

  private readonly onProgress = (status: string): void =>
    this.options.onProgress?.(this.label ? `${this.label}: ${status}` : status);
}

/** A size not yet asked, below the smallest failure, if a much smaller call could lie there. */
function sizeWithin({ failed }: { failed?: Point }, points: readonly Point[]): number | undefined {
  if (failed === undefined) return undefined;
  const below = points[points.indexOf(failed) - 1];
  const steps = (point?: Point): number => point?.run.actual.trace?.projectSteps ?? 0;
  const low = below?.size ?? 0;
  const isFar = steps(failed) > steps(below) * CLOSE || failed.size > low * CLOSE;
  return isFar ? between(low, failed.size) : undefined;
}
