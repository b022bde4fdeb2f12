import { beforeAll, expect, test } from 'vitest';
import { quizOf } from '../../src/classroom/quiz';
import { answerOf, emptyAttempt } from '../../src/classroom/quiz-answer';
import { STUDY_FORMAT } from '../../src/study/study';
import { judge } from '../../src/core/judge';
import type { Run } from '../../src/core/run';
import { introduction, modelRows } from '../../src/debug/narration';
import { Replay } from '../../src/debug/replay';
import { runDocument } from '../../src/check/report/document';
import { renderHtml } from '../../src/document/html';
import { renderMarkdown } from '../../src/document/markdown';
import { hoverText } from '../../src/check/report/overlay/hovers';
import { verdictLine } from '../../src/check/report/overlay/lens';
import { lineMarks } from '../../src/check/report/overlay/marks';
import { renderPresentation } from '../../src/classroom/present';
import { curveOf } from '../../src/study/report/cliff-view';
import { studyView } from '../../src/study/report/document';
import { summaryLine } from '../../src/check/report/summary';
import { renderTerminal } from '../../src/document/terminal';
import { renderTraceDiff } from '../../src/check/report/text/diff';
import { unjudgedSentences } from '../../src/check/report/view/unjudged';
import { factsByLine } from '../../src/check/report/view/facts';
import { modelAsker } from '../../src/predict/asker';
import { addPredictions } from '../../src/check/check';
import { TOTAL, TOTAL_STEPS } from '../support/total';
import { accessibilityFaults, openPage, textOf } from './browser';
import {
  HOSTILE,
  MISTAKEN,
  notesOf,
  traced,
  UNLUCKY,
  withActual,
  withAnswer,
  withChance,
  withFigures,
  withNativeMemory,
} from './runs';

const WHY = 'unseeded randomness decides the path from step 7 on';

let plain: Run, unlucky: Run;
beforeAll(async () => {
  plain = withFigures(await traced({ 'total.py': TOTAL }, 'total([-1, 4])'));
  const inDoubt = withActual(withNativeMemory(withChance(plain)), {
    busy: { time: { waitedSeconds: 0.4, least: 0.04, most: 0.1 }, profile: true },
  });
  unlucky = withAnswer(inDoubt, { ...UNLUCKY, peakBytes: 90e6, seconds: 0.03, hotLines: [3] });
});

const terminal = (run: Run): string =>
  renderTerminal(runDocument(run), { colour: false, width: 160 });
const marksOf = (run: Run) => lineMarks(run, run.predictions[0] ?? null, 'total.py');
const hoverAt = (run: Run, line: number): string => {
  const prediction = run.predictions[0] ?? null;
  return hoverText(run, prediction, { facts: factsByLine(run, prediction, 'total.py').get(line) });
};

/** `double` ran, but left no steps. */
const withHole = (run: Run, reason = 'it was compiled again'): Run =>
  withActual(run, {
    trace: {
      ...run.actual.trace!,
      hits: run.actual.trace!.hits.filter(({ place }) => place !== 10),
      unseen: [{ file: 'total.py', function: 'double', lines: [9, 10], reason }],
    },
  });

test('each text has both values and the reason, and no verdict', () => {
  const hover = hoverText(unlucky, unlucky.predictions[0]!, { isHeader: true });
  expect(hover).toContain(`Trace not judged, because ${WHY}.`);
  expect(hover).not.toMatch(/[✗≠◆]|too (low|high)|never ran|wrong/i);
  for (const text of [terminal(unlucky), renderMarkdown(runDocument(unlucky))]) {
    expect(text).toContain(`Trace not judged, because ${WHY}.`);
    expect(text).toMatch(/\? not judged.*returned 0.*returned 8/);
    expect(text).toMatch(/\? not judged.*90 MB.*3\.8 MB \(the process grew by 100 MB\)/);
    expect(text).toMatch(/30 ms.*100 ms \(400 ms of waiting for a processor taken off\)/);
    expect(text).not.toMatch(/[✗≠◆]|too (low|high)|never ran|wrong/);
  }
  expect(verdictLine(unlucky, unlucky.predictions[0]!)).toContain(
    `trace not judged, because ${WHY} ·`,
  );
});

test('a mistake that comes before chance is still shown as one', () => {
  const run = withAnswer(withChance(plain), MISTAKEN);
  expect(summaryLine(run, run.predictions[0])).toMatch(
    /^✗ Wrong: trace at step 4, memory 38× too low/,
  );
  expect(marksOf(run).find(({ divergence }) => divergence)?.line).toBe(4);
  expect(new Replay(run, run.predictions[0]).expectations!.divergences).toEqual([3]);
});

test('the gutter is neutral from where judging stops, and gives the reason once', () => {
  const differing = marksOf(unlucky).filter(({ verdict }) => verdict && verdict !== 'agrees');
  expect(differing.map((mark) => [mark.line, mark.verdict, mark.after[0]!.text])).toEqual([
    [3, 'not-judged', `not judged, because ${WHY}`],
    [5, 'not-judged', 'not judged: predicted 2×, ran 1×'],
    [7, 'not-judged', 'not judged: predicted 0×, ran 1×'],
    [8, 'not-judged', 'not judged: predicted 1×, ran 1×'],
    [10, 'not-judged', 'not judged: predicted 0×, ran 1×'],
  ]);
  expect(hoverAt(unlucky, 7)).toContain(`Not judged, because ${WHY}.`);
});

test('a diff has nothing to paint, and a replay nothing to stop at', () => {
  const { predicted, actual } = renderTraceDiff(unlucky, unlucky.predictions[0]!);
  expect(predicted).toBe(actual);
  expect(actual).toMatch(/continue {2}⇒ predicted only/);
  expect(actual).toMatch(/double\(x\) {2}⇒ ran only/);

  const replay = new Replay(unlucky, unlucky.predictions[0]);
  expect(replay.expectations!.divergences).toEqual([]);
  expect(introduction(replay).join('\n')).toContain(`is not judged, because ${WHY}.`);
  expect(introduction(replay).join('\n')).not.toContain('diverge');
  replay.jump(6, 'goto');
  expect(modelRows(replay).slice(0, 2)).toEqual([
    ['verdict', '? not judged'],
    ['why', WHY],
  ]);
});

test('code with no steps is not traced, with or without a prediction, and its reason stays text', () => {
  const alone = withHole(plain);
  expect(marksOf(alone).find(({ line }) => line === 9)).toMatchObject({
    verdict: 'not-judged',
    after: [{ text: 'not traced, because it was compiled again' }],
  });
  expect(terminal(alone)).toContain('(double not traced)');
  const run = withAnswer(withHole(plain, HOSTILE), { trace: TOTAL_STEPS });
  expect(marksOf(run).find(({ line }) => line === 10)?.after[0]?.text).toBe(
    'not traced: predicted 1×',
  );
  expect(hoverAt(run, 10)).toMatch(/1×.*not traced/);
  for (const text of [hoverAt(run, 10), renderMarkdown(runDocument(run))])
    expect(text).not.toMatch(/[^\\]<img/);
  for (const text of [terminal(run), ...marksOf(run).map(notesOf)])
    expect(text).not.toContain('\x1b');
});

test('a reason that holds for several figures is said once, and a model that was not asked did not fail', async () => {
  const never = await traced({ 'total.py': TOTAL }, 'len([])');
  const supplied = withAnswer(never, MISTAKEN);
  expect(unjudgedSentences(supplied.predictions[0])).toEqual([
    'Trace and result not judged, because the call took no step in total.py.',
  ]);
  const complete = () => Promise.reject(new Error('It was asked.'));
  const run = await addPredictions(never, [modelAsker({ model: 'm', identity: 'm', complete })]);
  expect(summaryLine(run, run.predictions[0])).toMatch(/^not asked, because the call took no step/);
  expect(terminal({ ...run, notes: [] }).match(/took no step/g)).toHaveLength(1);
  expect(terminal(run)).not.toMatch(/✗|not predicted/);
});

test('a ✓ says when the prompt holds the answer, and a ✗ does not', () => {
  const shown = (value: string): string => {
    const run = withAnswer(plain, { outcome: { kind: 'returned', value } });
    run.predictions[0]!.judgement!.given = { outcome: 'a doctest shows it' };
    return terminal(run);
  };
  expect(shown('8')).toContain('✓ right (the prompt holds the answer: a doctest shows it)');
  expect(shown('8')).toContain('✓ Right: result (the prompt holds it)');
  expect(shown('9')).not.toContain('prompt');
});

test('the page paints no figure, step or chart in the colour of a verdict', async () => {
  const page = await openPage(renderHtml(runDocument(unlucky)));
  expect(await textOf(page, '.tile.neutral .badge')).toEqual([
    '? not judged (6 steps agreed)',
    ...Array<string>(4).fill('? not judged'),
  ]);
  expect(await textOf(page, '.notice.neutral')).toHaveLength(5);
  await page.locator('#amounts svg').first().waitFor();
  expect(
    await page
      .locator(
        '.bad, .listing .warn, .missed, .extra, #amounts [fill*="good"], svg [stroke*="bad"]',
      )
      .count(),
  ).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('a quiz stops where judging stops, and marks a student wrong only before that', async () => {
  const run = withChance(plain);
  const quiz = quizOf(run)!;
  expect(quiz.branches.map(({ index }) => index)).toEqual([2, 3, 5]);
  expect(quizOf(withHole(plain))).toMatchObject({ branches: [], stop: { index: 0 } });
  const verdictOn = (steps: number[]) =>
    judge(run, answerOf(run, quiz, { ...emptyAttempt('lines'), steps })).judgement!.trace!.verdict;
  expect([verdictOn([2, 3, 4, 5, 3, 4]), verdictOn([2, 3, 4, 7])]).toEqual(['not-judged', 'wrong']);

  const page = await openPage(renderPresentation(run, { start: 'quiz' }));
  const why = 'because unseeded randomness decides what runs next.';
  expect(await textOf(page, '.notice')).toEqual([`You may stop after 6 steps, ${why}`]);
  await page.getByRole('button', { name: 'Branches only' }).click();
  await page.getByLabel('Value').fill('0');
  await page.getByRole('button', { name: 'On to the branches' }).click();
  for (const line of [4, 5, 4]) await page.locator(`[data-step="${line}"]`).click();
  expect(await textOf(page, '.notice.unjudged')).toEqual([`The quiz stops here, ${why}`]);
  await page.getByRole('button', { name: 'See my score' }).click();
  expect((await textOf(page, '#scoreboard tr')).slice(1)).toEqual([
    'Branches ✓ right on 3 of 3',
    'First divergence ? not judged',
    'Result ? not judged',
  ]);
});

test('a study counts an answer that was not judged as neither right nor wrong', () => {
  const right = withAnswer(plain, { trace: TOTAL_STEPS });
  const points = [right, unlucky].map((run, at) => ({ size: at + 1, run }));
  const about = { format: STUDY_FORMAT, name: 'n', cap: 100, stopped: null } as const;
  const study = { ...about, kind: 'cliff' as const, points };
  const [cliff] = studyView(study).models;
  expect(curveOf(study, 0).map(({ reached }) => reached)).toEqual([10, null]);
  expect(cliff!.finding).toContain(
    `No cliff up to n = 1 (10 steps): every answer that was judged is right. Not judged at n = 2, because ${WHY}.`,
  );

  const variants = [{ kind: 'rename' as const, run: unlucky, lines: [...Array(11).keys()] }];
  const runs = { original: right, control: right, variants, skipped: [] };
  const [shaken] = studyView({ format: STUDY_FORMAT, kind: 'shake', seed: 1, ...runs }).models;
  expect(shaken!.finding).toMatch(
    /^There are no two predictions to compare. Not judged in "Meaningless names"/,
  );
});
