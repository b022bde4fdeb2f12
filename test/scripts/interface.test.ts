import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { interfaceFacts } from '../../scripts/interface';

const RELEASES = path.join(__dirname, '../fixtures/interface');

test.each(readdirSync(RELEASES))(
  'every command, flag, exit code, setting and JSON field in %s is still there',
  (name) => {
    const released = readFileSync(path.join(RELEASES, name), 'utf8').trim().split('\n');
    const today = new Set(interfaceFacts());
    expect(released).toContain('foretrace check --call VALUE');
    expect(released.filter((fact) => !today.has(fact))).toEqual([]);
  },
);
