import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { trueReply } from '../../src/bench/true-answer';
import { figuresOf } from '../../src/check/report/view/figures';
import { rankingsOf } from '../../src/check/report/view/rankings';
import { SourceLines } from '../../src/check/report/view/spots';
import { verdictOf } from '../../src/check/report/view/verdicts';
import { FIGURES, figuresFor } from '../../src/core/figures';
import { judge } from '../../src/core/judge';
import { Prediction } from '../../src/core/prediction';
import { Run } from '../../src/core/run';
import { suppliedAsker } from '../../src/predict/asker';
import { predict } from '../../src/predict/predict';
import { buildPrompt } from '../../src/predict/prompt';

const file = path.join(__dirname, '../../media/gallery/hot_line.ftrace');
const recorded = Run.parse(JSON.parse(readFileSync(file, 'utf8')));
// Every figure is to be judged, however busy the machine that recorded it was.
const run = { ...recorded, actual: { ...recorded.actual, busy: undefined }, predictions: [] };

async function judged(reply: object): Promise<Prediction> {
  return judge(run, await predict(suppliedAsker(JSON.stringify(reply), 'reply'), run));
}

// This call is too short for those two, which whole-call.test.ts covers.
const OF_ANY_CALL = figuresFor(run.target).filter(
  ({ kind }) => kind !== 'counts' && kind !== 'checkpoints',
);

test.each(OF_ANY_CALL)('$name is asked for, read, scored, stored and shown', async (figure) => {
  const { id, field } = figure;
  expect(buildPrompt(run, 'direct').text).toContain(`"${field}"`);
  const prediction = Prediction.parse(await judged({ [field]: trueReply(run)[field] }));
  expect(FIGURES.filter((each) => verdictOf(prediction, each) === 'right')).toEqual([figure]);
  const scored = Object.entries(prediction.scores).filter(([, score]) => score !== null);
  expect(figure.scores).toEqual(expect.arrayContaining(scored.map(([name]) => name)));
  expect(prediction.scores[figure.scores[0]]).not.toBeNull();
  const figures = figuresOf(run, prediction);
  const rankings = rankingsOf(run, new SourceLines(run), prediction);
  expect([...figures, ...rankings].find((shown) => shown.id === id)?.verdict?.tone).toBe('good');
});

test('a prediction that was saved before a figure existed opens, with it not predicted', async () => {
  const saved = JSON.parse(JSON.stringify(await judged(trueReply(run))));
  delete saved.predicted.allocFunctions;
  delete saved.judgement.allocFunctions;
  delete saved.scores.allocFunctionNdcg;
  expect(Prediction.parse(saved)).toMatchObject({
    predicted: { allocFunctions: null },
    judgement: { allocFunctions: { verdict: 'not-predicted' } },
    scores: { allocFunctionNdcg: null },
  });
});
