import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import { reviewSummary } from '../../src/review/report/summary';
import { headline } from '../../src/review/report/words';
import { suppliedAsker } from '../../src/predict/asker';
import { review } from '../../src/review/review';
import { workspace } from '../support/workspace';
import { reviewOf } from './support';

test('the search finds the smallest input that differs, as a test that only the original passes', async () => {
  const old = 'def unique(xs):\n    return sorted(set(xs))\n';
  const next = 'def unique(xs):\n    return sorted(xs)\n';
  const { verdict, speedup, behaviour } = await reviewOf('py', old, next, {
    call: 'unique([30, 10, 20])',
    searchInputs: 100,
  });
  expect([verdict, speedup, behaviour.finding?.origin]).toEqual([
    'behaviour-changed',
    null,
    'search',
  ]);
  expect(behaviour.finding?.input?.call).toBe('unique([0, 0])');
  const run = (text: string) => {
    const cwd = workspace({
      'old.py': text,
      'pasted.py': `${behaviour.finding?.test}test_behaviour_is_kept()`,
    });
    return spawnSync(devPython(), ['-B', 'pasted.py'], { cwd }).status;
  };
  expect([run(old), run(next)]).toEqual([0, 1]);
});

test('a changed argument gets a name, in a test that only the original passes', async () => {
  const old = 'export const least = (xs) => xs.toSorted()[0];\n';
  const next = 'export const least = (xs) => xs.sort()[0];\n';
  const { finding } = (await reviewOf('mjs', old, next, { call: 'least([1, 0])' })).behaviour;
  expect(finding?.input).toEqual({ setup: 'const argument = [1, 0];', call: 'least(argument)' });
  expect(finding?.differences).toEqual([
    {
      ...{ kind: 'mutation', where: 'argument', old: '[1, 0]', new: '[0, 1]' },
      ...{ id: 'least: argument[0]: 1 -> 0 for least([1, 0])', pattern: 'least: argument*' },
    },
  ]);
  const run = (text: string) =>
    spawnSync(process.execPath, ['pasted.mjs'], {
      cwd: workspace({ 'old.mjs': text, 'pasted.mjs': finding!.test! }),
    }).status;
  expect([run(old), run(next)]).toEqual([0, 1]);
});

test.each([
  ['py', 'def f(xs): return map(abs, xs)', 'def f(xs): return map(int, xs)', '', 'f([-1])'],
  ['py', 'def f(n): return [n]', 'def f(n): return [n / 1]', '', 'f(2)'],
  [
    'cjs',
    'const f = () => 1;\nmodule.exports = f;',
    'const f = () => 2;\nmodule.exports = f;',
    '',
    'f()',
  ],
  [
    'mjs',
    'export default function f(s) { return s; }',
    'export default function f(s) { return 0; }',
    'import { sep } from "node:path"; const s = sep;',
    'f(s)',
  ],
])(
  'in a .%s file, the test for %j passes only there',
  async (extension, old, next, setup, call) => {
    const pasted = (await reviewOf(extension, old, next, { setup, call })).behaviour.finding!.test!;
    const [program, ending] =
      extension === 'py' ? [devPython(), 'test_behaviour_is_kept()'] : [process.execPath, ''];
    const run = (text: string) => {
      const cwd = workspace({
        [`old.${extension}`]: text,
        [`pasted.${extension}`]: pasted + ending,
      });
      return spawnSync(program, [`pasted.${extension}`], { cwd }).status;
    };
    expect([run(old), run(next)]).toEqual([0, 1]);
  },
);

test.each([
  ['', 'largest(list(range(5000)))', 'behaviour-changed'],
  ['xs = [i * 2 for i in range(5000)]', 'largest(xs)', 'behaviour-changed'],
  ['', 'largest(sorted(range(5000)))', 'no-clear-difference'],
  ['xs = list(range(5000))\nassert xs == sorted(xs)', 'largest(xs)', 'no-clear-difference'],
])(
  'a computed list is varied too, unless it must be sorted: %j, %s',
  async (setup, call, verdict) => {
    const [old, next] = ['max(xs)', 'xs[-1]'].map((body) => `def largest(xs): return ${body}`);
    expect((await reviewOf('py', old, next, { setup, call, searchInputs: 40 })).verdict).toBe(
      verdict,
    );
  },
);

test('a plain object in place of a set is caught by a key that it inherits', async () => {
  const old = 'const isStop = (word) => new Set(["the"]).has(word);';
  const next = 'const isStop = (word) => Boolean({ the: true }[word]);';
  const { behaviour } = await reviewOf('js', old, next, {
    call: 'isStop("cat")',
    searchInputs: 40,
  });
  expect(behaviour.finding?.input?.call).toBe('isStop("constructor")');
});

test('a program that writes its own array methods is compared by what it returns', async () => {
  const text = (n: number) => `
    for (const name of ['map', 'push', 'flatMap', 'join', 'filter', 'forEach']) Array.prototype[name] = () => 'mine';
    const f = (xs) => [xs.map(String), { n: ${n} }];
  `;
  const { behaviour } = await reviewOf('js', text(1), text(2), {
    setup: 'const xs = [];',
    call: 'f(xs)',
  });
  expect(behaviour.finding?.differences).toMatchObject([
    { old: '["mine", { n: 1 }]', new: '["mine", { n: 2 }]' },
  ]);
});

test('texts that look the same are shown with escapes', async () => {
  const { behaviour } = await reviewOf('py', 'f = "\u00e9"', 'f = "e\u0301"', { call: 'f' });
  expect(behaviour.finding?.differences).toMatchObject([{ old: "'\\u00e9'", new: "'e\\u0301'" }]);
});

test('a documented example is shown without the others above it', async () => {
  const text = (body: string) =>
    `def f(n):\n    '''\n    >>> f(1)\n    >>> unused = 1\n    >>> f(-1)\n    '''\n    return ${body}\n`;
  const { behaviour } = await reviewOf('py', text('abs(n)'), text('n'), {});
  expect(behaviour.finding?.input).toEqual({ setup: '', call: 'f(-1)' });
});

test('a new version that is slow only the first time in a process is not said to hang', async () => {
  const next = `
    import sys, time
    def f(n):
        if not hasattr(sys, "compiled"):
            time.sleep(0.3)
            sys.compiled = True
        return n
  `;
  const { behaviour, notes } = await reviewOf('py', 'def f(n): return n', next, {
    call: 'f(1)',
    searchInputs: 20,
  });
  expect([behaviour.finding, notes.map(({ code }) => code)]).toEqual([null, ['time-left-out']]);
  expect(behaviour.validInputs).toBeGreaterThan(20);
});

test.each([
  [
    'def f(): return 1\ndef g(): return 1',
    'def f(): return 1\ndef g(): return 2',
    'the calls run no changed function',
  ],
  [
    'def f(): open(__file__[:-6] + "a", "w").write("1")',
    'def f(): open(__file__[:-6] + "a", "w").write(str(1))',
    'not all that it writes or sends was compared',
  ],
  ['LOG = []\ndef f(): LOG.append(1)', 'LOG = []\ndef f(): pass', 'it leaves a global different'],
  ['def f(n): return 1', 'def f(n): return 2', 'a call raises an exception in both'],
  ['def f(): return lambda: 1', 'def f(): return lambda: 2', 'the result could not be compared'],
  [
    'import time\ndef f(): return time.time_ns()',
    'def f(): return 1',
    'the result differs from run to run',
  ],
])('what weakens the verdict on %j stands in its headline', async (old, next, doubt) => {
  const result = await reviewOf('py', old, next, { call: 'f()' });
  expect(headline(result)).toContain(`; but ${doubt}`);
});

test('objects are varied through the literals in their constructors', async () => {
  const text = (less: string) => `
    class Version:
        def __init__(self, text): self.parts = tuple(map(int, text.split(".")))
        def key(self): return self.parts + (0,) * (9 - len(self.parts))
        def __lt__(self, other): return ${less}
  `;
  const { finding } = (
    await reviewOf('py', text('self.key() < other.key()'), text('self.parts < other.parts'), {
      setup: 'versions = [Version("2.1"), Version("1.7")]',
      call: 'sorted(versions)',
      searchInputs: 100,
    })
  ).behaviour;
  expect(finding?.input?.setup).toMatch(
    /^versions = \[Version\("[\d.]+\.0"\), Version\("[\d.]+"\)\]$/,
  );
});

test('inputs that the original rejects are kept apart, and unreached lines are named', async () => {
  const old = 'def mean(xs):\n    return sum(xs) / len(xs)\n';
  const next =
    'def mean(xs):\n    if not xs:\n        return 0\n    return sum(reversed(xs)) / len(xs)\n';
  const result = await reviewOf('py', old, next, { call: 'mean([1.5, 2.25])', searchInputs: 60 });
  expect(result.behaviour).toMatchObject({
    finding: null,
    rejectedDiffering: 1,
    rejectedExample: { input: { call: 'mean([])' } },
  });
  expect(result.files[0]).toMatchObject({ functions: ['mean'], unreached: [3] });
  expect(result.behaviour.validInputs + result.behaviour.rejectedInputs).toBe(61);
  expect(reviewSummary(result)).toContain(
    `No difference found in ${result.behaviour.validInputs} distinct valid inputs`,
  );
  expect(reviewSummary(result)).not.toMatch(/equivalent/i);
});

test('a cache with too short a key is caught, with the call that must come first', async () => {
  const old = 'def power(a, b):\n    return a * b\n';
  const next = 'seen = {}\ndef power(a, b):\n    return seen.setdefault(a, a * b)\n';
  const { finding } = (await reviewOf('py', old, next, { call: 'power(2, 3)', searchInputs: 30 }))
    .behaviour;
  expect(finding?.earlier).toHaveLength(1);
  expect([finding?.earlier[0].call, finding?.input?.call]).toEqual([
    expect.stringMatching(/^power\(2, /),
    expect.stringMatching(/^power\(2, /),
  ]);
});

test('what differs between two runs of the original is not blamed on the new version', async () => {
  const text = 'import time\ndef stamp(n):\n    return {"n": n, "at": time.time_ns()}\n';
  const { behaviour, notes } = await reviewOf('py', text, `${text}\n`, {
    call: 'stamp(1)',
    searchInputs: 10,
  });
  expect(behaviour.finding).toBeNull();
  expect(notes.find(({ code }) => code === 'not-deterministic')?.text).toContain("result['at']");
});

test('in JavaScript, a field that ends in an underscore is private', async () => {
  const text = (fields: string) => `class Box { ${fields} }`;
  const { verdict, notes } = await reviewOf('js', text(''), text('seen_ = 1'), {
    call: 'new Box()',
  });
  expect(verdict).toBe('no-clear-difference');
  expect(notes.find(({ code }) => code === 'private-field')?.text).toContain('seen_');
});

test('an observed expression makes a private field count', async () => {
  const text = (n: number) => `class Box:\n    def __init__(self): self._n = ${n}\n`;
  const { finding } = (
    await reviewOf('py', text(1), text(2), { call: 'Box()', observe: ['result._n'] })
  ).behaviour;
  expect(finding?.differences).toEqual([
    {
      ...{ kind: 'observed', where: 'result._n', old: '1', new: '2' },
      ...{ id: 'Box: result._n: 1 -> 2 for Box()', pattern: 'Box: result._n*' },
    },
  ]);
});

test.each([
  [
    'py',
    'an endless loop',
    'def f(): return 1',
    'def f():\n    while True: pass',
    /does not end within 1 s/,
  ],
  ['py', 'a syntax error', 'def f(): return 1', 'def f(: return 1', /SyntaxError/],
  ['py', 'a crash', 'def f(): return 1', 'import os\ndef f(): os._exit(7)', /crashes.*code 7/],
  [
    'ts',
    'an endless loop',
    'const f = (): number => 1;',
    'function f(): number { for (;;); }',
    /does not end within 1 s/,
  ],
  ['js', 'a syntax error', 'const f = () => 1;', 'const f = ( => 1;', /new\.js/],
])('in a .%s file, %s is a finding', async (extension, _, old, next, said) => {
  const { verdict, behaviour } = await reviewOf(extension, old, next, {
    call: 'f()',
    options: { timeoutSeconds: 1 },
  });
  expect(verdict).toBe('behaviour-changed');
  expect(behaviour.finding?.differences[0].new).toMatch(said);
});

test.each([
  ['def f(): return 1', 'g()', /nothing named g/],
  ['def f(:', 'f()', /old\.py does not import/],
  ['def f():\n    while True: pass', 'f()', /original does not end within 500 ms/],
  ['def f(): raise OSError', undefined, /No call or test was found that runs f\. .*OSError/],
])('an original of %j with the call %s is bad input', async (old, call, said) => {
  await expect(
    reviewOf('py', old, 'def f(): return 2', { call, options: { timeoutSeconds: 0.5 } }),
  ).rejects.toThrow(said);
});

test.each([
  ['py', 'def save(name):\n    with open(name, "w") as file: file.write("x")\n'],
  [
    'js',
    'const { writeFileSync } = require("fs");\nconst save = (name) => writeFileSync(name, "x");\n',
  ],
])('in a .%s file, a varied input writes no file into the project', async (extension, text) => {
  const root = workspace({ [`a.${extension}`]: text });
  const spec = {
    file: path.join(root, `a.${extension}`),
    newText: `${text}\n`,
    calls: [{ call: 'save("given")' }],
  };
  const { notes, behaviour } = await review({ ...spec, searchInputs: 10 }, { only: [] });
  expect(readdirSync(root).sort()).toEqual([`a.${extension}`, 'given']);
  expect([behaviour.finding, notes.map(({ code }) => code)]).toEqual([
    null,
    ['side-effects', 'time-left-out', 'inputs-blocked'],
  ]);
  expect(behaviour.valid.search).toBeGreaterThan(0);
});

test("a model's inputs are tried if they are only literals around the user's own code", async () => {
  const inputs = [
    { call: 'f(__import__("os").getpid() * 0 + 42424241)' },
    { call: 'f(987654321)' },
  ];
  const askers = [suppliedAsker(JSON.stringify({ sameBehaviour: true, inputs }), 'scripted')];
  const result = await reviewOf(
    'py',
    'def f(n): return 0',
    'def f(n): return int(n in (42424241, 987654321))',
    {
      call: 'f(1)',
      options: { askers },
    },
  );
  expect(result.behaviour.finding).toMatchObject({
    origin: 'model',
    input: { call: 'f(987654321)' },
  });
  expect(result.behaviour.valid).toEqual({ given: 1, model: 1 });
});

test("the project's tests are found and run in both versions", async () => {
  const root = workspace({
    'pyproject.toml': '',
    'area.py': 'def area(w, h):\n    return w * h\n',
    'test_area.py':
      'from area import area\ndef test_area():\n    w = 3\n    assert area(w, w) == 9\n',
  });
  const spec = {
    file: path.join(root, 'area.py'),
    newText: 'def area(w, h):\n    return w + h\n',
    searchInputs: 0,
  };
  const { behaviour } = await review(
    { ...spec, calls: [{ call: 'area(2, 2)' }], runtimes: { python: devPython() } },
    { only: [] },
  );
  expect(behaviour.tests).toEqual([
    { id: 'test_area.py::test_area', old: 'passed', new: 'failed' },
  ]);
  expect(behaviour.finding?.differences[0].kind).toBe('test');
});
