import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { draftText, readDraft } from '../../src/editor/calls/draft-text';
import {
  savedCalls,
  savedCallsFile,
  setSaved,
  savedCallProblems,
} from '../../src/check/saved-calls';
import { workspace } from '../support/workspace';

const FORMAT_1 = readFileSync(path.join(__dirname, '../fixtures/formats/calls-1.json'), 'utf8');
const projectWith = (content: string | Uint8Array) =>
  workspace({ '.foretrace/calls.json': content });
const ONE = { file: 'src/sums.py', function: 'total', call: 'total([1])' };

test.each([
  ['as it was written', FORMAT_1],
  ['with a BOM and CRLF', `\uFEFF${FORMAT_1.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\uFEFF${FORMAT_1}`, 'utf16le')],
  ['with Windows paths', FORMAT_1.replaceAll('src/', '.\\\\src\\\\')],
])("format 1 gives a function's own calls, %s", (_, content) => {
  expect(savedCalls(projectWith(content), 'src/sums.py', 'total')).toMatchObject([
    { call: 'total(items)', setup: 'items = [5, 6]' },
    { test: 'tests/test_sums.py::test_three' },
  ]);
});

test('a call is saved once, and removing it keeps what else the file holds', () => {
  const before = { ...JSON.parse(FORMAT_1), comment: 'ours' };
  const root = projectWith(JSON.stringify(before));
  setSaved(root, ONE, true);
  setSaved(root, ONE, true);
  expect(savedCalls(root, ONE.file, 'total')).toHaveLength(3);
  setSaved(root, ONE, false);
  expect(JSON.parse(readFileSync(savedCallsFile(root), 'utf8'))).toEqual(before);
});

test.each([
  ['<<<<<<< HEAD\n{}', /not whole JSON.*trailing comma/s],
  [
    '{"format":1,"calls":[{"file":"a.py","function":"f"}]}',
    /calls\.0: expected either.*an entry has/s,
  ],
  ['{"format":2}', /Update Foretrace/],
])('a file that cannot be read is refused and left as it is: %s', (content, message) => {
  const root = projectWith(content);
  expect(() => setSaved(root, ONE, true)).toThrow(message);
  expect(readFileSync(savedCallsFile(root), 'utf8')).toBe(content);
});

test.each([
  [{}, null],
  [{ file: '.\\src\\sums.py', comment: 'ours' }, null],
  [{ file: 'other.py', function: 'elsewhere' }, null],
  [{ file: 'sums.py' }, "no file is named sums.py, from the project's root."],
  [{ file: 'src/Sums.py' }, "no file is named src/Sums.py, from the project's root."],
  [{ function: 'totl' }, 'src/sums.py has no function totl.'],
  [{ function: 'add' }, 'src/sums.py has no function add, but has Bag.add.'],
  [{ 'set-up': 'x = 1' }, 'the field "set-up" is unknown, and ignored.'],
])('an entry with %j has the problem: %s', (fields, problem) => {
  const root = workspace({
    '.foretrace/calls.json': JSON.stringify({ format: 1, calls: [ONE, { ...ONE, ...fields }] }),
    'src/sums.py': '',
    'other.py': '',
  });
  expect(savedCallProblems(root, ONE.file, ['total', 'Bag.add'])).toEqual(
    problem === null ? [] : [`Entry 2: ${problem}`],
  );
});

test('a draft reads back as the call that it was made from', () => {
  const draft = { setup: 'class A:\n    # why\n    n = 1\n\na = A()', call: 'f(\n  a,\n)' };
  expect(readDraft('#', draftText('#', draft.setup, draft.call))).toEqual(draft);
  expect(readDraft('//', draftText('//', '', ''))).toEqual({ setup: undefined, call: '' });
});

test('a draft without its headings ends in its call', () => {
  expect(readDraft('#', 'x = 1\nf(x)\n# done\n')).toEqual({ setup: 'x = 1', call: 'f(x)' });
});
