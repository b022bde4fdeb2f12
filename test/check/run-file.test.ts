import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseRun, readRun } from '../../src/check/run-file';
import { RunStore } from '../../src/check/store';
import { workspace } from '../support/workspace';

const FIXTURE = path.join(__dirname, '../fixtures/formats/run-1.ftrace');
const TEXT = readFileSync(FIXTURE, 'utf8');

test('a run in format 1 opens whole', () => {
  expect(readRun(FIXTURE)).toEqual(JSON.parse(TEXT));
});

test.each([
  [
    'a BOM and CRLF',
    Buffer.from(`\uFEFF${JSON.stringify(JSON.parse(TEXT), null, 2).replaceAll('\n', '\r\n')}`),
  ],
  ['UTF-16, as PowerShell redirects', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
])('a run saved with %s is the same run', (_, bytes) => {
  expect(readRun(path.join(workspace({ 'a run.ftrace': bytes }), 'a run.ftrace'))).toEqual(
    readRun(FIXTURE),
  );
});

test.each([
  ['', 'it is empty'],
  [TEXT.slice(0, 500), 'not whole JSON'],
  ['[]', 'not a saved run'],
  [TEXT.replace('"format":1', '"format":2'), 'Update Foretrace'],
  [TEXT.replace(/"places":\[\d+/, '"places":[9999'), 'a step is outside its sources'],
])('a damaged file is refused with its cause: %#', (text, cause) => {
  expect(() => parseRun(text, 'a.ftrace')).toThrow(cause);
});

test("two windows that share a history lose none of each other's runs", () => {
  const dir = workspace({});
  const run = readRun(FIXTURE);
  const [one, other] = [new RunStore(dir), new RunStore(dir)];
  one.save({ ...run, id: 'a', createdAt: '2026-01-01' }, 'first');
  other.save({ ...run, id: '../b', createdAt: '2026-01-02' }, 'second');
  writeFileSync(path.join(dir, 'stray.json'), '{');
  expect(one.list().map(({ summary }) => summary)).toEqual(['second', 'first']);
  expect(one.load('../b').sources).toEqual(run.sources);
  other.remove('a');
  expect(one.list()).toHaveLength(1);
});
