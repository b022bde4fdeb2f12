/** One small project for each JavaScript test runner, and what Foretrace must find in it. */
import type { RunnerName } from '../../src/languages/javascript/probe/runners/test-script';

export interface Case {
  name: string;
  /** What follows `foretrace run`. */
  args: string[];
  /** The steps in the scope asked. A number is a line of the target file. */
  steps: (number | string)[];
  outcome: Record<string, string>;
  /** The functions that are reported as having run with no steps. */
  unseen?: string[];
}

const SOURCES = {
  'src/total.ts': `import { square } from './square';
export function total(n: number): number {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    sum += square(i);
  }
  return sum;
}
`,
  'src/square.ts': `export function square(i: number): number {
  return i * i;
}
`,
  'src/bill.ts': `import { rate } from './rate';
export function bill(hours: number): number {
  const each = rate();
  return hours * each;
}
`,
  'src/rate.ts': 'export function rate(): number {\n  return 99;\n}\n',
  'src/text.cjs': `const vm = require('node:vm');
function twice(n) {
  return n + n + 0;
}
function elsewhere(n) {
  return vm.runInNewContext('(' + twice + ')')(n);
}
module.exports = { twice, elsewhere };
`,
  'src/later.mjs': `import { setTimeout } from 'node:timers/promises';
export async function later(n) {
  await setTimeout(1);
  return n + 1;
}
`,
  'setup.cjs': 'process.env.ADDRESS = `${process.env.DATABASE} from set-up`;\n',
};

/** `head` is one line, so that every runner's tests are on the same lines. */
const testsAfter = (head: string): string => `${head}
import assert from 'node:assert';
import { total } from '../src/total';
const { elsewhere } = require('../src/text.cjs');
describe('total', () => {
  it('adds', () => {
    assert.strictEqual(total(2), 1);
  });
  it('is wrong', async () => {
    await null;
    assert.strictEqual(total(1), 7);
  });
});
it('is isolated', () => {
  assert.strictEqual(process.env.ADDRESS, 'scratch from set-up');
});
it('sends a function', () => {
  assert.strictEqual(elsewhere(4), 8);
});
`;

const BILLS = "it('bills', () => {\n  expect(bill(2)).toBe(10);\n});\n";

const manifest = (command: string): string =>
  JSON.stringify({ scripts: { test: `DATABASE=scratch ${command}` } });

const OWN_FILES: Record<RunnerName, Record<string, string>> = {
  'node:test': {
    'package.json': manifest('node --import tsx --require ./setup.cjs --test test/total.test.ts'),
    'test/total.test.ts': testsAfter("import { describe, it } from 'node:test';"),
  },
  vitest: {
    'package.json': manifest('vitest run'),
    'vitest.config.mjs': "export default { test: { setupFiles: ['./setup.cjs'] } };\n",
    'test/total.test.ts': testsAfter("import { describe, it } from 'vitest';"),
    'test/bill.test.ts': `import { expect, it, vi } from 'vitest';
import { bill } from '../src/bill';
const { fake } = await vi.hoisted(async () => ({ fake: () => 5 }));
vi.mock('../src/rate', () => ({ rate: fake }));
${BILLS}`,
  },
  jest: {
    'package.json': manifest('jest --setupFiles=./setup.cjs'),
    'babel.config.json': JSON.stringify({
      presets: ['@babel/preset-typescript'],
      plugins: ['@babel/plugin-transform-modules-commonjs'],
    }),
    'test/total.test.ts': testsAfter(''),
    'test/bill.test.ts': `import { bill } from '../src/bill';
jest.mock('../src/rate', () => {
  return { rate: () => 5 };
});
${BILLS}`,
  },
  mocha: {
    'package.json': manifest('mocha test/total.test.ts'),
    '.mocharc.json': JSON.stringify({ require: ['tsx', './setup.cjs'] }),
    'test/total.test.ts': testsAfter(''),
  },
};

export const filesFor = (runner: RunnerName): Record<string, string> => ({
  ...SOURCES,
  ...OWN_FILES[runner],
});

const at = (line: number): string => `test/total.test.ts:${line}`;
const test = (title: string): string[] => ['--test', `test/total.test.ts::${title}`];
const SQUARE = 'src/square.ts:2';
const PASSED = { kind: 'returned', test: 'passed' };

const TESTS: Case[] = [
  {
    name: 'a passing test that reaches a second file',
    args: ['src/total.ts', ...test('total > adds')],
    steps: [at(7), 3, 4, 5, SQUARE, 4, 5, SQUARE, 4, 7],
    outcome: PASSED,
  },
  {
    name: 'a failing test',
    args: ['src/total.ts', ...test('total > is wrong')],
    steps: [at(10), at(11), 3, 4, 5, SQUARE, 4, 7],
    outcome: { kind: 'raised', exception: 'AssertionError', test: 'failed' },
  },
  {
    name: "one function's first call",
    args: ['src/square.ts', ...test('total > adds'), '--function', 'square'],
    steps: [2],
    outcome: { ...PASSED, value: '0' },
  },
  {
    name: "the test script's variables and set-up file",
    args: ['test/total.test.ts', ...test('is isolated')],
    steps: [15],
    outcome: PASSED,
  },
  {
    name: "a function's text, run in another realm",
    args: ['src/text.cjs', ...test('sends a function')],
    steps: [at(18), 6],
    outcome: PASSED,
    unseen: ['twice'],
  },
];

const MOCKED: Case = {
  name: 'a hoisted mock',
  args: ['src/bill.ts', '--test', 'test/bill.test.ts::bills', '--function', 'bill'],
  steps: [3, 'test/bill.test.ts:3', 4],
  outcome: { ...PASSED, value: '10' },
};

const CALLS: Case[] = [
  {
    name: 'a call in TypeScript',
    args: ['src/total.ts', '--call', 'total(1)'],
    steps: [3, 4, 5, SQUARE, 4, 7],
    outcome: { kind: 'returned', value: '0' },
  },
  {
    name: 'a call in an ES module',
    args: ['src/later.mjs', '--call', 'later(1)'],
    steps: [3, 4],
    outcome: { kind: 'returned', value: '2' },
  },
];

export const CASES: Record<RunnerName, Case[]> = {
  'node:test': [...TESTS, ...CALLS],
  vitest: [...TESTS, MOCKED],
  jest: [...TESTS, MOCKED],
  mocha: TESTS,
};
