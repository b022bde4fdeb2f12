/** What a student is asked about the whole of a long call, and what they answered. */
import { CodeMap, isLoop, isTest } from '../core/code-map';
import type { Predicted } from '../core/prediction';
import type { Checkpoint, Run } from '../core/run';
import { startOf } from '../core/scope';
import { placeOfStep, stepAt, type Step } from '../core/step';
import { isAsked, termsOf } from '../core/terms';
import type { Attempt } from './messages';

/** Both are empty unless the call has more steps than can be listed. */
export interface WholeCallQuiz {
  /** The lines whose counts are asked. */
  counts: Step[];
  checkpoints: Checkpoint[];
}

const MOST_COUNTS = 4;
/** What to type for a visit that never comes. */
export const NEVER = 'never';

/** The checkpoints' lines, and then the target's loops and branches: chosen from the code alone. */
export function wholeCallQuiz(run: Run): WholeCallQuiz {
  const { question, sources } = run;
  if (!question?.cut || run.actual.trace?.recorder === 'debugger')
    return { counts: [], checkpoints: [] };
  const { checkpoints = [] } = question;
  const [code, target] = [new CodeMap(sources), startOf(run)];
  const watched = checkpoints.flatMap(({ line }) => placeOfStep(line, sources) ?? []);
  const [near = 0] = watched;
  const owner = code.owner(near) ?? target;
  const body = owner ? code.body(near, owner) : [];
  const arms = body
    .filter((statement) => isTest(statement) && !isLoop(statement))
    .flatMap((test) => code.children(near, test).slice(0, 1));
  const others = [...arms, ...body.filter(isLoop), ...body.slice(0, 1)];
  const places = new Set([...watched, ...others.map(({ line }) => code.beside(near, line))]);
  const counts = [...places]
    .filter(isAsked(termsOf(run)))
    .slice(0, MOST_COUNTS)
    .sort((a, b) => a - b);
  return { counts: counts.map((place) => stepAt(place, sources)), checkpoints };
}

/** `12,000` or `12 000`. Null if it is no whole number. */
export function parseCount(text: string): number | null {
  const isWhole = /^(?:\d{1,15}|\d{1,3}(?:[,_ ]\d{3}){1,4})$/.test(text.trim());
  return isWhole ? Number(text.replace(/\D/g, '')) : null;
}

/** What was left blank is not answered, as in a reply that broke off. */
export function wholeCallAnswer(quiz: WholeCallQuiz, attempt: Attempt): Partial<Predicted> {
  const counts = quiz.counts.flatMap((step) => {
    const count = parseCount(attempt.counts[step] ?? '');
    return count === null ? [] : [[step, count] as const];
  });
  const values = quiz.checkpoints.flatMap(({ id }) => {
    const text = attempt.checkpoints[id]?.trim();
    return text ? [[id, text.toLowerCase() === NEVER ? null : text] as const] : [];
  });
  return {
    ...(counts.length > 0 && { counts: Object.fromEntries(counts), countsCut: true }),
    ...(values.length > 0 && {
      checkpoints: Object.fromEntries(values),
      checkpointsCut: values.length < quiz.checkpoints.length,
    }),
  };
}
