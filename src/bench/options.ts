/** What a benchmark can be asked to do. It loads nothing, so a command line can declare it. */

export const PROMPTS = ['direct', 'cot', 'stateful', 'chunked'] as const;
export type PromptName = (typeof PROMPTS)[number];

export const BENCH_DEFAULTS = {
  concurrency: 4,
  chunkSteps: 25,
  /** Far more than is ever asked, and few enough that a stored run stays small. */
  maxSteps: 10_000,
  /** At 0, several samples would all be the same. */
  samplingTemperature: 0.7,
} as const;

export const BUILTIN = 'builtin';
/** The tiers of the built-in suite, by the names that stand in place of a suite's file. */
export const TIERS = {
  [BUILTIN]: { title: 'Built-in suite', sizes: [1, 3, 8] },
  'builtin:quick': { title: 'Quick built-in suite', sizes: [3] },
  'builtin:hard': { title: 'Hard built-in suite', sizes: [1, 4, 20, 100] },
} as const;
export type Tier = keyof typeof TIERS;
export const isTier = (name: string): name is Tier => Object.hasOwn(TIERS, name);
export const BUILTIN_SEED = 1;
export const LARGEST_SIZE = 100;

export interface BuiltinOptions {
  seed?: number;
  sizes?: readonly number[];
}

export const RECORD_DEFAULTS = { calls: 200, tests: 20, perFunction: 6, seconds: 300 } as const;

/** Counted from 1. */
export interface Shard {
  index: number;
  count: number;
}
