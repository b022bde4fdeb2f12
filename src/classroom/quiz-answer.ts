/** Turns what a student entered into an answer, which `judge` scores like any model's. */
import { answerFrom, NOTHING_PREDICTED } from '../core/answer';
import { plural } from '../core/format';
import { judge } from '../core/judge';
import type { Answer, PredictedOutcome, Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import type { Step } from '../core/step';
import type { Branch, Quiz, QuizMode } from './quiz';

export const ENDINGS = ['returned', 'raised', 'timeout', 'passed', 'failed', 'error'] as const;

/** As typed. An empty text is no guess. */
export interface Attempt {
  mode: QuizMode;
  /** In `lines` mode, the trace. */
  steps: Step[];
  /** In `branches` mode, the answer to each branch so far; null is "no more steps". */
  picks: (Step | null)[];
  ending: (typeof ENDINGS)[number];
  result: string;
  memory: string;
  time: string;
  hotLine: Step | null;
}

export const emptyAttempt = (mode: QuizMode): Attempt => ({
  mode,
  steps: [],
  picks: [],
  ending: 'returned',
  result: '',
  memory: '',
  time: '',
  hotLine: null,
});

const UNITS = {
  memory: {
    b: 1,
    byte: 1,
    bytes: 1,
    kb: 1e3,
    mb: 1e6,
    gb: 1e9,
    kib: 2 ** 10,
    mib: 2 ** 20,
    gib: 2 ** 30,
  },
  time: {
    ns: 1e-9,
    us: 1e-6,
    µs: 1e-6,
    μs: 1e-6,
    ms: 1e-3,
    s: 1,
    sec: 1,
    second: 1,
    seconds: 1,
    min: 60,
  },
};

/** `40 kB` in bytes, or `1.5ms` in seconds. Null if it cannot be read; a unit is never assumed. */
export function parseAmount(kind: keyof typeof UNITS, text: string): number | null {
  const [, digits, unit = ''] =
    /^([\d.,]+(?:e[-+]?\d+)?)\s*(\p{L}+)$/u.exec(text.trim().toLowerCase()) ?? [];
  if (digits === undefined) return null;
  // `1,500` groups thousands, and `1,5` has a decimal comma.
  const grouped = /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits);
  const scale = new Map(Object.entries(UNITS[kind])).get(unit) ?? NaN;
  const amount = Number(grouped ? digits.replaceAll(',', '') : digits.replace(',', '.')) * scale;
  return Number.isFinite(amount) ? amount : null;
}

/** What must be put right before the attempt can be scored, by field. */
export function problemsOf({ memory, time }: Attempt): Partial<Record<'memory' | 'time', string>> {
  const unread = (kind: 'memory' | 'time', text: string): boolean =>
    text.trim() !== '' && parseAmount(kind, text) === null;
  return {
    ...(unread('memory', memory) && {
      memory: 'Give a number and a unit, such as 200 B or 1.5 MB.',
    }),
    ...(unread('time', time) && { time: 'Give a number and a unit, such as 5 µs or 20 ms.' }),
  };
}

function outcomeOf({ ending, result }: Attempt): PredictedOutcome | null {
  const text = result.trim();
  switch (ending) {
    case 'returned':
      return text === '' ? null : { kind: ending, value: text };
    case 'raised':
      return text === '' ? { kind: ending } : { kind: ending, exception: text };
    case 'timeout':
      return { kind: ending };
    default:
      return { kind: ending === 'passed' ? 'returned' : 'raised', test: ending };
  }
}

/** The real steps with each pick in its place. It breaks off at the first branch left unanswered. */
function traceFromPicks(
  steps: readonly Step[],
  branches: readonly Branch[],
  picks: Attempt['picks'],
): Step[] {
  const trace: (Step | null)[] = steps.slice(0, branches[picks.length]?.index);
  for (const [at, { index }] of branches.slice(0, picks.length).entries())
    trace[index] = picks[at] ?? null;
  const ended = trace.indexOf(null);
  return trace.slice(0, ended < 0 ? undefined : ended).filter((step) => step !== null);
}

export const PERSON = 'You';

function answerAsGiven(run: Run, quiz: Quiz, attempt: Attempt): Answer {
  const { mode, steps, picks } = attempt;
  const guided = mode === 'branches' && picks.length > 0;
  const listed = mode === 'lines' && steps.length > 0 ? steps : null;
  const trace = guided ? traceFromPicks(run.question?.steps ?? [], quiz.branches, picks) : listed;
  const right = picks.filter((pick, at) => pick === quiz.branches[at]?.answer).length;
  const helped =
    `Asked only at the branches: ${right} of ${plural(picks.length, 'answer')} right. The other steps ` +
    'were filled in from the real trace, so compare by the first divergence, not by the count of steps.';
  return answerFrom({
    model: PERSON,
    origin: 'person',
    warnings: guided ? [helped] : [],
    predicted: {
      ...NOTHING_PREDICTED,
      trace,
      traceCut: guided && picks.length < quiz.branches.length && !picks.includes(null),
      outcome: outcomeOf(attempt),
      peakBytes: parseAmount('memory', attempt.memory),
      seconds: parseAmount('time', attempt.time),
      hotLines: attempt.hotLine === null ? null : [attempt.hotLine],
    },
  });
}

export function answerOf(run: Run, quiz: Quiz, attempt: Attempt): Answer {
  const answer = answerAsGiven(run, quiz, attempt);
  const firstWrong = attempt.picks.findIndex((pick, at) => pick !== quiz.branches[at]?.answer);
  if (attempt.mode === 'lines' || firstWrong < 0 || !judge(run, answer).scores.traceExact)
    return answer;
  // Among the real steps, a wrong pick can pass for notation. It must not earn an exact trace.
  const untilWrong = answerAsGiven(run, quiz, {
    ...attempt,
    picks: attempt.picks.slice(0, firstWrong),
  });
  return { ...untilWrong, warnings: answer.warnings };
}

/** At how many of these branches a prediction's trace went the right way. Null if it has none,
 * or if its judging stopped before one of them. */
export function branchesRight(prediction: Prediction, branches: readonly Branch[]): number | null {
  const alignment = prediction.judgement?.trace?.alignment;
  if (alignment === undefined) return null;
  const { verdict, matched } = prediction.judgement!.trace!;
  if (verdict === 'not-judged' && branches.some(({ index }) => index >= matched)) return null;
  const rows = alignment.filter(({ kind, actual }) => kind !== 'forgiven' || actual !== null);
  const agrees = (at: number): boolean =>
    rows[at]?.kind === 'match' || rows[at]?.kind === 'forgiven';
  return branches.filter(({ index, answer }) => {
    if (answer === null) return agrees(rows.length - 1) && prediction.predicted?.traceCut === false;
    const at = rows.findIndex(({ actual }) => actual === index);
    return agrees(at) && agrees(at - 1);
  }).length;
}
