import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { review } from '../../src/review/review';
import { workspace } from '../support/workspace';
import { reviewOf } from './support';

const saving = (mode: string, text: string, first = 'pass'): string =>
  `import os\ndef save(n):\n    ${first}\n    with open("out.txt", "${mode}") as file: file.write(${text})\n`;

test("a varied input's file is compared in a folder of its own, and the test is for that file", async () => {
  const root = workspace({ 'a.py': saving('w', 'str(n)') });
  const { behaviour } = await review(
    {
      file: path.join(root, 'a.py'),
      newText: saving('w', 'str(n or "")'),
      calls: [{ call: 'save(1)' }],
      searchInputs: 5,
    },
    { only: [] },
  );
  expect(behaviour.finding).toMatchObject({
    input: { call: 'save(0)' },
    differences: [{ kind: 'file', where: 'out.txt', old: '"0"', new: '""' }],
  });
  expect(behaviour.finding?.test).toContain('monkeypatch.chdir(tmp_path)');
  expect(readdirSync(root).sort()).toEqual(['a.py', 'out.txt']);
});

test.each([
  ['both add to a file', saving('a', 'str(n)'), saving('a', 'f"{n}"'), undefined],
  ['one replaces where the other adds', saving('a', '"x"'), saving('w', '"x"'), '"x"'],
  [
    'one leaves a file that is there already',
    saving('w', '"x"'),
    saving('w', '"x"', 'if os.path.exists("out.txt"): return'),
    undefined,
  ],
])('when %s, only what each call does is compared', async (_, old, next, said) => {
  const { behaviour } = await reviewOf('py', old, next, { call: 'save(1)' });
  expect(behaviour.finding?.differences[0].new).toBe(said);
});

test('a test is shown only if it passes on the original and fails on the new version', async () => {
  const text = (value: string) => `import random\ndef f(): return ${value}\n`;
  // The review seeds both versions alike. A test would not.
  const { behaviour } = await reviewOf('py', text('random.random()'), text('2.0'), { call: 'f()' });
  expect(behaviour.finding).toMatchObject({ differences: [{ new: '2.0' }], test: null });
});

test.each([
  [
    'cjs',
    'class R { constructor(s) { this.text = s; } toString() { return this.text; } }\nmodule.exports = { R };',
    'class R { constructor(s) { this.raw = s; } get text() { return this.raw; } toString() { return this.text; } }\nmodule.exports = { R };',
    'new R("")',
    "assert.equal('raw' in result, false);",
  ],
  [
    'py',
    'import asyncio\nasync def f(): await asyncio.sleep(0.001)',
    'import asyncio\nasync def f(): asyncio.create_task(asyncio.sleep(0.001))',
    'f()',
    'assert len(asyncio.all_tasks()) <= before',
  ],
])(
  'in a .%s file, the test asserts what equality would miss',
  async (extension, old, next, call, line) => {
    expect((await reviewOf(extension, old, next, { call })).behaviour.finding?.test).toContain(
      line,
    );
  },
);
