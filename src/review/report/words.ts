import { abbreviate, formatBytes, formatCount, formatFactor, plural } from '../../core/format';
import { RIGHT_WITHIN } from '../../core/limits';
import {
  caseText,
  missesMemory,
  peaksOf,
  type Behaviour,
  type Case,
  type Claim,
  type Difference,
  type Fit,
  type Input,
  type Origin,
  type Ratio,
  type Review,
  type Speed,
  type Timing,
  type Verdict,
} from '../format';
import { firstListed, right, unjudged, wrong, type Mark } from '../../document/words';
import { timedSizes } from '../speed/growth';
import { isNoisy, isTooNoisy } from '../speed/statistics';

export const VERDICTS: Record<Verdict, Mark> = {
  faster: { glyph: '▲', text: 'Faster', tone: 'good' },
  slower: { glyph: '▼', text: 'Slower', tone: 'bad' },
  'no-clear-difference': { glyph: '=', text: 'No clear difference', tone: 'neutral' },
  depends: { glyph: '≠', text: 'It depends', tone: 'warn' },
  'behaviour-changed': { glyph: '✗', text: 'Behaviour changed', tone: 'bad' },
};

/** `no-clear-difference` is also the verdict when nothing was timed, which no text may pass for it. */
export const isUntimed = ({ verdict, speedup }: Review): boolean =>
  verdict === 'no-clear-difference' && speedup === null;

const hasNoisyCase = ({ cases }: Review): boolean =>
  cases.some(({ speed }) => speed && isTooNoisy(speed));

export function verdictMark(review: Review): Mark {
  if (review.verdict === 'no-clear-difference' && hasNoisyCase(review))
    return unjudged('Too noisy to tell');
  return isUntimed(review) ? unjudged('Speed not measured') : VERDICTS[review.verdict];
}

/** By a note's code, what must be said in the same breath as the verdict. */
const DOUBTS: Record<string, string> = {
  'not-repeated': 'each version ran only once',
  'call-raises': 'a call raises an exception in both',
  'script-raises': 'the script fails in both',
  'test-fails': 'a test does not pass in either',
  'change-not-run': 'the calls run no changed function',
  'original-mixed': 'the original ran some of the new code',
  'neighbours-differ': 'part of the change was left out',
  'result-varies': 'the result differs from run to run, and was not compared',
  'output-varies': 'part of the output differs from run to run, and was not compared',
  'effects-not-compared': 'not all that it writes or sends was compared',
  'opaque-result': 'the result could not be compared',
  'inputs-blocked': 'not all that it writes or sends was compared',
  'global-differs': 'it leaves a global different',
  'result-reused': 'it hands out the same object again',
  'key-order': 'keys come in another order',
  'not-timed': 'a call could not be timed',
  'tiny-input': 'that rests on a tiny input',
  'slower-load': 'it takes longer to load',
};

export function doubtOf(review: Review): string | null {
  const { finding, accepted = [] } = review.behaviour;
  if (finding) return null;
  const count = accepted.length;
  const changed = count > 0 && `behaviour changed in ${plural(count, 'accepted way')}`;
  return [changed, otherDoubtOf(review)].filter(Boolean).join(', and ') || null;
}

function otherDoubtOf(review: Review): string | null {
  const { notes, behaviour, verdict } = review;
  const code = Object.keys(DOUBTS).find((one) => notes.some((note) => note.code === one));
  if (code !== undefined) return DOUBTS[code]!;
  if (verdict === 'no-clear-difference' && notes.some((note) => note.code === 'growing-cut'))
    return 'the changed lines take little of the time measured';
  const likely = behaviour.outside?.find((one) => one.likely);
  if (likely) return `it differs with ${likely.what}`;
  if (verdict !== 'no-clear-difference' && hasNoisyCase(review))
    return 'a case was too noisy to tell';
  return behaviour.rejectedDiffering > 0 ? 'it differs on inputs that the original rejects' : null;
}

export const CASE_VERDICTS: Record<Speed['verdict'], Mark> = {
  faster: { ...VERDICTS.faster, text: 'faster' },
  slower: { ...VERDICTS.slower, text: 'slower' },
  'no-clear-difference': { ...VERDICTS['no-clear-difference'], text: 'no clear difference' },
  'warm-only': { ...VERDICTS.depends, text: 'faster only when warm' },
  mixed: { ...VERDICTS.depends, text: 'first and warm calls disagree' },
};

export const caseMark = (speed: Speed): Mark =>
  speed.verdict === 'no-clear-difference' && isTooNoisy(speed)
    ? unjudged('too noisy to tell')
    : CASE_VERDICTS[speed.verdict];

const ORIGINS: Record<Origin, [one: string, many: string]> = {
  given: ['given call', 'given calls'],
  example: ['documented example', 'documented examples'],
  test: ['call from the tests', 'calls from the tests'],
  model: ["model's input", "model's inputs"],
  search: ['variation', 'variations'],
  benchmark: ['benchmark of the project', 'benchmarks of the project'],
  'made-up': ['made-up call', 'made-up calls'],
};

const CHANGES: Record<Difference['kind'], string> = {
  result: 'returns another value',
  ending: 'ends differently',
  mutation: 'leaves an argument different',
  sharing: 'shares objects differently',
  output: 'prints something else',
  observed: 'differs in an observed value',
  load: 'does not load',
  test: 'changes the result of a test',
  file: 'leaves a file different',
  pending: 'returns before its work is done',
};

/** Near 1, a third digit is what tells two ratios apart. */
const figure = (ratio: number): string =>
  ratio >= 0.5 && ratio < 9.95
    ? ratio.toFixed(ratio < 2 ? 2 : 1)
    : formatFactor(ratio).slice(0, -1);

/** `1.31× (1.28 to 1.34)`. */
export const ratioText = ({ speedup, low, high }: Ratio): string =>
  `${figure(speedup)}× (${figure(low)} to ${figure(high)})`;

export const timingText = (timing: Timing): string =>
  isNoisy(timing) ? 'too noisy' : ratioText(timing);

export const inverse = ({ speedup, low, high }: Ratio): Ratio => ({
  speedup: 1 / speedup,
  low: 1 / high,
  high: 1 / low,
});

export const overallOf = ({ speedup, interval }: Review): Ratio | null =>
  speedup === null || interval === null ? null : { speedup, ...interval };

export const inputText = ({ setup, call }: Input): string =>
  [setup, call].filter(Boolean).join('\n');

export function caseLabel(own: Case, all: readonly Case[]): string {
  const { call, size, setup } = own;
  const ownSetup = (one: Pick<Case, 'setup' | 'size'>): string =>
    one.setup
      .split('\n')
      .slice(one.size ? 1 : 0)
      .join('; ');
  const needsSetup = all.some(
    (other) => other.call === call && ownSetup(other) !== ownSetup({ setup, size }),
  );
  const parts = [
    abbreviate(caseText(own), 60),
    needsSetup && abbreviate(ownSetup({ setup, size }), 40),
    size && `${size.name} = ${formatCount(size.value)}`,
  ];
  return parts.filter(Boolean).join(', ');
}

export const orderText = (fit: Fit | null, name: string): string | null =>
  fit &&
  (fit.order === '1'
    ? 'constant'
    : fit.order
        .replace('^2', '²')
        .replace('^3', '³')
        .replace('2^n', 'exponential')
        .replace(/\bn\b/g, () => name));

/** The smaller peak is under the floor, so the true ratio may be further from 1. */
function isMemoryBounded({ memoryRatio, cases, runtime }: Review): boolean {
  if (memoryRatio === null) return false;
  const peaks = cases.map((one) => peaksOf(one)[memoryRatio > 1 ? 'old' : 'new'] ?? 0);
  return Math.max(...peaks) < runtime.memoryFloorBytes;
}

/** `4× the memory`. Null if it was not measured. */
export function memoryText(review: Review): string | null {
  const { memoryRatio, cases, runtime, notes } = review;
  if (cases.every(({ peakBytes }) => peakBytes.old === null || peakBytes.new === null)) return null;
  // In earlier releases, native memory was always left out.
  const isNative = notes.some(({ code }) => code === 'native-memory');
  if (memoryRatio === null && (missesMemory(notes) || isNative))
    return 'memory not compared, because the peaks leave out much of it';
  if (memoryRatio === null)
    return `under ${formatBytes(runtime.memoryFloorBytes)} of memory in both`;
  const bounded = isMemoryBounded(review);
  if (!bounded && Math.abs(Math.log(memoryRatio)) < Math.log(1.1)) return 'about the same memory';
  if (memoryRatio > 1) return `${bounded ? 'over ' : ''}${formatFactor(memoryRatio)} the memory`;
  return `${bounded ? 'under ' : ''}${Number((memoryRatio * 100).toPrecision(2))}% of the memory`;
}

export function behaviourText({
  finding,
  validInputs,
  tests,
  written,
  accepted,
}: Behaviour): string {
  if (finding) {
    const { kind, new: said } = finding.differences[0]!;
    const how = kind === 'ending' && /^(raises [\w$]+|does not end|crashes)/.exec(said)?.[0];
    return `the new version ${how || CHANGES[kind]}`;
  }
  const none = `no ${accepted ? 'other ' : ''}difference found`;
  if (written) return `${none} with the one input given`;
  const passed = tests.filter((test) => test.new === 'passed').length;
  const tried = [
    (validInputs > 0 || passed === 0) && plural(validInputs, 'distinct valid input'),
    passed > 0 && plural(passed, 'test'),
  ];
  return `${none} in ${tried.filter(Boolean).join(' and ')}`;
}

export const originsText = ({ valid }: Behaviour): string =>
  (Object.keys(ORIGINS) as Origin[])
    .flatMap((origin) => (valid[origin] ? plural(valid[origin], ...ORIGINS[origin]) : []))
    .join(', ');

export const originText = (origin: Origin): string => `a ${ORIGINS[origin][0]}`;

function dependsText({ cases, growth }: Review): string {
  const [crossing] = growth;
  // With other calls beside it, one call's crossover would not be the whole story.
  if (crossing?.crossover && crossing.cases.length === cases.length) {
    const { size, fasterAbove } = crossing.crossover;
    const [below, above] = fasterAbove === 'new' ? ['slower', 'faster'] : ['faster', 'slower'];
    return `${below} below about ${cases[crossing.cases[0]!]!.size!.name} = ${formatCount(size)}, ${above} above`;
  }
  const speeds = cases.flatMap(({ speed }) => speed ?? []);
  const count = (verdict: Speed['verdict']): number =>
    speeds.filter((speed) => speed.verdict === verdict).length;
  const mixed = speeds.find(({ verdict }) => verdict === 'mixed');
  if (mixed) return `${mixed.first.verdict} on a first call, ${mixed.steady.verdict} once warm`;
  if (count('slower') === 0) return 'faster only once caches are warm';
  return `faster in ${plural(count('faster') + count('warm-only'), 'case')}, slower in ${count('slower')}`;
}

/** Cases further apart than this are given as a range, since their mean is like none of them. */
const FAR_APART = 1.5;

/** `12× (11 to 13)`, `takes 2.0× (1.9 to 2.1) as long`, or `1.20× to 900× over 2 cases`. */
export function speedupText(mean: Ratio, cases: readonly Case[], verdict: string): string {
  const isSlower = verdict === 'slower';
  const each = cases
    .flatMap(({ speed }) => (speed && !isTooNoisy(speed) ? speed[speed.basis].speedup : []))
    .map((ratio) => (isSlower ? 1 / ratio : ratio));
  const [low, high] = [Math.min(...each), Math.max(...each)];
  const [figures, over] =
    high > low * FAR_APART
      ? [`${figure(low)}× to ${figure(high)}×`, ` over ${each.length} cases`]
      : [ratioText(isSlower ? inverse(mean) : mean), ''];
  return (isSlower ? `takes ${figures} as long` : figures) + over;
}

/** Over several sizes, the mean is on neither end of the curves. So the ends are given. */
function sizesText({ cases, growth: [growth], verdict }: Review): string | undefined {
  if (growth?.cases.length !== cases.length) return undefined;
  const timed = timedSizes(cases, growth.basis);
  if (timed.length < 2) return undefined;
  const ends = [timed[0]!, timed.at(-1)!].map(({ size, speedup }, at) => {
    const ratio =
      verdict === 'slower'
        ? `${figure(1 / speedup)}×${at === 0 ? ' as long' : ''}`
        : `${figure(speedup)}×`;
    return `${ratio} at ${cases[0]!.size!.name} = ${formatCount(size)}`;
  });
  return `${verdict === 'slower' ? 'takes ' : ''}${ends.join(', ')}`;
}

function measuredDetail(review: Review): string {
  const ratio = overallOf(review);
  if (review.behaviour.finding) return behaviourText(review.behaviour);
  const isUnknown = review.verdict === 'no-clear-difference' && hasNoisyCase(review);
  let speed =
    ratio && !isUnknown
      ? speedupText(ratio, review.cases, review.verdict)
      : behaviourText(review.behaviour);
  if (review.verdict === 'depends') speed = dependsText(review);
  else if (!isUnknown) speed = sizesText(review) ?? speed;
  const figures = [speed, review.memoryRatio !== null && memoryText(review)].filter(Boolean);
  return [figures.join(', '), doubtOf(review)].filter(Boolean).join('; but ');
}

const MOST_NAMED = 5;

/** `parse in a.py, dump in b.py and 3 more`. */
export const namesText = (functions: readonly { file: string; name: string }[]): string =>
  firstListed(
    functions.map(({ file, name }) => `${name} in ${file}`),
    MOST_NAMED,
  );

/** What follows the verdict: `12× (11 to 13), 4× the memory`. */
export const verdictDetail = (review: Review): string =>
  measuredDetail(review) +
  (review.notReviewed?.length ? `; not reviewed: ${namesText(review.notReviewed)}` : '');

/** `Faster: 12× (11 to 13), 4× the memory`. */
export const headline = (review: Review): string =>
  `${verdictMark(review).text}: ${verdictDetail(review)}`;

/** The headline and what it rests on, for where nothing else is shown. */
export function announcement(review: Review): string {
  const { behaviour, speedup } = review;
  const input = behaviour.finding?.input;
  if (input?.setup === '') return `${headline(review)} for ${abbreviate(input.call, 80)}.`;
  const rest = speedup === null ? '' : ` In behaviour, ${behaviourText(behaviour)}.`;
  return `${headline(review)}.${rest}`;
}

type ClaimRow = [subject: string, claimed: string, measured: string, judged: Mark];

function amountMark(claimed: number, measured: number): Mark {
  const factor = claimed / measured;
  if (factor <= RIGHT_WITHIN && factor >= 1 / RIGHT_WITHIN) return right(`within ${RIGHT_WITHIN}×`);
  return wrong(
    factor > 1 ? `${formatFactor(factor)} too high` : `${formatFactor(1 / factor)} too low`,
  );
}

function speedMark(claimed: number, review: Review, ratio: Ratio): Mark {
  const mark = amountMark(claimed, Math.min(Math.max(claimed, ratio.low), ratio.high));
  // Within a factor of two is no credit for a gain that is not there, or one that was denied.
  const direction =
    claimed >= 1.05 ? 'faster' : claimed <= 1 / 1.05 ? 'slower' : 'no-clear-difference';
  const inside = claimed >= ratio.low && claimed <= ratio.high;
  if (mark.tone === 'bad') return amountMark(claimed, ratio.speedup);
  // Where the cases disagree, their mean still has a direction.
  const opposes = (claimed > 1 && ratio.high < 1) || (claimed < 1 && ratio.low > 1);
  if (review.verdict === 'depends' && direction !== 'no-clear-difference' && opposes)
    return wrong(`it is not ${direction} overall`);
  if (inside || review.verdict === 'depends' || direction === review.verdict) return mark;
  return wrong(
    direction === 'no-clear-difference' ? `it is ${review.verdict}` : `it is not ${direction}`,
  );
}

/** What a claim is held against. It is about all the cases, so it needs each of them. */
function measuredSpeed(review: Review): { ratio: Ratio | null; text: string | null } {
  if (hasNoisyCase(review)) return { ratio: null, text: 'too noisy to tell' };
  const [ratio, { length }] = [overallOf(review), review.cases];
  const mean = length > 1 ? ` as the mean of ${length} cases` : '';
  return { ratio, text: ratio && ratioText(ratio) + mean };
}

export function claimRows(
  { speedup, memoryRatio, sameBehaviour }: Claim,
  review: Review,
): ClaimRow[] {
  const { finding, accepted } = review.behaviour;
  const [{ ratio, text: speed }, changed] = [
    measuredSpeed(review),
    finding !== null || accepted !== undefined,
  ];
  const notJudged = unjudged('not judged');
  const rows: ClaimRow[] = [];
  if (sameBehaviour !== null) {
    // A search that found nothing cannot show that a claim of a change is wrong.
    const mark = changed
      ? sameBehaviour
        ? wrong('wrong')
        : right('right')
      : sameBehaviour
        ? right('holds so far')
        : unjudged('not shown');
    const measured = changed ? 'changed' : 'no difference found';
    rows.push(['Behaviour', sameBehaviour ? 'the same' : 'changed', measured, mark]);
  }
  if (speedup !== null) {
    const mark = ratio ? speedMark(speedup, review, ratio) : notJudged;
    rows.push(['Speed-up', formatFactor(speedup), speed ?? 'not measured', mark]);
  }
  if (memoryRatio !== null) {
    const measured = memoryText(review) ?? 'not measured';
    const [actual, bounded] = [review.memoryRatio, isMemoryBounded(review)];
    const mark =
      actual === null || (bounded && (actual > 1 ? memoryRatio > actual : memoryRatio < actual))
        ? notJudged
        : amountMark(memoryRatio, actual);
    const text = mark.tone === 'bad' && bounded ? `over ${mark.text}` : mark.text;
    rows.push(['Memory', `${formatFactor(memoryRatio)} the memory`, measured, { ...mark, text }]);
  }
  return rows;
}

/** `claimed 10×, measured 1.31× (1.28 to 1.34), 4× the memory`. */
export function claimLine(claim: Claim, review: Review): string {
  if (claim.error !== null) return `no claim: ${claim.error}`;
  const { ratio, text: speed } = measuredSpeed(review);
  const behaviour =
    claim.sameBehaviour === null
      ? null
      : `${claim.sameBehaviour ? 'the same' : 'changed'} behaviour`;
  const claimed = [
    claim.speedup && formatFactor(claim.speedup),
    (!ratio || !claim.sameBehaviour || !claim.speedup) && behaviour,
  ];
  const said =
    claimed.filter(Boolean).join(' and ') || `${formatFactor(claim.memoryRatio ?? 1)} the memory`;
  if (review.behaviour.finding) return `claimed ${said}; ${behaviourText(review.behaviour)}`;
  const measured = [speed, review.memoryRatio !== null && memoryText(review)]
    .filter(Boolean)
    .join(', ');
  return `claimed ${said}, measured ${measured || 'nothing'}`;
}
