import { beforeAll, expect, test } from 'vitest';
import { measurementText } from '../../src/agents/measurement-text';
import { trueReply } from '../../src/bench/true-answer';
import { runDocument } from '../../src/check/report/document';
import { hoverText } from '../../src/check/report/overlay/hovers';
import { lineMarks } from '../../src/check/report/overlay/marks';
import { summaryLine } from '../../src/check/report/summary';
import { sparkline } from '../../src/check/report/text/memory';
import { factsByLine } from '../../src/check/report/view/facts';
import type { Run } from '../../src/core/run';
import { renderMarkdown } from '../../src/document/markdown';
import { processMemoryOf } from '../../src/observe/process-memory';
import { leadError } from '../../src/observe/profile';
import { judged } from './support';
import { traced, withActual } from '../report/runs';

const MB = 1e6;
let plain: Run;
beforeAll(async () => {
  const run = await traced({ 'a.py': 'def f():\n    a = 1\n    return a\n' }, 'f()');
  plain = withActual(run, { peakBytes: 10 * MB, processPeakBytes: 11 * MB });
});

const at = { file: 'a.py', line: 2 };
const grown = (least: number, peak: number, most: number | null): Run =>
  withActual(plain, {
    processPeakBytes: peak * MB,
    processMemory: {
      leastBytes: least * MB,
      mostBytes: most && most * MB,
      curve: { points: [0, peak * MB, 0].map((bytes, index) => [index / 2, bytes]), peakAt: at },
      lines: [{ ...at, bytes: 90 * MB }],
    },
  });
const GLYPHS: Record<string, string> = { right: '✓', 'too-low': '<', 'too-high': '>' };
const verdicts = (run: Run, guesses: number[]): string =>
  guesses
    .map((guess) => GLYPHS[judged(run, { peakBytes: guess * MB }).judgement!.memory.verdict] ?? '?')
    .join('');

test.each([
  ['native memory', [100, 100, 100], '<<<✓>>'],
  ['children, with their start', [50, 100, 130], '<<?✓?>'],
  ['little but the start of children', [5, 100, 100], '<✓??>>'],
  ['children that may have been missed', [0, 11, null], '<✓????'],
  ["an allocator's rounding", [14, 14, 14], '<✓>>>>'],
  ['garbage', [0, 12, 100], '<✓>>>>'],
] as const)('a peak is judged fairly both ways beside %s', (_, [least, peak, most], expected) => {
  expect(verdicts(grown(least, peak, most), [0.01, 10, 30, 100, 250, 1000])).toBe(expected);
});

test("a run from before the process's peak was measured keeps its verdicts", () => {
  const old = withActual(plain, { processPeakBytes: undefined });
  expect(verdicts(old, [1, 10, 100])).toBe('<✓>');
  const notes = [{ code: 'native-memory', text: '' }];
  expect(verdicts({ ...old, notes }, [1, 10, 100])).toBe('<✓?');
});

test("every text gives the process's peak, and the line where it rose", () => {
  const run = grown(100, 100, 100);
  expect(trueReply(run).peakBytes).toBe(100 * MB);
  expect(summaryLine(run)).toContain('peak 100 MB');
  const markdown = renderMarkdown(runDocument(run));
  for (const text of [markdown, hoverText(run, null, { isHeader: true }), measurementText(run)])
    expect(text).toMatch(/100 MB \\?\(the whole process/);
  expect(markdown).toMatch(/\+90 MB.*a = 1[^]*█▁[^]*is at line 2/);
  expect(measurementText(run)).toMatch(/memory rose:\n.*a\.py:2 .*90 MB/);
  const notes = (shown: typeof run) =>
    lineMarks(shown, null, 'a.py').find(({ line }) => line === 2)!.after;
  expect(notes(run)).toEqual([{ kind: 'cost', text: 'memory rises by 90 MB' }]);
  expect(hoverText(run, null, { facts: factsByLine(run, null, 'a.py').get(2) })).toContain(
    'rose by 90 MB',
  );
  expect(notes(grown(14, 14, 14))).toEqual([]);
});

test('a line that takes native memory is no wrong answer for the one that allocates most', () => {
  const allocLines = [{ file: 'a.py', line: 3, hits: 1, seconds: null, bytes: 10 * MB }];
  const verdict = (run: Run, line: number) =>
    judged(withActual(run, { allocLines }), { allocLines: [line] }).judgement!.allocLines.verdict;
  const lines = [1, 2, 3].map((line) => verdict(grown(100, 100, 100), line));
  expect(lines).toEqual(['wrong', 'not-judged', 'right']);
  expect(verdict(grown(14, 14, 14), 2)).toBe('wrong');
});

test('a sampled figure says so, and is not judged where its error could turn the verdict', () => {
  const sampled = (second: number): Run =>
    withActual(plain, {
      sampled: { memory: { error: 0.08 }, allocation: { error: 0.05 } },
      allocLines: [100, second].map((bytes, index) => {
        return { file: 'a.py', line: 2 + index, hits: 1, seconds: null, bytes: bytes * MB };
      }),
    });
  expect(verdicts(sampled(1), [4, 4.8, 5.2, 10, 19, 21, 23])).toBe('<??✓??>');
  const text = measurementText(sampled(1));
  expect(text).toContain('Peak memory: about 10 MB (sampled, ±8%)');
  expect(text).toContain('allocated (sampled, ±5%)');
  const loose = withActual(plain, { sampled: { memory: { error: 3 } } });
  expect(measurementText(loose)).toContain('about 10 MB (sampled, at most 40 MB)');
  const second = (bytes: number) =>
    judged(sampled(bytes), { allocLines: [3] }).judgement!.allocLines.verdict;
  expect([50, 75, 85, 99].map(second)).toEqual(['wrong', 'not-judged', 'not-judged', 'right']);
});

test('a hot line is judged only on enough samples to tell it from its rival', () => {
  const lines = [45, 30, 25].map((cost, index) => ({ file: 'a.py', line: 2 + index, cost }));
  const hotLines = lines.map(({ cost, ...at }) => ({ ...at, hits: 1, seconds: cost, bytes: null }));
  const verdictsOn = (samples: number): string[] => {
    const sampled = { profile: { error: leadError(lines, samples) } };
    const run = withActual(plain, { seconds: 100, hotLines, sampled });
    return [2, 3].map((line) => judged(run, { hotLines: [line] }).judgement!.hotLines.verdict);
  };
  expect(leadError(lines, 900)).toBeCloseTo(0.057, 3);
  expect(verdictsOn(900)).toEqual(['right', 'wrong']);
  expect(verdictsOn(200)).toEqual(['right', 'not-judged']);
  expect(verdictsOn(25)).toEqual(['not-judged', 'not-judged']);
});

test('a ranking that compiling could lead is not judged, and any other is', () => {
  const verdictsFor = (key: 'seconds' | 'bytes', costs: number[], compiles = true): string[] => {
    const field = key === 'bytes' ? 'allocLines' : 'hotLines';
    const ranked = costs.map((cost, index) => {
      return { file: 'a.py', line: 2 + index, hits: 1, seconds: 0, bytes: 0, [key]: cost };
    });
    const compiling = compiles ? { seconds: 0.003, bytes: 400_000 } : undefined;
    const run = withActual(
      { ...plain, runtime: { ...plain.runtime, compiling } },
      { seconds: 0.1, [field]: ranked },
    );
    return [2, 3].map((line) => judged(run, { [field]: [line] }).judgement![field].verdict);
  };
  const [both, neither] = [['right', 'wrong'], Array(2).fill('not-judged')];
  expect(verdictsFor('bytes', [120_000, 80_000])).toEqual(neither);
  expect(verdictsFor('bytes', [120_000, 80_000], false)).toEqual(both);
  expect(verdictsFor('bytes', [500_000, 80_000])).toEqual(both);
  expect(verdictsFor('seconds', [0.002, 0.0015, 0.001])).toEqual(neither);
  expect(verdictsFor('seconds', [0.002, 0.0005])).toEqual(both);
  expect(verdictsFor('seconds', [0.004, 0.003, 0.003])).toEqual(both);
});

test('a process and its children are added up by the moment, and a repeated rise counts once', () => {
  const own = [0, 50, 0, 50, 0, 0];
  const samples = own.map((bytes, time): [number, number, [string, number]] => [
    time,
    bytes,
    ['a.py', time < 4 ? 2 : 3],
  ]);
  const resident = { pid: 1, baseBytes: 0, samples, garbageBytes: 0, slackBytes: 0, childBytes: 0 };
  const child = [70, 0].map((bytes, index) => ({ at: 4.2 + index / 2, bytes, startBytes: 10 }));
  const { processPeakBytes, processMemory } = processMemoryOf(resident, child, true);
  expect([processPeakBytes, processMemory.leastBytes]).toEqual([70, 60]);
  expect(processMemory.lines.map(({ line, bytes }) => `${line}: ${bytes}`)).toEqual([
    '3: 70',
    '2: 50',
  ]);
  // No reading saw this child, so no line is blamed for it.
  const unseen = processMemoryOf({ ...resident, childBytes: 90 }, [], true);
  expect([unseen.processPeakBytes, unseen.processMemory.curve.peakAt]).toEqual([90, null]);
});

test('the briefest spike shows in a line of text', () => {
  const points = [0, 0.5, 0.501, 1].map((share): [number, number] => [share, +(share === 0.501)]);
  expect(sparkline(points, 1)).toMatch(/^▁+█▁+$/);
});
