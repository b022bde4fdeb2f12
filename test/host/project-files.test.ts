import path from 'node:path';
import { expect, test } from 'vitest';
import { relativeTo } from '../../src/host/files';
import { filesUnder, sourceBytes } from '../../src/host/project-files';
import { workspace } from '../support/workspace';

test('a search leaves out skipped folders and environments, unless the root is one', async () => {
  const names = 'pyvenv.cfg b.py a/c.py a/d.txt build/e.py env/pyvenv.cfg env/lib/f.py'.split(' ');
  const root = workspace(Object.fromEntries(names.map((name) => [name, ''])));
  const { files, whole } = await filesUnder(root, /^build$/, (file) => file.endsWith('.py'));
  expect(files.map((file) => relativeTo(root, file))).toEqual(['a/c.py', 'b.py']);
  expect(whole).toBe(true);
});

test('a source file that is missing or too large reads as empty', async () => {
  const root = workspace({ 'small.py': 'x', 'large.py': 'x'.repeat(2_000_001) });
  const read = ['small.py', 'large.py', 'gone.py'].map((name) =>
    sourceBytes(path.join(root, name)),
  );
  expect((await Promise.all(read)).map(({ length }) => length)).toEqual([1, 0, 0]);
});
