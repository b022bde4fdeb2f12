import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { linesOf, measure, notesOf, stepsOf, type Options } from './calls';

const FILES = {
  'shop.py': `
    def total(prices):
        if not prices:
            return 0
        return prices[0] + total(prices[1:])
    def each(prices):
        yield from prices[:1]
        yield 0
    async def later(pause):
        await pause(0)
        return total([])`,
  'tests/conftest.py': `
    import pytest, shop
    @pytest.fixture
    def prices():
        return [shop.total([4])]`,
  'tests/test_shop.py': `
    import pytest, shop
    def test_total(prices):
        print('before')
        assert shop.total(prices) == 4
        assert shop.total([]) == 1
    @pytest.mark.parametrize('given', [None, 5])
    def test_odd(given):
        shop.total(given)
    def test_each(prices):
        for price in shop.each(prices):
            shop.total([price])
    @pytest.mark.skip(reason='not today')
    def test_skipped(): pass
    def test_lost(no_such_fixture): pass
    @pytest.mark.xfail
    def test_known(): assert False`,
  'tests/test_cases.py': `
    import unittest, shop
    class Totals(unittest.TestCase):
        def setUp(self):
            self.prices = [shop.total([2])]
        def test_one(self):
            self.assertEqual(shop.total(self.prices), 3)
    class Later(unittest.IsolatedAsyncioTestCase):
        async def test_later(self):
            import asyncio
            await shop.later(asyncio.sleep)`,
};

const tested = (id: string, options: Options = {}) =>
  measure(FILES, undefined, { test: `tests/${id}`, ...options });

test("a test's body is traced without its fixtures, and nothing is written", async () => {
  const run = await tested('test_shop.py::test_total');
  const own = (line: number) => `tests/test_shop.py:${line}`;
  expect(stepsOf(run)).toEqual([own(3), own(4), 2, 4, 2, 3, own(5), 2, 3]);
  expect(run.actual.outcome).toMatchObject({ exception: 'AssertionError', test: 'failed' });
  expect(run.actual.output!.stdout.trim()).toBe('before');
  expect(run.target.testSource).toMatch(/def prices.*def test_total/s);
  expect(readdirSync(run.target.root, { recursive: true }).join()).not.toMatch(/cache/);
});

test("with a function, only that function's first call is measured", async () => {
  const only = ['trace', 'memory'] as const;
  const run = await tested('test_shop.py::test_total', { function: 'total', only });
  expect([stepsOf(run), run.actual.trace!.path.depths]).toEqual([
    [2, 4, 2, 3],
    [1, 1, 2, 2],
  ]);
  expect(run.actual.arguments).toMatchObject([{ name: 'prices', value: '[4]' }]);
  expect(run.actual.outcome).toMatchObject({ kind: 'returned', value: '4', test: 'failed' });
  expect(run.actual.peakBytes).toBeLessThan(10_000);
});

test("a generator's call leaves out what the test does between its items", async () => {
  const run = await tested('test_shop.py::test_each', { function: 'each' });
  expect(stepsOf(run)).toEqual([6, 7]);
  expect(run.actual.outcome).toMatchObject({ value: '[4, 0]', cut: false, test: 'passed' });
});

test('a failure that was expected is noted', async () => {
  const run = await tested('test_shop.py::test_known');
  expect(run.actual.outcome!.test).toBe('failed');
  expect(notesOf(run)).toContain('expected-failure');
});

test("a plugin's failure is named", async () => {
  const files = { ...FILES, 'conftest.py': 'def pytest_configure():\n    raise KeyError(7)' };
  const run = measure(files, undefined, { test: 'tests/test_shop.py::test_total' });
  await expect(run).rejects.toThrow(/KeyError: 7 .conftest.py, line 2/);
});

test('parameters choose a case, and with none the first is run', async () => {
  const chosen = await tested('test_shop.py::test_odd[5]');
  expect(chosen.actual.outcome).toMatchObject({ exception: 'TypeError', test: 'error' });
  expect(chosen.target.testSource).toContain('given=5');
  const first = await tested('test_shop.py::test_odd');
  expect([first.actual.outcome!.test, notesOf(first)]).toEqual(['passed', ['several-tests']]);
});

test('a dotted label names a test, as it does for unittest and Django', async () => {
  const run = await measure(FILES, undefined, { test: 'tests.test_cases.Totals.test_one' });
  expect([linesOf(run), run.actual.outcome!.test]).toEqual([[2, 4, 2, 3], 'failed']);
});

test.each(['dev', '3.15'])('a unittest case runs with or without pytest: %s', async (python) => {
  const run = await tested('test_cases.py::Totals::test_one', { python });
  expect([linesOf(run), run.actual.outcome!.test]).toEqual([[2, 4, 2, 3], 'failed']);
});

test.each(['dev', '3.15'])(
  "an async test is no frame of its function's call: %s",
  async (python) => {
    const run = await tested('test_cases.py::Later::test_later', { python, function: 'later' });
    expect(run.actual.trace!.path).toMatchObject({ places: [9, 10, 2, 3], depths: [1, 1, 2, 2] });
  },
);

test.each([
  ['test_shop.py::test_skipped', /was skipped: not today/],
  ['test_shop.py::test_lost', /could not be run.*no_such_fixture.*Mend that/s],
  ['test_shop.py::test_nothing', /could not be run.*not found/s],
])('%s is refused with its cause', async (id, message) => {
  await expect(tested(id)).rejects.toThrow(message);
});

test("a test that passes only with pytest's rewritten assertions passes, and loses its trace", async () => {
  const files = {
    'test_box.py': `
      class Box:
          gone = False
          def __del__(self): Box.gone = True
          def size(self): return 1
      def test_kept():
          assert Box().size() == 1 and not Box.gone
      def test_wrong():
          assert Box().size() == 2`,
  };
  const run = (name: string) =>
    measure(files, undefined, { test: `test_box.py::${name}`, crossCheck: true });
  const { actual: kept } = await run('test_kept');
  expect(kept).toMatchObject({ outcome: { test: 'passed' }, trace: null });
  expect(kept.notMeasured.trace).toContain('raised AssertionError');
  const wrong = await run('test_wrong');
  expect(wrong.actual.outcome).toMatchObject({ test: 'failed' });
  expect(linesOf(wrong)).toEqual([8, 4, 3]);
});
