import fs, { writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { builtinCases } from '../../src/bench/builtin/suite';
import { scoreFile } from '../../src/bench/score';
import { parseRecords } from '../../src/bench/records';
import { loadSuite, suiteRecords } from '../../src/bench/suite/suite-file';
import { InputError } from '../../src/core/errors';
import { csvRows } from '../../src/bench/report/csv';
import { fuzzRuns } from '../support/fuzz';
import { workspace } from '../support/workspace';

const parseSuite = (text: string, name: string) => parseRecords(text, name, suiteRecords());

const A = { id: 'a', source: 'def f(x):\n    return "é"\n', language: 'python', call: 'f(1, 2)' };
const B = { id: 'b', file: 'lib/b.js', language: 'javascript', call: 'g()' };
const LINES = [A, B].map((each) => JSON.stringify(each)).join('\n');
const table = (delimiter: string) =>
  stringify([A, B], {
    header: true,
    delimiter,
    columns: ['id', 'file', 'source', 'language', 'call'],
  });
const saved = (content: string | Buffer) =>
  path.join(workspace({ file: Buffer.from(content) }), 'file');

test.each([
  ['a BOM and CRLF', `\uFEFF${LINES.replaceAll('\n', '\r\n')}\r\n\r\n`],
  ['UTF-16', Buffer.from(`\uFEFF${LINES}`, 'utf16le')],
  ['Windows-1252', Buffer.from(LINES, 'latin1')],
  ['a code fence and trailing commas', `\`\`\`json\n${LINES.replaceAll('"}', '",}')}\n\`\`\`\n`],
  ['one JSON list', JSON.stringify([A, B], null, 2)],
  ['a Windows path', LINES.replace('lib/b', 'lib\\\\b')],
  ['CSV', table(',')],
  ['CSV with semicolons, a title and empty rows', `sep=;\nMy cases\n\n${table(';')};;;;\n`],
  ['tabs', table('\t')],
])('a suite saved with %s reads as a clean one', (_, content) => {
  expect(loadSuite(saved(content)).cases).toEqual([A, B]);
});

test.each([
  [`${LINES}\n{"id": "c"`, /line 3 is not whole JSON/],
  [`${LINES}\n${JSON.stringify(A)}`, /line 3 repeats the id "a" of line 1/],
  [JSON.stringify({ ...A, call: undefined }), /neither "call" nor "test"/],
  [JSON.stringify({ ...A, script: true }), /both "call" and "script"/],
  [JSON.stringify({ ...A, args: ['-v'] }), /is not a "script"/],
  [JSON.stringify({ ...A, script: 'a.py' }), /neither true nor false/],
  ["id,file,script,args\na,a.py,yes,--name 'a b'", /"args" that are not a list/],
  [JSON.stringify({ ...A, file: 'a.py' }), /both "file" and "source"/],
  [JSON.stringify({ ...A, language: 'cobol' }), /"cobol", which is none of/],
  [JSON.stringify({ ...B, language: 'python' }), /but it is JavaScript/],
  [JSON.stringify({ ...A, format: 2 }), /newer Foretrace/],
  [JSON.stringify({ id: 'a', code: 'def g(x): pass' }), /neither "file" nor "source"/],
  [JSON.stringify({ id: 'a', input: '1', output: '1' }), /has no "code"/],
  ['\n', /is empty/],
])('a faulty suite is refused with its line and cause: %#', (text, message) => {
  expect(() => parseSuite(text, 'suite')).toThrow(message);
});

test.each([
  '{"id": "a", "file": "a.py", "script": true, "args": ["--top", 2]}',
  'id,file,script,args\na,a.py,TRUE,--top 2',
  'id;file;call;script;args\na;a.py;;yes;"[""--top"", ""2""]"',
])('a script and its arguments are read from %s', (text) => {
  expect(parseSuite(text, 'suite')).toEqual([
    { id: 'a', file: 'a.py', language: 'python', script: true, args: ['--top', '2'] },
  ]);
});

test("CoCoNUT's programs become scripts by topic, with the imports that they assume", () => {
  const inTest = (file: string): string => `Dataset/Advanced/Test/${file}`;
  const assuming = 'import io, sys\ndef f(a: List[int]):\n    time.sleep(sys.maxsize)  # Lock\n';
  const root = workspace({
    [inTest('Recursion_prepared/Python/sum_trace_1.py')]: assuming,
    [inTest('Recursion_prepared/Java/Sum_trace_1.java')]: '',
    [inTest('OOP_prepared/Python/Box_trace_2.py')]: '\uFEFFclass Queue:\r\n    pass\r\nQueue()',
    [inTest('Concurrency_prepared/Python/determine-if-only-one-instance-is-running_trace_1.py')]:
      '',
  });
  const shared = { language: 'python', script: true };
  const sum = {
    ...{ ...shared, id: 'recursion/sum#1', task: 'recursion/sum', topic: 'recursion' },
    ...{ source: assuming, setup: 'import time\nfrom typing import List' },
  };
  const box = {
    ...{ ...shared, id: 'objects/Box#2', task: 'objects/Box', topic: 'objects' },
    source: 'class Queue:\n    pass\nQueue()',
  };
  expect(loadSuite(root).cases).toEqual([sum, box]);
  for (const folder of ['OOP_prepared', 'OOP_prepared/Python'])
    expect(loadSuite(path.join(root, inTest(folder))).cases).toEqual([box]);
  expect(() => loadSuite(workspace({}))).toThrow(/is a folder, and does not hold/);
});

/** A text with a few characters taken out and put in. */
const damaged = (...texts: string[]) =>
  fc
    .tuple(
      fc.constantFrom(...texts),
      fc.nat(250),
      fc.nat(9),
      fc.string({ unit: fc.constantFrom(...'{}[]",:;\n\\0a ') }),
    )
    .map(([text, at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut));

/** Null for a refusal with a cause. */
function orRefused<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

test('a damaged suite gives whole cases that it spells, or a clear error', () => {
  const odd = fc.dictionary(
    fc.constantFrom(...Object.keys(A), 'file', 'code', 'Code_Indices'),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const texts = fc.oneof(
    damaged(LINES, table(',')),
    odd.map((fields) => JSON.stringify({ ...A, ...fields })),
  );
  const letters = (text = '') => text.replace(/\\[nrtbf]|[^a-z0-9]/gi, '');
  fc.assert(
    fc.property(texts, (text) => {
      for (const { id, call, file, source } of orRefused(() => parseSuite(text, 'suite')) ?? []) {
        expect(id && call && (file ?? source)).toBeTruthy();
        if (text.includes('\\\\')) continue;
        for (const field of [id, call]) expect(letters(text)).toContain(letters(field));
      }
    }),
    fuzzRuns(1000),
  );
});

test('damage to a results file costs at most its own rows, and makes no wrong answer right', () => {
  const rows = ['a', 'b', 'c', 'd'].map((Task) => ({ Task, Predicted: '[77]', Actual: '[2, 3]' }));
  const texts = [
    stringify(rows, { header: true }),
    rows.map((row) => JSON.stringify(row)).join('\n'),
  ];
  const file = saved('');
  fc.assert(
    fc.property(damaged(...texts), (text) => {
      writeFileSync(file, text);
      const score = orRefused(() => scoreFile(file));
      if (score === null) return;
      expect([score.accMean, score.gestalt]).toEqual([0, 0]);
      expect(score.calls).toBeGreaterThanOrEqual(3);
    }),
    fuzzRuns(500),
  );
});

test("CoCoNUT's rows lose their line numbers, and take bare arguments or a tuple of them", () => {
  const code = 'def f(*a):  # 1\n  # 2\n    return a # 7  # 3';
  const rows = ["'x'", "(')', 2)", '([],)', '(1, 2), (3, 4)'].map((call) => [
    'T/1',
    'f',
    call,
    code,
  ]);
  const cases = parseSuite(
    stringify([['HumanEval_ID', 'Name', 'FunctionCall', 'Code_Indices'], ...rows]),
    'csv',
  );
  expect(cases.map(({ call }) => call)).toEqual([
    "f('x')",
    "f(')', 2)",
    'f([])',
    'f((1, 2), (3, 4))',
  ]);
  expect(cases[3]).toMatchObject({
    id: 'T/1#4',
    task: 'T/1',
    source: 'def f(*a):\n\n    return a # 7',
  });
});

test("CRUXEval's lines become calls of f", () => {
  const line = {
    code: 'def f(a, b):\n    return a',
    input: "[1], 'b'",
    output: '[1]',
    id: 'sample_0',
  };
  expect(parseSuite(JSON.stringify(line), 'crux')).toMatchObject([
    { id: 'sample_0', source: line.code, call: "f([1], 'b')" },
  ]);
});

test('the built-in suite has over 120 programs, whose arguments follow the seed', () => {
  const [first, same, other] = [1, 1, 2].map((seed) => builtinCases({ seed, sizes: [8] }));
  expect(first!.length).toBeGreaterThan(120);
  expect(new Set(first!.map(({ topic, language }) => `${topic} ${language}`)).size).toBe(16);
  expect(same).toEqual(first);
  expect(other!.filter(({ call }, at) => call === first![at]!.call).length).toBeLessThan(10);
  const twins = first!.filter(({ family }) => family === 'binary-search');
  expect(twins.map(({ call }) => call!.replace(/^\w+/, ''))).toEqual([
    expect.any(String),
    twins[0]!.call!.replace(/^\w+/, ''),
  ]);
  expect(
    builtinCases({ sizes: [1, 100] }).filter(({ call }) =>
      /null|undefined|e\+/.test(call!.replaceAll('"null"', '')),
    ),
  ).toEqual([]);
});

test('the quick tier is a part of the built-in suite, and the hard tier is apart from it', () => {
  const [all, quick, hard] = ['builtin', 'builtin:quick', 'builtin:hard'].map(
    (name) => loadSuite(name).cases,
  );
  expect([all!.length, quick!.length, hard!.length]).toEqual([384, 16, 48]);
  expect(all).toEqual(expect.arrayContaining(quick!));
  expect(new Set(quick!.map(({ topic, language }) => `${topic} ${language}`)).size).toBe(16);
  const fresh = loadSuite('builtin:hard', { seed: 2 }).cases;
  expect(fresh.filter(({ call }, at) => call === hard![at]!.call)).toEqual([]);
  expect(() => loadSuite('builtin:easy')).toThrow('no tier builtin:easy');
});

test('the built-in suite is the same on Windows, which lists it with backslashes and files of its own', () => {
  const usual = builtinCases({ sizes: [1] });
  const listed = fs.readdirSync(path.join(__dirname, '../../suites'), {
    recursive: true,
    encoding: 'utf8',
  });
  const windows = [...listed, 'python/loops/desktop.ini'].map((file) => file.replaceAll('/', '\\'));
  const spy = vi.spyOn(fs, 'readdirSync').mockReturnValue(windows as never);
  syncBuiltinESMExports();
  onTestFinished(() => (spy.mockRestore(), syncBuiltinESMExports()));
  expect(builtinCases({ sizes: [1] })).toEqual(usual);
  expect(spy).toHaveBeenCalled();
});

test('score averages by task, collapses repeats in the actual trace alone, and takes prose as wrong', () => {
  const rows = [
    ['Task', 'Predicted', 'Actual'],
    ['a', '[2, 3]', '[2, 2, 3]'],
    ['b', '[2, 2, 3]', '[2, 2, 3]'],
    ['b', '[2, ..., 3]', '[2, 3]'],
    ['b', '[4,5]', '[4, 5]'],
  ];
  const score = scoreFile(saved(stringify(rows, { delimiter: ';' })));
  expect(score).toMatchObject({ accHard: 0.5, calls: 4, tasks: 2, unreadable: 1 });
  expect(score.accMean).toBeCloseTo((1 + 1 / 3) / 2);
  expect(score.gestalt).toBeCloseTo((1 + (0.8 + 0 + 1) / 3) / 2);
  expect(() => scoreFile(saved('Task,Predicted,Actual\na,[1],[1]\nb,[1],oops'))).toThrow(
    /line 3 has "oops"/,
  );
  expect(scoreFile(saved('Task,Predicted,Actual\na,No idea,[]')).accMean).toBe(0);
  const mixed = saved('Model,Task,Predicted,Actual\nx,a,[1],[1]\ny,a,[2],[1]');
  expect(() => scoreFile(mixed)).toThrow(/answers of x, y/);
  expect(scoreFile(mixed, 'y').accMean).toBe(0);
});

test('score reads numbers saved as text, and takes the NaN of pandas as no answer', () => {
  const lines = [
    '{"task": "a", "predicted": ["2", "3"], "actual": ["2", 3]}',
    '{"task": "\\" NaN", "predicted": NaN, "actual": [2]}',
    '{"task": "\\" NaN", "predicted": [2], "actual": [2]}',
  ];
  expect(scoreFile(saved(lines.join('\n')))).toMatchObject({
    tasks: 2,
    accMean: 0.75,
    unreadable: 1,
  });
});

test('no text becomes a formula in a spreadsheet, and numbers stay numbers', () => {
  expect(csvRows([['=1+1', '+a', '-b', '@c', ' =d', 'x;=e', 'f(-1)', -0.5]])).toBe(
    "'=1+1,'+a,'-b,'@c,' =d,x;'=e,f(-1),-0.5\r\n",
  );
});
