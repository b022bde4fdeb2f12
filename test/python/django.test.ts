import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ENVIRONMENTS, pythonWith } from '../../scripts/tools/environments';
import { onePass } from '../../scripts/tools/one-pass';
import { check } from '../../src/check/check';
import { buildPrompt } from '../../src/predict/prompt';
import { review } from '../../src/review/review';
import { linesOf, project, valueOf, type Files, type Options } from './calls';

const SET_UP = `import os, django; os.environ['DJANGO_SETTINGS_MODULE'] = 'settings'; django.setup()`;
const MANAGE = {
  'manage.py': `
    import os, sys
    from django.core.management import execute_from_command_line
    if __name__ == '__main__':
        os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings')
        execute_from_command_line(sys.argv)`,
};
const FILES = {
  'shop/models.py': `
    from django.db import models
    class Item(models.Model):
        price = models.IntegerField()
    def total(using='default'):
        prices = Item.objects.using(using).values_list('price', flat=True)
        return sum(prices)`,
  'shop/__init__.py': '',
  'settings.py': `
    import sys
    IS_TESTED = 'test' in sys.argv
    SECRET_KEY, INSTALLED_APPS, TEST_RUNNER = 'x', ['shop'], 'runner.Runner'
    DEFAULT_AUTO_FIELD, EMAIL_BACKEND = 'django.db.models.AutoField', 'no.such.Backend'
    ENGINE = 'django.db.backends.sqlite3'
    DATABASES = {
        'default': {'ENGINE': ENGINE, 'NAME': 'dev.sqlite3'},
        'other': {'ENGINE': ENGINE, 'NAME': 'other.sqlite3', 'TEST': {'NAME': 'kept.sqlite3'}},
    }`,
  'runner.py': `
    from django.test.runner import DiscoverRunner
    class Runner(DiscoverRunner):
        def run_tests(self, *labels):
            from django.conf import settings
            settings.HAS_RUNNER = True
            return super().run_tests(*labels)`,
  'shop/tests.py': `
    import time, unittest
    from django import test
    from django.conf import settings
    from django.core import mail
    from django.db import connection
    from shop.models import Item, total
    class Flushed(test.TransactionTestCase):
        databases = {'default', 'other'}
        def test_total(self):
            Item.objects.create(price=3)
            Item.objects.using('other').create(price=4)
            mail.send_mail('a', 'b', 'c@example.com', ['d@example.com'])
            self.assertEqual([total(), total('other'), len(mail.outbox)], [3, 4, 1])
        def test_hangs(self):
            time.sleep(60)
    class RolledBack(test.TestCase):
        @classmethod
        def setUpTestData(cls):
            Item.objects.create(price=5)
        def test_runner(self):
            sum(range(1_000_000))
            self.assertEqual([total(), settings.HAS_RUNNER, settings.IS_TESTED], [5, True, True])
    class Simple(test.SimpleTestCase):
        def test_blocked(self):
            total()
    class Plain(unittest.TestCase):
        def test_script(self):
            try:
                connection.cursor().executescript('DELETE FROM shop_item')
            except Exception:
                pass
    def test_writes():
        Item.objects.all().delete()
    def test_reads():
        assert total() == 100`,
};
const FILL = `
import sqlite3
for name in 'dev', 'other', 'kept':
    sqlite3.connect(name + '.sqlite3').executescript(
        'CREATE TABLE shop_item (id integer PRIMARY KEY, price); INSERT INTO shop_item VALUES (1, 100)')`;

type Environment = 'django' | 'pytest-django';

/** A project whose databases have rows. The test fails if any of its files changes. */
function site(environment: Environment, more: Files) {
  const python = pythonWith(ENVIRONMENTS[environment]);
  const { root, file } = project({ ...FILES, ...more });
  execFileSync(python, ['-c', FILL], { cwd: root });
  const contents = () =>
    readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => [name, readFileSync(path.join(parentPath, name), 'base64')]);
  const before = contents();
  onTestFinished(() => expect(contents()).toEqual(before));
  const spec = (id: string) => ({ file, test: `shop/tests.py::${id}`, runtimes: { python } });
  const run = (id: string, options: Options = {}) =>
    check({ ...spec(id), function: options.function }, [], { only: ['trace'], ...options });
  return { root, spec, run };
}

const WITHOUT_PLUGIN = { 'pytest.ini': '[pytest]\naddopts = -p no:django' };
const WITH_PLUGIN = { 'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = settings\npythonpath = .' };
const SETS_ITSELF_UP = { 'shop/tests.py': `\n    ${SET_UP}${FILES['shop/tests.py']}` };

test.each<[string, Environment, Files]>([
  ['manage.py, beside pytest', 'pytest-django', MANAGE],
  ['pytest-django', 'pytest-django', { ...MANAGE, ...WITH_PLUGIN }],
  ['pytest alone', 'pytest-django', { ...WITHOUT_PLUGIN, 'conftest.py': SET_UP }],
  ['no runner', 'django', SETS_ITSELF_UP],
])('a test gets databases and an outbox of its own under %s', async (_, environment, more) => {
  const run = await site(environment, more).run('Flushed::test_total', { function: 'total' });
  expect(linesOf(run)).toEqual([5, 6]);
  expect(run.actual.outcome).toMatchObject({ value: '3', test: 'passed' });
});

test("later passes run under the project's own runner too", async () => {
  const only = ['trace', 'memory', 'profile'] as const;
  const { actual } = await site('django', MANAGE).run('RolledBack::test_runner', { only });
  expect(actual.outcome!.test).toBe('passed');
  expect(actual.peakBytes).toBeGreaterThan(0);
  expect(actual.hotLines!.length).toBeGreaterThan(0);
});

test('the environment can name the settings, and a simple case gets no database', async () => {
  vi.stubEnv('DJANGO_SETTINGS_MODULE', 'settings');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { actual } = await site('django', {}).run('Simple::test_blocked');
  expect(actual.outcome).toMatchObject({ exception: 'DatabaseOperationForbidden', test: 'failed' });
});

test('a runner that exits before the test is quoted', async () => {
  const runner = `
    import sys
    from django.test.runner import DiscoverRunner
    class Runner(DiscoverRunner):
        def run_tests(self, *labels):
            print('Looking for a backend\\nA GIS backend is required.')
            sys.exit(1)`;
  const { run } = site('django', { ...MANAGE, 'runner.py': runner });
  await expect(run('Flushed::test_total')).rejects.toThrow(
    /manage.py stopped before it. A GIS backend is required. Mend/,
  );
});

test('a pass that is killed leaves no test database', async () => {
  const run = await site('django', MANAGE).run('Flushed::test_hangs', { timeoutSeconds: 0.3 });
  expect(run.actual.outcome!.kind).toBe('timeout');
});

test('a test with no test database may read the real one, and is refused if it writes', async () => {
  const refusal = /stopped before it could write to dev.sqlite3.*django.test.TestCase/s;
  const { run } = site('pytest-django', { ...WITHOUT_PLUGIN, 'conftest.py': SET_UP });
  expect((await run('test_reads')).actual.outcome!.test).toBe('passed');
  await expect(run('test_writes')).rejects.toThrow(refusal);
  await expect(site('django', MANAGE).run('Plain::test_script')).rejects.toThrow(refusal);
});

test.each<[string, Files]>([
  ['manage.py', MANAGE],
  ['pytest', { ...WITHOUT_PLUGIN, 'conftest.py': SET_UP }],
])('extracting calls under %s is isolated, and takes no call out of its test', async (_, more) => {
  const tests = FILES['shop/tests.py'].replace('sleep(60)', 'sleep(0)');
  const { root, spec } = site('pytest-django', { ...more, 'shop/tests.py': tests });
  const file = path.join(root, 'shop/tests.py');
  const target = { ...spec('Flushed::test_total'), file };
  const options = { files: [], skip: [], seconds: 60, stopAtEffect: false };
  const { sent } = await onePass(target, 'extract', options);
  const test = 'shop/tests.py::Flushed::test_total';
  expect(sent.tested).toContainEqual(expect.objectContaining({ test, passed: true }));
  expect(sent.reached).toContainEqual(expect.objectContaining({ function: 'total' }));
  expect(sent.call).toEqual([]);
});

const TRACE = { only: ['trace'] } as const;
const FILLS = 'Item.objects.create(id=1, price=3)';

test.each<[string, Files]>([
  ['manage.py', MANAGE],
  ['the settings alone', {}],
  ['its own set-up', { 'use.py': `${SET_UP}\nfrom shop.models import *` }],
])('a call gets a test database from %s, afresh for each repeat', async (_, more) => {
  const { root, spec } = site('django', more);
  const { file, runtimes } = spec('');
  const target = 'use.py' in more ? path.join(root, 'use.py') : file;
  const only = 'manage.py' in more ? (['trace', 'time'] as const) : (['trace'] as const);
  const run = await check({ file: target, runtimes, call: 'total()', setup: FILLS }, [], { only });
  expect(valueOf(run)).toBe('3');
  expect(buildPrompt(run, 'direct').text).toContain('with a new database');
  if (only.length > 1) expect(run.actual.steadySeconds).toBeGreaterThan(0);
});

test("making the databases is in none of a script's figures", async () => {
  const runner = `
    from django.test.runner import DiscoverRunner
    class Runner(DiscoverRunner):
        def setup_databases(self, **named):
            Runner.held = bytes(200_000_000)
            return super().setup_databases(**named)`;
  const use = `${SET_UP}\nfrom shop.models import Item\nprint(Item.objects.count())`;
  const { root, spec } = site('django', { 'runner.py': runner, 'use.py': use });
  const target = { file: path.join(root, 'use.py'), runtimes: spec('').runtimes, script: true };
  const { actual, sources } = await check(target, [], { only: ['trace', 'memory'] });
  expect([actual.output!.stdout, sources.length]).toEqual(['0\n', 1]);
  expect(actual.peakBytes).toBeLessThan(100_000_000);
});

test('a call gets the real database when asked, and else never opens it', async () => {
  const { file, runtimes } = site('django', MANAGE).spec('');
  const total = (more: Options) => check({ file, runtimes, call: 'total()', ...more }, [], TRACE);
  expect(valueOf(await total({ realDatabase: true }))).toBe('100');
  const making = (result: string) => ({
    prepare: `from django.test.runner import DiscoverRunner as R; R.setup_databases = lambda *_, **__: ${result}`,
  });
  await expect(total(making('1 / 0'))).rejects.toThrow(/could not make a test database: Zero/);
  await expect(total(making('None'))).rejects.toThrow(/TEST_RUNNER makes none/);
});

test('a review compares two versions of a file of models', async () => {
  const { file, runtimes } = site('django', MANAGE).spec('');
  const newText = readFileSync(file, 'utf8').replace('sum(prices)', 'len(prices)');
  const spec = { file, runtimes, newText, calls: [{ call: 'total()', setup: FILLS }] };
  const { verdict } = await review({ ...spec, searchInputs: 0, findTests: false }, { only: [] });
  expect(verdict).toBe('behaviour-changed');
});
