/** The rules for counts, checkpoints and confidence, on one real run and changed copies of it. */
import { describe, expect, test } from 'vitest';
import { trueReply } from '../../src/bench/true-answer';
import type { Actual, Trace } from '../../src/core/actual';
import { answerFrom, NOTHING_PREDICTED } from '../../src/core/answer';
import { guessFromStructure } from '../../src/core/baseline';
import { stakesOf, wrongAndSure } from '../../src/core/confidence';
import { judge } from '../../src/core/judge';
import type { Predicted, Shown } from '../../src/core/prediction';
import type { Run } from '../../src/core/run';
import { readReply } from '../../src/predict/reply';
import { checked } from './support';

const SOURCE = `
  def main(n):
      total = 0; spare = 0
      for row in range(n):
          for x in range(5):
              if x > row:
                  break
              else:
                  total += (x +
                            row)
      # The end.
      if n < 0:
          total = 0
      return late(total)
  def late(total):
      return total
`;

let made: Promise<Run> | undefined;
const real = (): Promise<Run> =>
  (made ??= checked({ 'a.py': SOURCE }, 'main(100)', {
    only: ['trace'],
    checkpoints: true,
    scope: 'file',
  }));

const COUNTS = { 2: 1, 3: 101, 4: 590, 5: 494, 6: 4, 8: 490, 11: 1, 13: 1, 15: 1 };
/** `total` at line 4. The others are of `row` there. */
const VALUES = { a: '12', b: '923', c: null, d: null, e: '25710' };

interface Changes {
  actual?: Partial<Actual>;
  trace?: Partial<Trace>;
  shown?: Partial<Shown>;
}

async function judged(fields: Partial<Predicted>, { actual, trace, shown }: Changes = {}) {
  const run = await real();
  const all = {
    lines: [{ file: 'a.py', ranges: [[1, 15]] }],
    unknown: [],
    inFull: [],
  } satisfies Shown;
  return judge(
    { ...run, actual: { ...run.actual, trace: { ...run.actual.trace!, ...trace }, ...actual } },
    answerFrom({
      model: 'a',
      origin: 'supplied',
      predicted: { ...NOTHING_PREDICTED, ...fields },
      shown: { ...all, ...shown },
    }),
  );
}

const counting = (counts: Record<string, number>, changes?: Changes) =>
  judged({ counts: { ...COUNTS, ...counts } }, changes);
const valuing = async (values: Record<string, string | null>, changes?: Changes) =>
  judged({ checkpoints: { ...trueReply(await real()).checkpoints, ...values } }, changes);

test('the true answer is the one worked out by hand', async () => {
  expect(trueReply(await real())).toMatchObject({ counts: COUNTS, checkpoints: VALUES });
});

describe('counts', () => {
  test.each<[string, Record<string, number>]>([
    ["an outer loop's last test left out", { 3: 100 }],
    ["an inner loop's last tests left out", { 4: 494 }],
    ['a header, an else and a comment', { 1: 1, 7: 490, 10: 1, 14: 1 }],
    ['a continuation line beside its statement', { 9: 490 }],
    ['two statements on a line', { 2: 2 }],
    ['a line that never ran, as 0', { 12: 0 }],
    ['a library', { 'lib/other.py:3': 7 }],
    ["the file's own name", { 'a.py:3': 101 }],
  ])('forgive %s', async (_, counts) => {
    expect((await counting(counts)).scores).toMatchObject({ countsExact: true, countsLogError: 0 });
  });

  test('take a continuation line for its statement', async () => {
    const others = Object.entries(COUNTS).filter(([line]) => line !== '8');
    const exact = async (count: number) =>
      (await judged({ counts: { ...Object.fromEntries(others), 9: count } })).scores.countsExact;
    expect([await exact(490), await exact(491)]).toEqual([true, false]);
  });

  test.each([
    [3, 99, 'close'],
    [4, 589, 'close'],
    [8, 539, 'close'],
    [8, 540, 'wrong'],
    [6, 0, 'wrong'],
    [12, 1, 'wrong'],
    [99, 1, 'wrong'],
  ])('call line %i with %i steps %s', async (line, count, verdict) => {
    const { scores, judgement } = await counting({ [line]: count });
    expect(scores.countsExact).toBe(false);
    expect(judgement!.counts.lines.filter((each) => each.verdict !== 'right')).toMatchObject([
      { line, predicted: count, verdict },
    ]);
  });

  test('have the mean log error over the lines that either side names', async () => {
    expect((await counting({ 6: 49, 12: 99 })).scores.countsLogError).toBeCloseTo(3 / 10);
  });

  test('take a line that is left out for 0, unless the reply broke off', async () => {
    const verdict = async (count: number, countsCut: boolean) =>
      (await judged({ counts: { 2: count }, countsCut })).judgement!.counts.verdict;
    expect([await verdict(1, false), await verdict(1, true), await verdict(5, true)]).toEqual([
      'wrong',
      'cut',
      'wrong',
    ]);
  });

  test('are of all threads together', async () => {
    const hits = (await real()).actual.trace!.hits.map((line) => ({
      ...line,
      threadHits: line.place === 15 ? 4 : 0,
    }));
    const exact = async (count: number) =>
      (await counting({ 15: count }, { trace: { hits } })).scores.countsExact;
    expect([await exact(5), await exact(1)]).toEqual([true, false]);
  });
});

describe('checkpoints', () => {
  test('earn nothing for a null, and lose for a value that is skipped or invented', async () => {
    const share = async (checkpoints: Record<string, string | null>) =>
      (await judged({ checkpoints })).scores.checkpointsRight;
    expect(await share({ c: null, d: null })).toBe(0);
    expect(await share(VALUES)).toBe(3 / 6);
    expect(await share({ ...VALUES, c: '5' })).toBe(3 / 7);
  });

  test('are compared as results are, and a sum is no value', async () => {
    expect((await valuing({ a: '12.0', e: '25_710' })).scores.checkpointsRight).toBe(1);
    expect((await valuing({ a: '10 + 5' })).scores.checkpointsRight).toBe(5 / 6);
  });

  test('that a cut reply did not come to are not wrong', async () => {
    const { judgement, scores } = await judged({ checkpoints: { a: '12' }, checkpointsCut: true });
    expect([judgement!.checkpoints.verdict, scores.checkpointsRight]).toEqual(['cut', null]);
  });
});

describe('the gate', () => {
  const hole = {
    file: 'a.py',
    function: 'late',
    lines: [14, 15] as [number, number],
    reason: 'why',
  };
  const chance = { sources: [], step: 150, threads: false, outcome: false, seen: false };
  const withoutLate = { lines: [{ file: 'a.py', ranges: [[1, 13]] as [number, number][] }] };
  const withoutTest = {
    lines: [
      {
        file: 'a.py',
        ranges: [
          [1, 4],
          [6, 15],
        ] as [number, number][],
      },
    ],
  };
  const input = { input: { what: 'the input', sizeKnown: false } };

  test.each<[string, Changes, excused: Record<string, number>, stands: Record<string, number>]>([
    [
      'stopped before',
      { actual: { outcome: { kind: 'timeout', seconds: 1 } } },
      { 8: 9000 },
      { 8: 300 },
    ],
    ['recording stopped', { trace: { partial: true } }, {}, { 8: 300 }],
    ['no steps recorded', { trace: { unseen: [hole] } }, { 15: 9 }, { 8: 9000 }],
    [
      'does not stop at every',
      { trace: { recorder: 'dap', undercounted: [8] } },
      { 8: 600 },
      { 5: 600 },
    ],
    ['may decide', { actual: { chance } }, { 8: 9000 }, { 8: 5 }],
    ['decides', { actual: { chance: { ...chance, seen: true, lines: [8] } } }, {}, { 5: 600 }],
    ['does not show', { shown: withoutTest }, { 8: 9000 }, { 2: 7 }],
    ['the input', { shown: input }, { 8: 9000 }, { 99: 1 }],
  ])('excuses a count for "%s", and not every one', async (reason, changes, excused, stands) => {
    const { unjudged, scores, judgement } = await counting(excused, changes);
    expect(unjudged!.counts).toContain(reason);
    expect([scores.countsExact, scores.countsLogError, judgement!.counts.verdict]).toEqual([
      null,
      null,
      'not-judged',
    ]);
    const mixed = await counting({ ...excused, ...stands }, changes);
    expect(mixed.scores.countsExact).toBe(false);
    for (const line of mixed.judgement!.counts.lines)
      expect(line.reason !== undefined).toBe(line.verdict === 'not-judged');
  });

  test('lets right counts stand where there is only doubt, without the lines not shown', async () => {
    expect((await counting({}, { actual: { chance }, shown: input })).scores.countsExact).toBe(
      true,
    );
    expect((await counting({ 15: 0 }, { shown: withoutLate })).scores.countsExact).toBe(true);
    const whole = { partial: true, wholeScope: 'file' } as const;
    expect((await counting({}, { trace: whole })).scores.countsExact).toBe(true);
  });

  test('holds a mistake against the answer if the code not shown ran only after the line was done', async () => {
    expect((await counting({ 8: 9000 }, { shown: withoutLate })).scores.countsExact).toBe(false);
  });

  test("judges no counts by a debugger's own stops", async () => {
    const { unjudged } = await counting({ 8: 1 }, { trace: { recorder: 'debugger' } });
    expect(unjudged!.counts).toContain('own stops');
  });

  test('excuses a value that may depend on what was left out, and none that came before it', async () => {
    expect((await valuing({ b: '1' }, { shown: input })).unjudged!.checkpoints).toContain('input');
    expect((await valuing({}, { shown: input })).scores.checkpointsRight).toBe(1);
    expect((await valuing({ b: '1' }, { shown: withoutLate })).scores.checkpointsRight).toBe(5 / 6);
  });

  test('excuses a value that chance decides, and no other', async () => {
    const [first, ...rest] = (await real()).actual.checkpoints!;
    const actual = { checkpoints: [{ ...first, chance: { sources: [], seen: true } }, ...rest] };
    expect((await valuing({ a: '1' }, { actual })).unjudged!.checkpoints).toContain('decides');
    expect((await valuing({ a: '1', b: '1' }, { actual })).scores.checkpointsRight).toBe(4 / 5);
  });
});

test('an answer that contradicts itself is flagged', async () => {
  const flags = async (fields: Partial<Predicted>) =>
    (await judged({ ...trueReply(await real()), ...fields })).judgement!.contradictions?.map(
      ({ text }) => text,
    );
  expect(await flags({ counts: { ...COUNTS, 3: 100, 4: 494 } })).toBeUndefined();
  expect(await flags({ counts: { ...COUNTS, 6: 2 } })).toEqual([
    'Its trace lists line 6 4 times, but its counts give that line 2 steps in all.',
  ]);
  expect(await flags({ checkpoints: { c: '1' } })).toEqual([
    'It gives total at visit 1,000 to line 4, but its counts give that line 590 steps.',
  ]);
  expect(await flags({ checkpoints: { b: null } })).toEqual([
    'It says that visit 100 to line 4 never comes, but its counts give that line 590 steps.',
  ]);
});

test('wrong and sure takes only figures that were judged', async () => {
  const confidence = { trace: 0.9, counts: 0.95, checkpoints: 0.2, outcome: 0.99, time: 1 };
  const truth = trueReply(await real());
  const prediction = await judged({
    trace: truth.trace,
    counts: { 2: 1 },
    checkpoints: { a: '0' },
    seconds: 1,
    confidence,
  });
  expect(stakesOf(prediction).map(({ figure, right }) => [figure.id, right])).toEqual([
    ['trace', true],
    ['counts', false],
    ['checkpoints', false],
  ]);
  expect(wrongAndSure(prediction)).toMatchObject([{ figure: { id: 'counts' }, confidence: 0.95 }]);
});

test('baseline is judged on both, and earns no checkpoint by its nulls', async () => {
  const { scores } = await judged(guessFromStructure(await real()));
  expect(scores).toMatchObject({ countsExact: false, checkpointsRight: 0 });
});

test('the baseline gives no value at a line that it never comes to', async () => {
  const run = await real();
  const checkpoints = [3, 10].map((line) => ({
    id: `at${line}`,
    line,
    visit: 'last' as const,
    name: 'total',
  }));
  const guess = guessFromStructure({ ...run, question: { ...run.question!, checkpoints } });
  expect(guess.checkpoints).toEqual({ at3: '0', at10: null });
});

describe('a reply', () => {
  test.each<[string, Partial<Predicted>]>([
    [
      '```json\n{"counts": {"7": 23328, "lib/text.py:14": 2}}\n```',
      { counts: { 7: 23328, 'lib/text.py:14': 2 } },
    ],
    [
      '{"counts": {7: 1,234, 8: "1,234,567", L9: 2.3e6, a.py:4: ~40k}}',
      { counts: { 7: 1234, 8: 1234567, 9: 2.3e6, 'a.py:4': 40000 } },
    ],
    ['{"counts": {7:1,234:5}}', { counts: { 7: 1, 234: 5 } }],
    ['{"counts": [[7,100],[8,200], ["a.py:2", 3]]}', { counts: { 7: 100, 8: 200, 'a.py:2': 3 } }],
    [
      '{"counts": [{"line": 7, "count": 3}, {"file": "a.py", "line": 2, "hits": 1}]}',
      { counts: { 7: 3, 'a.py:2': 1 } },
    ],
    [
      '{"trace": [2], "counts": {"2": 1, "3": 12',
      { trace: [2], counts: { 2: 1 }, countsCut: true },
    ],
    [
      '{"counts": {"2": 1, "3": "n + 1"}, "seconds": 2}',
      { counts: { 2: 1 }, countsCut: true, seconds: 2 },
    ],
    ['{"counts": {"2": 1, ... }, "seconds": 2}', { counts: { 2: 1 }, countsCut: true, seconds: 2 }],
    [
      '{"counts": {"2": 1, "3": 5000 * 2 + 1, "4": 7}}',
      { counts: { 2: 1, 4: 7 }, countsCut: true },
    ],
    ['{"trace": [2], "counts": {}, "checkpoints": null}', { trace: [2] }],
    [
      '**Trace:** [2, 3]\n**Counts:** 2: 1, 3: 1,001\n',
      { trace: [2, 3], counts: { 2: 1, 3: 1001 } },
    ],
    [
      'Trace: [2, 3]\nCounts:\n```json\n{\n "2": 1,\n "3": 5\n}\n```',
      { trace: [2, 3], counts: { 2: 1, 3: 5 } },
    ],
    ['Trace: [2, 3]\nCounts: {\n "2": 1,\n "3": 5\n}\n', { trace: [2, 3], counts: { 2: 1, 3: 5 } }],
    [
      'Trace: [2, 3]\nCounts:\n- line 2: 1\n- line 3: 5\n\nDone.',
      { trace: [2, 3], counts: { 2: 1, 3: 5 } },
    ],
    [
      `{"checkpoints": {"a": "41", "b": null, c: 1,024, "d": True, "E": "'x, y'", "f": "null", "g": "never"}}`,
      { checkpoints: { a: '41', b: null, c: '1024', d: 'True', e: "'x, y'", f: 'null', g: null } },
    ],
    [
      '{"checkpoints": [{"id": "a", "line": 4, "name": "n", "value": "3"}, {"id": "b", "value": null}]}',
      { checkpoints: { a: '3', b: null } },
    ],
    ['{"checkpoints": {"a": 1, "b": "12', { checkpoints: { a: '1' }, checkpointsCut: true }],
    [
      '{"confidence": {"trace": "95%", "peakBytes": 0.5, "hotLines": 1, "result": 7%, "mood": 1}, "trace": [2]}',
      { trace: [2], confidence: { trace: 0.95, memory: 0.5, hotLines: 1, outcome: 0.07 } },
    ],
    [
      '{"trace": [2], "confidence": {"trace": 90, "time": 1}}',
      { trace: [2], confidence: { trace: 0.9, time: 0.01 } },
    ],
    [
      '{"trace": [2], "confidence": {"counts": "high", "outcome": 0.5}}',
      { trace: [2], confidence: { outcome: 0.5 } },
    ],
    // The program's own variables may have these names.
    ['Trace: [2, 3]\ncounts: {1: 2}\n', { trace: [2, 3] }],
    [
      '{"trace": [2], "outcome": {"kind": "returned", "value": "1"}}\nHere {\'counts\': {1: 2}} is built.',
      { trace: [2], outcome: { kind: 'returned', value: '1' } },
    ],
  ])('%j is read', (text, fields) => {
    expect(readReply(text).predicted).toEqual({ ...NOTHING_PREDICTED, ...fields });
  });

  test('says what it did not understand', () => {
    const { predicted, unread } = readReply('{"trace": [2], "counts": [1, 5], "confidence": 0.9}');
    expect([predicted!.counts, unread.map(({ field }) => field)]).toEqual([
      null,
      ['counts', 'confidence'],
    ]);
  });

  test('that is cut anywhere gives only what it says', async () => {
    const { counts, checkpoints } = trueReply(await real());
    const whole = { counts, checkpoints, confidence: { trace: 0.95, counts: 0.125 } };
    const text = JSON.stringify(whole, null, 1);
    for (let end = 0; end < text.length; end++) {
      const read =
        readReply(text.slice(0, end), { brokenOff: true }).predicted ?? NOTHING_PREDICTED;
      for (const field of ['counts', 'checkpoints', 'confidence'] as const)
        expect(whole[field]).toMatchObject(read[field] ?? {});
      if (read.counts && !read.countsCut) expect(read.counts).toEqual(counts);
      expect(read.trace ?? read.outcome).toBeNull();
    }
  });
});
