import type { Outcome } from '../actual';
import type { Judgement } from '../judgement';
import { LIMITS } from '../limits';
import type { PredictedOutcome } from '../prediction';
import type { RunTarget } from '../run';
import { hasNoValue, isWholeScript } from '../script';
import { parseLiteral } from './literal';
import type { Literal } from './literal-types';
import { likeness } from './same-value';

export function judgeOutcome(
  actual: Outcome | null,
  predicted: PredictedOutcome | null,
  target: Partial<RunTarget> = {},
): Judgement['outcome'] {
  const { wholeTest = false, language } = target;
  if (predicted === null) return 'not-predicted';
  if (actual === null) return 'not-measured';
  const verdict = (right: boolean): Judgement['outcome'] => (right ? 'right' : 'wrong');

  // A call that was stopped might have ended in any way.
  if (actual.kind === 'timeout') return predicted.kind === 'timeout' ? 'right' : 'not-scored';
  if (actual.test && predicted.test) {
    if (actual.test !== predicted.test) return 'wrong';
    // A bare status says all there is to say of a whole test.
    if (wholeTest && predicted.value === undefined && predicted.exception === undefined)
      return 'right';
  }
  // A subtest or a teardown fails a test whose body returns, and "raised" is the way to say so.
  if (wholeTest && actual.kind === 'returned' && (actual.test ?? 'passed') !== 'passed') {
    if (predicted.test) return 'right';
    if (predicted.kind === 'raised') {
      const isAssertion = className(predicted.exception ?? 'AssertionError') === 'AssertionError';
      return verdict(isAssertion === (actual.test === 'failed'));
    }
  }
  if (actual.kind !== predicted.kind) return 'wrong';
  if (actual.kind === 'crashed') return 'right';
  if (actual.kind === 'raised') {
    if (predicted.exception === undefined) return 'not-scored';
    return verdict(className(actual.exception) === className(predicted.exception));
  }
  if (hasNoValue(target)) return 'right';
  const needsNone = wholeTest || (isWholeScript(target) && actual.value === 'None');
  if (predicted.value === undefined) return needsNone ? 'right' : 'not-scored';
  if (actual.cut || !actual.literal) return 'not-scored';
  return judgeValue(actual, predicted.value, language);
}

function judgeValue(
  { value, data }: { value: string; data?: string },
  written: string,
  language?: string,
): Judgement['outcome'] {
  if (value === written.trim()) return 'right';
  const [shown, parts] = [value, data].map((text) => (text ? parseLiteral(text, language) : null));
  const spellings = [parts, shown].flatMap((each) => each ?? []);
  const [real] = spellings;
  if (real === undefined) return 'not-scored';
  // In JSON, `"value": "abc"` is a natural way to give the string abc, and `"1/3"` a fraction.
  const isText = (each: Literal) => likeness(each, { kind: 'text', value: written }) === true;
  if (spellings.some(isText)) return 'right';
  const guessed = parseLiteral(written);
  // The class prints itself in a way of its own, which the answer may follow.
  if (guessed === null && shown === null) return 'not-scored';
  const verdicts = spellings.map((each) => guessed !== null && likeness(each, guessed));
  if (verdicts.includes(true)) return 'right';
  return verdicts.includes(false) && !isUnfinished(written, real) ? 'wrong' : 'not-scored';
}

const STRING = /"(?:[^"\\]|\\.){0,10000}"|'(?:[^'\\]|\\.){0,10000}'/g;
const LEFT_TO_WORK_OUT =
  /\.\.\.|…|[\])\d"] ?(?:\*\*?|[+/]) ?[[(\d"]|\b(?:range|repeat|fill)\(|\bCounter\(["[]/;

/** `[1, 2, ..., 99]` and `[0] * 99` are no literals. They may be right, and are not worked out. */
function isUnfinished(written: string, real: Literal): boolean {
  // With no quotes, it is the text itself.
  if (real.kind === 'text' && !/^\s*['"]/.test(written)) return false;
  if (real.kind === 'call' && real.name === 'Fraction') return false;
  const guessed = parseLiteral(written);
  if (guessed !== null && (guessed.kind !== 'call' || real.kind === 'call')) return false;
  return LEFT_TO_WORK_OUT.test(written.slice(0, 2 * LIMITS.valueChars).replace(STRING, '""'));
}

/** `json.decoder.JSONDecodeError: bad input` is `JSONDecodeError`. */
const className = (text: string): string =>
  (/[\p{L}_$][\p{L}\p{N}_$.]*/u.exec(text.replace(/^\s*<class /, ''))?.[0] ?? '')
    .split('.')
    .at(-1)!;
