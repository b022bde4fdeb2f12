import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { PassRunner } from '../../src/observe/pass-runner';
import { Examiner } from '../../src/review/behaviour/examiner';
import { TrialRunner } from '../../src/observe/trials';
import { resolveVersions } from '../../src/review/versions/versions';
import { dedent, workspace } from '../support/workspace';

/** Each row is `[old expression, new expression, what is reported]`. All run in one process a side. */
async function check(
  extension: string,
  prelude: string,
  rows: string[][],
  ignoreFields: string[] = [],
) {
  const define = (at: number, body: string) =>
    extension === 'py'
      ? `def f${at}(xs):\n    return ${body}\n`
      : `const f${at} = (xs) => (${body});\n`;
  const textOf = (side: number) =>
    dedent(prelude).replaceAll('IS_NEW', String(side)) +
    rows.map((row, at) => define(at, row[side])).join('');
  const root = workspace({ [`a.${extension}`]: textOf(0) });
  const { projects } = await resolveVersions({
    file: path.join(root, `a.${extension}`),
    newText: textOf(1),
  });
  const runner = (side: 'old' | 'new') =>
    new TrialRunner(
      projects[side],
      { observe: [], files: [] },
      new PassRunner({ timeoutSeconds: 60 }),
    );
  const { inputs } = await projects.old.language.syntax();
  const examiner = new Examiner({ old: runner('old'), new: runner('new') }, inputs, {
    tolerance: 1e-9,
    ignoreFields,
  });
  const attempts = rows.map((_, at) => ({
    input: { setup: '', call: `f${at}([[2], [1]])` },
    guarded: true,
    seconds: 20,
  }));
  const said = (await examiner.examine(attempts, 60)).map(({ evidence: [first], remarks }) =>
    first
      ? `${first.kind} ${first.where}`
      : (remarks.map(({ code }) => `note ${code}`)[0] ?? 'same'),
  );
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
      ['stamp'],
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
});
