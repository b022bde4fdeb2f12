import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { briefly, compareRows, identities } from '../../scripts/tools/compared-rows';
import { dedent, workspace } from '../support/workspace';

/** Each row is `[old expression, new expression, what is reported]`. */
async function check(
  extension: string,
  prelude: string,
  rows: string[][],
  { ignoreFields = [] as string[], say = briefly } = {},
) {
  const file = path.join(workspace({}), `a.${extension}`);
  const said = (await compareRows({ file, ignoreFields }, dedent(prelude), rows)).map(say);
  expect(rows.map((row, at) => [row[0], row[1], said[at]])).toEqual(rows);
}

describe('in Python', () => {
  test('values are compared whole, by structure', () =>
    check(
      'py',
      'import collections, decimal, ipaddress, re\nfrom xml.etree.ElementTree import XML\ndef chain(n, end):\n    for _ in range(n): end = [end]\n    return end\n',
      [
        ['float("nan")', 'float("nan")', 'same'],
        ['0.1 + 0.2', '0.3', 'same'],
        ['0.3', '0.3001', 'result result'],
        ['10**30', '10**30 + 1', 'result result'],
        ['1', '1.0', 'result result'],
        ['True', '1', 'result result'],
        ['[1]', '(1,)', 'result result'],
        ['{0, 8, 16}', '{16, 8, 0}', 'same'],
        ['{(0.1 + 0.2, "a")}', '{(0.3, "a")}', 'same'],
        ['{"a": 1, "b": 2}', '{"b": 2, "a": 1}', 'note key-order'],
        ['collections.OrderedDict(a=1, b=2)', 'collections.OrderedDict(b=2, a=1)', 'result result'],
        ['list(range(50000))', '[*range(49999), 0]', 'result result[49999]'],
        ['"a" * 50000 + "b"', '"a" * 50000 + "c"', 'result result'],
        ['chain(5000, 1)', 'chain(5000, 1)', 'same'],
        ['decimal.Decimal("1.5")', 'decimal.Decimal("1.6")', 'result result'],
        ['decimal.Decimal("12345678901.01")', 'decimal.Decimal("12345678901.02")', 'result result'],
        ['ipaddress.ip_address("1.10.0.0")', 'ipaddress.ip_address("1.1.0.0")', 'result result'],
        ['bytearray(50000)', 'bytearray(49999) + b"a"', 'result result[0]'],
        ['XML("<a><b><c><d>1</d></c></b></a>")', 'XML("<a><b><c><d>1</d></c></b></a>")', 'same'],
        [
          'XML("<a><b><c><d>1</d></c></b></a>")',
          'XML("<a><b><c><d>2</d></c></b></a>")',
          `result result${".__getstate__()['_children'][0]".repeat(3)}.__getstate__()['text']`,
        ],
        ['re.match("(a)b", "ab")', 're.match("a(b)", "ab")', 'result result.groups()'],
        ['object()', 'object()', 'note opaque-result'],
        ['map(len, xs)', '(len(x) for x in xs)', 'same'],
        ['[len(x) for x in xs]', '(len(x) for x in xs)', 'ending the call'],
        ['lambda: 1', 'lambda: 2', 'note opaque-result'],
      ],
    ));

  test('exceptions, output, mutation and sharing count', () =>
    check('py', 'import os, sys\n', [
      ['xs[5]', '{}[5]', 'ending the call'],
      ['int("a")', 'int("b")', 'note exception-message'],
      ['print("a")', 'print("b")', 'output stdout'],
      ['print("a")', '[os.write(1, b"a\\n"), None][1]', 'same'],
      ['None', 'print("a", file=sys.stderr)', 'output stderr'],
      ['sorted(xs)', 'xs.sort() or list(xs)', 'mutation argument'],
      ['list(xs)', 'xs', 'sharing result'],
      ['[list(x) for x in xs]', 'list(xs)', 'sharing result[0]'],
      ['[[0] for _ in xs]', '[[0]] * 2', 'sharing result[0]'],
      ['[(len(xs),) for _ in xs]', '[(len(xs),)] * 2', 'same'],
    ]));

  test('a private field counts only if equality, text or a property shows it', () =>
    check(
      'py',
      `
      class Hidden:
          def __init__(self, x, stamp=0): self._x = x; self.stamp = stamp
      class Equal(Hidden):
          def __eq__(self, other): return self._x == other._x
      class Said(Hidden):
          def __str__(self): return f"x is {self._x}"
      class Shown(Hidden):
          x = property(lambda self: self._x)
      class Cached(Equal):
          def __init__(self, x):
              super().__init__(x)
              if IS_NEW: self._cache = {x: x}
      class Slotted:
          __slots__ = ("x",)
          def __init__(self, x): self.x = x
      `,
      [
        ['Hidden(1)', 'Hidden(2)', 'note private-field'],
        ['Equal(1)', 'Equal(2)', 'result result'],
        ['Said(1)', 'Said(2)', 'result result'],
        ['Shown(1)', 'Shown(2)', 'result result'],
        ['Cached(1)', 'Cached(1)', 'note private-field'],
        ['Slotted(1)', 'Slotted(2)', 'result result'],
        ['Hidden(list(xs))', 'Hidden(xs)', 'sharing argument'],
        ['Hidden(1, stamp=1)', 'Hidden(1, stamp=2)', 'same'],
        ['{"stamp": 1}', '{"stamp": 2}', 'same'],
      ],
      { ignoreFields: ['stamp'] },
    ));

  test('settings, meant order, files and pending work count, each under an identity of its own', () =>
    check(
      'py',
      `
      import asyncio, re, sqlite3, threading, time
      from array import array
      from collections import defaultdict, deque, namedtuple
      from concurrent.futures import ThreadPoolExecutor
      from pathlib import Path
      POOL, RELEASED = ThreadPoolExecutor(1), threading.Event()
      def key_of(n): return (n, IS_NEW)
      def flat(n): return n * (1 - IS_NEW)
      class Version:
          def __init__(self, n): self._key = key_of(n)
          def __eq__(self, other): return self._key == other._key
          def __lt__(self, other): return self._key < other._key
      class Broken(Version):
          def __init__(self, n): self._key = flat(n)
      async def later(waits):
          task = asyncio.ensure_future(asyncio.sleep(0.001))
          await task if waits else None
      async def cancels(): asyncio.ensure_future(asyncio.sleep(9)).cancel()
      def store(*batches):
          with sqlite3.connect("a.db") as db: db.execute("create table t (n)")
          for rows in batches:
              with db: db.executemany("insert into t values (?)", rows)
      def replace(text): Path("b").write_text(text); Path("b").replace("a")
      `,
      [
        ['array("q", [1])', 'array("b", [1])', "result.typecode: 'q' -> 'b'"],
        ['deque([1], 2)', 'deque([2])', 'result.maxlen: 2 -> None; result[0]: 1 -> 2'],
        ['defaultdict(int)', 'defaultdict(lambda: 0)', 'same'],
        ['defaultdict(int)', 'defaultdict(list)', 'result.default_factory(): 0 -> []'],
        ['defaultdict(int)', 'defaultdict()', 'result.default_factory: <function> -> None'],
        ['{"a": 1}', 'defaultdict(int, a=1)', 'result: dict -> defaultdict'],
        ['re.compile("a" * 300)', 're.compile("a" * 300, re.I)', 'result.flags: 32 -> 34'],
        ['namedtuple("P", "x")(1)', 'namedtuple("P", "y")(1)', "result._fields: ('x',) -> ('y',)"],
        ['[1, 2]', '(1, 3)', 'result: list -> tuple; result[1]: 2 -> 3'],
        ['[1, 2]', '[1.0, 2.5]', 'result[]: int -> float; result[1]: 2 -> 2.5'],
        ['{"a": 1}', '{"a": 2, "b": 1}', "result['b']: added; result['a']: 1 -> 2"],
        ['{x[0]: 0 for x in sorted(xs)}', '{x[0]: 0 for x in xs}', 'result: order of keys'],
        ['{x[0]: sorted(x) for x in xs}', '{x[0]: x[:] for x in xs[::-1]}', 'note key-order'],
        [
          '1',
          'int("x1")',
          'the call: returns -> raises ValueError: invalid literal for int() with base _: _',
        ],
        ['[Version(1), Version(2)]', '[Version(1), Version(2)]', 'note private-field'],
        [
          '[Broken(1), Broken(2)]',
          '[Broken(1), Broken(2)]',
          'result[0] == result[1]: false -> true; result[0] < result[1]: true -> false',
        ],
        ['later(True)', 'later(False)', 'on return: work is pending'],
        ['later(False)', 'later(True)', 'note no-longer-pending'],
        ['later(True)', 'cancels()', 'same'],
        ['None', 'POOL.submit(time.sleep, 0).result()', 'same'],
        ['None', 'POOL.submit(RELEASED.wait) and None', 'on return: work is pending'],
        ['None', 'RELEASED.is_set() or None', 'same'],
        ['None', 'threading.Timer(60, id).start()', 'on return: work is pending'],
        ['Path("a").write_text("1")', 'Path("a").write_text("2")', 'file a: "1" -> "2"'],
        ['Path("a").write_text("1")', '1', 'file a: "1" -> not written'],
        ['Path("a").write_text("1") and None', 'replace("1")', 'same'],
        ['store([[1]], [[2]])', 'store([[1], [2]])', 'same'],
      ],
      { say: identities },
    ));
});

describe('in JavaScript', () => {
  test('values are compared whole, by structure', () =>
    check('js', '', [
      ['NaN', '0 / 0', 'same'],
      ['0.1 + 0.2', '0.3', 'same'],
      ['1e15', '1e15 + 1', 'result result'],
      ['null', 'undefined', 'result result'],
      ['1n', '1', 'result result'],
      ['new Set([1, 2])', 'new Set([2, 1])', 'same'],
      ['new Map([["a", 1]])', 'new Map([["a", 2]])', 'result result'],
      ['{ a: 1, b: 2 }', '{ b: 2, a: 1 }', 'same'],
      ['{ _id: 1 }', '{ _id: 2 }', 'result result'],
      ['[1, 2]', 'Int32Array.of(1, 2)', 'result result'],
      ['new Date(0)', 'new Date(1)', 'result result'],
      ['Promise.resolve(1)', 'Promise.resolve(2)', 'result result'],
      ['Math.random()', 'Math.random()', 'same'],
      ['null.x', 'new Array(-1)', 'ending the call'],
      ['console.log(1)', 'console.log(2)', 'output stdout'],
      ['xs.toSorted()', '[...xs.sort()]', 'mutation argument'],
      ['structuredClone(xs)', '[...xs]', 'sharing result[0]'],
    ]));

  test('a private field counts only if equality, text or a getter shows it', () =>
    check(
      'js',
      `
      class Hidden { #x; constructor(x) { this.#x = x; } read() { return this.#x; } }
      class Shown extends Hidden { get x() { return this.read(); } }
      class Said extends Hidden { toString() { return 'x is ' + this.read(); } }
      class Equal { constructor(x) { this._x = x; } equals(other) { return this._x === other._x; } }
      `,
      [
        ['new Hidden(1)', 'new Hidden(2)', 'note private-field'],
        ['new Shown(1)', 'new Shown(2)', 'result result'],
        ['new Said(1)', 'new Said(2)', 'result result'],
        ['new Equal(1)', 'new Equal(2)', 'result result'],
        ['new Hidden([...xs])', 'new Hidden(xs)', 'sharing argument'],
      ],
    ));

  test('settings, meant order, files and pending work count, each under an identity of its own', () =>
    check(
      'js',
      `
      const fs = require('node:fs');
      const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      async function slowly() {
        for (let at = 0; at < 20; at++) {
          await null;
        }
      }
      class Lazy { constructor() { if (IS_NEW) this.cache = null; } }
      class Version {
        constructor(n, k) { this._key = n * (IS_NEW ? k : 1); }
        equals(other) { return this._key === other._key; }
      }
      `,
      [
        ['Int32Array.of(1)', 'Int8Array.of(1)', 'result: Int32Array -> Int8Array'],
        ['Float32Array.of(1 / 3)', 'Float32Array.of(1 / 3 + 1e-7)', 'same'],
        ['/a/g', '/a/gi', 'result: /a/g -> /a/gi'],
        ['/a/g', 'Object.assign(/a/g, { lastIndex: 1 })', 'result.lastIndex: 0 -> 1'],
        ['Object.freeze([1])', '[1]', 'Object.isFrozen(result): true -> false'],
        ['{}', 'Object.create(null)', 'Object.getPrototypeOf(result) === null: false -> true'],
        ['[undefined]', 'new Array(1)', 'result[0]: undefined -> <empty>'],
        [
          '[xs = Int8Array.of(1), xs.slice()]',
          '[xs = Int8Array.of(1), xs.subarray()]',
          'result[0].buffer === result[1].buffer: false -> true',
        ],
        ['new Lazy()', 'new Lazy()', 'Lazy.cache: added'],
        [
          '[new Version(1, 2), new Version(2, 2)]',
          '[new Version(1, 2), new Version(2, 2)]',
          'note private-field',
        ],
        [
          '[new Version(1, 0), new Version(2, 0)]',
          '[new Version(1, 0), new Version(2, 0)]',
          'result[0].equals(result[1]): false -> true',
        ],
        [
          'Object.fromEntries(xs.map(([x]) => ["k" + x, x]).sort())',
          '{ k2: 2, k1: 1 }',
          'result: order of keys',
        ],
        ['new Map(xs.toSorted())', 'new Map(xs)', 'result: order of keys'],
        ['sleep(1)', 'void sleep(1)', 'on return: work is pending'],
        ['slowly()', 'void slowly()', 'on return: work is pending'],
        ['undefined', 'sleep(1)', 'same'],
        ['undefined', 'new Promise((go) => setImmediate(go))', 'same'],
        ['fs.writeFileSync("a", "1")', 'fs.promises.writeFile("a", "1")', 'same'],
        ['fs.writeFileSync("a", "1")', 'fs.writeFileSync("a", "2")', 'file a: "1" -> "2"'],
        ['fs.writeFileSync("a", "1")', 'fs.appendFileSync("a", "1")', 'same'],
      ],
      { say: identities },
    ));
});
