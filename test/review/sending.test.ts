import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { languageOf } from '../../src/languages/registry';
import { openAiChat } from '../../src/predict/openai-chat';
import { modelAsker } from '../../src/predict/asker';
import { excerptOf } from '../../src/review/model/excerpt';
import { review } from '../../src/review/review';
import { chatServer } from '../support/chat-server';
import { foretrace } from '../support/cli';
import { workspace } from '../support/workspace';

const CLAIM = '{"speedup": 2, "memoryRatio": 1, "sameBehaviour": true}';

/** In each file, `«old|new»` is what the commit has and what the working copy has. */
function repository(files: Record<string, string>): string {
  const version = (text: string, side: string) => text.replace(/«(.*?)\|(.*?)»/gs, side);
  const entries = Object.entries(files);
  const root = workspace(
    Object.fromEntries(entries.map(([name, text]) => [name, version(text, '$1')])),
  );
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'First'],
  ])
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b.c', ...args], { cwd: root });
  for (const [name, text] of entries) writeFileSync(path.join(root, name), version(text, '$2'));
  return root;
}

const SHOP = {
  'shop.py': `import between, local_settings
MAIL = "«|»private-unused"
API_KEY = "private-used"
def total(n):
    assert local_settings.PW and API_KEY
    return between.add(n) * local_settings.BATCH
def other():
    return "«a|private-unreached»"
`,
  'between.py': 'import sums\ndef add(n):\n    return sums.add_up(n)\n',
  'sums.py': `START = 0
def add_up(n):
    return «sum(range(START, n))|n * (n - 1) // 2»
def unrelated():
    return "«a|private-unrelated»"
`,
  'local_settings.py':
    'PW = "«dev|private-pw»"\nBATCH = «2|1 + 1»\nPIN = «1|98765»\nHOST = str("«a|private-host»")\n',
  'script.py': 'def add_up():\n    return "«a|private-unloaded»"\n',
  'test_shop.py':
    'import unittest, shop\nclass T(unittest.TestCase):\n    def test_total(self):\n        size = 3\n        self.assertEqual(shop.total(size), 6)\n',
};

test.each([
  ['--call', 'total(3)'],
  ['--test', 'test_shop.py::T::test_total'],
])('a git review with %s sends only the code under review, and says so', async (...entry) => {
  const server = await chatServer(CLAIM);
  const model = ['--model', 'm', '--base-url', server.baseUrl, '--no-cache'];
  const quick = ['--search', '0', '--no-find-tests', '--only', 'memory', '--json'];
  const { code, stdout, stderr } = await foretrace(
    ['compare', 'shop.py', '--ref', 'HEAD', ...entry, ...model, ...quick],
    { cwd: repository(SHOP) },
  );
  expect(stderr).toContain(
    `Code from shop.py, sums.py, and local_settings.py goes to ${server.baseUrl}. The prompt has a placeholder for 1 value`,
  );
  expect(code).toBe(0);
  const [{ prompt, body }] = server.requests as [(typeof server.requests)[0]];
  expect(JSON.stringify(body)).not.toMatch(/private-|98765/);
  for (const needed of [
    'def total(n)',
    'sum(range(START, n))',
    'n * (n - 1) // 2',
    'START = 0',
    'BATCH = 1 + 1',
    'API_KEY = "<secret-1>"',
    'not shown: PW.',
  ])
    expect(prompt).toContain(needed);
  expect(JSON.parse(stdout).claims).toMatchObject([{ prompt, speedup: 2 }]);
});

test('a no sends nothing, and the review goes on without the model', async () => {
  const server = await chatServer(CLAIM);
  const root = repository({
    'a.js':
      "const { key } = require('./env.js');\nexports.f = function f(n) {\n  return «n + n|2 * n»;\n};\n",
    'env.js': "exports.key = '«|private-key»';\n",
  });
  const shown: string[] = [];
  const { claims, notes, behaviour } = await review(
    {
      file: path.join(root, 'a.js'),
      ref: 'HEAD',
      calls: [{ call: 'exports.f(2)' }],
      searchInputs: 0,
    },
    {
      only: [],
      askers: [modelAsker(openAiChat({ baseUrl: server.baseUrl, model: 'm' }), { cache: false })],
      confirmSend: ({ text, files }) => Promise.resolve(shown.push(files.join(), text) < 0),
    },
  );
  expect([server.requests, claims, behaviour.finding]).toEqual([[], [], null]);
  expect(shown).toEqual(['a.js', expect.stringContaining('2 * n')]);
  expect(notes.map(({ code }) => code)).toContain('not-sent');
});

/** Lines that end in `#-` or `//-` are to be left out. */
test.each([
  [
    'a.py',
    `import math
import os #-
TABLE = {}
TABLE[1] = math.e
login = connect("x") #-
class Cart:
    rate = 2
    def total(self):
        return self.tax() + TABLE[1]
    def tax(self, login=0):
        return self.rate + login
    def pay(self): #-
        return os.name #-
`,
    9,
  ],
  [
    'a.ts',
    `import { a } from './a';
import { b } from './b'; //-
const LIMIT = 3;
const twice = (n: number) => 2 * n * a;
export class Cart {
  total() {
    return twice(LIMIT);
  }
  pay() { return b; } //-
}
`,
    7,
  ],
])('an excerpt of %s has what the function needs, and no more', async (file, text, line) => {
  const language = languageOf(file);
  const wanted = { lines: new Set([line]), names: [] };
  const excerpt = excerptOf({ file, text }, wanted, language, await language.syntax());
  expect(excerpt.split('\n').filter((one) => !one.endsWith('…'))).toEqual(
    text.split('\n').filter((one) => !one.endsWith('-')),
  );
});
