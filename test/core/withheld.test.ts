import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { judge } from '../../src/core/judge';
import { Run } from '../../src/core/run';
import { pausedRun } from '../../src/observe/dap/paused/paused-run';
import { BASELINE, modelAsker, suppliedAsker } from '../../src/predict/asker';
import { predict } from '../../src/predict/predict';
import { whatIsKnown } from '../../src/predict/prompt/known';
import { traced } from '../predict/sample-run';
import { dedent, workspace } from '../support/workspace';

async function scored(run: Run, reply: object) {
  return judge(run, await predict(suppliedAsker(JSON.stringify(reply), 'reader'), run));
}
const returned = (value: string) => ({ kind: 'returned', value });

/** For each reply: `right`, `wrong`, or why it was not judged. */
function verdicts(run: Run, figure: 'trace' | 'outcome', ...answers: unknown[]) {
  return Promise.all(
    answers.map(async (answer) => {
      const { scores, unjudged } = await scored(run, { [figure]: answer });
      const right = figure === 'trace' ? scores.traceExact : scores.outcomeCorrect;
      return right === null ? unjudged![figure] : right ? 'right' : 'wrong';
    }),
  );
}

describe('code that did not fit', () => {
  const main = dedent(`
    from big import decide
    def f(n):
        if n > 0:
            n += 1
        if decide(n):
            return 1
        return 2
  `);
  const big = `def decide(n):\n${'    n += 0  # padding padding padding\n'.repeat(1400)}    return n > 1\n`;
  const cutRun = () => traced({ 'm.py': main, 'big.py': big }, { call: 'f(1)' }, { scope: 'file' });
  const HIDDEN = 'it may depend on decide in big.py, which the prompt does not show';

  test('excuses what comes after it, and nothing before it', async () => {
    const run = await cutRun();
    expect(await verdicts(run, 'trace', [3, 4, 5, 6], [3, 4, 5, 7], [3, 5, 6])).toEqual([
      'right',
      HIDDEN,
      'wrong',
    ]);
    expect(await verdicts(run, 'outcome', returned('1'), returned('2'))).toEqual(['right', HIDDEN]);
    expect(judge(run, await predict(BASELINE, run)).scores.traceExact).toBe(false);
  });

  test('is recorded with a model’s answer, fresh or cached, and in a saved run', async () => {
    const run = await cutRun();
    const reply = { text: '{"trace": [3, 4, 5, 7]}', reasoning: null, finish: null, usage: null };
    const chat = { model: 'any', identity: 'any', complete: () => Promise.resolve(reply) };
    for (const cached of [false, true]) {
      const answer = await predict(modelAsker(chat), run);
      expect(answer.cached).toBe(cached);
      const saved = Run.parse(
        JSON.parse(JSON.stringify({ ...run, predictions: [judge(run, answer)] })),
      );
      expect(judge(saved, saved.predictions[0]).unjudged).toEqual({ trace: HIDDEN });
    }
  });

  test('excuses time, memory and hot spots only if it leads them', async () => {
    const run = await cutRun();
    const ledBy = (first: 0 | 1): Run => {
      const spots = [
        { file: 'big.py', name: 'decide', line: 1, step: 2 },
        { file: 'm.py', name: 'f', line: 2, step: 4 },
      ].map((spot, at) => ({
        ...spot,
        hits: 1,
        ...(at === first ? { seconds: 0.9, bytes: 9e6 } : { seconds: 0.1, bytes: 1e6 }),
      }));
      const hotFunctions = first === 0 ? spots : spots.reverse();
      const hotLines = hotFunctions.map(({ name: _, ...spot }) => ({ ...spot, line: spot.step }));
      const rankings = {
        hotLines,
        hotFunctions,
        allocLines: hotLines,
        allocFunctions: hotFunctions,
      };
      return { ...run, actual: { ...run.actual, seconds: 1, peakBytes: 1e7, ...rankings } };
    };
    const rankings = { hotLines: [3], hotFunctions: ['g'], allocLines: [3], allocFunctions: ['g'] };
    const wrong = { seconds: 0.01, peakBytes: 1e5, ...rankings };
    const { unjudged } = await scored(ledBy(0), wrong);
    expect(Object.keys(unjudged!).sort()).toEqual(
      [...Object.keys(rankings), 'memory', 'time'].sort(),
    );
    expect(unjudged!.hotLines).toBe(
      'the true leader is in decide in big.py, which the prompt does not show',
    );
    expect((await scored(ledBy(1), wrong)).unjudged).toEqual({});
    expect((await scored(ledBy(0), { seconds: 1, peakBytes: 1e7 })).unjudged).toEqual({});
  });
});

describe('an input that did not fit', () => {
  const files = {
    'm.py': `
      def f(items, n):
          last = pick(items)
          if n > 0:
              n += 1
          if last > 5:
              return 1
          return 2
      def pick(values):
          return values[-1]`,
    'data.json': JSON.stringify([...Array(4000).keys()]),
  };
  const RIGHT = [2, 9, 3, 4, 5, 6];
  const [ON_INPUT, ON_KNOWN] = [RIGHT.with(-1, 7), RIGHT.toSpliced(3, 1)];

  test.each([
    ['the end of the set-up', `xs = ${files['data.json']}`, 'f(xs, 1)'],
    ['the end of the call', undefined, `f(${files['data.json']}, 1)`],
    [
      'a file',
      'import json, os\nwith open(os.path.join(os.path.dirname(__file__), "data.json")) as h:\n    xs = json.load(h)',
      'f(xs, 1)',
    ],
    [
      'random input',
      'from random import Random\nr = Random(1)\nxs = [r.randint(6, 9) for _ in range(4000)]',
      'f(xs, 1)',
    ],
  ])('excuses only the branches that it decides: %s', async (what, setup, call) => {
    const run = await traced(files, { setup, call });
    const excused = expect.stringContaining(`it may depend on ${what}`) as string;
    expect(await verdicts(run, 'trace', RIGHT, ON_INPUT, ON_KNOWN)).toEqual([
      'right',
      excused,
      'wrong',
    ]);
    expect(await verdicts(run, 'outcome', returned('1'), returned('2'))).toEqual([
      'right',
      excused,
    ]);
    const path = await scored(run, { trace: RIGHT, outcome: returned('2') });
    expect(path.scores.outcomeCorrect, 'the right path gives the result').toBe(false);
    const timed = { ...run, actual: { ...run.actual, seconds: 1 } };
    expect('time' in (await scored(timed, { seconds: 9 })).unjudged!).toBe(what !== 'random input');
  });

  test.each([
    ['the set-up builds it in full', 'xs = list(range(4000))'],
    ['the argument is shown, though the set-up is not', `xs = ${files['data.json']}[-1:]`],
  ])('excuses nothing if %s', async (_, setup) => {
    const run = await traced(files, { setup, call: 'f(xs, 1)' });
    expect(await verdicts(run, 'trace', ON_INPUT)).toEqual(['wrong']);
    expect(await verdicts(run, 'outcome', returned('2'))).toEqual(['wrong']);
    expect(whatIsKnown(run).warnings.join()).not.toContain('the value of');
  });

  test("is a cut if it comes from a part of the test's file that is not shown", async () => {
    const tests = `from m import f\nXS = list(range(4000))\ndef test_far():\n    f(XS, 1)\ndef test_near():\n    f(list(range(4000)), 1)\n`;
    const verdictOf = async (name: string) => {
      const spec = { test: `test_m.py::${name}`, function: 'f' };
      return verdicts(await traced({ ...files, 'test_m.py': tests }, spec), 'trace', ON_INPUT);
    };
    expect(await verdictOf('test_far')).toEqual([
      'it may depend on code in test_m.py that the prompt does not show',
    ]);
    expect(await verdictOf('test_near')).toEqual(['wrong']);
  });

  test('may be the standard input', async () => {
    const code = {
      'm.py': 'def f():\n    if input().endswith("a"):\n        return 1\n    return 2\n',
    };
    const verdictOf = async (stdin: string) =>
      (await verdicts(await traced(code, { call: 'f()', stdin }), 'trace', [2, 4]))[0];
    expect(await verdictOf('a'.repeat(9000))).toContain('the end of the standard input');
    expect(await verdictOf('a')).toBe('wrong');
  });

  test('may be a variable that the user kept back in a debugger', async () => {
    const { sources, target } = await traced(files, { call: 'f([9], 1)' });
    const facts = { ...target, debugger: 'any', variables: [], withheld: ['last'], ask: 200 };
    const run = pausedRun({ source: sources[0], steps: [3, 4, 5, 6], whole: true }, facts);
    expect(await verdicts(run, 'trace', [3, 4, 5, 7], [3, 5, 6])).toEqual([
      'it may depend on last, which the model was not given',
      'wrong',
    ]);
  });
});

describe('a value from a project file that took no step', () => {
  const UNSHOWN = expect.stringMatching(
    /^it may depend on (LIMIT|code) in \S*config\.\w+,? \w+ the prompt does not show$/,
  ) as string;
  const python = (head: string, limit: string) =>
    `${head}\ndef f(n):\n    if n > math.pi:\n        n += 1\n    if n > ${limit}:\n        return 1\n    return 2\nimport math\n`;
  const script = (head: string, limit: string) =>
    `${head}\nfunction f(n) {\n  if (n > Math.PI)\n    n += 1;\n  if (n > ${limit})\n    return 1;\n  return 2; }\n`;
  test.each([
    { 'm.py': python('from config import LIMIT', 'LIMIT'), 'config.py': 'LIMIT = 3' },
    { 'm.py': python('import config as c; TOP = c.LIMIT + 1', 'TOP'), 'config.py': 'LIMIT = 3' },
    {
      'p/m.py': python('from . import config', 'config.LIMIT'),
      'p/config.py': 'LIMIT = 3',
      'p/__init__.py': '',
    },
    {
      'm.mjs': script("import { LIMIT as L } from './config.mjs';", 'L'),
      'config.mjs': 'export const LIMIT = 3;',
    },
    {
      'm.cjs': script("const config = require('./config');", 'config.LIMIT'),
      'config.js': 'module.exports = { LIMIT: 3 };',
    },
  ] as Record<string, string>[])(
    'is shown, and excuses the branch that it decides only once the file has changed: %#',
    async (files) => {
      const run = await traced(files, { call: 'f(9)' });
      const answers = [
        [3, 4, 5, 6],
        [3, 4, 5, 7],
        [3, 5, 6],
      ];
      expect(whatIsKnown(run).code[1].listing).toMatch(/LIMIT( =|:) 3/);
      expect(await verdicts(run, 'trace', ...answers)).toEqual(['right', 'wrong', 'wrong']);
      const earlier = { ...run, createdAt: '2020-01-01T00:00:00.000Z' };
      expect(whatIsKnown(earlier).code).toHaveLength(1);
      expect(await verdicts(earlier, 'trace', ...answers)).toEqual(['right', UNSHOWN, 'wrong']);
    },
  );

  test('is not shown from a data file, from an unsaved file, or beside a secret', async () => {
    const data = {
      'm.cjs': script("const config = require('./config');", 'config.LIMIT'),
      'config.json': '{"LIMIT": 3}',
    };
    const secret = {
      'm.py': python('from config import LIMIT', 'LIMIT'),
      'config.py': 'LIMIT = len({"password": "hunter2"})',
    };
    const file = path.join(workspace({ ...secret, 'config.py': 'LIMIT = 99' }), 'm.py');
    const overrides = { [path.join(file, '../config.py')]: 'LIMIT = 3' };
    for (const run of [
      await traced(data, { call: 'f(9)' }),
      await traced(secret, { call: 'f(9)' }),
      await traced(secret, { call: 'f(9)', file, overrides }),
    ]) {
      expect(whatIsKnown(run).code).toHaveLength(1);
      expect(await verdicts(run, 'trace', [3, 4, 5, 7])).toEqual([UNSHOWN]);
    }
  });

  test('excuses nothing that only shares a name with it', async () => {
    const code =
      'from config import n\ndef f():\n    n = 1\n    if n:\n        return 1\n    return 2\n';
    const run = await traced({ 'm.py': code, 'config.py': 'n = 0' }, { call: 'f()' });
    expect(await verdicts(run, 'trace', [3, 4, 6])).toEqual(['wrong']);
  });

  test('excuses nothing if it is only in a type, a string or a comment', async () => {
    const code = dedent(`
      from kinds import Size
      class Box:
          def f(self, n: Size):
              more: Size = n + len('Size')  # of Size
              if more:
                  return 1
              return 2
          def __iter__(self) -> Size:
              return Size()
    `);
    const run = await traced({ 'm.py': code, 'kinds.py': 'Size = int' }, { call: 'Box().f(1)' });
    expect(await verdicts(run, 'trace', [4, 5, 7])).toEqual(['wrong']);
  });

  test('excuses nothing if it is a logger or an exception', async () => {
    const files = {
      'm.py':
        'from base import log, Bad\ndef f(n):\n    log.debug(n)\n    if n:\n        raise Bad(n)\n    return 2\n',
      'base.py': 'import logging\nlog = logging.getLogger()\nclass Bad(Exception): pass\n',
    };
    const run = await traced(files, { call: 'f(1)' });
    expect(await verdicts(run, 'trace', [3, 4, 6])).toEqual(['wrong']);
    expect(await verdicts(run, 'outcome', returned('2'))).toEqual(['wrong']);
  });
});

describe('a function that is not shown', () => {
  const long = (head: string) =>
    `def ${head}:\n${'    x = "padding padding padding"\n'.repeat(400)}    return 9\n`;
  const main = dedent(`
    from lib import far
    def f(box, other=None):
        if box.n > 5 or other == 0 and far():
            return 1
        return 2
    class Box:
        def __init__(self, n):
            if n < 0:
                raise ValueError(hidden())
            self.n = n
    def through(make):
        return Box(make())
  `);
  const files = {
    'm.py': main + long('hidden()') + long('count()'),
    'lib.py': long('far()'),
  };

  test('excuses an answer only if the set-up may have built the input with it', async () => {
    // Each set-up leaves a box of 9, so one run stands for them all.
    const real = await traced(files, { setup: 'box = Box(9)', call: 'f(box)' });
    const verdictsAfter = async (setup: string) => {
      const actual = { ...real.actual, arguments: [] };
      const run = { ...real, target: { ...real.target, setup }, actual };
      return [
        ...(await verdicts(run, 'trace', [3, 4], [3, 5])),
        ...(await verdicts(run, 'outcome', returned('2'))),
      ];
    };
    const excused = expect.stringMatching(/^it may depend on code in \w+.py/) as string;
    for (const setup of [
      'box = Box(hidden())',
      'box = Box(far())',
      'import lib\nbox = Box(lib.far())',
      'box = through(hidden)',
      'def mine():\n    return hidden()\nbox = Box(mine())',
    ])
      expect(await verdictsAfter(setup), setup).toEqual(['right', excused, excused]);
    for (const setup of [
      'box = Box(9)',
      'spare = hidden()\nbox = Box(9)',
      'box = Box(9)\nbox.later = far\nbox.last = hidden',
      'box = Box(8 + [1].count(1))',
      'def hidden():\n    return 9\nbox = Box(hidden())',
      'far = 9\nbox = Box(far)',
    ])
      expect(await verdictsAfter(setup), setup).toEqual(['right', 'wrong', 'wrong']);
  });
});

describe('an answer that stands in the prompt', () => {
  const givenFor = async (run: Run, outcome: object) =>
    (await scored(run, { outcome })).judgement!.given?.outcome;
  const asCall = (run: Run, call: string): Run => ({ ...run, target: { ...run.target, call } });

  test('is pointed out for a doctest of this very call, if that is true', async () => {
    const source = dedent(`
      def f(text, n):
          """
          >>> f('a', 2)
          ['a',
           'a']
          >>> f('a', 3)
          ['b']
          >>> f('a', 'b')
          Traceback (most recent call last):
          TypeError: no
          """
          return [text] * n
    `);
    const run = await traced({ 'm.py': source }, { call: 'f("a",2)' });
    const two = returned("['a', 'a']");
    expect(await givenFor(run, two)).toBe('a doctest shows it');
    expect(await givenFor(run, returned('[]'))).toBeUndefined();
    expect(await givenFor(asCall(run, "f('a', 3)"), two)).toBeUndefined();
    expect(await givenFor(asCall(run, "f('a', 1 + 1)"), two)).toBeUndefined();
    const raising = await traced({ 'm.py': source }, { call: "f('a', 'b')" });
    expect(await givenFor(raising, { kind: 'raised', exception: 'TypeError' })).toBe(
      'a doctest shows it',
    );
  });

  test('is pointed out for a JSDoc example', async () => {
    const examples = [
      'f(1) // => 2',
      'f(2);\n * //=> 2',
      'console.log(f(3)); // 2',
      'f(4); // returns 2',
    ];
    const comment = [...examples, 'f(5)', 'off(6) // => 2', 'f(7) // => 25'].join('\n * ');
    const source = `/**\n * @example\n * ${comment}\n */\nfunction f(n) {\n  return 2;\n}\n`;
    const run = await traced({ 'm.mjs': source }, { call: 'f(1)' });
    const found = [1, 2, 3, 4, 5, 6, 7].map((n) => givenFor(asCall(run, `f(${n})`), returned('2')));
    expect((await Promise.all(found)).map(Boolean)).toEqual([
      true,
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
  });

  test("is pointed out for a test's assertion on the measured call", async () => {
    const files = {
      'm.py': 'def f(n):\n    return [n]\n',
      'test_m.py': 'from m import f\ndef test_f():\n    assert f(1) == [1]\n',
    };
    const run = await traced(files, { test: 'test_m.py::test_f', function: 'f' });
    const givenBy = (body: string) =>
      givenFor({ ...run, target: { ...run.target, testSource: body } }, returned('[1]'));
    expect(await givenFor(run, returned('[1]'))).toBe('the test asserts it');
    for (const body of [
      'self.assertEqual(m.f(int("1")), [1])',
      'got = f(1)\nassert got == [1], "why"',
      "test('f', () => {\n  expect(f(1)).toEqual([\n    1,\n  ]);\n});",
      "it('f', () => { assert.deepEqual(f(1), [1]); });",
    ])
      expect(await givenBy(body), body).toBe('the test asserts it');
    for (const body of ['assert len(f(1)) == 1', 'assert f(1) != [1]', 'f(1)\nassert f(2) == [1]'])
      expect(await givenBy(body), body).toBeUndefined();
  });
});

describe('the state of the machine', () => {
  const python = (head: string, asks: string) => ({
    'm.py': `${head}\ndef f():\n    n = 1\n    x = ${asks}\n    return [n, bool(x)]\n`,
  });
  const script = (head: string, asks: string) => ({
    'm.mjs': `${head}\nexport function f() {\n  const n = 1;\n  const x = ${asks};\n  return [n, !!x];\n}\n`,
  });

  test.each([
    ['which files', python('import os', 'os.listdir(".")')],
    ['which files', python('from os import walk', 'list(walk("."))')],
    ['an environment variable', python('import os; V = os.environ.get("V")', 'V')],
    ['an environment variable', script('// No import.', 'process.env.V')],
    ['a fact about this machine', script('import { hostname } from "node:os";', 'hostname()')],
  ])('excuses what follows from %s, and no earlier mistake (%#)', async (what, files) => {
    const run = await traced(files, { call: 'f()' });
    expect(await verdicts(run, 'outcome', returned('0'))).toEqual([expect.stringContaining(what)]);
    expect(await verdicts(run, 'trace', [3, 4, 5], [4, 5])).toEqual(['right', 'wrong']);
  });

  test('excuses nothing for a switch that only turns logging on', async () => {
    const head = 'import os; debug = print if os.environ.get("V") else len';
    const files = python(`${head}\ndef g():\n    debug("g")\n    return 1`, 'g()');
    const run = await traced(files, { call: 'f()' });
    expect(await verdicts(run, 'outcome', returned('0'))).toEqual(['wrong']);
  });

  test.each([
    [python('import ast', 'list(ast.walk(ast.parse("1")))'), undefined],
    [python('import os', 'os.environ["V"]'), 'os.environ["V"] = "1"'],
  ])('excuses nothing for a like name, or what the set-up arranged (%#)', async (files, setup) => {
    const run = await traced(files, { call: 'f()', setup });
    expect(await verdicts(run, 'outcome', returned('0'))).toEqual(['wrong']);
  });
});
