import { execFile, execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual, promisify } from 'node:util';
import type { Run } from '../../src/core/run';
import { stepAt } from '../../src/core/step';
import { pythonWith } from '../tools/environments';
import { pythonOf } from '../tools/pythons';
import type { ConformanceTarget } from './target';

const CLI = path.join(__dirname, '../../dist/cli.js');

/** The loop in `heavy` outlasts any wait for a processor that a busy machine adds to its first line. */
const FILES = {
  'pyproject.toml': '',
  'shop.py': `from tax import taxed
def total(prices):
    result = 0
    for price in prices:
        if price < 0:
            raise ValueError(price)
        result += taxed(price)
    return result
def each(prices):
    for price in prices:
        yield price
async def later():
    import asyncio
    await asyncio.sleep(0)
    return {price: 1 for price in each([2])}
def heavy():
    block = bytearray(5_000_000)
    for at in range(1_500_000):
        block[at] = at * at % 251
    return len(block)
`,
  'tax.py': `def taxed(price):
    return 2 * price
`,
  'test_cases.py': `import unittest, shop
class Totals(unittest.TestCase):
    def setUp(self):
        self.one = shop.total([1])
    def test_right(self):
        self.assertEqual(shop.total([1]), self.one)
    def test_part(self):
        with self.subTest():
            self.assertEqual(shop.total([]), 1)
`,
  'test_plain.py': `import pytest, shop
@pytest.fixture
def prices():
    return [shop.total([1])]
def test_right(prices):
    assert shop.total(prices) == 4
@pytest.mark.parametrize('wanted', [0, 1])
def test_empty(wanted):
    assert shop.total([]) == wanted
`,
};

interface Case {
  flags: string[];
  steps?: (number | string)[];
  outcome: Record<string, unknown>;
  /** What else is wrong with the run, if anything. */
  faults?: (run: Run) => string[];
}

const traced = (...flags: string[]): string[] => [...flags, '--only', 'trace'];
const ONE_PRICE = [3, 4, 5, 7, 'tax.py:2', 4, 8];

const FAILING_PART: Case = {
  flags: traced('--test', 'test_cases.py::Totals::test_part'),
  steps: ['test_cases.py:8', 'test_cases.py:9', 3, 4, 8],
  outcome: { test: 'failed' },
};
const FUNCTION_IN_CASE: Case = {
  flags: traced('--test', 'test_cases.py::Totals::test_right', '--function', 'total'),
  steps: ONE_PRICE,
  outcome: { value: '2', test: 'passed' },
};

const INTERPRETER_CASES: Case[] = [
  {
    flags: traced('--call', 'total([1, -1])'),
    steps: [3, 4, 5, 7, 'tax.py:2', 4, 5, 6],
    outcome: { kind: 'raised', exception: 'ValueError' },
  },
  {
    flags: traced('--call', 'later()'),
    steps: [13, 14, 15, 10, 11, 10],
    outcome: { value: '{2: 1}' },
  },
  {
    flags: ['--call', 'heavy()'],
    outcome: { value: '5000000' },
    faults: ({ actual: { trace, peakBytes, seconds, hotLines, allocLines } }) =>
      Object.entries({
        steps: trace?.projectSteps === 3_000_003,
        'peak memory': Math.abs((peakBytes ?? 0) - 5e6) < 1e5,
        time: (seconds ?? 0) > 0,
        'hot line': [18, 19].includes(hotLines?.[0]?.line ?? 0),
        allocation: allocLines?.some(({ line }) => line === 17),
      }).flatMap(([figure, isRight]) => (isRight ? [] : `wrong or missing ${figure}`)),
  },
  FUNCTION_IN_CASE,
  FAILING_PART,
];

const PYTEST_CASES: Case[] = [
  {
    flags: traced('--test', 'test_plain.py::test_right'),
    steps: ['test_plain.py:6', ...ONE_PRICE],
    outcome: { kind: 'returned', test: 'passed' },
  },
  {
    flags: traced('--test', 'test_plain.py::test_empty[1]'),
    steps: ['test_plain.py:9', 3, 4, 8],
    outcome: { exception: 'AssertionError', test: 'failed' },
  },
  FUNCTION_IN_CASE,
  FAILING_PART,
];

function faultsOf(run: Run, { steps, outcome, faults }: Case): string[] {
  const found = faults?.(run) ?? [];
  const compare = (what: string, actual: unknown, wanted: unknown): void => {
    if (!isDeepStrictEqual(actual, wanted))
      found.push(`${what} ${JSON.stringify(actual)}, not ${JSON.stringify(wanted)}`);
  };
  const { trace, outcome: ended } = run.actual;
  if (steps)
    compare(
      'steps',
      trace?.path.places.map((place) => stepAt(place, run.sources)),
      steps,
    );
  compare('outcome', { ...ended }, { ...ended, ...outcome });
  compare('unseen', trace?.unseen ?? [], []);
  if (run.notes.some(({ code }) => code === 'untried-version')) found.push('noted as untried');
  return found;
}

async function runCases(python: string, cases: Case[]): Promise<string[]> {
  const dir = realpathSync(mkdtempSync(path.join(tmpdir(), 'foretrace-conformance-')));
  const root = path.join(dir, 'project');
  mkdirSync(root);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(path.join(root, name), text);
  const failures: string[] = [];
  for (const round of ['first', 'second']) {
    for (const each of cases) {
      const args = [CLI, 'run', 'shop.py', ...each.flags, '--python', python, '--json'];
      const faults = await promisify(execFile)(process.execPath, args, {
        cwd: root,
        maxBuffer: 2 ** 28,
      }).then(
        ({ stdout }) => faultsOf(JSON.parse(stdout) as Run, each),
        (error: Error) => [error.message],
      );
      failures.push(...faults.map((fault) => `${each.flags[1]}, ${round} time: ${fault}`));
    }
  }
  for (const name of readdirSync(root)) {
    const text = (FILES as Record<string, string>)[name];
    if (text === undefined || readFileSync(path.join(root, name), 'utf8') !== text)
      failures.push(`${name} was written in the project`);
  }
  rmSync(dir, { recursive: true });
  return failures;
}

function family(
  name: string,
  versions: string[],
  {
    cases,
    askVersion,
    install,
  }: { cases: Case[]; askVersion: string; install: (version: string) => string },
): ConformanceTarget[] {
  return versions.map((version, at) => ({
    family: name,
    version,
    edge: at === 0 || at === versions.length - 1,
    async run() {
      const python = install(version);
      const exactVersion = execFileSync(python, ['-c', askVersion], { encoding: 'utf8' }).trim();
      return { exactVersion, cases: cases.length, failures: await runCases(python, cases) };
    },
  }));
}

/** As `TRIED` in the probe's versions.py. */
export const pythonTargets: ConformanceTarget[] = [
  ...family('Python', ['3.9', '3.10', '3.11', '3.12', '3.13', '3.14', '3.15'], {
    cases: INTERPRETER_CASES,
    askVersion: 'import platform; print(platform.python_version())',
    install: (version) => pythonWith([], pythonOf(version)),
  }),
  ...family('pytest', ['8', '9'], {
    cases: PYTEST_CASES,
    askVersion: 'import pytest; print(pytest.__version__)',
    // The oldest of each, and the newest of each.
    install: (version) =>
      pythonWith([`pytest==${version}.*`], pythonOf(version === '8' ? '3.9' : '3.15')),
  }),
];
