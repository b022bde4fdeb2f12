import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { lastMessage } from '../../src/observe/pass';
import { workspace } from '../support/workspace';
import { pass } from './passes';

const PROGRAMS = {
  'log.py': `
    def log(mark):
        with open("log.txt", "a") as file:
            file.write(mark)
    `,
  'log.js': "function log(mark) { require('fs').appendFileSync('log.txt', mark); }",
};

describe.each(Object.entries(PROGRAMS))('%s', (name, text) => {
  async function run(which: string, once: boolean) {
    const root = workspace({ [name]: text });
    const result = await pass(
      { file: path.join(root, name), root, setup: 'log("s")', call: 'log("c")' },
      { pass: which, options: { budgetSeconds: 0.2, seconds: 0.001 }, watch: false, once },
    );
    return { result, log: readFileSync(path.join(root, 'log.txt'), 'utf8') };
  }

  test.each(['time', 'memory', 'profile', 'allocation'] as const)(
    'with once, the %s pass runs the set-up and the call once, and has its figure',
    async (which) => {
      const { result, log } = await run(which, true);
      expect(log).toBe('sc');
      expect(lastMessage(result, 'done')).toEqual({ type: 'done' });
      expect(lastMessage(result, which)).toBeDefined();
    },
  );

  test.each(['time', 'profile'])('the %s pass says how often it ran the call', async (which) => {
    const { result, log } = await run(which, false);
    expect(log.length).toBeGreaterThan(2);
    expect(log).toBe('sc'.repeat(lastMessage(result, 'done')!.calls!));
  });
});
