import type { Arguments } from './arguments';
import type { Draw } from './draw';

/** Rounds of a program's main loop, for about 400 steps at size 1 and 100,000 at size 100. */
const rounds = (d: Draw, size: number, stepsEach: number): number =>
  d.about((400 * size ** 1.2) / stepsEach);

/** Where a program's own generator starts. It would never leave 65,536. */
const state = (d: Draw): number => d.int(1, 65_535);

/** How to call each program of the hard tier. */
export const HARD_ARGUMENTS: Record<string, Arguments> = {
  'best-move': (d, n) => [state(d), rounds(d, n, 130), 3],
  'drop-sand': (d, n) => [d.ints(25, 1, 3), 5, rounds(d, n, 40)],
  'join-groups': (d, n) => [state(d), rounds(d, n, 16), d.int(9, 13)],
  'mend-brackets': (d, n) => [state(d), rounds(d, n, 9)],
  'pack-phrases': (d, n) => [state(d), rounds(d, n, 7), d.int(14, 24)],
  'page-faults': (d, n) => [state(d), rounds(d, n, 8), d.int(4, 5)],
  'place-queens': (d, n) => [d.ints(10, 0, 9), rounds(d, n, 15)],
  'probe-table': (d, n) => [state(d), rounds(d, n, 13), d.pick(11, 13, 17)],
  'run-lift': (d, n) => [state(d), rounds(d, n, 10), d.pick(7, 8, 9)],
  'run-machine': (d, n) => [d.ints(12, 0, 96), rounds(d, n, 7)],
  'run-queues': (d, n) => [state(d), rounds(d, n, 12), d.int(11, 19)],
  'walk-ant': (d, n) => [d.list(5, () => d.word(7, '012')), rounds(d, n, 8)],
};
