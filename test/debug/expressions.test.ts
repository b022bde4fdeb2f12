import { execFileSync } from 'node:child_process';
import path from 'node:path';
import vm from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { systemPython } from '../../scripts/tools/python';
import { InputError } from '../../src/core/errors';
import type { Run } from '../../src/core/run';
import { recordCall } from '../../src/debug/launch';
import { Replay } from '../../src/debug/replay';
import { describe as describeValue } from '../../src/languages/javascript/probe/values/describe';
import { languageNamed } from '../../src/languages/registry';
import { dedent, workspace } from '../support/workspace';
import { ReplayClient } from './replay-client';

const CASES = 3000 * Number(process.env.FORETRACE_FUZZ ?? 1);

/** `f` ends by evaluating what it is given, so its last step has the variables that those see. */
const PYTHON = dedent(String.raw`
  from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
  LIMIT, TABLE = 7, {'k': [1, 2]}
  Point = namedtuple('Point', 'x y')
  class Node:
      def __init__(self, value, next=None): self.value, self.next = value, next
      @property
      def twice(self): return 2 * self.value
  class Empty:
      def __len__(self): return 0
  class Backwards(list):
      def __getitem__(self, at): return list.__getitem__(self, -at)
      def __len__(self): return 1
  class Guarded:
      value = property(lambda self: 1, lambda self, to: self.__dict__.update(value=to))
  class Stack(list): pass
  def sum(values): return 'own'
  def f(texts=()):
      lo, hi, big, half, nan, zero, yes, none = -3, 10, 2**70, 2.5, float('nan'), -0.0, True, None
      w, odd, long, tiny = 'héllo', 'a\'"\\\n\U0001f600\uffff\x7f…', 'ab' * 900, 1e-7
      xs, pair, many, grid = [3, 1, 2], (1, 'a'), list(range(150)), [[1, 2], [3, 4.5], [nan]]
      d = {'a': 1, 2: 'b', (1, 'a'): None, None: [], 2.5: 0, 'k' * 80: 5}
      seen, wide = {1, 2.5, (1, 2)}, {k: k for k in range(150)}
      counts, lists, queue, order = Counter('aab'), defaultdict(list, a=[1]), deque([1, 2]), OrderedDict(a=1)
      p, node, empty, back, stack, guarded = Point(1, 2), Node(1, Node(2)), Empty(), Backwards([1, 2, 3]), Stack([4]), Guarded()
      guarded.value = 5
      return [attempt(text, dict(scope, lists=lists.copy())) for scope in [locals()] for text in texts]
  def attempt(text, scope):
      try: return repr(eval(text, globals(), scope))
      except Exception as error: return 'raises ' + type(error).__name__
`);

const JAVASCRIPT = dedent(String.raw`
  const LIMIT = 7, TABLE = { k: [1, 2] };
  class Node { #own = 1; constructor(value, next = null) { this.value = value; this.next = next; } get twice() { return 2; } }
  class Set { size = 9; }
  function f(attempt = () => 0) {
    const lo = -3, hi = 10, big = 2n ** 70n, half = 2.5, nan = NaN, zero = -0, yes = true, none = null, nothing = undefined;
    const w = 'héllo', odd = 'a\'"\\\n\u{1f600}\ud800…', long = 'ab'.repeat(900), tiny = 1e-7, symbol = Symbol('s');
    const xs = [3, 1, 2], holes = [1, , nan], many = Array.from({ length: 150 }, (_, k) => k), grid = [[1, 2], [3, 4.5]];
    const d = { a: 1, 2: 'b', length: 4, get value() { return 1; } }, wide = { ...many }, bytes = new Uint8Array([1, 2]);
    const map = new Map([['a', 1], [2, xs], [xs, 0], [f, 1], [nan, 3]]), seen = new globalThis.Set([1, 'a', xs]);
    const node = new Node(1, new Node(2)), fake = new Set(), heir = Object.create({ a: 1 }), args = arguments;
    const proxy = new Proxy({}, { get: () => 1 }), error = new Error('no'), boxed = new Number(0), fn = f;
    return attempt((text) => eval(text));
  }
`);

const words = (text: string): string[] => text.trim().split(/\s+/);
const SHARED = 'lo hi big half nan zero yes none w odd long tiny xs many grid d wide seen node';

interface Grammar {
  atoms: string[];
  /** Each `$` is an expression. */
  forms: string[];
}

const PYTHON_GRAMMAR: Grammar = {
  atoms: words(`${SHARED} pair counts lists queue order p empty back stack guarded LIMIT TABLE
    0 1 2 3 120 0.5 1e16 'a' 'k' '' '\\uffff' None True False`),
  forms: [
    ...'+ - * / // % & | ^ < <= > >= == != and or in is'.split(' ').map((each) => `$ ${each} $`),
    ...words('-$ +$ ~$ ($) ($) ($,$) [$,$] $[$] $[$] $[$] $[-1] $[0] $[$:] $[:$] $[$:$:$] $[::-1]'),
    ...words(
      'len($) abs($) min($) max($,$) sum($) any($) all($) bool($) ord($) ($)**2 ($)<<3 $>>1',
    ),
    ...words('($).value ($).next ($).x ($).twice ($).get($) ($).get($,$) ($).startswith($)'),
    ...['not $', '$ not in $', '$ is not $', '$ if $ else $', '$ < $ <= $'],
  ],
};

const JAVASCRIPT_GRAMMAR: Grammar = {
  atoms: words(`${SHARED} nothing symbol holes bytes map fake heir args proxy error boxed fn LIMIT
    TABLE 0 1 2 3 120 0.5 2n 'a' 'k' '' '2' null undefined true`),
  forms: [
    ...words('+ - * / % & | ^ >>> < <= > >= == != === !== && || ?? in').map(
      (each) => `$ ${each} $`,
    ),
    ...words('-($) +($) ~$ !$ ($) ($) [$,$] $[$] $[$] $[$] $[0] ($)**2 ($)?.[$] ($)?.next.value'),
    ...words('($).length ($).size ($).value ($).next ($).a ($).twice ($).message ($).toString'),
    ...words('($).get($) ($).has($) ($).includes($) ($).at($) ($).slice($) ($).slice($,$)'),
    ...words('Math.floor($) Math.max($,$) Number.isInteger($) Object.keys($)'),
    ...['typeof $', '$ ? $ : $', '($).substr($)'],
  ],
};

function expressions({ atoms, forms }: Grammar): string[] {
  const upTo = (depth: number, atoms: string[], forms: string[]): fc.Arbitrary<string> => {
    const atom = fc.constantFrom(...atoms);
    if (depth === 0) return atom;
    const inner = fc.oneof(atom, upTo(depth - 1, atoms, forms));
    return fc
      .tuple(fc.constantFrom(...forms), inner, inner, inner)
      .map(([form, ...parts]) =>
        form.split('$').reduce((text, next, at) => text + parts[at - 1] + next),
      );
  };
  // Most deep expressions are type errors, unless they are of numbers alone.
  const numbers = words('lo hi big half nan zero yes tiny 0 1 3 0.5');
  const arithmetic = forms.filter((form) => !/[[.\w]/.test(form));
  const all = fc.oneof(upTo(1, atoms, forms), upTo(3, atoms, forms), upTo(2, numbers, arithmetic));
  return fc.sample(all, { numRuns: CASES, unbiased: true });
}

const recorded = (name: string, source: string, call = 'f()'): Promise<Run> =>
  recordCall({ file: path.join(workspace({ [name]: source }), name), call }, [], {});

/** What a watch says at the last step of `f`: a value, `raises NAME`, or `? why not`. */
async function watcher(name: string, source: string): Promise<(text: string) => string> {
  const run = await recorded(name, source);
  const read = await languageNamed(run.target.language)!.expressions!();
  const { history, timeline } = new Replay(run, undefined);
  const visible = history!.visibleAt(0, run.recording!.stepFrames.lastIndexOf(0));
  expect(timeline.length).toBe(run.recording!.places.length);
  return (text) => {
    try {
      return read(text).value(visible).text;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return error.code === 'call-failed'
        ? `raises ${error.message.split(':')[0]}`
        : `? ${error.message}`;
    }
  };
}

/** Every answer is the runtime's, and many are given. */
function expectSound(texts: string[], watch: (text: string) => string, real: string[]): void {
  const answered = texts
    .map((text, at) => ({ text, ours: watch(text), real: real[at]! }))
    .filter(({ ours }) => !ours.startsWith('?'));
  // An object's text is the probe's own, and a long one ends early.
  const isOwnText = /^\W*(Node|Empty|Guarded|Backwards|Stack|Counter|defaultdict|OrderedDict)\(/;
  const wrong = answered.filter(
    ({ ours, real }) =>
      ours !== real &&
      (real.startsWith('raises') ||
        !(/…(?!['"])/.test(ours) || ours.split(', ').some((part) => isOwnText.test(part)))),
  );
  expect(wrong.slice(0, 10)).toEqual([]);
  expect(answered.length).toBeGreaterThan(texts.length / 3);
}

describe('a watch', () => {
  test('in Python gives what Python does, or says why it cannot', async () => {
    const watch = await watcher('a.py', PYTHON);
    const known = {
      'len(xs)': '3',
      'w[0]': "'h'",
      'hi - lo': '13',
      'lo // 2, lo % 2, hi / 4': '(-2, 1, 2.5)',
      'not lo < 0 < hi or xs[-2:]': '[1, 2]',
      'node.next.value + p.y + stack[0]': '8',
      "LIMIT + TABLE['k'][1]": '9',
      "(1, 2) in seen and counts['z']": '0',
      'len(many), len(long), many[99]': '(150, 1800, 99)',
      'xs[3]': 'raises IndexError',
      'many[100]': '? The value was cut short: 100 of its 150 items were recorded.',
      '149 in wide': '? The value was cut short: 100 of its 150 items were recorded.',
      'long[0]': '? The value was cut short when it was recorded.',
      'node.twice': '? node.twice has no recorded value at this step.',
      'xs is xs': '? The recording does not tell whether two values are one object.',
      'len(back)': '? The recording does not tell what len() gives for Backwards.',
      'sum(xs)': '? A replay runs no code, so it cannot work out sum(xs).',
      'xs.pop()': '? A replay runs no code, so it cannot work out xs.pop().',
      'hi -': '? That is not a Python expression.',
    };
    expect(Object.fromEntries(Object.keys(known).map((text) => [text, watch(text)]))).toEqual(
      known,
    );

    const texts = expressions(PYTHON_GRAMMAR);
    const program = `${PYTHON}\nimport json, sys\njson.dump(f(json.load(sys.stdin)), sys.stdout)`;
    const printed = execFileSync(systemPython(), ['-X', 'utf8', '-W', 'ignore', '-c', program], {
      input: JSON.stringify(texts),
      env: { ...process.env, PYTHONHASHSEED: '0' },
      maxBuffer: Infinity,
    });
    expectSound(texts, watch, JSON.parse(String(printed)));
  });

  test('in JavaScript gives what Node does, or says why it cannot', async () => {
    const watch = await watcher('a.js', JAVASCRIPT);
    const known = {
      'xs.length': '3',
      'w[0]': "'h'",
      'hi - lo': '13',
      'Math.floor((lo + hi) / 2) + w': "'3héllo'",
      'node.next.next?.value ?? xs.at(-1)': '2',
      'LIMIT + TABLE.k[1]': '9',
      "map.get('a') === 1 && seen.has('a')": 'true',
      '[many.length, long.length, xs[3], d.b]': '[150, 1800, undefined, undefined]',
      '(hi as number) - lo! + xs!.length': '16',
      'none?.a!.b': 'undefined',
      '`${w.substr(0, 1)}: ${hi - lo}`': "'h: 13'",
      'none.a': 'raises TypeError',
      'many[100]': '? The value was cut short: 100 of its 150 items were recorded.',
      'long[0]': '? The value was cut short when it was recorded.',
      'd.value': '? d.value has no recorded value at this step.',
      'node.#own': '? node.#own has no recorded value at this step.',
      'xs === xs': '? The recording does not tell whether two values are one object.',
      'hi++': '? A replay runs no code, so it cannot work out hi++.',
      'hi -': '? That is not a JavaScript expression.',
    };
    expect(Object.fromEntries(Object.keys(known).map((text) => [text, watch(text)]))).toEqual(
      known,
    );

    const texts = expressions(JAVASCRIPT_GRAMMAR);
    const f = vm.runInNewContext(`${JAVASCRIPT}\nf`);
    const real = f((evaluate: (text: string) => unknown) =>
      texts.map((text) => {
        try {
          return describeValue(evaluate(text), 10_000).value;
        } catch (error) {
          return `raises ${(error as Error).name}`;
        }
      }),
    );
    // The function that was given to `f` differs between the two runs.
    const same = texts.flatMap((text, at) => (/args(?!\)\.length)/.test(text) ? [] : at));
    expectSound(
      same.map((at) => texts[at]!),
      watch,
      same.map((at) => real[at]),
    );
  });

  test.each([
    [
      'a.py',
      `import os
      KEY = 'sk' + '0a' * 12
      calls = 0
      def f(xs):
          return g(xs)
      def g(ys):
          global calls
          calls += 1
          ys.append(2)
          return 0`,
      'len(xs)',
    ],
    [
      'a.mjs',
      `const KEY = 'sk' + '0a'.repeat(12);
      let calls = 0;
      function f(xs) {
        return g(xs) + calls;
      }
      function g(ys) {
        calls += 1;
        ys.push(2);
        return 0;
      }`,
      'xs.length',
    ],
  ])('in %s follows globals, and what a callee changes', async (name, source, length) => {
    const run = await recorded(name, source.replace(/^ {6}/gm, ''), 'f([1])');
    const client = ReplayClient.over(run);
    await client.begin({ filters: ['end'] });
    expect(await client.value(`calls + ${length}`)).toBe('1');
    await client.walk('continue', 'stepBack');
    expect([await client.value('calls', 2), await client.value(length, 2)]).toEqual(['1', '2']);
    expect(await client.scope('Globals')).toMatchObject({ KEY: "'<$KEY>'" });
    await expect(client.value('KEY[0]')).rejects.toThrow('may hold a secret');
    expect(JSON.stringify(run)).not.toContain('sk0a0a');
  });
});
