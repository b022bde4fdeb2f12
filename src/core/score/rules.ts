/** How each kind of figure is judged. */
import type { Outcome } from '../actual';
import { isRight } from '../confidence';
import type { Amount, Figure, Ranking } from '../figures';
import type { Judgement, Scores } from '../judgement';
import { JUDGEABLE_SECONDS } from '../limits';
import { amountIn } from '../peak';
import type { Answer, Predicted, PredictedOutcome } from '../prediction';
import type { Run } from '../run';
import { hasNoValue, isWholeScript } from '../script';
import { stepAt } from '../step';
import { judgeAmount } from './amounts';
import { judgeCheckpoints } from './checkpoints';
import { isMiscounted, judgeCounts, trueCounts } from './counts';
import { neutralTrace } from './neutral-trace';
import { judgeOutcome } from './outcome';
import { askedLines, judgePrinted } from './printed';
import { asWritten, functionRanks, judgeRanking, lineRanks, TOP } from './rankings';
import { judgeTrace } from './trace';

interface Rule<Some extends Figure> {
  /** `scores` has only keys that the figure's entry lists. */
  judge(
    figure: Some,
    run: Run,
    predicted: Predicted,
    origin: Answer['origin'],
  ): { verdict: Judgement[Some['id']]; scores?: Partial<Scores> };
  /** The verdict once the gate has found it unfair. */
  setAside(verdict: Judgement[Some['id']], run: Run): Judgement[Some['id']];
  /** The answer that is right. Undefined if nothing was measured. */
  truth(figure: Some, run: Run): Predicted[Some['field']] | undefined;
}

/** These already say that nothing was compared. */
const isOpen = (verdict: string): boolean =>
  verdict === 'not-predicted' || verdict === 'not-measured' || verdict === 'not-scored';

const trace: Rule<Figure<{ kind: 'trace' }>> = {
  judge: (_, run, predicted, origin) => judgeTrace(run, predicted, origin) ?? { verdict: null },
  setAside: (verdict, run) => verdict && neutralTrace(run, verdict),
  truth: (_, { question }) => question?.steps,
};

const counts: Rule<Figure<{ kind: 'counts' }>> = {
  judge: (_, run, predicted) => judgeCounts(run, predicted),
  setAside: (judged) =>
    isOpen(judged.verdict)
      ? judged
      : {
          verdict: 'not-judged',
          lines: judged.lines.map((line) =>
            isMiscounted(line) ? { ...line, verdict: 'not-judged' } : line,
          ),
        },
  truth: (_, run) =>
    run.question?.cut
      ? Object.fromEntries(
          [...trueCounts(run)].map(([place, count]) => [stepAt(place, run.sources), count]),
        )
      : undefined,
};

const checkpoints: Rule<Figure<{ kind: 'checkpoints' }>> = {
  judge: (_, run, predicted) => judgeCheckpoints(run, predicted),
  setAside: (judged) =>
    isOpen(judged.verdict)
      ? judged
      : {
          ...judged,
          verdict: 'not-judged',
          judged: judged.right,
          items: judged.items.map((item) =>
            item.verdict === 'wrong' ? { ...item, verdict: 'not-judged' } : item,
          ),
        },
  truth: (_, { actual }) =>
    actual.checkpoints
      ? Object.fromEntries(actual.checkpoints.map(({ id, value }) => [id, value]))
      : undefined,
};

const outcome: Rule<Figure<{ kind: 'outcome' }>> = {
  judge(_, { actual, target }, predicted) {
    const verdict = judgeOutcome(actual.outcome, predicted.outcome, target);
    return { verdict, scores: { outcomeCorrect: isRight(verdict) } };
  },
  setAside: (verdict) => (isOpen(verdict) ? verdict : 'not-judged'),
  truth: (_, { actual, target }) =>
    actual.outcome ? asPredicted(actual.outcome, !hasNoValue(target)) : undefined,
};

function asPredicted(actual: Outcome, hasValue: boolean): PredictedOutcome {
  const { kind, test } = actual;
  if (actual.kind === 'raised') return { kind, exception: actual.exception, test };
  const known = hasValue && actual.kind === 'returned' && actual.literal && !actual.cut;
  return { kind, value: known ? actual.value : undefined, test };
}

const printed: Rule<Figure<{ kind: 'printed' }>> = {
  judge(_, { actual, target }, { stdout }) {
    const verdict = judgePrinted(actual.output, isWholeScript(target) ? stdout : null);
    const stdoutExact = isRight(verdict.verdict);
    const stdoutFirstDifference = stdoutExact === false ? verdict.line : null;
    return { verdict, scores: { stdoutExact, stdoutFirstDifference } };
  },
  setAside: (judged) => (isOpen(judged.verdict) ? judged : { ...judged, verdict: 'not-judged' }),
  truth: (_, { actual: { output }, target }) =>
    output && isWholeScript(target) ? askedLines(output.stdout).join('\n') : undefined,
};

const amount: Rule<Amount> = {
  judge(figure, { actual, runtime }, predicted) {
    const { field, quantity, scores } = figure;
    const floors = { log: quantity.log.floor, judgeable: quantity.judgeable(runtime) };
    const { verdict, logError } = judgeAmount(amountIn(actual, figure), predicted[field], floors);
    return { verdict, scores: { [scores[0]]: logError } };
  },
  setAside: (judged) => (isOpen(judged.verdict) ? judged : { verdict: 'not-judged', factor: null }),
  truth(figure, { actual }) {
    const value = amountIn(actual, figure);
    return value === null ? undefined : Number(value.toPrecision(2));
  },
};

const ranking: Rule<Ranking> = {
  judge(figure, { actual, sources }, predicted) {
    const [measured, said] = [actual[figure.field], predicted[figure.field]];
    if (said === null || !measured?.length) {
      const isShort = actual.seconds !== null && actual.seconds < JUDGEABLE_SECONDS;
      const why = measured || isShort ? 'too-small' : 'not-measured';
      const ranks = said?.map(() => null) ?? [];
      return { verdict: { verdict: said ? why : 'not-predicted', recall: null, ranks } };
    }
    const { verdict, ndcg } = judgeRanking(
      measured.map((item) => item[figure.quantity.key] ?? 0),
      figure.of === 'lines'
        ? lineRanks(actual[figure.field]!, said, sources)
        : functionRanks(actual[figure.field]!, predicted[figure.field]!),
    );
    return { verdict, scores: { [figure.scores[0]]: ndcg } };
  },
  setAside: (judged) =>
    isOpen(judged.verdict) ? judged : { ...judged, verdict: 'not-judged', recall: null },
  truth: ({ field }, run) => run.actual[field]?.slice(0, TOP).map((item) => asWritten(run, item)),
};

const RULES: { [Kind in Figure['kind']]: Rule<Figure<{ kind: Kind }>> } = {
  trace,
  counts,
  checkpoints,
  outcome,
  printed,
  amount,
  ranking,
};

export const ruleOf = ({ kind }: Figure): Rule<Figure> => RULES[kind];
