import { execFileSync } from 'node:child_process';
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
