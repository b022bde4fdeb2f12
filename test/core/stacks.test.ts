import { expect, test } from 'vitest';
import { CallTree, type Frame } from '../../src/core/actual';
import { sum } from '../../src/core/numbers';
import type { Source } from '../../src/core/outline';
import { callTreeOf, MOST_DEPTH, MOST_NODES } from '../../src/core/stacks';
import { scaledTo } from '../../src/observe/profile';
import { seededRandom } from '../../src/core/random';

/** Function `fN` is on line 2N + 1, and its one statement on the next. */
const COUNT = 30;
const numbers = [...Array(COUNT).keys()];
const lines = (line: number) => ({ line, startLine: line, headerEnd: line, parent: null });
const SOURCE: Source = {
  file: 'a.py',
  text: '',
  outline: {
    clauses: [],
    functions: numbers.map((n) => ({ name: `f${n}`, ...lines(2 * n + 1), endLine: 2 * n + 2 })),
    statements: numbers.map((owner) => ({
      ...{ kind: 'simple' as const, owner, calls: [], endLine: 2 * owner + 2 },
      ...lines(2 * owner + 2),
    })),
  },
};
const frames: Frame[] = [
  ...numbers.map((n): Frame => ({ kind: 'project', name: `f${n}`, file: 'a.py', line: 2 * n + 1 })),
  ...numbers.map((n): Frame => ({ kind: 'library', name: `lib${n}`, file: '/lib.py', line: n })),
];
const costOf = (n: number, cost: number) => ({ file: 'a.py', line: 2 * n + 2, cost });

function stacksIn(tree: CallTree): Frame[][] {
  const stacks: Frame[][] = [];
  for (const { parent, frame } of tree.nodes)
    stacks.push([...(stacks[parent ?? -1] ?? []), tree.frames[frame]!]);
  return stacks;
}

test("stacks lose their runner and their recursion, and take their functions' time", () => {
  const stacks = [
    { frames: [COUNT, 0, 1, 1, 1], seconds: 1 },
    { frames: [COUNT, 0, 1, 1, COUNT + 1], seconds: 3 },
    { frames: [COUNT], seconds: 5 },
  ];
  const tree = callTreeOf({ frames, stacks }, [costOf(1, 2), costOf(2, 1)], [SOURCE]);
  const named = stacksIn(tree).map((stack) => stack.map(({ name }) => name).join(' '));
  expect(named.map((name, at) => [name, tree.nodes[at]!.seconds])).toEqual([
    ['f0', 0],
    ['f0 f1', 0.5],
    ['f0 f1 lib1', 1.5],
    ['f2', 1],
  ]);
});

test.each([1, 2])('any stacks give a small tree that agrees with the lines (%i)', (seed) => {
  const random = seededRandom(seed);
  const below = (most: number): number => Math.floor(random() * most);
  const stacks = Array.from({ length: 300 }, () => ({
    frames: Array.from({ length: 1 + below(120) }, (_, at) => below(Math.min(2 * COUNT, 1 + at))),
    seconds: random() ** 4,
  }));
  const costs = numbers.map((n) => costOf(n, random()));
  const tree = CallTree.parse(callTreeOf({ frames, stacks }, costs, [SOURCE]));
  const all = stacksIn(tree);
  expect(tree.nodes.length).toBeLessThanOrEqual(MOST_NODES);
  expect(Math.max(...all.map(({ length }) => length))).toBeLessThanOrEqual(MOST_DEPTH + 2);
  const owners = all.map((stack) => stack.findLast(({ kind }) => kind === 'project')?.name);
  for (const n of numbers) {
    const own = tree.nodes.filter((_, at) => owners[at] === `f${n}`);
    expect(sum(own.map(({ seconds }) => seconds))).toBeCloseTo(costs[n]!.cost, 9);
  }
});

test('a tree whose nodes go round in a circle is refused', () => {
  const nodes = [{ parent: 0, frame: 0, seconds: 1 }];
  expect(CallTree.safeParse({ frames, nodes }).success).toBe(false);
});

test.each([
  ['the sampler slowed the computing', 30, [20, 25], [20, 10]],
  ['the wait itself was far longer this time', 15, [50, 30], [12.5, 2.5]],
  ['nothing was computed', 30, [20, 0], [30, 0]],
])('shares are scaled to the timed call when %s', (_, timed, [sleep, work], expected) => {
  const sampled = [
    { file: 'a.py', line: 1, seconds: sleep!, waited: sleep! },
    { file: 'a.py', line: 2, seconds: work!, waited: 0 },
  ];
  const scaled = scaledTo(timed, { seconds: sleep! + work!, lines: sampled });
  expect(scaled.map(({ cost }) => cost)).toEqual(expected.map((cost) => expect.closeTo(cost)));
});
