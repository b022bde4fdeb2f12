import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { nothingMeasured } from '../../src/core/new-run';
import type { Run } from '../../src/core/run';
import { shortCall } from '../../src/check/report/call';
import { listingRows, shownRanges } from '../../src/document/listing';
import { coverageText, modelLabel, summaryLine } from '../../src/check/report/summary';
import { formatShare } from '../../src/document/words';
import { runDocument } from '../../src/check/report/document';
import { comparisonsOf } from '../../src/check/report/view/comparisons';
import { leadOf } from '../../src/check/report/view/lead';
import { spansOf } from '../../src/document/blocks';
import { rankingsOf } from '../../src/check/report/view/rankings';
import { SourceLines } from '../../src/check/report/view/spots';
import type { StepRow } from '../../src/check/report/view/types';
import { aroundDivergence, stepPairsOf } from '../../src/check/report/view/step-pairs';
import { foldsOf } from '../../src/check/report/view/folds';
import { MISTAKEN, traced, withActual, withAnswer, withFigures } from './runs';
import { TOTAL, TOTAL_STEPS } from '../support/total';

let small: Run, run: Run, long: Run;
beforeAll(async () => {
  [small, long] = await Promise.all([
    traced({ 'total.py': TOTAL }, 'total([-1, 4])'),
    traced({ 'total.py': TOTAL }, 'total(range(260_000))'),
  ]);
  run = withFigures(small);
});

const summaryOf = (judged: Run) => summaryLine(judged, judged.predictions[0]);

describe('the summary', () => {
  test('gives each verdict in a few words', () => {
    expect(summaryOf(withAnswer(run, MISTAKEN))).toBe(
      '✗ Wrong: trace at step 4, memory 38× too low, hot line · ✓ Right: result',
    );
    expect(summaryOf(withAnswer(run, { trace: TOTAL_STEPS, seconds: 0.15, hotLines: [7] }))).toBe(
      '✓ Right: trace, time, hot line',
    );
  });

  test('never lets a trace that ran on, or broke off, read as right', () => {
    expect(summaryOf(withAnswer(run, { trace: [...TOTAL_STEPS, 2, 3] }))).toBe(
      '✗ Wrong: trace at step 11',
    );
    expect(summaryOf(withAnswer(run, { trace: [2, 3], traceCut: true }))).toBe(
      'trace cut off, right for 2 steps',
    );
  });

  test('names another thread when only that is wrong, and a factor just past the margin', () => {
    expect(summaryOf(withAnswer(run, { trace: TOTAL_STEPS, threads: [[2]], seconds: 0.201 }))).toBe(
      '✗ Wrong: trace in another thread, time over 2× too high',
    );
  });

  test('gives no tick to what is too small to judge, however close the guess', () => {
    const tiny = withAnswer(withActual(small, { peakBytes: 112, seconds: 2e-6 }), {
      peakBytes: 112,
      seconds: 2e-6,
      hotLines: [7],
    });
    expect(summaryOf(tiny)).toBe('memory, time and hot line too small to judge');
    expect(JSON.stringify(runDocument(tiny))).toContain('holds 10 kB and takes 1 ms or more');
  });

  test('tells what was not measured from what is still being measured', () => {
    expect(summaryOf(withAnswer(small, MISTAKEN))).toBe(
      '✗ Wrong: trace at step 4 · ✓ Right: result · memory and hot line not measured',
    );
    expect(comparisonsOf(small)[0]!.figures[2]!.actual).toMatchObject({
      text: 'not measured',
      detail: 'not asked for',
    });
    expect(runDocument(small).status).toBeNull();

    const partial = withActual(small, { notMeasured: {} });
    expect(summaryLine(partial)).toBe(
      '10 steps · returned 8 · measuring memory, time and hot line…',
    );
    expect(runDocument(partial).status).toBe('Measuring…');
    expect(summaryLine({ ...small, question: null, actual: nothingMeasured() })).toBe(
      'measuring trace, result, memory, time and hot line…',
    );
  });

  test('shows the warm time too, when it is far from the first', () => {
    expect(summaryLine(run)).toBe('10 steps · returned 8 · peak 3.8 MB · 100 ms · hot line 7');
    expect(summaryLine(withActual(run, { steadySeconds: 1e-4 }))).toContain(
      '100 ms first call, 100 µs warm',
    );
  });

  test('keeps the measurement when the model failed', () => {
    const failed = withAnswer(run, null, { error: 'Refused.', errorKind: 'endpoint' });
    expect(summaryOf(failed)).toBe(`no reply · ${summaryLine(run)}`);
  });

  test('says how much of the call the question covers', () => {
    expect(coverageText(run)).toBe('covers all 10 steps');
    expect(coverageText(long)).toBe('covers 200 of 1,040,003 steps');
  });

  test('never passes off as a model what is none', () => {
    const labels = (['model', 'baseline', 'supplied', 'person'] as const).map((origin) =>
      modelLabel({ model: 'x', origin }),
    );
    expect(labels).toEqual([
      'x',
      "x (no model: a guess from the code's structure)",
      'x (supplied reply)',
      'x (a person)',
    ]);
  });

  test('never rounds a share to nothing or to everything', () => {
    expect([0, 0.001, 0.61, 0.999, 1].map(formatShare)).toEqual([
      '0%',
      '<1%',
      '61%',
      '>99%',
      '100%',
    ]);
  });
});

test('the report leads with right or wrong, and one sentence on what', () => {
  const lead = (shown: Run): string => {
    const { mark, sentence } = leadOf(shown, comparisonsOf(shown)[0]!);
    return [
      mark?.text,
      spansOf(sentence)
        .map(({ text }) => text)
        .join(''),
    ]
      .filter(Boolean)
      .join('. ');
  };
  const outcome = { kind: 'returned', value: '6' } as const;
  const answers = [
    MISTAKEN,
    { outcome, hotLines: [3] },
    { trace: TOTAL_STEPS, seconds: 0.1 },
    { trace: [2, 3], traceCut: true },
  ];
  expect(
    [
      run,
      ...answers.map((answer) => withAnswer(run, answer)),
      withAnswer(small, { seconds: 1 }),
    ].map(lead),
  ).toEqual([
    'The call took 10 steps and returned 8. 60% of the time went to line 7.',
    'Wrong. The reply left the real path at step 4 (wrong branch, line 4), put the memory 38× too low, and also got the hot line wrong.',
    'Wrong. The reply gave 6 as the result instead of 8, and took line 3 for the hot line instead of line 7.',
    'Right. The reply got the trace and time right.',
    'Incomplete. The reply made no mistake in the trace, but gave only a part.',
    'Not judged. The reply predicted nothing that could be judged.',
  ]);
});

describe('the view', () => {
  test('of a million steps is small, and a perfect answer has no bad mark in it', () => {
    const view = JSON.stringify(runDocument(withAnswer(long, { trace: long.question!.steps })));
    expect(view.length).toBeLessThan(50_000);
    expect(view).toContain('"tone":"good"');
    expect(view).not.toMatch(/"tone":"(bad|warn)"/);
  });

  test('folds a loop between its first and last pass', () => {
    const { folds } = comparisonsOf(long)[0]!.steps!;
    expect(folds).toEqual([
      { from: 4, to: 196, text: '64 more passes like the one above (192 steps)' },
    ]);
  });

  test('gives each guessed hot line its real place', () => {
    const [lines] = rankingsOf(run, new SourceLines(run), withAnswer(run, MISTAKEN).predictions[0]);
    expect(lines!.predicted!.map(({ label, rank }) => [label, rank])).toEqual([
      ['line 3', 3],
      ['line 7', 1],
      ['line 99', null],
    ]);
    expect(
      lines!.actual.map(({ label, share, predictedRank }) => [
        label,
        formatShare(share!),
        predictedRank,
      ]),
    ).toEqual([
      ['line 7', '60%', 2],
      ['line 10', '30%', null],
      ['line 3', '10%', 1],
    ]);
  });

  test('keeps every real step in order, and points only at lines that exist, whatever is predicted', () => {
    const step = fc.oneof(
      fc.integer({ min: -1, max: 14 }),
      fc.constantFrom('total.py:4', 'other.py:1', ''),
    );
    fc.assert(
      fc.property(fc.array(step, { maxLength: 30 }), fc.boolean(), (trace, traceCut) => {
        const { steps, listings, divergence } = comparisonsOf(
          withAnswer(run, { trace, traceCut, hotLines: trace }),
        )[0]!;
        const real = stepPairsOf(steps!.rows).flatMap(({ actual }) =>
          actual ? [Number(actual.label)] : [],
        );
        expect(real).toEqual(TOTAL_STEPS);
        expect(
          listings.flatMap(({ notes }) => notes).every(({ line }) => line >= 1 && line <= 10),
        ).toBe(true);
        expect(steps!.divergence !== null).toBe(divergence !== null);
      }),
    );
  });

  test('never folds away the first divergence, nor any row twice', () => {
    const row = fc.record({
      kind: fc.constantFrom('match', 'missed', 'extra'),
      label: fc.constantFrom('1', '2', '3'),
    });
    const loop = fc.tuple(
      fc.array(row, { minLength: 1, maxLength: 4 }),
      fc.integer({ min: 1, max: 30 }),
    );
    fc.assert(
      fc.property(fc.array(loop, { minLength: 1, maxLength: 5 }), fc.nat(), (loops, chosen) => {
        const rows = loops.flatMap(([pass, times]) => Array(times).fill(pass).flat()) as StepRow[];
        const divergence = chosen % rows.length;
        let free = 0;
        for (const { from, to } of foldsOf(rows, divergence)) {
          expect(from >= free && from < to && to <= rows.length).toBe(true);
          expect(from <= divergence && divergence < to).toBe(false);
          free = to;
        }
      }),
    );
  });

  test('keeps a few hundred rows in sight of thousands that never repeat', () => {
    const rows = Array.from({ length: 5000 }, (_, at) => ({
      kind: at % 2 ? 'match' : 'missed',
      label: String(at),
    })) as StepRow[];
    const hidden = foldsOf(rows, 10).reduce((total, { from, to }) => total + to - from, 0);
    expect(rows.length - hidden).toBe(411);
  });

  test('lists or folds each line of a file exactly once', () => {
    const range = fc.tuple(fc.integer({ min: -3, max: 60 }), fc.integer({ min: -3, max: 60 }));
    const lines = Array<string>(50).fill('');
    fc.assert(
      fc.property(fc.array(range), (ranges) => {
        const rows = listingRows(
          { file: '', columns: [], notes: [], callout: null, shown: shownRanges(ranges, 50) },
          lines,
        );
        const covered = rows.flatMap((each) =>
          each.kind === 'line'
            ? [each.line]
            : lines.slice(each.from - 1, each.to).map((_, at) => each.from + at),
        );
        expect(covered).toEqual(lines.map((_, at) => at + 1));
        const listed = rows.flatMap((each) => (each.kind === 'line' ? [each.line] : []));
        expect(listed).toEqual(
          expect.arrayContaining(
            covered.filter((line) => ranges.some(([from, to]) => from <= line && line <= to)),
          ),
        );
      }),
    );
  });
});

test('opposite a long detour, the excerpt still shows what was predicted', async () => {
  const long = await traced({ 'total.py': TOTAL }, 'total([-1] * 9)');
  const { steps } = comparisonsOf(withAnswer(long, { trace: [2, 8] }))[0]!;
  const { pairs } = aroundDivergence(steps, 1, 2)!;
  expect(pairs.map(({ predicted, actual }) => [predicted?.label, actual?.label])).toEqual([
    ['2', '2'],
    ['8', '3'],
    [undefined, '4'],
    [undefined, '5'],
  ]);
});

test('where room is short, a test goes without its file and a call is kept as it is', () => {
  const file = 'a.py';
  expect(shortCall({ file, test: 'tests/unit/test_a.py::Sums::test_b' }, 20)).toBe('Sums::test_b');
  expect(shortCall({ file, call: 'f(xs[::2])' }, 20)).toBe('f(xs[::2])');
});

test('a figure that a reply gave in words is not understood, which differs from not predicted', () => {
  const unread = [{ field: 'seconds' as const, text: 'fast' }];
  const answered = withAnswer(run, { trace: TOTAL_STEPS }, { unread });
  expect(summaryLine(answered, answered.predictions[0])).toBe(
    '✓ Right: trace · time not understood',
  );
});

test('a person who stops early is not said to have sent a reply', () => {
  const answered = withAnswer(run, { trace: [2, 3], traceCut: true }, { origin: 'person' });
  expect(summaryLine(answered, answered.predictions[0])).toBe(
    'trace unfinished, right for 2 steps',
  );
});
