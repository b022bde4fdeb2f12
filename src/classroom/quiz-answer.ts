/** Turns what a student entered into an answer, which `judge` scores like any model's. */
import { answerFrom, NOTHING_PREDICTED, UNNAMED } from '../core/answer';
import { AMOUNTS, idsOf } from '../core/figures';
import { plural } from '../core/format';
import { judge } from '../core/judge';
import { recordOf } from '../core/lists';
import type { Answer, PredictedOutcome } from '../core/prediction';
import { sizeOfUnit, type Quantity } from '../core/quantities';
import type { Run } from '../core/run';
import { hasNoValue } from '../core/script';
import type { Step } from '../core/step';
import { isRightChoice, scoreBranches } from './branch-score';
import type { Attempt } from './messages';
import type { Branch, Quiz, QuizMode } from './quiz';
import { parseCount, wholeCallAnswer } from './whole-call';

export const emptyAttempt = (mode: QuizMode): Attempt => ({
  mode,
  steps: [],
  picks: [],
  ending: 'returned',
  result: '',
  ...recordOf(idsOf(AMOUNTS), ''),
  hotLine: null,
  counts: {},
  checkpoints: {},
  confidence: {},
});

/** `40 kB` in bytes, or `1.5ms` in seconds. Null if it cannot be read; a unit is never assumed. */
export function parseAmount(quantity: Quantity, text: string): number | null {
  const [, digits, unit = ''] =
    /^([\d.,]+(?:e[-+]?\d+)?)\s*(\p{L}+)$/u.exec(text.trim().toLowerCase()) ?? [];
  if (digits === undefined) return null;
  // `1,500` groups thousands, and `1,5` has a decimal comma.
  const grouped = /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits);
  const scale = sizeOfUnit(quantity, unit);
  const amount = Number(grouped ? digits.replaceAll(',', '') : digits.replace(',', '.')) * scale;
  return Number.isFinite(amount) ? amount : null;
}

/** What must be put right before the attempt can be scored, by field. */
export function problemsOf(attempt: Attempt): Partial<Record<string, string>> {
  const unread = AMOUNTS.filter(
    ({ id, quantity }) => attempt[id].trim() !== '' && parseAmount(quantity, attempt[id]) === null,
  );
  const uncounted = Object.entries(attempt.counts).filter(
    ([, text]) => text.trim() !== '' && parseCount(text) === null,
  );
  return Object.fromEntries([
    ...uncounted.map(
      ([step]) => [`counts ${step}`, 'Give a whole number, such as 12,000.'] as const,
    ),
    ...unread.map(
      ({ id, quantity }) =>
        [id, `Give a number and a unit, such as ${quantity.hint.examples}.`] as const,
    ),
  ]);
}

function outcomeOf({ target }: Run, { ending, result }: Attempt): PredictedOutcome | null {
  const text = result.trim();
  switch (ending) {
    case 'returned':
      if (hasNoValue(target)) return { kind: ending };
      return text === '' ? null : { kind: ending, value: text };
    case 'raised':
      return text === '' ? { kind: ending } : { kind: ending, exception: text };
    case 'timeout':
      return { kind: ending };
    default:
      return { kind: ending === 'passed' ? 'returned' : 'raised', test: ending };
  }
}

/** The real steps with each wrong pick in its place. It breaks off at the first unanswered branch. */
function traceFromPicks(run: Run, branches: readonly Branch[], picks: Attempt['picks']): Step[] {
  const trace: (Step | null)[] = run.question!.steps.slice(0, branches[picks.length]?.index);
  for (const [at, branch] of branches.slice(0, picks.length).entries()) {
    const pick = picks[at] ?? null;
    if (!isRightChoice(run, branch, pick)) trace[branch.index] = pick;
  }
  const ended = trace.indexOf(null);
  return trace.slice(0, ended < 0 ? undefined : ended).filter((step) => step !== null);
}

function answerAsGiven(run: Run, quiz: Quiz, attempt: Attempt): Answer {
  const { mode, steps, picks } = attempt;
  const guided = mode === 'branches' && picks.length > 0;
  const listed = mode === 'lines' && steps.length > 0 ? steps : null;
  const trace = guided ? traceFromPicks(run, quiz.branches, picks) : listed;
  const { right } = scoreBranches(run, quiz.branches, picks);
  const helped =
    `Asked only at the branches: ${right} of ${plural(picks.length, 'answer')} right. The other steps ` +
    'were filled in from the real trace, so compare by the first divergence, not by the count of steps.';
  const stakes = Object.entries(attempt.confidence).filter(([, share]) => share !== undefined);
  return answerFrom({
    model: UNNAMED.person,
    origin: 'person',
    warnings: guided ? [helped] : [],
    predicted: {
      ...NOTHING_PREDICTED,
      trace,
      traceCut: guided && picks.length < quiz.branches.length && !picks.includes(null),
      outcome: outcomeOf(run, attempt),
      stdout: attempt.stdout || null,
      ...Object.fromEntries(
        AMOUNTS.map(({ id, field, quantity }) => [field, parseAmount(quantity, attempt[id])]),
      ),
      hotLines: attempt.hotLine === null ? null : [attempt.hotLine],
      ...wholeCallAnswer(quiz.whole, attempt),
      confidence: stakes.length > 0 ? Object.fromEntries(stakes) : null,
    },
  });
}

export function answerOf(run: Run, quiz: Quiz, attempt: Attempt): Answer {
  const answer = answerAsGiven(run, quiz, attempt);
  const { firstWrong } = scoreBranches(run, quiz.branches, attempt.picks);
  if (attempt.mode === 'lines' || !firstWrong || !judge(run, answer).scores.traceExact)
    return answer;
  // Among the real steps, a wrong pick can pass for notation. It must not earn an exact trace.
  const untilWrong = answerAsGiven(run, quiz, {
    ...attempt,
    picks: attempt.picks.slice(0, quiz.branches.indexOf(firstWrong)),
  });
  return { ...untilWrong, warnings: answer.warnings };
}

/** The run with the student's judged answer first, in place of any earlier one. */
export function withAttempt(run: Run, quiz: Quiz, attempt: Attempt): Run {
  const others = run.predictions.filter(({ origin }) => origin !== 'person');
  return { ...run, predictions: [judge(run, answerOf(run, quiz, attempt)), ...others] };
}
