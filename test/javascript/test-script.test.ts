import { expect, test } from 'vitest';
import { testStart } from '../../src/languages/javascript/probe/flags';
import { testCommands } from '../../src/languages/javascript/probe/runners/test-script';
import { untriedNote } from '../../src/languages/javascript/probe/runners/versions';
import { titlePattern } from '../../src/languages/javascript/source/test-calls';
import { project } from './running';

const withScripts = (scripts: Record<string, string>, files = {}): string =>
  project({ 'package.json': JSON.stringify({ scripts }), ...files });

test.each<[Record<string, string>, object]>([
  [
    { test: 'tsc -c x && A=1 B="two words" jest -c \'a b.js\'' },
    { runner: 'jest', env: { A: '1', B: 'two words' }, args: ['-c', 'a b.js'] },
  ],
  [
    { test: 'LINT=1 eslint . ; export A=${FORETRACE_UNSET:-3}; nyc mocha' },
    { runner: 'mocha', env: { A: '3' } },
  ],
  [
    {
      test: 'npm run lint && cross-env A=1 npm run unit',
      lint: 'npm test',
      unit: 'B=2 vitest run',
    },
    { runner: 'vitest', env: { A: '1', B: '2' }, args: ['run'] },
  ],
  [
    { test: 'node --expose-gc node_modules/jest/bin/jest.js --env=node' },
    { runner: 'jest', nodeArgs: ['--expose-gc'], args: ['--env=node'] },
  ],
  [
    { test: 'dotenv -e .env.test -- node --import ./a.js --test' },
    { runner: 'node:test', envFiles: ['.env.test'], nodeArgs: ['--import', './a.js', '--test'] },
  ],
])('the test script is read: %j', (scripts, wanted) => {
  const nothing = { env: {}, envFiles: [], nodeArgs: [], args: [] };
  expect(testCommands(withScripts(scripts))).toEqual([{ ...nothing, ...wanted }]);
});

test("Node gets the script's variables and flags, but not its modules or its reporter", () => {
  const script = 'A=1 node --env-file .env.test --expose-gc -r ./a.js --test-reporter=dot --test';
  const { flags, env } = testStart(withScripts({ test: script }), '/reporter.mjs');
  expect([flags.slice(1), env]).toEqual([['--expose-gc', '--env-file=.env.test'], { A: '1' }]);
});

test('only a version that has not been tried gets a note', () => {
  expect(untriedNote('vitest', '5.1.2')).toBeNull();
  expect(untriedNote('jest', '28.1.3')).toMatchObject({
    code: 'untried-version',
    text: expect.stringContaining('Jest 28.1.3, only with 29 and 30') as string,
  });
});

test('a title that is added up keeps its words', () => {
  expect(titlePattern("sum > ${'adds ' + n + ' items'}")).toBe('sum > adds .* items');
  expect(titlePattern("${name('a' + b)}")).toBe('.*');
});
