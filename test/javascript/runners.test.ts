import { readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, runIn } from './running';

const SUM = `
  function sum(items) {
    let n = 0;
    for (const item of items) n += item;
    return n;
  }
  `;

const TESTS = `
  describe('other', () => {
    it('adds', () => { throw new TypeError('the wrong test'); });
  });
  describe('sum', () => {
    let items;
    beforeEach(() => { items = [sum([1]), 2]; });
    it('adds', async () => {
      await null;
      assert.equal(sum(items), 3);
    });
    for (const n of [1, 2]) it(\`doubles \${n}\`, () => assert.equal(sum([n, n]), sum([2])));
    it.skip('skipped', () => {});
  });`;

const commonJs = (runner: string) => ({
  'sum.js': `${SUM}module.exports = { sum };`,
  'sum.test.js': `${runner} const assert = require('assert'), { sum } = require('./sum');${TESTS}`,
});

const PROJECTS: Record<string, Record<string, string>> = {
  'node:test': commonJs("const { describe, it, beforeEach } = require('node:test');"),
  Jest: { ...commonJs(''), 'package.json': '{ "scripts": { "test": "jest" } }' },
  Mocha: { ...commonJs(''), 'package.json': '{ "scripts": { "test": "mocha" } }' },
  Vitest: {
    'sum.ts': `${SUM}export { sum };`,
    'sum.test.ts': `import { describe, it, beforeEach, assert } from 'vitest'; import { sum } from '@/sum';${TESTS}`,
    'vitest.config.mjs': "export default { resolve: { alias: { '@': import.meta.dirname } } };",
  },
};

function withRunners(files: Record<string, string>): string {
  const root = project(files);
  symlinkSync(
    path.join(__dirname, '../../node_modules'),
    path.join(root, 'node_modules'),
    'junction',
  );
  return root;
}

describe.each(Object.entries(PROJECTS))('under %s', (_runner, files) => {
  const [file, testFile] = Object.keys(files) as [string, string];

  test('one test is traced, without its fixtures', async () => {
    const root = withRunners(files);
    const before = readdirSync(root);
    const found = await runIn(root, file, { test: `${testFile}::sum > adds` });
    expect(found.actual.outcome).toMatchObject({ kind: 'returned', test: 'passed' });
    expect(found.question!.steps).toEqual([`${testFile}:9`, `${testFile}:10`, 2, 3, 3, 3, 4]);
    expect(found.target.testSource).toMatch(/beforeEach[^]*it\('adds', async/);
    expect(found.target.testSource).not.toContain('the wrong test');
    expect(readdirSync(root)).toEqual(before);
  });

  test("a function's first call in one row of a failing test is what is traced", async () => {
    const found = await runIn(withRunners(files), file, {
      test: `${testFile}::sum > doubles 2`,
      function: 'sum',
    });
    expect(found.actual).toMatchObject({
      outcome: { kind: 'returned', value: '4', test: 'failed' },
      arguments: [{ name: 'items', value: '[2, 2]' }],
      trace: { lines: [2, 3, 3, 3, 4], projectSteps: 5 },
    });
    expect(Object.keys(found.loaded!)).toEqual([testFile]);
  });
});

test.each(['jest', 'mocha', 'vitest --globals'])(
  "under %s, tests that another file's helper declares neither run nor give the verdict",
  async (script) => {
    const root = withRunners({
      'a.test.js': "require('./shared.js')();\nit('own', () => { if (globalThis.ran) throw 1; });",
      'shared.js':
        "module.exports = () => it('shared', () => { globalThis.ran = true; throw 2; });",
      'package.json': JSON.stringify({ scripts: { test: script } }),
      'vitest.config.mjs': 'export default { test: { globals: true } };',
    });
    const { outcome } = (await runIn(root, 'a.test.js', { test: 'own' })).actual;
    expect(outcome).toMatchObject({ kind: 'returned', test: 'passed' });
  },
);

describe('a test', () => {
  const files = PROJECTS['node:test']!;

  test('that throws is an error, and may be named by its title in the target file', async () => {
    const { outcome } = (await runIn(project(files), 'sum.test.js', { test: 'other > adds' }))
      .actual;
    expect(outcome).toEqual({
      kind: 'raised',
      exception: 'TypeError',
      message: 'the wrong test',
      test: 'error',
    });
  });

  test('that calls back is followed until it does, and its function is measured', async () => {
    const root = project({
      'a.test.mjs': `
        import test from 'node:test';
        const make = () => Buffer.alloc(5e6).length;
        test('later', (t, done) => {
          Buffer.alloc(50e6);
          setTimeout(() => done(make() && null), 5);
        });`,
    });
    const { actual } = await runIn(
      root,
      'a.test.mjs',
      { test: 'later', function: 'make' },
      { only: ['memory'] },
    );
    expect(actual.outcome).toMatchObject({ value: '5000000', test: 'passed' });
    expect(actual.peakBytes! / 1e6).toBeCloseTo(5, 0);
  });

  test.each([
    ['sum.test.js::subtracts', /no test called "subtracts".*"sum > adds"/],
    ['sum.test.js::skipped', /did not run the test "skipped".*not skipped/],
    ['absent.test.js::adds', /absent\.test\.js does not exist/],
  ])('that cannot be run gets a clear error: %s', async (id, message) => {
    await expect(runIn(project(files), 'sum.js', { test: id })).rejects.toThrow(message);
  });
});

describe('Vitest', () => {
  const files = {
    'bill.mjs': 'export function bill(rate) {\n  return 2 * rate();\n}',
    'rate.mjs': 'export const rate = () => 99;',
    'bill.test.mjs': `import { expect, test, vi } from 'vitest';
      import { bill } from './bill.mjs';
      import { rate } from './rate.mjs';
      const fake = await vi.hoisted(async () => vi.fn().mockReturnValue(5));
      vi.mock('./rate.mjs', () => ({ rate: fake }));
      import text from './bill.mjs?raw';
      test('bills', () => expect([bill(rate), text.length]).toEqual([10, 51]));`,
  };
  const runWith = (config: string) =>
    runIn(
      withRunners({ ...files, 'vitest.config.mjs': `export default { test: ${config} };` }),
      'bill.mjs',
      { test: 'bill.test.mjs::bills', function: 'bill' },
    );

  test('traces a file that it leaves to Node, once though two projects have the test', async () => {
    const projects = "['a', 'b'].map((name) => ({ extends: true, test: { name } }))";
    const { actual } = await runWith(
      `{ server: { deps: { external: [/bill.mjs$/] } }, projects: ${projects} }`,
    );
    expect(actual).toMatchObject({
      outcome: { value: '10', test: 'passed' },
      trace: { lines: [2] },
    });
    expect(actual.trace!.unseen).toBeUndefined();
  });

  test('says that it did not run a file that its configuration leaves out', async () => {
    await expect(runWith("{ exclude: ['bill.test.mjs'] }")).rejects.toThrow(/did not run the test/);
  });

  test("refuses a test that runs in a pool of the project's own", async () => {
    await expect(runWith("{ pool: { name: 'own', createPoolWorker() {} } }")).rejects.toThrow(
      /a browser or a pool/,
    );
  });
});

test('Mocha runs the hooks of the files that its options name', async () => {
  const root = withRunners({
    'a.test.js': "it('a', () => require('assert').equal(globalThis.ready, 'root, file'));",
    'root.mjs': "export const mochaHooks = { beforeAll() { globalThis.ready = 'root'; } };",
    'file.js': "before(() => { ready += ', file'; }); it('other', () => { throw new Error(); });",
    'package.json': '{ "scripts": { "test": "mocha -r ./root.mjs --file file.js" } }',
  });
  expect((await runIn(root, 'a.test.js', { test: 'a' })).actual.outcome).toMatchObject({
    test: 'passed',
  });
});

test.each(['first', 'shared'])(
  'a test is picked with no semicolons, or from a helper: %s',
  async (title) => {
    const root = project({
      'a.test.js': `const { describe, it } = require('node:test')
      describe('all', () => {
        it('first', () => {})
        it('second', () => {})
        helper()
      })
      function helper() { it('shared', () => {}) }`,
    });
    expect((await runIn(root, 'a.test.js', { test: title })).actual.outcome?.test).toBe('passed');
  },
);

test.each(Object.keys(PROJECTS))(
  'the preparing code runs before a test of %s loads',
  async (runner) => {
    const [[file, text], [tests]] = Object.entries(PROJECTS[runner]!) as [
      [string, string],
      [string],
    ];
    const start = text.replace('let n = 0', 'let n = start');
    const root = withRunners({ ...PROJECTS[runner], [file]: `const start = ZERO;${start}` });
    const prepare = "import { EOL } from 'node:os'; globalThis.ZERO = await EOL.trim().length;";
    const { actual } = await runIn(root, file, { test: `${tests}::sum > adds`, prepare });
    expect(actual.outcome!.test).toBe('passed');
  },
);
