import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI } from '../support/cli';
import { workspace } from '../support/workspace';

test('input that is piped in reaches a script with --stdin -, and is named without it', () => {
  const cwd = workspace({ 'a.js': "console.log('got', require('fs').readFileSync(0).length);" });
  const run = (flags: string) =>
    spawnSync(`echo abc| "${process.execPath}" "${CLI}" run a.js --script --only trace ${flags}`, {
      ...{ cwd, shell: true },
      encoding: 'utf8',
    });
  expect(run('').stderr).toContain('add --stdin -');
  const { stdout, stderr } = run('--stdin -');
  expect([stdout, stderr.includes('--stdin')]).toEqual([expect.stringContaining('got 4'), false]);
});
