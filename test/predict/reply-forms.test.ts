import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NOTHING_PREDICTED } from '../../src/core/answer';
import { Predicted } from '../../src/core/prediction';
import { readReply } from '../../src/predict/reply';
import { suppliedAsker } from '../../src/predict/asker';
import { runDocument } from '../../src/check/report/document';
import { renderTerminal } from '../../src/document/terminal';
import { addPredictions } from '../../src/check/check';
import { fuzzRuns } from '../support/fuzz';
import { searchRun } from './sample-run';

/** The fields that were read, and those that were not understood. */
function gist(text: string, brokenOff = false) {
  const { predicted, unread } = readReply(text, { brokenOff });
  return {
    ...Object.fromEntries(
      Object.entries(predicted ?? {}).filter(([, value]) => value !== null && value !== false),
    ),
    ...(unread.length > 0 && {
      unread: Object.fromEntries(unread.map(({ field, text }) => [field, text])),
    }),
  };
}

const trace = [2, 3, 4];
const returned = (value: string) => ({ kind: 'returned', value });
const raised = (exception: string) => ({ kind: 'raised', exception });

describe('in JSON', () => {
  it.each([
    ['"outcome": 3', returned('3')],
    ['"outcome": "[1, 2]"', returned('[1, 2]')],
    ['"outcome": [1, "a"]', returned('[1, "a"]')],
    ['"outcome": false', returned('false')],
    ['"outcome": "None"', returned('None')],
    ['"outcome": "\'a b.\'"', returned("'a b.'")],
    ['"outcome": "returns (1, 2)"', returned('(1, 2)')],
    ['"outcome": "raises KeyError: 3"', raised('KeyError')],
    ['"outcome": "json.JSONDecodeError"', raised('json.JSONDecodeError')],
    ['"outcome": "timeout"', { kind: 'timeout' }],
    ['"outcome": "passed"', { kind: 'returned', test: 'passed' }],
    ['"outcome": {"returned": 3}', returned('3')],
    ['"outcome": {"type": "return", "return_value": 3}', returned('3')],
    ['"outcome": {"kind": "raised", "type": "KeyError"}', raised('KeyError')],
    ['"outcome": {"kind": "raised", "value": "KeyError"}', raised('KeyError')],
    ['"outcome": {"exception": {"type": "KeyError", "message": "k"}}', raised('KeyError')],
    ['"outcome": "returned", "value": "3"', returned('3')],
    ['"kind": "raised", "exception": "KeyError"', raised('KeyError')],
    ['"result": 3', returned('3')],
    ['"return_value": {"a": 1}, "exception": null', returned('{"a": 1}')],
    ['"result": {"kind": "returned", "value": "3"}', returned('3')],
    ['"result": 9, "outcome": {"value": 3}', returned('3')],
  ])('%s is an outcome, before the trace or after it', (field, outcome) => {
    expect(gist(`{"trace": [2, 3, 4], ${field}}`)).toEqual({ trace, outcome });
    expect(gist(`{${field}, "trace": [2, 3, 4]}`)).toEqual({ trace, outcome });
  });

  it.each([
    ['"trace": [2.0, 3.0, "4.0"]', { trace }],
    ['"trace": "2, 3, 4"', { trace }],
    ['"trace": "[2, 3, 4]"', { trace }],
    ['"trace": [L2, line 3, {"line_number": 4}]', { trace }],
    ['"trace": \\[2, 3, 4\\]', { trace }],
    ['‘trace’: [2 -> 3 → 4]', { trace }],
    ['"execution_trace": [2, 3, 4]', { trace }],
    ['"result": {"trace": [2, 3, 4]}', { trace }],
    ['"time": "1 s", "prediction": {"trace": [2, 3, 4]}', { trace }],
    ['"hotLines": 4, "hot functions": "find"', { hotLines: [4], hotFunctions: ['find'] }],
    ['"peakBytes": "~1.5 megabytes", "time_ms": 2', { peakBytes: 1.5e6, seconds: 0.002 }],
    ['"peakMemoryMB": 2, "estimated_duration": "2 ms"', { peakBytes: 2e6, seconds: 0.002 }],
    ['"trace": [2, 3, 4], "times": 2, "results": 1', { trace }],
    ['"seconds": "2 × 10^-3", "peak_memory": "2 KiB"', { seconds: 0.002, peakBytes: 2048 }],
    [
      '"trace": [2, 3, 4], "performance": {"seconds": 2}, "peakBytes": 9',
      { trace, seconds: 2, peakBytes: 9 },
    ],
    ['"trace": [2, 3, 4], "locals": {"seconds": 2, "result": 1}', { trace }],
    ['"trace": [2, 3, 4], "outcome": null, "seconds": null, "result": null', { trace }],
  ])('{%s} is read', (fields, expected) => expect(gist(`{${fields}}`)).toEqual(expected));

  it.each([
    ['outcome', '"success"', 'success'],
    ['outcome', '"the sorted list"', 'the sorted list'],
    ['outcome', '"3 or 4"', '3 or 4'],
    ['outcome', '{"a": 1}'],
    ['outcome', '{"kind": "returned", "answer": 1}'],
    ['outcome', '{"kind": "maybe", "value": "1"}'],
    ['peakBytes', '50 * 1024'],
    ['peakBytes', '{"value": 5, "unit": "kB"}'],
    ['seconds', '"< 1 ms"', '< 1 ms'],
    ['seconds', '"1-2 ms"', '1-2 ms'],
    ['seconds', '"0,001"', '0,001'],
    ['seconds', '-1'],
    ['hotLines', '[4, "the loop"]'],
    ['hotFunctions', '[the loop]'],
    ['threads', '[2, 3]'],
    ['trace', '[2.5, 3]'],
    ['trace', '["4: 7"]'],
    ['trace', '12'],
  ])('%s: %s is shown as not understood', (field, value, shown = value) => {
    expect(gist(`{"${field}": ${value}, "allocLines": [1]}`)).toEqual({
      allocLines: [1],
      unread: { [field]: shown },
    });
  });

  it('a trace says where it stopped being understood, unless it only breaks off', () => {
    const cut = { trace: [2, 3], traceCut: true };
    expect(gist('{"trace": [2, 3, 4-7, 9]}')).toEqual({ ...cut, unread: { trace: '4-7, 9]' } });
    expect(gist('{"trace": [2, 3, ...]}')).toEqual(cut);
    expect(gist('{"trace": [2, 3, 1')).toEqual(cut);
  });

  it.each([
    '{"trace": [2, 3, 4]}\nAnd the result:\n{"outcome": {"value": 8}}',
    '{"outcome": {"value": 8}}\nAnd the steps:\n{"trace": [2, 3, 4]}',
    '{"trace": [2, 3, 4], "outcome": {"value": 7}}\nCorrection:\n{"outcome": {"value": 8}}',
    '{"trace": [2, 3, 4], "outcome": 8}\nHere `d` is {"outcome": 5} and {"result": 6}.',
  ])('several objects make one answer in %j', (text) => {
    expect(gist(text)).toEqual({ trace, outcome: returned('8') });
  });

  it('an answer of which nothing can be read displaces none, and is not passed over in silence', () => {
    expect(gist('As {"trace": [...]}, then:\n[2, 3, 4]')).toEqual({ trace });
    expect(readReply('{"trace": [9]}\nNo:\n{"trace": "as above"}')).toMatchObject({
      predicted: { trace: [9] },
      warnings: [expect.stringContaining('A later answer, “as above”')],
    });
  });

  it('a closing line that repeats the result is not the trace', () => {
    const text = '{"trace": [2, 3, 4], "outcome": {"value": "[1, 2]"}}\nFinal answer: [1, 2]';
    expect(gist(text)).toEqual({ trace, outcome: returned('[1, 2]') });
  });
});

describe('outside JSON', () => {
  const ALL = {
    trace,
    outcome: returned('[1, 2]'),
    peakBytes: 1200,
    seconds: 0.002,
    hotLines: [4, 3],
    hotFunctions: ['find'],
    allocLines: [3],
  };

  it.each([
    `**Trace:** [2, 3, 4]
**Result:** [1, 2]
**Peak memory:** ~1,200 bytes
**Time:** about 2 ms (mostly the loop)
**Hot lines:** 4, 3
**Hot functions:** \`find\`
**Alloc lines:** [3]`,
    `Here you go.\r\n\r\n- **Execution trace**: 2 → 3 → 4\r\n- **Return value**: \`[1, 2]\` (a new list)\r
- **Memory (bytes)**: 1200\r\n- **Seconds**: 2e-3\r\n- **Hot lines**: line 4, line 3\r
- **Hot function**: find()\r\n- **Allocation lines**: 3.\r\n\r\nAnything else?`,
    `### Trace\n\`\`\`\n2, 3,\n4\n\`\`\`\n\n### Result\n\`\`\`python\n[1, 2]\n\`\`\`\n
### Peak memory\n1.2 kB\n### Time\n2 ms\n### Hot lines\n- 4\n- 3\n### Hot functions\nfind\n### Alloc lines\n[3]`,
    `| Field | Prediction |\n|---|---|\n| Trace | \`[2, 3, 4]\` |\n| Outcome | returns \`[1, 2]\` |
| peakBytes | 1200 |\n| seconds | 0.002 |\n| hotLines | 4, 3 |\n| hotFunctions | find |\n| allocLines | [3] |`,
    `\`\`\`yaml\ntrace:\n  - 2\n  - 3\n  - 4\noutcome:\n  kind: returned\n  value: "[1, 2]"\npeakBytes: 1200
seconds: 0.002\nhotLines: [4, 3]\nhotFunctions:\n  - find\nallocLines: [3]\n\`\`\``,
  ])('every field is read in %j', (text) => expect(gist(text)).toEqual(ALL));

  it.each([
    ['**Result:** 8', { outcome: returned('8') }],
    ['{"result": 8}', { outcome: returned('8') }],
    ['Exception: `KeyError`', { outcome: raised('KeyError') }],
    ['Trace: 2 3 4\nResult: 8.\nException: none', { trace, outcome: returned('8') }],
    ['Trace: 2, 3, 4\nOutcome: returned\nValue: 8', { trace, outcome: returned('8') }],
    ['[2, 3, 4]\nThe call raises a ValueError.', { trace, outcome: raised('ValueError') }],
    ['{"trace": [2, 3, 4]}\n\n**Result:** 8', { trace, outcome: returned('8') }],
    ['## Result\n```json\n{"trace": [2, 3, 4]}\n```', { trace }],
    ['## Trace\n1. Line 2 runs.\n2. Line 3 runs.\n\nSo:\n[2, 3, 4]', { trace }],
    ['$\\boxed{[2, 3, 4]}$\nsince [1, 3] is sorted.', { trace }],
    [
      'f(1) first.\nResult: 1\nThen f(2).\n\n## Answer\nTrace: 2, 3, 4\nResult: 8',
      { trace, outcome: returned('8') },
    ],
    ['Trace: [2, 3, 4]. Result: 8. Time: 2 s', { trace, outcome: returned('8'), seconds: 2 }],
    ['**Trace:** 2, 3, 4 | **Result:** 8', { trace, outcome: returned('8') }],
    ['Result: {"a": 1, time: 2}', { outcome: returned('{"a": 1, time: 2}') }],
    ['The trace is [2, 3, 4], and the result is [1, 2].', { trace, outcome: returned('[1, 2]') }],
    ['Trace: [2, 3, 4]\nResult: [1]\n\nFinal answer: [1]', { trace, outcome: returned('[1]') }],
    ['{"trace": [9], "outcome": 8}\nFinal trace: [2, 3, 4]', { trace, outcome: returned('8') }],
    ['{"trace": [2, 3, 4], "outcome": 7}\nNo.\nFinal result: 8', { trace, outcome: returned('8') }],
    ['Hot lines: 7 (calls double), 4', { hotLines: [7, 4] }],
    ['f(1) runs, and it returns 1.\n[2, 3, 4]', { trace, unread: { outcome: '1' } }],
    ['Result: 1\nThen more.\n**Final result:** 8', { outcome: returned('8') }],
  ])('%j is read', (text, expected) => expect(gist(text)).toEqual(expected));

  it.each([
    ['Result: 1\nThen f(2).\nResult: 2', { outcome: '1 and 2' }],
    ['**Result:** `8` or `9`', { outcome: '`8` or `9`' }],
    ['**Result:** the list [1, 2]', { outcome: 'the list [1, 2]' }],
    ['**Result:** 1,000', { outcome: '1,000' }],
    ['**Output:** [1, 2]', { outcome: '[1, 2]' }],
    ['It returns 1.\nThat is added to n.', { outcome: '1' }],
    ['Time: 2\nMemory: O(n)', { seconds: '2', peakBytes: 'O(n)' }],
    ['Trace: lines 2 to 9, twice', { trace: 'lines 2 to 9, twice' }],
  ])('%j is shown as not understood', (text, unread) => expect(gist(text)).toEqual({ unread }));

  it.each([
    'At the start:\n- result: []\n- time: 5 s\nThe loop ends.\n\n[2, 3, 4]',
    'f(1) first.\nResult: 1\nThat is all so far.\n{"trace": [2, 3, 4]}',
    'Trace: [2, 3, 4]\n\nThe array ends as:\n[7, 8]',
    'Trace: [9]\n\nNo, the steps are:\n```\n[2, 3, 4]\n```',
    'Now n: 1, result: 5\n[2, 3, 4]',
    '{"trace": [2, 3, 4]}\n**Final trace:** 2, 3, ...',
  ])('the working is not the answer in %j', (text) => expect(gist(text)).toEqual({ trace }));

  it('the last figure of a reply that was stopped may be half of one', () => {
    expect(gist('Trace: 2, 3, 4\nResult: 12', true)).toEqual({ trace, unread: { outcome: '12' } });
    expect(gist('Trace: 2, 3, 4, 1', true)).toEqual({ trace, traceCut: true });
  });
});

it('what was not understood is said beside the verdicts', async () => {
  const reply = suppliedAsker('Trace: 2, 3, 2, 3, 4\nTime: \x1b[31mfast', 'chat');
  const run = await addPredictions(await searchRun(), [reply]);
  expect(run.predictions[0]).toMatchObject({
    scores: { traceExact: true },
    unread: [{ field: 'seconds' }],
  });
  expect(renderTerminal(runDocument(run), { colour: false, width: 200 })).toContain(
    'The time in the reply, “\\u001b[31mfast”, was not understood',
  );
});

describe('any reply', () => {
  const NAMES = 'trace outcome result value exception seconds peakBytes hotLines threads'.split(
    ' ',
  );
  const pieces = [
    ...NAMES.flatMap((name) => [
      `"${name}": `,
      `\n**${name}:** `,
      `\n## ${name}\n`,
      `. Final ${name}: `,
    ]),
    ...['23', '7', '4.0', '1e3', ' ms', 'KeyError', 'returns ', 'It ', 'kind: ', 'null', 'ſ', 'K'],
    ...['{', '}', '[', ']', '"', "'", ', ', ' ', '\n', '\n- ', '|', '`', '```\n', '...', '\\'],
  ];

  it('gives only steps, figures and values that it spells, and shows only its own text', () => {
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 25 });
    fc.assert(
      fc.property(texts, fc.boolean(), (parts, brokenOff) => {
        const text = parts.join('');
        const read = Predicted.nullable().parse(readReply(text, { brokenOff }).predicted);
        const { trace, hotLines, threads, outcome, peakBytes } = read ?? NOTHING_PREDICTED;
        const bare = (written: string) => written.replace(/[`*\\\s]/g, '');
        const digits = bare(text).match(/\d+/g)?.map(Number) ?? [];
        const lines = [trace, hotLines, threads?.flat()].flatMap((steps) => steps ?? []);
        for (const line of lines.filter((step) => typeof step === 'number')) {
          expect([...digits, ...text.match(/\d+/g)!.map(Number)]).toContain(line);
        }
        if (peakBytes !== null) expect(text).toMatch(/peakBytes[^]*\d/);
        for (const detail of text.includes('\\') ? [] : [outcome?.value, outcome?.exception]) {
          expect(bare(text)).toContain(bare(detail ?? ''));
        }
      }),
      fuzzRuns(3000),
    );
  });

  it('that gives a field in its JSON has that field read, or shown as not understood', () => {
    const field = fc.constantFrom('trace', 'outcome', 'seconds', 'hotLines', 'hotFunctions');
    const declines = (value: unknown) =>
      value === null || (typeof value === 'string' && /^[\s`*.-]*$|null|none|n\/a/i.test(value));
    const value = fc.jsonValue({ maxDepth: 2 }).filter((each) => !declines(each));
    fc.assert(
      fc.property(field, value, (name, given) => {
        const { predicted, unread } = readReply(JSON.stringify({ peakBytes: 1, [name]: given }));
        expect(predicted![name] !== null || unread.some((each) => each.field === name)).toBe(true);
      }),
      fuzzRuns(1000),
    );
  });

  // Quadratic time would take many minutes here, so the test's own time limit is check enough.
  it.each([
    ['', 'Result: 1\n'],
    ['', 'Trace:\n```\n'],
    ['', 'Trace:\n'],
    ['', '{"result": {'],
    ['Trace: 2, x', '\n1'],
    ['Result: ', '1'],
    ['Result: ', ' (a'],
    ['Result: `', ' '],
    ['| Result |', '| '],
    ['outcome:\n kind: returned', '\n'],
    ['{"outcome": "', ' '],
    ['Hot functions: ', 'a'],
    ['Time: 1', ', Time: 1'],
    ['Result: {', ', time: 1'],
    ['', '"Trace: x, Trace: '],
  ])('of %j and 400 kB of %j is read', (start, piece) => {
    const { predicted } = readReply(`${start}${piece.repeat(4e5 / piece.length)}x`);
    expect(Predicted.nullable().safeParse(predicted).success).toBe(true);
  });
});
