import { expect, test } from 'vitest';
import type { Outcome } from '../../src/core/actual';
import { judgeOutcome } from '../../src/core/score/outcome';
import { check } from '../../src/check/check';
import { measure, project, VERSIONS } from './calls';

const SOURCE = `
  import array, enum, types
  from collections import *
  from dataclasses import dataclass
  from datetime import date, timedelta
  from decimal import Decimal
  from fractions import Fraction
  from pathlib import Path
  Pair = namedtuple('Pair', 'a b')
  Color = enum.Enum('Color', 'RED BLUE')
  Level = enum.IntEnum('Level', 'LOW HIGH')
  @dataclass
  class Point:
      __slots__ = ('y', 'x')
      y: int
      x: int
  @dataclass
  class Money:
      cents: int
      def __repr__(self): return f'<{self.cents / 100} EUR>'
  class Bag(dict):
      def items(self): raise SystemExit
  class One(tuple): pass
  class Name(str): pass
  def moved():
      order = OrderedDict(a=1, b=2)
      order.move_to_end('a')
      return order`;

/** A value, then answers that are right, wrong, and spelt so that they cannot be scored. */
type Row = [value: string, right: string[], wrong: string[], unscored?: string[]];

const PYTHON: Row[] = [
  [
    "Counter('baa')",
    ["Counter({'a': 2, 'b': 1})", '{"b": 1, "a": 2}', 'Counter(a=2, b=1)'],
    ["Counter({'a': 3, 'b': 1})", "{'a': 2}"],
  ],
  [
    'defaultdict(list, a=[1])',
    [
      "defaultdict(<class 'list'>, {'a': [1]})",
      "{'a': [1]}",
      "defaultdict(lambda: [], {'a': [1]})",
    ],
    ["defaultdict(list, {'a': [2]})"],
  ],
  ['moved()', ["OrderedDict([('b', 2), ('a', 1)])", "{'a': 1, 'b': 2}"], ['OrderedDict(a=1, b=2)']],
  ['deque([1, 2], 5)', ['deque([1, 2], maxlen=5)', '[1, 2]'], ['deque([2, 1])']],
  [
    'Pair(1, 2)',
    ['Pair(b=2, a=1)', 'Pair(1, 2)', '(1, 2)', '{"a": 1, "b": 2}'],
    ['Pair(a=2, b=1)', '(2, 1)', 'Other(1, 2)', '3'],
  ],
  [
    'Point(1, 2)',
    ['Point(1, 2)', 'Point(x=2, y=1)'],
    ['Point(2, 1)', 'Point(y=5)', 'None'],
    ['Point(y=1)'],
  ],
  ['Money(300)', ['Money(cents=300)', 'Money(300)'], ['Money(cents=30)'], ['3 euros']],
  [
    'Color.RED',
    ['Color.RED', '<Color.RED: 1>', "'RED'", 'Color(1)'],
    ['Color.BLUE', '<Color.BLUE: 1>', '2'],
  ],
  [
    '{Level.LOW: Level.HIGH}',
    ['{Level.LOW: Level.HIGH}', '{1: 2}'],
    ['{Level.HIGH: Level.HIGH}', '{1: 1}'],
  ],
  [
    "Decimal('1234567.80')",
    ["Decimal('1234567.8')", '1234567.8', '"1234567.80"'],
    ["Decimal('1234567.81')", '1234567.81'],
  ],
  ['Fraction(2, 6)', ['Fraction(1, 3)', '1/3', '0.33333333'], ['Fraction(1, 4)', '1/4', '0.3']],
  ['range(0, 5, 2)', ['range(0, 6, 2)', '[0, 2, 4]'], ['range(5)', '[0, 2]']],
  ["{'a': 1}.items()", ["dict_items([('a', 1)])", "[['a', 1]]"], ["dict_items([('a', 2)])"]],
  ["bytearray(b'ab')", ["bytearray(b'ab')", "b'ab'"], ["b'ba'"]],
  ['Bag(a=1)', ["Bag({'a': 1})", "{'a': 1}", 'Bag(a=1)'], ["{'a': 2}", 'Bag()']],
  ['One([1])', ['(1,)', 'One((1,))'], ['1', '(2,)']],
  ["Name('x')", ["'x'", 'x'], ["'y'"]],
  ["array.array('i', [1])", ["array('i', [1])", '[1]'], ['[2]']],
  ['types.SimpleNamespace(a=1)', ['namespace(a=1)', "{'a': 1}"], ['SimpleNamespace(a=2)']],
  ['date(2020, 1, 2)', ['date(2020, 1, 2)'], ['datetime.date(2020, 2, 1)'], ["'2 January 2020'"]],
  ['timedelta(seconds=90)', ['timedelta(minutes=1, seconds=30)'], ['timedelta(90)']],
  ["Path('a')", ["Path('a')", "'a'"], ["PosixPath('b')"]],
];

const JAVASCRIPT: Row[] = [
  ["new Map([['a', 1]])", ["Map(1) { 'a' => 1 }", '{a: 1}'], ["new Map([['a', 2]])"]],
  ['new Set([1, 2])', ['Set(2) { 2, 1 }', '[1, 2]'], ['new Set([1])']],
  ['Uint8Array.of(1, 2)', ['Uint8Array(2) [ 1, 2 ]', '[1, 2]'], ['new Uint8Array([2, 1])']],
  ['Buffer.from([7])', ['Buffer.from([7])', '[7]'], ['[8]']],
  [
    'new Point(1, 2)',
    ['Point { y: 2, x: 1 }', '{"x": 1, "y": 2}', 'new Point(1, 2)'],
    ['Point { x: 2, y: 2 }', 'Line { x: 1, y: 2 }', 'null'],
    ['new Point(5, 6)', '{x: 1, y: 2, z: 3}'],
  ],
  ["new Tally([['a', 1]])", ["Tally(1) { 'a' => 1 }", "new Map([['a', 1]])"], ['{a: 2}']],
];

function expectVerdicts(outcome: Outcome, [, right, wrong, unscored = []]: Row) {
  const verdicts = (values: string[]) =>
    values.map((value) => [value, judgeOutcome(outcome, { kind: 'returned', value })]);
  expect(verdicts([...right, ...wrong, ...unscored])).toEqual([
    ...right.map((value) => [value, 'right']),
    ...wrong.map((value) => [value, 'wrong']),
    ...unscored.map((value) => [value, 'not-scored']),
  ]);
}

test.each(PYTHON.map((row, at) => [row[0], VERSIONS[at % VERSIONS.length], row] as const))(
  '%s is scored on %s',
  async (call, python, row) => {
    expectVerdicts((await measure(SOURCE, call, { python })).actual.outcome!, row);
  },
);

test("a function's result in a test is scored without its repr", async () => {
  const files = {
    'subject.py': `${SOURCE}\n  def make(): return [Money(1), Counter('aa'), Color.RED]`,
    'test_it.py': 'import subject\ndef test_it(): subject.make()',
  };
  const options = { test: 'test_it.py::test_it', function: 'make', python: '3.9' };
  const { outcome } = (await measure(files, undefined, options)).actual;
  const answer = (count: number) => `[Money(1), {'a': ${count}}, Color.RED]`;
  expectVerdicts(outcome!, ['', [answer(2)], [answer(1)]]);
});

test.each(['[object()]', 'moved().keys()', 'Counter([Point])'])(
  '%s has no literal',
  async (call) => {
    expect((await measure(SOURCE, call)).actual.outcome).toMatchObject({ literal: false });
  },
);

test.each(JAVASCRIPT.map((row) => [row[0], row] as const))('%s is scored', async (call, row) => {
  const { file } = project({
    'subject.js': `
      class Point { constructor(x, y) { this.x = x; this.y = y; } }
      class Tally extends Map {}`,
  });
  expectVerdicts((await check({ file, call }, [], { only: ['trace'] })).actual.outcome!, row);
});

test('a test that fails beside its body may be said to raise', () => {
  const outcome = { kind: 'returned', value: 'None', literal: true, cut: false } as const;
  const verdict = (test: 'passed' | 'failed', exception: string) =>
    judgeOutcome({ ...outcome, test }, { kind: 'raised', exception }, { wholeTest: true });
  expect(verdict('failed', 'AssertionError')).toBe('right');
  expect([verdict('failed', 'KeyError'), verdict('passed', 'AssertionError')]).toEqual([
    'wrong',
    'wrong',
  ]);
});
