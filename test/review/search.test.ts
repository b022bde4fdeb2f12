import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../src/core/random';
import { syntax as javascript } from '../../src/languages/javascript/syntax';
import { pythonSyntax as python } from '../../src/languages/python/syntax';
import { Trial } from '../../src/languages/trial';
import { reviewSummary } from '../../src/review/report/summary';
import { headline } from '../../src/review/report/words';
import { Callees } from '../../src/review/search/callees';
import { contractsFor } from '../../src/review/search/contracts';
import { Domain } from '../../src/review/search/domain';
import { InputMaker } from '../../src/review/search/inputs';
import { longLadders } from '../../src/review/search/ladders';
import { Memory } from '../../src/review/search/memory';
import { textFor } from '../../src/review/search/patterns';
import { Places } from '../../src/review/search/places';
import { Scope } from '../../src/review/search/scope';
import { unvariedIn } from '../../src/review/search/unvaried';
import { Widenings } from '../../src/review/search/widenings';
import { wordsFrom } from '../../src/review/search/words';
import { workspace } from '../support/workspace';
import { reviewOf } from './support';

const inputOf = (text: string) => {
  const lines = text.split('\n');
  return { setup: lines.slice(0, -1).join('\n'), call: lines.at(-1)! };
};

/** The last line of the example is its call, and the others its set-up. */
function domainFor(extension: string, source: string, example: string) {
  const [syntax, name] = [extension === 'py' ? python : javascript, `m.${extension}`];
  const project = { root: path.resolve('nowhere'), file: path.resolve('nowhere', name) };
  const pair = { file: { old: name, new: name }, text: { old: source, new: source } };
  const callees = new Callees({ ...project, overrides: {} }, [pair], syntax, new Set());
  return new Domain(new Places(syntax.inputs, callees), [inputOf(example)]);
}

describe.each([
  ['Python', python.inputs],
  ['JavaScript', javascript.inputs],
])('in %s', (_, inputs) => {
  test('the arguments that are found in any text lie inside their call, in order', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom(...'fx([1,"=*.]) \n', 'f(', ', ') }),
        (text) => {
          for (const { inside, arguments: given } of inputs.findWritten(text).calls) {
            const marks = given.flatMap(({ start, from, to }) => [start, from, to]);
            const all = [0, inside.from, ...marks, inside.to, text.length];
            expect(all).toEqual(all.toSorted((a, b) => a - b));
          }
        },
      ),
    );
  });
});

test.each([
  ['py', 'assert n >= 0'],
  ['py', 'if n < 0: raise ValueError("negative")'],
  ['py', 'np.testing.assert_array_less(0, n)'],
  ['js', 'assert(n >= 0)'],
  ['js', 'assert.ok(n >= 0, "negative")'],
  ['js', 'expect(n).toBeGreaterThan(0)'],
  ['js', 'if (n < 0) throw new RangeError("negative")'],
])('in a .%s set-up, %s is never varied', (extension, assertion) => {
  const { inputs } = extension === 'py' ? python : javascript;
  const seed = { input: { setup: `n = 9\n${assertion}`, call: 'f(n)' }, costly: false };
  const made = new InputMaker([seed], [], inputs, 0).next(30, 10);
  expect(made).toHaveLength(30);
  expect(made.filter(({ setup }) => !setup.endsWith(`\n${assertion}`))).toEqual([]);
});

test.each([
  ['py', 'def f(xs, *, strict=False): pass', 'f([1])', 'f([1], strict=True)'],
  ['py', 'def f(xs, step=2): pass', 'f([1], step=3)', 'f([1])'],
  ['py', 'def f(x, y=1, /): pass', 'f(1)', 'f(1, 0)'],
  ['py', 'def f(xs, key=None): return sorted(xs, key=key)', 'f([1])', 'f([1], key=len)'],
  ['py', 'def f(x, how=None): return how == "up"', 'f(1)', 'f(1, how="up")'],
  ['py', 'def f(x: Literal["a", "zz"]): pass', 'f("a")', 'f("zz")'],
  ['py', 'def f(x, **more): return more.get("limit", 3)', 'f(1)', 'f(1, limit=0)'],
  ['py', 'def f(x, how="a"): return {"a": 1, "up": 2}[how]', 'f(1)', 'f(1, how="up")'],
  ['py', 'def f(x: int | str): pass', 'f(1)', 'f("")'],
  ['py', 'def f(o): return o["a"] + o.get("size", 1)', 'f({"a": 1})', 'f({"a": 1, "size": 0})'],
  [
    'py',
    'class C:\n  def __init__(self, xs, unique=False): pass\n  def m(self): pass',
    'c = C([1])\nc.m()',
    'c = C([1], unique=True)\nc.m()',
  ],
  [
    'py',
    '@dataclass\nclass C:\n  n: int\n  on: bool = False\ndef f(c: C): pass',
    'f(C(1))',
    'f(C(1, on=True))',
  ],
  ['js', 'function f(a, b = 1, c = false) {}', 'f(1)', 'f(1, undefined, true)'],
  ['js', 'function f(a, { deep = false, n = 3 } = {}) {}', 'f(1)', 'f(1, { n: 0 })'],
  [
    'js',
    'function f(o) { return o.a + (o.wide ? 2 : 1); }',
    'f({ a: 1 })',
    'f({ a: 1, wide: true })',
  ],
  ['js', 'class C { constructor(max = 9) {} m() {} }', 'new C().m()', 'new C(0).m()'],
  ['py', 'def f(**named): pass', 'f(k=1)', 'f(k=1, a=1)'],
  ['py', 'def f(iterable): pass', 'f([1])', 'f(tuple([1]))'],
  ['js', 'function f(s) { return String(s); }', 'f("a")', 'f(0)'],
  ['js', 'function f(n) { return toInteger(n); }', 'f(1)', 'f(2.5)'],
  ['js', 'function f(...all) {}', 'f(1)', 'f(1, 1)'],
  ['ts', 'function f(o?: { by?: "up" | "down" }) {}', 'f()', 'f({ by: "down" })'],
])('in a .%s file with %j, %j is also tried as %j', (extension, source, example, wanted) => {
  const widenings = new Widenings(domainFor(extension, source, example));
  expect(widenings.of(inputOf(example)).flat()).toContainEqual(inputOf(wanted));
});

test.each([
  ['py', 'def f(xs): pass', 'f([1.5])', 'f([float("nan")])', 'NaN or infinity in xs'],
  ['py', 'def f(xs): return isnan(xs[0])', 'f([1.5])', 'f([float("nan")])', null],
  ['py', 'def f(xs): pass', 'xs = [1]\nf(xs)', 'xs = [1, [1]]\nf(xs)', 'a list in xs'],
  ['py', 'T = TypeVar("T")\ndef f(xs: list[T]): pass', 'f([1])', 'f([[1]])', null],
  ['py', 'def f(xs: list[int]): pass', 'f([1])', 'f([None])', 'None in xs'],
  ['py', 'def f(xs: list[Optional[int]]): pass', 'f([1])', 'f([None])', null],
  ['py', 'def f(xs): return [x for x in xs if x is not None]', 'f([1])', 'f([None])', null],
  ['py', 'def f(xs): return 1 if not xs else 2', 'f([1])', 'f(None)', 'None for xs'],
  [
    'py',
    'def f(xs):\n  best = None\n  for x in xs:\n    if best is None: best = x',
    'f([1])',
    'f([None])',
    'None in xs',
  ],
  [
    'js',
    'function f(xs) { return xs[0] === undefined; }',
    'f([1])',
    'f([undefined])',
    'undefined in xs',
  ],
  ['py', 'def f(s): return 1 if not s or s.isupper() else 2', 'f("a")', 'f(None)', 'None for s'],
  ['py', 'def f(xs): return len(xs or [])', 'f([1])', 'f(None)', null],
  ['py', 'def f(x): return isinstance(x, str)', 'f(1)', 'f("a")', null],
  [
    'py',
    'def f(x: Literal["a"]): pass',
    'f("a")',
    'f("b")',
    'a value that its type rules out for x',
  ],
  ['ts', 'function f(n?: number) {}', 'f(1)', 'f(undefined)', null],
  ['ts', 'function f(n?: number) {}', 'f(1)', 'f(null)', 'null for n'],
  ['ts', 'function f(n: number) {}', 'f(1)', 'f(1.5)', 'a fraction for n'],
  ['ts', 'function f(xs: number[]) {}', 'f([1])', 'f([1.5])', null],
  ['ts', 'function f(o: { a: number }) {}', 'f({ a: 1 })', 'f({})', 'no a in o'],
  ['ts', 'function f(o: Partial<{ a: number }>) {}', 'f({ a: 1 })', 'f({})', null],
  ['js', 'function f(o) { return o.a + 1; }', 'f({ a: 1 })', 'f({})', 'no a in o'],
  ['js', 'function f(o) { return o.a ?? 1; }', 'f({ a: 1 })', 'f({})', null],
  ['js', 'function f(xs) { if (!xs) return 0; }', 'f([1])', 'f(null)', null],
  ['ts', 'function f(s: string) { return String(s); }', 'f("a")', 'f(0)', 'a whole number for s'],
  ['js', 'function f(n) { return String(n); }', 'f(1)', 'f(null)', 'null for n'],
  ['py', 'def f(s): raise KeyError(str(s))', 'f("a")', 'f(0)', 'a whole number for s'],
  ['py', 'def f(n): n = int(n)', 'f(1)', 'f(2.5)', null],
  [
    'js',
    '/** @param {Array} xs */\nfunction g(xs, i) { var x = xs[i]; return x === x; }\nconst f = (xs) => g(xs, 0);',
    'f([1])',
    'f([NaN])',
    null,
  ],
  ['js', 'function f(n) { while (n) n--; }', 'f(1)', 'f(null)', 'null for n'],
])('in a .%s file with %j and after %j, %j has %s', (extension, source, example, tried, what) => {
  const standing = domainFor(extension, source, example).standingOf(inputOf(tried));
  expect(typeof standing === 'string' ? standing : standing.what).toBe(what ?? 'meant');
});

test.each([
  ['def f(iterable): pass', 'takes'],
  ['def f(xs: list): pass', 'passes'],
  ['def f(iterable: list[Hashable]): pass', undefined],
  ['def f(xs): pass', undefined],
])('with %j, an item may be anything if the original %s one', (source, question) => {
  const domain = domainFor('py', source, 'f([1])');
  expect(domain.mayBeAnything(domain.places.read(inputOf('f([1])')).places[1])).toBe(question);
});

test.each([
  ['function f(xs, pick) { pick(1); }', '(x) => x', /length !== 1.*limited\(4, /s],
  ['function f(xs, pick) { xs.map(pick); }', '(a, b) => a', /^$/],
  ['function f(xs, test) { xs.map(test); }', '(a, b) => a', /"yes" : null/],
])('in %j, the callback %j is checked as far as that is fair', (source, callback, wanted) => {
  const call = `f([1, 2, 3], ${callback})`;
  const scope = new Scope(domainFor('js', source, call).places, { declare: String }, [source]);
  const calls = contractsFor(inputOf(call), scope).map((one) => one.call);
  expect(calls.join('\n')).toMatch(wanted);
});

test('a parameter is varied through the set-up that leads to it, and its default is no variation', () => {
  const example = 'n = 1\nxs = [n]\nk = 2\nf(xs, k)';
  const { places } = domainFor('py', 'def f(xs, k, on=False, *more): pass', example);
  const others = ['n = 5\nxs = [n]\nk = 2\nf(xs, k, on=False)'].map(inputOf);
  expect(unvariedIn([inputOf(example)], others, places)).toEqual(['f(k)', 'f(on)', 'f(more)']);
});

test.each([
  ['quick', [0.001, 0.002], '1', [200, 1500, 30_000]],
  ['slow', [0.001, 0.05], '1', [200, 1500]],
  ['large in its result', [0.001, 0.001], 'x'.repeat(20_000), [200]],
])('a list grows only while the call is not too %s', (_, seconds, result, lengths) => {
  const { places } = domainFor('py', 'def f(xs): pass', 'f([1, 2])');
  const [ladder] = longLadders([inputOf('f([1, 2])')], false, places);
  const tried = [];
  for (let [rung] = ladder.step; rung; [rung] = ladder.step) {
    const trial = Trial.parse({ ending: 'returned', result, seconds: seconds[tried.length] });
    expect(rung.input.call).toContain(`range(${rung.length})`);
    if (!rung.isAside) tried.push(rung.length);
    ladder.note(rung.input, { old: trial, new: trial });
  }
  expect(tried).toEqual(lengths);
});

test.each([
  [
    'an option that is false',
    'js',
    'const wrap = (s, o = {}) => s.slice(0, o.width === undefined ? 8 : o.width);',
    'const wrap = (s, o = {}) => s.slice(0, o.width || 8);',
    'wrap("a")',
    /^wrap\("a", \{ width: 0 \}\)$/,
  ],
  [
    'a value of None that is only passed on',
    'py',
    'def look(d, k): return d[k] if k in d else "?"',
    'def look(d, k): return "?" if d.get(k) is None else d[k]',
    'look({"a": 1}, "a")',
    /None/,
  ],
  [
    'a letter that folds to two',
    'py',
    'def has(a, b): return a.casefold() in b.casefold()',
    'def has(a, b): return a.lower() in b.lower()',
    'has("A", "a")',
    /ß/,
  ],
  [
    'too many arguments, after a difference on NaN that is kept apart',
    'js',
    'const least = (xs) => xs.reduce((a, b) => (b < a ? b : a), Infinity);',
    'const least = (xs) => Math.min(...xs);',
    'least([2, 1])',
    /Array\(500000\)/,
  ],
  [
    'an iterator that is read twice',
    'py',
    'def last(iterable): return list(iterable)[-1]',
    'def last(iterable): return iterable[-1]',
    'last([1])',
    /^last\(iter\(\[0\]\)\)$/,
  ],
])('the search finds %s', async (_, extension, old, next, call, found) => {
  const { behaviour } = await reviewOf(extension, old, next, { call, searchInputs: 100 });
  expect(behaviour.finding?.input?.call).toMatch(found);
});

test.each([
  [
    'a check that was dropped',
    'js',
    'function half(n) {\n  if (n < 0) throw new RangeError("negative");\n  return n / 2;\n}\nmodule.exports = half;',
    'function half(n) {\n  return n / 2;\n}\nmodule.exports = half;',
    'half(4)',
    /half\(-1\)/,
  ],
  [
    'an iterator that is now read to its end',
    'py',
    'def odd(iterable): yield from (x for x in iterable if x % 2)',
    'def odd(iterable): yield from [x for x in iterable if x % 2]',
    'list(odd([1, 2]))',
    /next\(iter\(odd\(unending/,
  ],
  [
    'a list that a cache hands out twice',
    'py',
    'def parts(s): return s.split()',
    'import functools\n@functools.cache\ndef parts(s): return s.split()',
    'parts("a")',
    /assert result is not earlier/,
  ],
  [
    'a total that goes stale',
    'py',
    'class Bag:\n  def __init__(self): self._xs = []\n  def add(self, x): self._xs.append(x)\n  def total(self): return sum(self._xs)',
    'class Bag:\n  def __init__(self): self._xs, self._t = [], 0\n  def add(self, x): self._xs.append(x)\n  def total(self):\n    self._t = self._t or sum(self._xs)\n    return self._t',
    'Bag().total()',
    /subject\.total\(\)\n.*subject\.add/,
  ],
  [
    'a subclass that was forgotten',
    'py',
    'class A:\n  def size(self): return 1\nclass B(A):\n  def size(self): return 2\ndef f(a): return a.size()',
    'class A:\n  def size(self): return 1\nclass B(A):\n  def size(self): return 2\ndef f(a): return 1',
    'f(A())',
    /subject = B\(\)/,
  ],
])('the search finds %s, and prints a test', async (_, extension, old, next, call, printed) => {
  const { behaviour } = await reviewOf(extension, old, next, { call, searchInputs: 60 });
  expect(behaviour.finding?.test).toMatch(printed);
});

test.each([
  ['f(3, 4)', 'f(3.0, 4)', 'f(3, 4)'],
  ['f(3, 4)', 'f(1, 12)', 'f(11, 2)'],
  ['f(3, 4, on=True)', 'f(3, 4)', 'f(3, 4, on=True)'],
])('from %s, a cache is tried with %s and then %s', (example, lead, last) => {
  const domain = domainFor('py', 'def f(a, b, on=False): pass', example);
  const memory = new Memory(domain, new Scope(domain.places, { declare: String }, ['']), [], []);
  expect(memory.sequels([{ input: inputOf(example), route: '', hasParts: false }])).toContainEqual({
    leads: expect.arrayContaining([inputOf(lead)]),
    input: inputOf(last),
  });
});

test('a cache that hands out copies changes nothing', async () => {
  const old = 'def parts(s): return s.split()';
  const next = 'cache = {}\ndef parts(s): return list(cache.setdefault(s, s.split()))';
  const { behaviour } = await reviewOf('py', old, next, { call: 'parts("a")', searchInputs: 20 });
  expect(behaviour.finding).toBeNull();
});

test('the text that is made for a pattern matches it, and any text is taken as a pattern', () => {
  const units = ['a', '\\d', '[b-d_]', '\\.', '(?:x|yz)', '\\s+', 'e?', '\\u00e9{2}', '(f(g|h))*'];
  const patterns = fc.string({ unit: fc.constantFrom(...units), maxLength: 4 });
  const broken = fc.string({ unit: fc.constantFrom(...'a([{\\^|*?}])1,-ux') });
  fc.assert(
    fc.property(patterns, broken, fc.integer(), (pattern, other, seed) => {
      expect(textFor(pattern, seededRandom(seed))).toMatch(new RegExp(`^${pattern}$`));
      expect(textFor(other, seededRandom(seed))).toBeTypeOf('string');
    }),
  );
});

test.each([
  [
    python,
    'py',
    'from other import TAG\ndef f(s):\n  "prose"\n  return TAG',
    'TAG = "<(b|em)" ">"',
  ],
  [
    javascript,
    'js',
    'import { TAG } from "./other.js";\nfunction f(s) { throw Error("prose"); return TAG; }',
    'export const TAG = /<(b|em)>/;',
  ],
])('words come from the patterns that a function uses (%#)', (syntax, extension, own, other) => {
  const root = workspace({ [`m.${extension}`]: own, [`other.${extension}`]: other });
  const project = { root, file: path.join(root, `m.${extension}`), overrides: {} };
  expect(wordsFrom([syntax.findReached(project, ['f'])], '', []).sort()).toEqual(['<b>', '<em>']);
});

test('the search is steered through nested tests to a line that no input had reached', async () => {
  const text = (value: number) => `
    def f(mode, n, xs):
        if mode == "bulk":
            if n == 4242:
                if len(xs) == 77:
                    return ${value}
        return 0
  `;
  const { behaviour } = await reviewOf('py', text(1), text(2), {
    call: 'f("a", 1, [0])',
    searchInputs: 10_000,
  });
  expect(behaviour.finding?.foundWith?.call).toMatch(/^f\("bulk", 4242, /);
});

test('a field that the original needs, and the new version reads sooner, is not left out', async () => {
  const old = 'def name(rows, id): return next(r["name"] for r in rows if r["id"] == id)';
  const next = 'def name(rows, id): return {r["id"]: r["name"] for r in rows[::-1]}[id]';
  const call = 'name([{"id": 1, "name": "a"}, {"id": 2, "name": "b"}], 2)';
  const { behaviour } = await reviewOf('py', old, next, { call, searchInputs: 60 });
  expect(behaviour.finding).toBeNull();
  expect(behaviour.outside?.map(({ what }) => what)).toContain('no name in rows');
});

test('a difference on items of another type is shown apart, with what was never varied', async () => {
  const old = 'def once(xs, _log=None): return [x for i, x in enumerate(xs) if x not in xs[:i]]';
  const next = 'def once(xs, _log=None): return list(dict.fromkeys(xs))';
  const result = await reviewOf('py', old, next, { call: 'once([1, 1])', searchInputs: 20 });
  expect(result.behaviour).toMatchObject({ finding: null, unvaried: ['once(_log)'] });
  expect(result.behaviour.outside?.[0]).toMatchObject({
    input: { call: 'once([[1], 1])' },
    difference: { new: expect.stringContaining('raises TypeError') },
  });
  expect(headline(result)).toContain('; but it differs with a list in xs');
  expect(reviewSummary(result)).toContain('Never varied: once(_log).');
});
