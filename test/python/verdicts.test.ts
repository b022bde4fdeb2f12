import { describe, expect, test } from 'vitest';
import { ENVIRONMENTS, pythonWith } from '../../scripts/tools/environments';
import { interpreter, measure, notesOf, type Files } from './calls';

const FILES = {
  'test_all.py': `
    import unittest
    log = []
    def setUpModule(): log.append('module')
    class Parts(unittest.TestCase):
        @classmethod
        def setUpClass(cls): log.append('class')
        def test_fails(self):
            for n in 1, 2, 3:
                with self.subTest(n=n):
                    self.assertNotEqual(n, 2)
        def test_raises(self):
            with self.subTest():
                {}[1]
        def test_skips_one(self):
            with self.subTest():
                self.skipTest('later')
            self.assertEqual(log, ['module', 'class'])
        def test_cleanup(self):
            self.addCleanup(int, 'x')
        @unittest.expectedFailure
        def test_expected(self): self.fail()
        @unittest.expectedFailure
        def test_unexpected(self): pass
    class Torn(unittest.TestCase):
        @classmethod
        def tearDownClass(cls): raise OSError('gone')
        def test_class(self): pass`,
  'test_marks.py': `
    import pytest
    def test_block(subtests):
        for n in 1, 2, 3:
            with subtests.test(n=n):
                assert n != 2
    @pytest.mark.xfail(strict=True)
    def test_strict(): pass
    @pytest.fixture
    def torn():
        yield
        raise OSError
    def test_torn(torn): pass`,
};

const RUNNERS: Record<string, () => string> = {
  unittest: () => interpreter('3.9'),
  'pytest 8': () => pythonWith(ENVIRONMENTS['pytest-subtests']),
  'pytest 8 with pytest-subtests': () => pythonWith(ENVIRONMENTS['pytest-subtests']),
  'pytest 9': () => pythonWith(ENVIRONMENTS['pytest-django']),
};

function tested(runner: string, id: string, more: Files = {}) {
  const ini = `[pytest]\naddopts = -p no:django ${runner === 'pytest 8' ? '-p no:subtests' : ''}`;
  const runtimes = { python: RUNNERS[runner]() };
  return measure({ ...FILES, 'pytest.ini': ini, ...more }, undefined, { test: id, runtimes });
}

const verdictOf = async (runner: string, id: string) =>
  (await tested(runner, id)).actual.outcome!.test;

test.each(Object.keys(RUNNERS))('a failing subTest fails its test under %s', async (runner) => {
  expect(await verdictOf(runner, 'test_all.py::Parts::test_fails')).toBe('failed');
});

describe.each(['unittest', 'pytest 9'])('under %s', (runner) => {
  test.each([
    ['Parts::test_raises', 'error'],
    ['Parts::test_skips_one', 'passed'],
    ['Parts::test_cleanup', 'error'],
    ['Parts::test_expected', 'failed'],
    ['Parts::test_unexpected', 'failed'],
    ['Torn::test_class', 'error'],
  ])('%s reads %s', async (id, verdict) => {
    expect(await verdictOf(runner, `test_all.py::${id}`)).toBe(verdict);
  });
});

test.each([
  ['pytest 8 with pytest-subtests', 'test_block', 'failed', /AssertionError/],
  ['pytest 9', 'test_block', 'failed', /AssertionError/],
  ['pytest 9', 'test_strict', 'failed', /XPASS/],
  ['pytest 9', 'test_torn', 'error', /OSError/],
])('under %s, %s returns, reads %s, and says why', async (runner, name, verdict, why) => {
  const run = await tested(runner, `test_marks.py::${name}`);
  expect(run.actual.outcome).toMatchObject({ kind: 'returned', test: verdict });
  expect(run.notes.find(({ code }) => code === 'failed-beside-body')!.text).toMatch(why);
});

test.each([
  ['10.0.1', ['untried-version']],
  ['9.99.0', []],
])('pytest %s gets the notes %j', async (version, notes) => {
  const conftest = `import pytest\npytest.__version__ = '${version}'`;
  const id = 'test_all.py::Parts::test_skips_one';
  expect(notesOf(await tested('pytest 9', id, { 'conftest.py': conftest }))).toEqual(notes);
});
