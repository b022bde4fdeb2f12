import path from 'node:path';
import { expect, test } from 'vitest';
import { buildPrompt } from '../../src/predict/prompt';
import { maskSecrets, mayHoldSecret, unmasked } from '../../src/predict/secrets';
import { check } from '../../src/check/check';
import { workspace } from '../support/workspace';

// Made up, and joined here so that no scanner takes this file for a leak.
const GITHUB = `ghp_${'a1B2c3'.repeat(6)}`;
const AWS = 'q8Zr3Lk1'.repeat(5);
const KEY = 'MIIEvQIBADANBgkq'.repeat(8);

test.each([
  ['token', `'${GITHUB}'`, true],
  ['config', `{'hosts': [{'note': 'one\\n${GITHUB}'}]}`, true],
  ['text', `'secretlint-disable ${GITHUB}'`, true],
  ['url', "'redis://:p%40ss!@localhost:6379/0'", true],
  ['url', "'postgresql+psycopg://app:hunter2@db/shop'", true],
  ['headers', "{'Authorization': 'Bearer 0123456789abcdef0123'}", true],
  ['pem', `'-----BEGIN RSA ${'PRIVATE'} KEY-----\\n${KEY}...`, true],
  ['user', `'AKIA${'Q7RT'.repeat(4)}'`, true],
  ['db_password', "'x'", true],
  ['token', "'('", false],
  ['url', "'https://example.com:8080/a@b'", false],
  ['commit', "'3f786850e387550fdab836ed7e6dc881de23001b'", false],
])('%s = %s may hold a secret: %s', async (name, value, expected) => {
  expect(await mayHoldSecret({ name, value, cut: false })).toBe(expected);
});

test.each([
  [`f("${GITHUB}", '${GITHUB}')`, `f("<secret-1>", '<secret-1>')`],
  [`aws_secret_access_key = ${AWS}`, 'aws_secret_access_key = <secret-1>'],
  ['DB = {"PASSWORD": "it\'s", "USER": "app"}', 'DB = {"PASSWORD": "<secret-1>", "USER": "app"}'],
  ["const apiKey: string = 'abc';", "const apiKey: string = '<secret-1>';"],
  ['connect("mysql://app:hunter2@db/shop")', 'connect("mysql://app:<secret-1>@db/shop")'],
  ['f"mysql://app:{password}@db"', 'f"mysql://app:{password}@db"'],
  ['password = os.environ["PASSWORD"]', 'password = os.environ["PASSWORD"]'],
])('in code, %s is sent as %s', async (code, expected) => {
  const masked = await maskSecrets(code);
  expect(masked.text).toBe(expected);
  expect(unmasked(masked.text, masked)).toBe(code);
});

test("a secret from a test's fixture is in neither the run nor its prompt", async () => {
  const root = workspace({
    'm.py': 'def size(token, n):\n    return len(token) + n\n',
    'fixture.py': `TOKEN = "${GITHUB}"\n`,
    'test_m.py':
      'import unittest, fixture, m\nclass T(unittest.TestCase):\n    def test_size(self):\n        m.size(fixture.TOKEN, 2)\n',
  });
  const spec = { file: path.join(root, 'm.py'), test: 'test_m.py::T::test_size', function: 'size' };
  const run = await check(spec, [], { only: ['trace'] });
  expect(run.actual.arguments).toEqual([
    { name: 'token', value: "'<secret-1>'", cut: true },
    { name: 'n', value: '2', cut: false },
  ]);
  expect(JSON.stringify(run) + buildPrompt(run, 'direct').text).not.toContain(GITHUB);
});

test.each([
  'dsn = "Server=db;Uid=sa;Pwd=hunter2;"',
  'dsn = "host=db user=sa password=hunter2 port=5432"',
  'url = "https://a.example/v1?user=a&api_key=hunter2"',
  '# smtp password: hunter2',
  'AUTH = ("admin", "hunter2")',
  "get(url, auth=HTTPBasicAuth('admin', 'hunter2'))",
])('the password in %s is masked', async (code) => {
  expect((await maskSecrets(code)).text).toBe(code.replace('hunter2', '<secret-1>'));
});

test.each([
  'connect(user=user, password=password)',
  'dsn = f"Uid={user};Pwd={word};"',
  '# Checks the password, and logs in.',
])('%s holds no secret', async (code) => {
  expect((await maskSecrets(code)).text).toBe(code);
});
