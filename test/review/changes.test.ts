import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { reviewChanges, type Changes, type ChangesSpec } from '../../src/api';
import { renderMarkdown } from '../../src/document/markdown';
import { changesDocument } from '../../src/review/changes/document';
import { foretrace } from '../support/cli';
import { change, commit, everyFile, git, repository } from '../support/repository';
import { workspace } from '../support/workspace';

const reviewOf = (root: string, spec: ChangesSpec = {}) =>
  reviewChanges(
    { repository: root, searchInputs: 0, findTests: false, ...spec },
    { only: [], timeoutSeconds: 100 },
  );

const verdictsOf = ({ functions }: Changes) =>
  Object.fromEntries(functions.map(({ file, name, verdict }) => [`${file} ${name}`, verdict]));

/** A function of `n`, with an example. */
const documented = (name: string, body: string) =>
  `def ${name}(n):\n    """\n    >>> ${name}(3)\n    """\n    return ${body}\n`;

test('a helper is blamed for its difference, and its caller gets a verdict of its own', async () => {
  const root = repository({
    'my app/price.py': `from rates import _rate\n${documented('price', 'n * _rate(n)')}`,
    'my app/rates.py': 'def _rate(n): return 2\n',
  });
  change(root, {
    'my app/price.py':
      `\uFEFFfrom rates import _rate\n${documented('price', '_rate(n) * n')}`.replaceAll(
        '\n',
        '\r\n',
      ),
    'my app/rates.py': 'def _rate(n): return 3\n',
  });
  const { verdict, functions, reviews } = await reviewOf(root, { calls: [{ call: 'price(1)' }] });
  expect([verdict, functions, reviews.length]).toMatchObject([
    'behaviour-changed',
    [
      { file: 'my app/price.py', name: 'price', verdict: 'no-clear-difference' },
      {
        name: '_rate',
        verdict: 'behaviour-changed',
        through: ['price'],
        reason: expect.stringContaining('price('),
      },
    ],
    2,
  ]);
});

test('helpers that change with their caller share its one review', async () => {
  const root = repository({
    'a.py': `def _pair(n): return [n, 1]\ndef _old(): return 0\n${documented('f', '_pair(n)[0] + _old()')}`,
  });
  change(root, {
    'a.py': `from b import same\ndef _pair(n, m): return (m, n)\n${documented('f', 'same(_pair(n, 1)[1])')}`,
    'b.py': 'def same(value): return value\n',
  });
  const { verdict, functions, reviews } = await reviewOf(root);
  expect([verdict, reviews.length]).toEqual(['no-clear-difference', 1]);
  expect(functions.map(({ name, change: how, through }) => [name, how, through]).sort()).toEqual([
    ['_old', 'removed', ['f']],
    ['_pair', 'edited', ['f']],
    ['f', 'edited', []],
    ['same', 'added', ['f']],
  ]);
});

test('the review of a method names only its own caller, and only its own unreached lines', async () => {
  const source = (body: string) =>
    ['A', 'B']
      .map(
        (name) =>
          `class ${name}:\n    def run(self, n: int):\n        return self._${name}(n)\n    def _${name}(self, n: int):\n        return ${body}\n`,
      )
      .join('');
  const root = repository({ 'a.py': source('n + n') });
  change(root, { 'a.py': source('2 * n') });
  const set = await reviewOf(root);
  expect(set.functions.map(({ through }) => through)).toEqual([['A.run'], ['B.run']]);
  expect(set.reviews.map(({ files }) => files)).toMatchObject([
    [{ functions: ['A._A'], unreached: [] }],
    [{ functions: ['B._B'], unreached: [] }],
  ]);
  expect(renderMarkdown(changesDocument(set))).toMatch(/not measured \| No difference found in/);
});

test('a test that reaches two functions runs once in each version', async () => {
  const root = repository({
    'a.py': documented('f', 'n + n') + documented('g', 'n * n'),
    'test_a.py':
      'from a import f, g\ndef test_both():\n    open(__file__ + ".log", "a").write("x")\n    assert f(2) == g(2)\n',
  });
  change(root, { 'a.py': documented('f', '2 * n') + documented('g', 'n ** 2') });
  const { reviews } = await reviewOf(root, { findTests: true });
  const passed = [{ id: 'test_a.py::test_both', old: 'passed', new: 'passed' }];
  expect(reviews.map(({ behaviour }) => behaviour.tests)).toEqual([passed, passed]);
  expect(readFileSync(path.join(root, 'test_a.py.log'), 'utf8')).toBe('xx');
});

test('a range is reviewed from where it left its base, in both languages, and nothing is touched', async () => {
  const root = repository({
    'web/package.json': '{}',
    'web/limits.js': 'exports.MOST = 1;\nconst LEAST = 2;\nmodule.exports = { LEAST };\n',
    'web/a.js':
      "const { LEAST } = require('./limits');\n/** @example f(1) */\nfunction f(n) { return n + LEAST; }\n",
    'lib/old.py': `# One.\n# Two.\n# Three.\n${documented('g', 'n + n')}`,
    'later.py': documented('h', '1'),
  });
  git(root, 'checkout', '-qb', 'feature');
  commit(root, {
    'web/limits.js': 'exports.MOST = 1;\nconst LEAST = 3;\nmodule.exports = { LEAST };\n',
    'lib/old.py': null,
    'lib/new.py': `# One.\n# Two.\n# Three.\n${documented('g', '2 * n')}`,
  });
  git(root, 'checkout', '-q', 'main');
  commit(root, { 'later.py': documented('h', '2') });
  change(root, { 'web/a.js': 'not committed (' });
  const before = everyFile(root);
  const changes = await reviewOf(root, {
    base: 'main',
    head: 'feature',
    calls: [{ call: 'g(1)' }, { call: 'f(0)' }],
  });
  expect(verdictsOf(changes)).toEqual({
    'lib/new.py g': 'no-clear-difference',
    'web/limits.js LEAST': 'behaviour-changed',
  });
  expect(changes.reviews.map((one) => one.root)).toEqual([root, path.join(root, 'web')]);
  expect(everyFile(root)).toEqual(before);
});

test('what cannot be compared is named with a next step, and what needs no verdict is listed', async () => {
  const root = repository({
    'a.py': 'def gone(): return 1\nif __name__ == "__main__":\n    print(1)\n',
    'b.py': 'def f(): return 1\n',
    'fast.c': '',
  });
  change(root, {
    'a.py': 'def fresh(items):\n    yield from items\nif __name__ == "__main__":\n    print(2)\n',
    'b.py': 'def f():\n    """One."""\n    return 1\n',
    ...{ 'fast.c': 'int n;', 'test_a.py': 'def test_a(): pass', 'README.md': 'Hello.' },
  });
  const { code, stdout, stderr } = await foretrace(['review', '--fail-on-unreviewed', '--json'], {
    cwd: root,
  });
  const { verdict, functions, skipped } = JSON.parse(stdout) as Changes;
  expect([code, verdict, stderr]).toEqual([
    1,
    'incomplete',
    expect.stringContaining('fresh in a.py'),
  ]);
  expect(
    Object.fromEntries(
      functions.map(({ name, reason, nextStep }) => [name, `${reason} ${nextStep}`]),
    ),
  ).toEqual({
    gone: expect.stringContaining('It is gone'),
    fresh: expect.stringContaining('It is new'),
    '(top level)': expect.stringContaining('review "a.py" --script'),
    '(whole file)': expect.stringContaining('only Python, JavaScript and TypeScript'),
  });
  expect(Object.fromEntries(skipped.map(({ file, why }) => [file, why]))).toEqual({
    'b.py': 'same-code',
    'test_a.py': 'test',
    'README.md': 'not-code',
  });
});

test('a shallow clone with no shared commit says so', async () => {
  const origin = repository({ 'a.md': '1' });
  git(origin, 'checkout', '-qb', 'feature');
  commit(origin, { 'a.md': '2' });
  const root = workspace({});
  git(root, 'clone', '-q', '--depth=1', '--no-single-branch', String(pathToFileURL(origin)), '.');
  expect(await reviewOf(root, { base: 'origin/main' })).toMatchObject({
    functions: [],
    notes: [{ code: 'no-merge-base' }],
    skipped: [{ file: 'a.md' }],
  });
});

test.each([
  [{ base: '--output=x' }, 'not-found'],
  [{ base: 'main', ref: 'main' }, 'bad-option'],
  [{ function: 'nothing' }, 'not-found'],
  [{ script: true }, 'bad-option'],
  [{ paths: [path.join(__dirname, 'a.py')] }, 'bad-option'],
])('%j is refused', async (spec, code) => {
  await expect(reviewOf(repository({ 'a.py': '' }), spec)).rejects.toMatchObject({ code });
});

test.skipIf(process.platform === 'win32')(
  "the action reviews a shallow checkout, and a branch's name stays text",
  () => {
    const base = 'a$(touch${IFS}pwned)`id`"<b>';
    const origin = repository({ 'a, b.py': documented('f', '[n]') });
    git(origin, 'branch', base);
    commit(origin, { 'a, b.py': documented('f', '{"\\n::error::x": n}') });
    const [cwd, temp] = [workspace({}), workspace({ summary: '', output: '' })];
    git(cwd, 'clone', '-q', '--depth=1', String(pathToFileURL(origin)), '.');
    const action = path.join(__dirname, '../..');
    const env = {
      ...process.env,
      ...{ GITHUB_ACTION_PATH: action, RUNNER_TEMP: temp },
      ...{
        GITHUB_STEP_SUMMARY: path.join(temp, 'summary'),
        GITHUB_OUTPUT: path.join(temp, 'output'),
      },
      ...{ FORETRACE_BASE: base, FORETRACE_PATHS: 'a, b.py\n', FORETRACE_MIN_SPEEDUP: '' },
      ...{ FORETRACE_FAIL_ON_CHANGE: 'true', FORETRACE_FAIL_ON_UNREVIEWED: 'false' },
      FORETRACE_ARGUMENTS: '--search=0\n--call=f(1)',
    };
    const { status, stdout } = spawnSync('bash', [path.join(action, 'scripts/action.sh')], {
      cwd,
      env,
      encoding: 'utf8',
    });
    const read = (file: string) => readFileSync(path.resolve(temp, file), 'utf8');
    const token = /^::stop-commands::(.*)/.exec(stdout)![1];
    expect([status, git(cwd, 'status', '--short')]).toEqual([1, '']);
    expect(stdout.split(`::${token}::\n`)[1]).toMatch(
      /^::error file=a%2C b\.py,line=5,endLine=5,title=[^:]*::f: Behaviour changed.*\n$/,
    );
    expect(read('summary')).toMatch(/^## ✗ Behaviour changed: f in a, b\.py/);
    expect(read('summary')).toContain(`\`\`origin/${base} → working copy\`\``);
    expect(read('output')).toContain('verdict=behaviour-changed\n');
    expect(JSON.parse(read(/^sarif=(.*)/m.exec(read('output'))![1]!))).toMatchObject({
      version: '2.1.0',
      runs: [
        {
          results: [
            {
              ...{ ruleId: 'behaviour-changed', level: 'error' },
              message: { text: expect.stringMatching(/was \\\[\d\\\], and is now \{\{/) },
              locations: [
                {
                  physicalLocation: {
                    artifactLocation: { uri: 'a%2C%20b.py' },
                    region: { startLine: 5, endLine: 5 },
                  },
                },
              ],
            },
          ],
        },
      ],
    });
  },
);
