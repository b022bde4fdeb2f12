/** Samples a short call that fills a library's cache, so that only a new process repeats it truly. */
import { groupBy } from '../core/lists';
import { sum } from '../core/numbers';
import type { MessagesOf } from '../languages/protocol';
import type { Observation } from './observation';

type Sampled = MessagesOf<'profile'>['profile'];

const ENOUGH_SAMPLES = 200;
const MOST = { processes: 8, seconds: 1.5 };

/** In a runtime that compiles as it runs, nearly every first call is slower, with no cache. */
export const fillsCache = ({ run, entry }: Observation): boolean =>
  entry.kind === 'script' ||
  (run.actual.timing?.method === 'new-process' && run.runtime.compiling === undefined);

/** Adds the samples of more processes, while there are few. `sample` gives a string if it fails. */
export async function withMoreSamples(
  first: Sampled,
  sample: () => Promise<Sampled | string>,
): Promise<Sampled> {
  const [all, stopAt] = [[first], performance.now() + MOST.seconds * 1000];
  const areFew = (): boolean => sum(all.map(({ samples = Infinity }) => samples)) < ENOUGH_SAMPLES;
  while (areFew() && all.length < MOST.processes && performance.now() < stopAt) {
    const again = await sample();
    if (typeof again === 'string') break;
    all.push(again);
  }
  return all.length === 1 ? first : meanOf(all);
}

function meanOf(all: Sampled[]): Sampled {
  const mean = (amounts: number[]): number => sum(amounts) / all.length;
  const byLine = groupBy(
    all.flatMap(({ lines }) => lines),
    ({ file, line }) => `${line} ${file}`,
  );
  const stacks: NonNullable<Sampled['stacks']> = { frames: [], stacks: [] };
  for (const own of all.flatMap((each) => each.stacks ?? [])) {
    const before = stacks.frames.length;
    stacks.frames.push(...own.frames);
    for (const { frames, seconds } of own.stacks)
      stacks.stacks.push({ frames: frames.map((at) => at + before), seconds: mean([seconds]) });
  }
  return {
    seconds: mean(all.map(({ seconds }) => seconds)),
    samples: sum(all.map(({ samples = 0 }) => samples)),
    lines: [...byLine.values()].map((same) => ({
      ...same[0]!,
      seconds: mean(same.map(({ seconds }) => seconds)),
      waited: mean(same.map(({ waited = 0 }) => waited)),
    })),
    stacks,
  };
}
