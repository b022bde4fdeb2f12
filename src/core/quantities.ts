/** What a call costs: how each quantity is written, and when there is too little to judge. */
import { formatBytes, formatSeconds } from './format';
import { JUDGEABLE_SECONDS } from './limits';

export interface Quantity {
  /** Its name in the plural, and its field in a ranked line or function. */
  key: 'bytes' | 'seconds';
  noun: string;
  format: (amount: number) => string;
  /** What it may be written in, in lower case, each with its size. */
  units: readonly [RegExp, number][];
  /** The units that end a label in a reply, as in "time_ms". */
  labelUnits: readonly string[];
  /** For a person who types one. */
  hint: { units: string; examples: string };
  /** When both sides are under this, the difference between them is noise. */
  judgeable: (runtime: { memoryFloorBytes: number }) => number;
  /** Both sides are raised to `floor` before a log is taken. A benchmark fits logs of `unit`s. */
  log: { floor: number; unit: number };
  /** Where a chart's log axis ends. */
  axis: readonly [least: number, most: number];
  /** These continue "a call that … 1 MB" and "no line …". */
  verbs: { call: string; line: string };
}

export const BYTES: Quantity = {
  key: 'bytes',
  noun: 'memory',
  format: formatBytes,
  units: [
    [/^(b|bytes?)$/, 1],
    [/^(kb|kilobytes?)$/, 1e3],
    [/^(mb|megabytes?)$/, 1e6],
    [/^(gb|gigabytes?)$/, 1e9],
    [/^kib$/, 2 ** 10],
    [/^mib$/, 2 ** 20],
    [/^gib$/, 2 ** 30],
  ],
  labelUnits: ['bytes', 'kb', 'mb'],
  hint: { units: 'B, kB or MB', examples: '200 B or 1.5 MB' },
  judgeable: ({ memoryFloorBytes }) => memoryFloorBytes,
  log: { floor: 10_000, unit: 1 },
  axis: [1, 1e11],
  verbs: { call: 'holds', line: 'allocated' },
};

export const SECONDS: Quantity = {
  key: 'seconds',
  noun: 'time',
  format: formatSeconds,
  units: [
    [/^(s|secs?|seconds?)$/, 1],
    [/^(ms|milliseconds?)$/, 1e-3],
    [/^([uµμ]s|microseconds?)$/, 1e-6],
    [/^(ns|nanoseconds?)$/, 1e-9],
    [/^(mins?|minutes?)$/, 60],
  ],
  labelUnits: ['seconds', 'ms'],
  hint: { units: 'us, ms or s', examples: '5 µs or 20 ms' },
  judgeable: () => JUDGEABLE_SECONDS,
  log: { floor: 0.00001, unit: 0.001 },
  axis: [1e-9, 1e5],
  verbs: { call: 'takes', line: 'took time' },
};

/** NaN if it is no unit of that quantity. */
export const sizeOfUnit = ({ units }: Quantity, unit: string): number =>
  units.find(([form]) => form.test(unit))?.[1] ?? NaN;
