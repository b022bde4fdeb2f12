import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Datum } from '../../src/languages/inputs';
import { syntax as javascript } from '../../src/languages/javascript/syntax';
import { pythonSyntax as python } from '../../src/languages/python/syntax';
import { readClaim } from '../../src/review/model/claim';
import { InputMaker } from '../../src/review/search/inputs';
import { sizedInput } from '../../src/review/search/sized-input';
import { shrinksOf } from '../../src/review/search/shrinks';
import { sizeOf } from '../../src/review/search/slots';
import { plainCodeOf } from '../../src/review/versions/pasted';
import { splice } from '../../src/review/versions/splice';

const data = fc.letrec<{ datum: Datum }>((tie) => ({
  datum: fc.oneof(
    { maxDepth: 3 },
    fc.integer().map((value) => ({ kind: 'integer', value: BigInt(value) })),
    fc.integer().map((value) => ({ kind: 'float', value: value + 0.25 })),
    fc.boolean().map((value) => ({ kind: 'boolean', value })),
    fc.string({ unit: 'binary', maxLength: 6 }).map((value) => ({ kind: 'text', value })),
    fc.array(tie('datum'), { maxLength: 4 }).map((items) => ({ kind: 'list', items })),
  ),
})).datum;

describe.each([
  ['Python', python.inputs],
  ['JavaScript', javascript.inputs],
])('in %s', (_, inputs) => {
  test('a value that is spelled reads back as itself, and each shrink of it is smaller', () => {
    fc.assert(
      fc.property(data, (datum) => {
        expect(inputs.read(`f(${inputs.spell(datum)})`)).toMatchObject({
          texts: ['f(', ')'],
          items: [datum],
        });
        expect(shrinksOf(datum).filter((smaller) => sizeOf(smaller) >= sizeOf(datum))).toEqual([]);
      }),
    );
  });

  test('any text can be read', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom(...'f([{1,"\':-*}]) .\n') }),
        (text) => typeof inputs.spell(inputs.read(text)) === 'string',
      ),
    );
  });

  test('variations are seeded and distinct, and begin with the edges', () => {
    const made = (seed: number) =>
      new InputMaker(
        [{ input: { setup: '', call: 'f([3, 1, 2], 10 ** 2)' }, costly: false }],
        [],
        inputs,
        seed,
      )
        .next(200, 100)
        .map(({ call }) => call);
    expect(new Set(made(1)).size).toBe(200);
    expect(made(1)).toEqual(made(1));
    expect(made(1)).not.toEqual(made(2));
    const edges = [
      '[], 100',
      '[3], 100',
      '[3, 3], 100',
      '[-3, -1, -2], 100',
      '[1, 2, 3], 100',
      '[3, 1, 2], 0',
      '[3, 1, 2], 101',
    ];
    expect(made(1)).toEqual(expect.arrayContaining(edges.map((edge) => `f(${edge})`)));
  });
});

describe('pasted code', () => {
  const text =
    'import os\n\n\ndef f(x):\n    return 1\n\n\nclass A:\n    def m(self):\n        return 2\n\n    def n(self):\n        return 3\n';
  const into = (pasted: string, target?: string) =>
    splice(text, plainCodeOf(pasted), { file: 'a.py', target }, python)?.text ?? null;

  test('replaces its namesake, brings its imports, and leaves its example of use behind', () => {
    expect(
      into(
        'Try:\r\n```python\r\nimport os\r\nimport re\r\ndef f(x):\r\n    return 9\r\nprint(f(1))\r\n```',
      ),
    ).toBe(text.replace('import os', 'import os\n\nimport re').replace('return 1', 'return 9'));
  });

  test.each([
    'def m(self):\n    return 9',
    '    def m(self):\n        return 9',
    'class A:\n    def m(self):\n        return 9',
  ])('replaces one method, and keeps the rest of its class: %j', (pasted) =>
    expect(into(pasted)).toBe(text.replace('return 2', 'return 9')),
  );

  test('under another name needs a target, and then takes its name', () => {
    expect(into('def quick(x):\n    return quick(x)')).toBeNull();
    expect(into('def quick(x):\n    return quick(x)', 'f')).toBe(
      text.replace('return 1', 'return f(x)'),
    );
  });

  test('keeps an export, and can be a bare method', () => {
    const file =
      'export function f() {\n  return 1;\n}\nclass A {\n  m() {\n    return 2;\n  }\n}\n';
    expect(splice(file, 'function f() {\n  return 9;\n}', { file: 'a.ts' }, javascript)?.text).toBe(
      file.replace('1', '9'),
    );
    expect(
      splice(file, 'm() {\n  return 9;\n}', { file: 'a.ts', target: 'A.m' }, javascript)?.text,
    ).toBe(file.replace('2', '9'));
  });
});

test.each([
  ['{"speedup": 10, "memoryRatio": 0.5, "sameBehaviour": true}', [10, 0.5, true]],
  [
    '<think>{"speedup": 2}</think>I expect **Speed-up**: 1,200x. same_behavior: no',
    [1200, null, false],
  ],
  ['{"speedup": -3, "memoryRatio": "unknown"}', [null, null, null]],
])('the claim in %j is read', (reply, expected) => {
  const { speedup, memoryRatio, sameBehaviour } = readClaim(reply);
  expect([speedup, memoryRatio, sameBehaviour]).toEqual(expected);
});

test.each([
  ['', 'f(list(range(10**4)), 3)', '', 'f(list(range(n)), 3)'],
  ['xs = [0] * 500', 'f(xs, 3)', 'xs = [0] * n', 'f(xs, 3)'],
  ['n = 9\nxs = [50] * n', 'f(xs)', 'xs = [50] * n', 'f(xs)'],
  ['', 'f(n, 500)', '', 'f(n, 500)'],
])('for several sizes, %j and %s become %j and %s', (setup, call, ...sized) => {
  const { inputs } = python;
  expect(Object.values(sizedInput({ setup, call }, 'n', inputs))).toEqual(sized);
});

test.each([
  ['src/pkg/__init__.py', 'from pkg import f'],
  ['my app/tools/a.py', 'from tools.a import f'],
  ['day-1.py', 'f = import_module("day-1").f'],
])('a test imports from %s by a name that Python accepts', (file, line) => {
  const { inputs } = python;
  const wanted = { file, text: '', names: ['f'], earlier: [], setup: '', call: 'f()' };
  expect(inputs.writeTest({ ...wanted, expectation: { kind: 'ends' } }).split('\n')).toContain(
    line,
  );
});
