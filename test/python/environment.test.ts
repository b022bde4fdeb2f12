import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { pythonWith } from '../../scripts/tools/environments';
import { check, review } from '../../src/api';
import { specOfCase } from '../../src/bench/runner/case-spec';
import { caseOf } from '../../src/bench/suite/case';
import { savedCalls, savedCallsFile, setSaved } from '../../src/check/saved-calls';
import { InputError } from '../../src/core/errors';
import { invocationOfRun } from '../../src/core/invocation';
import { activate } from '../../src/languages/python/activate';
import { findPython } from '../../src/languages/python/runtime';
import { buildPrompt } from '../../src/predict/prompt';
import { CLI, foretrace } from '../support/cli';
import { workspace } from '../support/workspace';
import { interpreter, linesOf, measure, notesOf, project, valueOf } from './calls';

const runtimes = () => ({ python: interpreter() });

test.each<[string, Record<string, string>, (dir: string) => string]>([
  ['uv', { 'uv.lock': '' }, () => 'repo/.venv'],
  [
    'Poetry',
    { 'app/poetry.toml': '[virtualenvs]\npath = "~/own"' },
    (dir) => `own/app-${createHash('sha256').update(dir).digest('base64url').slice(0, 8)}-py3.12`,
  ],
  ['Pipenv', { 'app/Pipfile': '' }, () => '.local/share/virtualenvs/app-x'],
  ['conda', { 'environment.yml': '# ours\r\nname: "lab"\r\n' }, () => 'mini/envs/lab'],
])("finds %s's environment, before conda's base and after an active one", (_, files, placeOf) => {
  const inRepository = Object.entries({ ...files, '.git/HEAD': '', 'app/pyproject.toml': '' });
  const home = workspace({
    ...Object.fromEntries(inRepository.map(([name, text]) => [`repo/${name}`, text])),
    '.conda/environments.txt': '',
  });
  const root = path.join(home, 'repo', 'app');
  const [own, base] = [placeOf(root), 'mini'].map((place) => path.join(home, place));
  for (const dir of [own, base]) {
    mkdirSync(path.join(dir, 'bin'), { recursive: true });
    writeFileSync(path.join(dir, 'bin/python'), '');
    chmodSync(path.join(dir, 'bin/python'), 0o755);
  }
  writeFileSync(path.join(own, '.project'), root);
  writeFileSync(path.join(home, '.conda/environments.txt'), `${base}\n${own}\n`);
  const find = (CONDA_DEFAULT_ENV: string) =>
    findPython(
      { root, file: path.join(root, 'a.py') },
      { platform: 'linux', env: { HOME: home, CONDA_PREFIX: base, CONDA_DEFAULT_ENV } },
    );
  expect(find('base')).toBe(path.join(own, 'bin/python'));
  expect(find('chosen')).toBe(path.join(base, 'bin/python'));
});

test('a conda environment gets its folders and its own variables', () => {
  const root = workspace({ 'envs/lab/conda-meta/state': '{"env_vars": {"MODE": "lab"}}' });
  const prefix = path.join(root, 'envs', 'lab');
  const where = { executable: path.join(prefix, 'python.exe'), root };
  const env = activate(where, {}, { platform: 'win32', env: { Path: 'rest' } });
  expect(env).toMatchObject({ CONDA_PREFIX: prefix, CONDA_DEFAULT_ENV: 'lab', MODE: 'lab' });
  const folders = env.Path!.split(path.delimiter);
  expect([folders[0], folders.at(-1)]).toEqual([prefix, 'rest']);
  expect(folders).toContain(path.join(prefix, 'Library', 'bin'));
});

test("the program has its environment's tools, and the variables of .env", async () => {
  vi.stubEnv('FORETRACE_API_KEY', 'ours');
  const files = {
    'a.py': `
      import os, shutil, sys, extra
      def facts():
          tools = os.path.dirname(shutil.which('python')) == os.path.dirname(sys.executable)
          return tools, os.environ['VIRTUAL_ENV'] == sys.prefix, os.environ['N'], extra.X`,
    'lib/extra.py': 'X = 7',
    '.env': 'PYTHONPATH=lib\nM=2\nN=${M}0${FORETRACE_API_KEY}',
  };
  const run = await measure(files, 'facts()', { runtimes: { python: pythonWith([]) } });
  expect(valueOf(run)).toBe("(True, True, '20', 7)");
});

test('a value from .env is in no run, prompt or error, and is not held against a model', async () => {
  const secret = 'zq81-private-value';
  const { file } = project({
    'a.py': `
      import os
      def use(key):
          for n in range(30):
              if key == 'x':
                  break
          print(key)
          return [key]`,
    '.env': `SERVICE=${secret}`,
  });
  const spec = { file, call: "use(os.environ['SERVICE'])", runtimes: runtimes() };
  const models = [{ model: 'given', reply: '{"outcome": {"kind": "returned", "value": "[]"}}' }];
  const options = { only: ['trace'] as const, explain: true, checkpoints: true, values: true };
  const run = await check(spec, { ...options, models });
  expect(JSON.stringify(run) + buildPrompt(run, 'direct').text).not.toContain(secret.slice(0, 8));
  expect([valueOf(run), run.actual.output!.stdout]).toEqual(["['<$SERVICE>']", '<$SERVICE>\n']);
  expect(run.predictions[0].judgement!.outcome).toBe('not-scored');
  expect(notesOf(run)).toContain('variables-hidden');
  const setup = "raise ValueError(os.environ['SERVICE'])";
  await expect(check({ ...spec, setup })).rejects.toThrow('ValueError: <$SERVICE>');
});

test('the flags choose the root, the variables and what runs first, on every load', async () => {
  const cwd = workspace({
    'part/pyproject.toml': '',
    'part/a.py':
      'import os, shared\nN = shared.N + int(os.environ["N"]) + more\ndef f():\n    return N',
    'shared.py': 'N = 1',
    'other.env': 'N=20',
  });
  const prepare = 'import shared; shared.N = 3; more = 100';
  const args = ['run', 'part/a.py', '--call', 'f()', '--python', interpreter(), '--json'];
  const flags = ['--root', '.', '--env-file', 'other.env', '--prepare', prepare];
  const { stdout } = await foretrace([...args, ...flags, '--only', 'trace,time'], { cwd });
  const run = JSON.parse(stdout);
  expect([valueOf(run), linesOf(run), run.target.file]).toEqual(['123', [4], 'part/a.py']);
  expect(run.actual.timing.method).toBe('same-process');
  const envFile = path.join(cwd, 'other.env');
  expect(invocationOfRun(run.target)).toEqual({ call: 'f()', prepare, root: cwd, envFile });
  expect(buildPrompt(run, 'direct').text).toContain(prepare);
});

test.each([
  [{ root: 'no such folder' }, /root no such folder is not a folder/],
  [{ envFile: 'none.env' }, /none.env does not exist/],
  [{ prepare: '1 / 0' }, /preparation failed: ZeroDivisionError/],
  [{ prepare: 'def' }, /preparation is not valid Python/],
])('%j is refused', async (given, message) => {
  await expect(measure('x = 1', 'x', given)).rejects.toThrow(message);
});

test('saved calls and suites keep paths that another machine can use', () => {
  const root = workspace({});
  const loading = { prepare: 'import a', root, envFile: path.join(root, 'ci.env') };
  const call = { file: 'a.py', function: 'f', call: 'f()', ...loading };
  setSaved(root, call, true);
  const [stored] = JSON.parse(readFileSync(savedCallsFile(root), 'utf8')).calls;
  expect(stored).toMatchObject({ root: '.', envFile: 'ci.env' });
  expect(savedCalls(root, 'a.py', 'f')).toEqual([call]);
  const usual = { dir: root, scratch: root, prepare: 'import b' };
  expect(specOfCase(caseOf({ id: 'a', ...stored }), usual)).toMatchObject(loading);
});

test("a review shows a saved call's preparation, and runs it only once it is given", async () => {
  const { root, file } = project('def f():\n    return base\n');
  const prepare = 'base = 1';
  setSaved(root, { file: 'subject.py', function: 'f', call: 'f()', prepare }, true);
  const spec = { file, newText: 'def f():\n    return base + 1\n', runtimes: runtimes() };
  await expect(review(spec)).rejects.toThrow('--prepare "base = 1"');
  const { verdict } = await review({ ...spec, prepare, searchInputs: 0 }, { only: [] });
  expect(verdict).toBe('behaviour-changed');
});

const SOLUTION = `
  # Definition for singly-linked list.
  # class ListNode:
  #     def __init__(self, val=0, next=None):
  #         self.val, self.next, self.kind = val, next, 'own'
  class Solution:
      def top(self, head: Optional[ListNode]) -> List[int]:
          count, heap = Counter([head.kind]), [-head.val]
          heapq.heappush(heap, inf)
          return [pow(heappop(heap), 2, 5), count['own']]`;

test.skipIf(process.platform === 'win32')(
  'a pasted solution is offered what it assumes, in a flag that works as printed',
  async () => {
    const cwd = workspace({ 'my solution.py': SOLUTION });
    const args = ['run', 'my solution.py', '--call', 'Solution().top(ListNode(3))', '--json'];
    args.push('--only', 'trace', '--python', interpreter());
    const { code, stderr } = await foretrace(args, { cwd });
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining('relies on heapq, Optional, List, '),
    ]);
    const command = `"$@" ${stderr.slice(stderr.indexOf('--prepare'))}`;
    const again = ['-c', command, 'sh', process.execPath, CLI, ...args];
    const run = JSON.parse(execFileSync('sh', again, { cwd, encoding: 'utf8' }));
    expect([valueOf(run), linesOf(run)]).toEqual(['[4, 1]', [7, 8, 9]]);
  },
);

test('any other file gets an offer only if it does not load, and keeps its NameError', async () => {
  const failure = await measure('def f(a: List[int] = deque()): pass', 'f()', {
    prepare: 'x = 1',
  }).catch((error: InputError) => error.offer!.prepare);
  expect(failure).toMatch(/^x = 1\n(?=.*from typing import List)(?=.*collections import deque)/);
  const run = await measure('def f():\n    return sqrt(2)', 'f()');
  expect(run.actual.outcome).toMatchObject({ exception: 'NameError' });
});
