import path from 'node:path';
import { expect, test } from 'vitest';
import { readStored } from '../../src/results/stored';
import type { Review, Speed } from '../../src/review/format';
import { REVIEW } from '../../src/review/kind';
import { growthView } from '../../src/review/report/growth-view';
import { reviewSummary } from '../../src/review/report/summary';
import { claimRows, headline } from '../../src/review/report/words';
import { basisOf, growthOf } from '../../src/review/speed/growth';
import { timeAll } from '../../src/review/speed/speed';
import { overallRatio, speedOf, timingOf, verdictOf } from '../../src/review/speed/statistics';

const saved = readStored(path.join(__dirname, '../fixtures/formats/review-1.ftreview'), REVIEW);

const timing = (ratios: number[], seconds = 1) =>
  timingOf(
    ratios.map((ratio) => ({ old: [seconds], new: [seconds / ratio] })),
    'steady',
  );
const steadily = (ratio: number, seconds = 1) => timing(Array(6).fill(ratio), seconds);

/** One call at the sizes 10, 100 and so on. */
function reviewWith(speeds: Speed[]): Review {
  const basis = basisOf(speeds);
  const cases = speeds.map((speed, at) => ({
    ...saved.cases[0],
    size: { name: 'n', value: 10 ** (at + 1) },
    speed: { ...speed, basis },
  }));
  const ratio = overallRatio(cases.map(({ speed }) => speed));
  return {
    ...saved,
    ...{ cases, verdict: verdictOf(speeds), speedup: ratio?.speedup ?? null, interval: ratio },
    growth: cases.length > 1 ? [growthOf(cases, [...cases.keys()], Infinity)] : [],
    memoryRatio: null,
    heatCase: null,
    notes: [],
  };
}
const atSizes = (...ratios: number[]): Review =>
  reviewWith(
    ratios.map((ratio, at) =>
      speedOf(steadily(ratio, 10 ** at), steadily(ratio, 10 ** at), 6, false),
    ),
  );

test('a timing that could be anything is too noisy, with no figure and no claim judged', () => {
  const wild = timing([0.5, 3, 90, 600]);
  const review = reviewWith([speedOf(wild, wild, 4, false)]);
  expect([review.verdict, review.speedup]).toEqual(['no-clear-difference', null]);
  expect(headline(review)).toMatch(/^Too noisy to tell: no difference found/);
  expect(reviewSummary(review)).not.toMatch(/× \(/);
  expect(claimRows(saved.claims[0], review)[1].slice(2)).toMatchObject([
    'too noisy to tell',
    { text: 'not judged' },
  ]);
});

test('a verdict waits while a pair that trimming would hide points the other way', () => {
  const first = [0.38, 0.37, 0.39, 0.38, 0.38, 1.02];
  expect([first, [...first, 0.38, 0.37, 0.38]].map((ratios) => timing(ratios).verdict)).toEqual([
    'no-clear-difference',
    'slower',
  ]);
});

test('cases take turns until each is clear, and with no time left each gets only what it needs', async () => {
  const order = async (budget: number) => {
    const taken: number[] = [];
    const timers = [2, 4].map((clearAt, index) => {
      const count = () => taken.filter((one) => one === index).length;
      return {
        wantsMore: (hasTime: boolean) => count() < (hasTime ? clearAt : 1),
        timePair: () => Promise.resolve(void taken.push(index)),
      };
    });
    await timeAll(timers, budget, () => {});
    return taken.join('');
  };
  expect([await order(1000), await order(0)]).toEqual(['010111', '01']);
});

test('the headline of several sizes gives the ends of the curves', () => {
  expect([atSizes(2, 20, 200), atSizes(0.5, 0.1), atSizes(0.5, 2, 0.5)].map(headline)).toEqual([
    'Faster: 2.0× at n = 10, 200× at n = 1,000',
    'Slower: takes 2.0× as long at n = 10, 10× at n = 100',
    'It depends: faster in 1 case, slower in 2',
  ]);
});

test('cases that are far apart are given as a range, and not as their mean', () => {
  expect([atSizes(1.2, 900), atSizes(2, 2)].map((one) => headline({ ...one, growth: [] }))).toEqual(
    ['Faster: 1.20× to 900× over 2 cases', 'Faster: 2.0× (2.0 to 2.0)'],
  );
});

test('the crossover is where the drawn curves cross, even if only first calls have one', () => {
  const speeds = [0.25, 0.5, 2, 2.1].map((ratio, at) =>
    speedOf(steadily(ratio, 10 ** at), steadily(2, 10 ** at), 6, false),
  );
  const review = reviewWith(speeds);
  const { basis, crossover, time } = growthView(review, review.growth[0]);
  expect([basis, crossover]).toEqual(['first calls', 320]);
  const [old, next] = time.map(({ curve, points }) => (curve.length > 0 ? curve : points));
  for (const [at, { size, value }] of old.entries())
    if (Math.abs(Math.log(size / 320)) > 0.2) expect(value > next[at].value).toBe(size > 320);
});

test('a claim of a gain gets no credit where the mean over the sizes is a loss', () => {
  const [, , measured, mark] = claimRows(
    { ...saved.claims[0], speedup: 1.2 },
    atSizes(0.3, 1.6),
  )[1];
  expect([measured, mark.text]).toEqual([
    '0.69× (0.69 to 0.69) as the mean of 2 cases',
    'it is not faster overall',
  ]);
});
