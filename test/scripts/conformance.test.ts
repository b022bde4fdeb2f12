import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { javascriptTargets } from '../../scripts/conformance/javascript';
import { pythonTargets } from '../../scripts/conformance/python';
import { measure, notesOf, project } from '../python/calls';

test('the docs have a row for each version that the conformance command runs', () => {
  const page = readFileSync(path.join(__dirname, '../../docs/runtimes.md'), 'utf8');
  for (const { family, version } of [...pythonTargets, ...javascriptTargets])
    expect(page).toMatch(new RegExp(`\\| ${family} +\\| ${version.replace('.', '\\.')}[. ]`));
});

test('a Python past the newest one that was tried gets a note', async () => {
  const newest = pythonTargets.findLast(({ family }) => family === 'Python')!.version;
  const next = `3.${Number(newest.slice(2)) + 1}.0`;
  const { root } = project({
    'sitecustomize.py': `import sys\nsys.version = '${next} ' + sys.version`,
  });
  const notes = async () => notesOf(await measure('def f(): pass', 'f()', { python: newest }));
  expect(await notes()).toEqual([]);
  vi.stubEnv('PYTHONPATH', root);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await notes()).toEqual(['untried-version']);
});
