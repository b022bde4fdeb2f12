import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import { enlarge, findCalls, type Run } from '../../src/api';
import { foretrace } from '../support/cli';
import { workspace } from '../support/workspace';

const PATIENT = { timeoutSeconds: 300 };

function specIn(files: Record<string, string>, name: string) {
  const root = workspace({ 'pyproject.toml': '', ...files });
  const file = path.join(root, Object.keys(files)[0]!);
  return { root, file, function: name, runtimes: { python: devPython() } };
}

it('runs a function that is only named, with a call that takes every branch, and says which', async () => {
  const { file } = specIn(
    {
      'm.py': `
        def balance(moves):
            total = 0
            for move in moves:
                if move["kind"] == "in":
                    total += move["sum"]
                elif move["kind"] == "out":
                    total -= move["sum"]
            return total`,
    },
    '',
  );
  const { stdout } = await foretrace([
    'run',
    file,
    '--function',
    'balance',
    '--only',
    'trace',
    '--json',
  ]);
  const { target, actual, notes } = JSON.parse(stdout) as Run;
  expect(new Set(actual.trace!.lines)).toEqual(new Set([2, 3, 4, 5, 6, 7, 8]));
  expect(actual.outcome!.kind).toBe('returned');
  expect(notes[0]).toEqual({ code: 'call-chosen', text: expect.stringContaining(target.call!) });
});

it('gives the next step of a file that does not load, and asks for no call', async () => {
  const { file } = specIn({ 'm.py': 'n = int(input())\ndef f(x): return x * n' }, '');
  const { stderr } = await foretrace(['run', file, '--function', 'f', '--timeout', '300']);
  expect(stderr).toMatch(/does not import.*\nIt is a script.*--script --function/);
  expect(stderr).not.toContain('Give a call');
});

it('makes an argument from a class that is prepared', async () => {
  const spec = specIn({ 'm.py': 'def f(root: Node):\n  return root.val' }, 'f');
  const prepare = 'class Node:\n  def __init__(self, val: int): self.val = val';
  const { small } = await findCalls({ ...spec, prepare }, PATIENT);
  expect(small).toMatchObject({ call: 'f(Node(5))', tried: true });
});

it("fills a method's object in the set-up, and does not count the set-up's steps", async () => {
  const code = `
    export class Stack {
      #items = [];
      push(item) { this.#items.push(item); }
      pop() {
        if (this.#items.length === 0) throw new Error('empty');
        return this.#items.pop();
      }
    }`;
  const { small } = await findCalls(specIn({ 'm.mjs': code }, 'pop'), PATIENT);
  expect(small).toMatchObject({ call: 'stack.pop()', tried: true, lines: { ran: 2, of: 2 } });
  expect(small!.setup).toMatch(/^const stack = new Stack\(\);\nfor .* stack\.push\(item\);$/);
});

it('takes an argument that cannot be guessed from the documents', async () => {
  const files = {
    'm.py': 'def door(q):\n    assert hash(q) == hash("open-" + "sesame")\n    return 1\n',
    'README.md': 'Call `door("open-sesame")` to go in.',
  };
  const { small } = await findCalls(specIn(files, 'door'), PATIENT);
  expect(small).toMatchObject({ call: 'door("open-sesame")', origin: 'call-site' });
});

it.each([
  ['m.py', 'def f(n):\n    open("out.txt", "w").close()\n', /^f acts outside its process/],
  ['m.py', 'open("out.txt", "w").close()\ndef f(n):\n    return n\n', /^Loading the file acts/],
  [
    'm.js',
    'try { require("fs").writeFileSync("out.txt", "") } catch {}\nconst f = (n) => n;',
    /^Loading/,
  ],
])('writes no file while it tries calls in %s: %j', async (name, code, problem) => {
  const spec = specIn({ [name]: code }, 'f');
  expect(await findCalls(spec, PATIENT)).toMatchObject({
    small: null,
    problem: expect.stringMatching(problem),
  });
  expect(readdirSync(spec.root).sort()).toEqual([name, 'pyproject.toml']);
});

it('may load a file that opens a database in memory, as Django does for tests', async () => {
  const code = `
    import sqlite3
    db = sqlite3.connect("file:kept?mode=memory&cache=shared", uri=True)
    def f():
        return db.execute("select 1").fetchone()`;
  const { small } = await findCalls(specIn({ 'm.py': code }, 'f'), PATIENT);
  expect(small).toMatchObject({ call: 'f()', tried: true });
});

it('runs tests when no guess works, and lists the cases that reach the function', async () => {
  const spec = specIn(
    {
      'm.py': 'def door(q):\n    assert q * 3 == 2961\n    return 1\n',
      'test_m.py': `
        import pytest
        from m import door

        @pytest.mark.parametrize("n", [0, 986])
        def test_door(n):
            assert n == 0 or door(n + 1)

        def test_named_only():
            assert door

        def test_other():
            open("ran.txt", "w").close()`,
    },
    'door',
  );
  const { small, tests } = await findCalls(spec, PATIENT);
  expect(small).toMatchObject({ call: 'door(987)', origin: 'recorded' });
  expect(tests).toEqual({
    ran: ['test_m.py::test_door', 'test_m.py::test_named_only'],
    reaching: ['test_m.py::test_door[986]'],
    problems: [],
  });
  expect(existsSync(path.join(spec.root, 'ran.txt'))).toBe(false);
});

it('falls back on a test in which the function returns, and not one in which it raises', async () => {
  const files = {
    'm.py': 'KEY = None\ndef door():\n    assert KEY\n    return 1\n',
    'test_m.py': `
      import pytest
      from m import door

      def test_a_locked():
          with pytest.raises(AssertionError):
              door()

      def test_b_opens(monkeypatch):
          monkeypatch.setattr("m.KEY", 1)
          assert door()`,
  };
  const { small, tests } = await findCalls(specIn(files, 'door'), PATIENT);
  expect(small).toMatchObject({ test: 'test_m.py::test_b_opens', tried: true });
  expect(tests!.problems).toEqual(['In test_m.py::test_a_locked, door raised AssertionError.']);
});

it('lists each row of a JavaScript test that reaches the function', async () => {
  const files = {
    'm.js': 'exports.half = function half(n) { return n / 2; };',
    'package.json': '{}',
    'm.test.js': `
      const { test } = require('node:test');
      const { half } = require('./m');
      for (const n of [0, 2, 4]) test(\`halves \${n}\`, () => void (n && half(n)));`,
  };
  const { tests } = await findCalls(specIn(files, 'half'), { ...PATIENT, tests: 'always' });
  expect(tests!.reaching).toEqual(['m.test.js::halves 2', 'm.test.js::halves 4']);
});

it('makes a call large enough for both floors, with its input built in the set-up', async () => {
  const spec = specIn({ 'm.py': 'def f(xs, k):\n    return [x * k for x in xs]\n' }, 'f');
  const larger = await enlarge({ ...spec, call: 'f([3, 1, 2], 2)' }, PATIENT);
  expect(larger).toMatchObject({ call: 'f(many, 2)', judgeable: ['time', 'memory'] });
  expect(larger.setup).toMatch(/^many = \[i \* 7919 % (\d+) \+ 1 for i in range\(\1\)\]$/);
  expect(larger.peakBytes).toBeGreaterThan(10_000);
  await expect(enlarge({ ...spec, call: 'f([], None)' })).rejects.toThrow(
    /no number, list or text/,
  );
});
