import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/cli';
import { workspace } from '../support/workspace';

test('compiled code is used again, unless the program has changed or the copy is damaged', () => {
  const dir = workspace({ 'cli-main.js': 'console.log("one")' });
  writeFileSync(path.join(dir, 'cli.js'), readFileSync(CLI));
  const env = { ...process.env, FORETRACE_CACHE_DIR: dir };
  const printed = (): string =>
    execFileSync(process.execPath, ['cli.js', 'run'], { cwd: dir, env, encoding: 'utf8' }).trim();
  expect(printed()).toBe('one');
  const kept = path.join(dir, 'compiled', readdirSync(path.join(dir, 'compiled'))[0]!);
  const written = statSync(kept).mtimeMs;
  expect([printed(), statSync(kept).mtimeMs]).toEqual(['one', written]);

  writeFileSync(path.join(dir, 'cli-main.js'), 'console.log("two")');
  expect(printed()).toBe('two');
  const whole = readFileSync(kept);
  writeFileSync(kept, whole.subarray(0, -100));
  expect([printed(), statSync(kept).size]).toEqual(['two', whole.length]);
});

const envSplits = spawnSync('/usr/bin/env', ['-S', 'true --']).status === 0;

test.runIf(envSplits)("a missing --env-file gets Foretrace's error, and not Node's", () => {
  const cwd = workspace({ 'm.js': 'const f = () => 1;' });
  const args = ['run', 'm.js', '--call', 'f()', '--env-file', 'none.env'];
  const { status, stderr } = spawnSync(CLI, args, { cwd, encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/none.env does not exist/)]);
});
