import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readRun, SAVED_RUN } from '../../src/check/run-file';
import { parseStored } from '../../src/results/stored';
import { withLaterFigures } from '../results/support';
import { workspace } from '../support/workspace';

const FIXTURE = path.join(__dirname, '../fixtures/formats/run-1.ftrace');
const TEXT = readFileSync(FIXTURE, 'utf8');

test('a run in format 1 opens whole', () => {
  expect(readRun(FIXTURE)).toEqual(withLaterFigures(TEXT));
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
  expect(() => parseStored(text, 'a.ftrace', SAVED_RUN)).toThrow(cause);
});
