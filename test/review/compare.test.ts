import { mkdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { resolveVersions } from '../../src/review/versions/versions';
import { chatServer } from '../support/chat-server';
import { foretrace } from '../support/cli';
import { change, everyFile, repository } from '../support/repository';
import { workspace } from '../support/workspace';

const QUICK = ['--search', '0', '--only', 'trace', '--json'];

test('against a ref, each version has its own helpers, and nothing in the repository is touched', async () => {
  const root = repository({
    'my app/price.py':
      'from gone import rate\ndef price(n):\n    """\n    >>> price(2)\n    6\n    """\n    return n * rate()\n',
    'my app/gone.py': 'from base import BASE\ndef rate(): return BASE\n',
    'my app/base.py': 'BASE = 3\n',
    'same.txt': 'x',
  });
  const app = path.join(root, 'my app');
  rmSync(path.join(app, 'gone.py'));
  writeFileSync(path.join(app, 'base.py'), '\uFEFFBASE = 4\r\n');
  const text = readFileSync(path.join(app, 'price.py'), 'utf8');
  writeFileSync(
    path.join(app, 'price.py'),
    text.replace('gone import rate', 'base import BASE').replace('rate()', 'BASE'),
  );
  // `git diff` and `git status` would write this new time into the index.
  utimesSync(path.join(root, 'same.txt'), 1, 1);
  const before = everyFile(root);

  const { code, stdout } = await foretrace(
    ['compare', 'price.py', '--ref', 'HEAD', '--fail-on-change', ...QUICK],
    { cwd: app },
  );
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: 'behaviour-changed',
    speedup: null,
    files: [{ functions: ['price'] }, { file: { new: 'my app/base.py' } }],
    behaviour: { finding: { input: { call: 'price(1)' }, differences: [{ old: '3', new: '4' }] } },
  });
  expect(everyFile(root)).toEqual(before);
});

test("against a ref, TypeScript gets the ref's helpers and JSON", async () => {
  const root = repository({
    'package.json': '{}',
    'a.ts': "import { rate } from './rate.js';\nexport const price = (): number => rate();\n",
    'rate.ts':
      "import data from './data.json';\nexport const rate = (): number => data.rate + 1;\n",
    'data.json': '{"rate": 10}',
  });
  writeFileSync(path.join(root, 'data.json'), '{"rate": 20}');
  writeFileSync(
    path.join(root, 'rate.ts'),
    readFileSync(path.join(root, 'rate.ts'), 'utf8').replace('+ 1', '+ 2'),
  );
  const { code, stdout } = await foretrace(
    ['compare', 'a.ts', '--ref', 'HEAD', '--call', 'price()', ...QUICK],
    { cwd: root },
  );
  expect([code, JSON.parse(stdout).behaviour.finding.differences[0]]).toMatchObject([
    0,
    { old: '11', new: '22' },
  ]);
});

test('against a ref, the changed functions that did not run are named, in either language', async () => {
  const root = repository({
    'a.py': 'from b import g\ndef f(n): return g(n) + 1\ndef noted(): return 1\n',
    'b.py': 'def g(n): return n * 2\ndef h(n): return n\n',
    'c.js': 'export const k = (n) => n;\n',
  });
  change(root, {
    'a.py': 'from b import g\ndef f(n): return 1 + g(n)\ndef noted(): return 1  # One.\n',
    'b.py': 'from new import twice\ndef g(n): return twice(n)\ndef h(n): return -n\n',
    'new.py': 'def twice(n): return n + n\n',
    'c.js': 'export const k = (n) => -n;\n',
  });
  const args = ['compare', 'a.py', '--ref', 'HEAD', '--call', 'f(2)', '--out', 'a.md', ...QUICK];
  const { stdout } = await foretrace(args, { cwd: root });
  expect(JSON.parse(stdout).notReviewed).toEqual([
    { file: 'b.py', name: 'h' },
    { file: 'c.js', name: 'k' },
  ]);
  expect(readFileSync(path.join(root, 'a.md'), 'utf8')).toMatch(
    /^## .*not reviewed: h in b\.py and k in c\.js\n/,
  );
});

test('against a ref, both versions run the new text of the tests', async () => {
  const root = repository({ 'a.py': 'A = 1\n', 'b.py': 'B = 1\n', 'tests/helper.py': 'C = 1\n' });
  change(root, { 'b.py': 'B = 2\n', 'tests/helper.py': 'C = 2\n' });
  const { projects } = await resolveVersions({ file: path.join(root, 'a.py'), ref: 'HEAD' });
  expect(Object.values(projects.old.overrides)).toEqual(['A = 1\n', 'B = 1\n']);
});

test('as on Windows and macOS, line endings and the case and form of names on disk may differ from git', async () => {
  const root = repository(
    { 'Café/Price.py': 'A = 1\n', 'Café/same.py': 'B = 1\n' },
    { 'core.autocrlf': 'true', 'core.safecrlf': 'false', 'core.ignoreCase': 'true' },
  );
  const folder = path.join(root, 'café'.normalize('NFD'));
  writeFileSync(path.join(root, 'Café/same.py'), 'B = 1\r\n');
  writeFileSync(path.join(root, 'Café/Price.py'), 'A = 2\r\n');
  renameSync(path.join(root, 'Café'), folder);
  // An unsaved file that is elsewhere, perhaps on another drive, is none of git's business.
  const overrides = { [path.join(workspace({}), 'other.py')]: '' };
  const { pairs } = await resolveVersions({
    file: path.join(folder, 'Price.py'),
    ref: 'HEAD',
    overrides,
  });
  expect(pairs.map(({ text }) => text)).toEqual([{ old: 'A = 1\n', new: 'A = 2\n' }]);
});

test('in a git hook, what the original takes from the working copy is named', async () => {
  const root = repository({
    'app/a.py': 'import json, util\ndef f(): return json.load(open("app/data.json")) + util.N\n',
    'app/util.py': 'N = 1\n',
    'app/data.json': '1',
  });
  writeFileSync(path.join(root, 'app/data.json'), '2');
  rmSync(path.join(root, 'app/util.py'));
  mkdirSync(path.join(root, 'app/util'));
  writeFileSync(path.join(root, 'app/util/__init__.py'), 'N = 2\n');
  const { stdout } = await foretrace(
    ['compare', 'app/a.py', '--ref', 'HEAD', '--call', 'f()', ...QUICK],
    {
      cwd: root,
      env: { GIT_DIR: '.git', GIT_INDEX_FILE: '.git/index' },
    },
  );
  expect(JSON.parse(stdout).notes.slice(0, 2)).toEqual([
    { code: 'data-changed', text: expect.stringMatching(/^app\/data.json changed/) },
    { code: 'original-mixed', text: expect.stringContaining('app/util/__init__.py') },
  ]);
});

test('a new file from another copy of the project is said to leave its changed neighbours behind', async () => {
  const root = workspace({
    'v1/a.py': '',
    'v1/h.py': 'N = 1',
    'v1/same.py': '',
    'v2/a.py': '',
    'v2/h.py': 'N = 2',
    'v2/same.py': '',
  });
  const { notes } = await resolveVersions({
    file: path.join(root, 'v1/a.py'),
    newFile: path.join(root, 'v2/a.py'),
  });
  expect(notes).toEqual([
    { code: 'neighbours-differ', text: expect.stringContaining("original's h.py, not") },
  ]);
});

test("a new file outside the project runs in the original's place, and a model's claim stands beside the result", async () => {
  const cwd = workspace({
    'project/pyproject.toml': '',
    'project/pkg/__init__.py': '',
    'project/pkg/two.py': 'TWO = 2\n',
    'project/pkg/a.py': 'from .two import TWO\ndef f(n): return n * TWO\n',
    'elsewhere/b.py': 'from .two import TWO\ndef f(n): return TWO * n\n',
  });
  const server = await chatServer('Sure.\n```json\n{"sameBehaviour": true, "speedup": "10x"}\n```');
  const shared = [
    '--ask',
    '5',
    '--scope',
    'file',
    '--max-steps',
    '9',
    '--recorder',
    'probe',
    '--no-cache',
    '--model-timeout',
    '60',
  ];
  const model = ['--model', 'scripted', '--base-url', server.baseUrl, '--out', 'review.md'];
  const { code, stdout } = await foretrace(
    [
      'compare',
      'project/pkg/a.py',
      'elsewhere/b.py',
      '--call',
      'f(4)',
      ...shared,
      ...model,
      ...QUICK,
    ],
    { cwd },
  );
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { behaviour: { finding: null }, claims: [{ speedup: 10, sameBehaviour: true }] },
  ]);
  expect(server.requests[0].prompt).toContain('return TWO * n');
  expect(readFileSync(path.join(cwd, 'review.md'), 'utf8')).toContain(
    '| Speed-up | 10× | not measured |',
  );
});

test.each([
  [['a.py'], /exactly two versions/],
  [['a.py', '--ref', 'nowhere'], /no commit named "nowhere"/],
  [['a.py', 'b.js'], /b\.js is not in Python/],
  [['a.py', 'a.py', '--size', 'n=ten'], /whole numbers/],
  [['a.py', 'a.py', '--size', 'n=1,2'], /uses the size n/],
])('compare %j is refused with a reason', async (args, said) => {
  const cwd = args.includes('--ref')
    ? repository({ 'a.py': '' })
    : workspace({ 'a.py': '', 'b.js': '' });
  const { code, stderr } = await foretrace(['compare', ...args, '--call', 'f(1)'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(said)]);
});
