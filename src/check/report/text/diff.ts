import { InputError } from '../../../core/errors';
import { abbreviate, because } from '../../../core/format';
import type { Prediction } from '../../../core/prediction';
import { printable } from '../../../core/printable';
import type { Run } from '../../../core/run';
import { placeOfStep } from '../../../core/step';
import { callText } from '../call';
import { coverageText } from '../summary';
import { comment } from './listing';
import { indentAt, Rows } from './rows';

/**
 * The steps asked, as predicted and as they ran, in two listings for a diff. Notation is forgiven
 * first, so the two differ exactly where the prediction is wrong. A diff paints what differs red and
 * green, so steps that were not judged are in both, each saying whose it is.
 */
export function renderTraceDiff(
  run: Run,
  prediction: Prediction,
): { predicted: string; actual: string } {
  const { question, actual: measured, sources } = run;
  const verdict = prediction.judgement?.trace;
  if (!verdict || !question || !measured.trace) {
    throw new InputError(
      'not-in-run',
      `There is no trace from ${prediction.model} to compare.`,
      'Ask a model about a run that has a trace.',
    );
  }
  const { path } = measured.trace;
  const entries = new Set(path.entries);
  const rows = new Rows(sources);
  const reason = prediction.unjudged?.trace;
  const header = [
    comment(`${callText(run.target)} in ${run.target.file}`),
    comment(coverageText(run)),
    ...(reason === undefined ? [] : [comment(because('not judged', reason))]),
    '',
  ];
  const [predicted, actual] = [[...header], [...header]];
  /** A prediction has no depths, so its own steps take that of their function's last call. */
  const depths = new Map<string, number>();
  let depth = 1;
  const both = (...lines: string[]): void => {
    for (const side of [predicted, actual]) side.push(...lines);
  };
  for (const { kind, step, actual: index } of verdict.alignment) {
    if (kind === 'unanswered') {
      predicted.push(comment('The reply broke off here.'));
      actual.push(comment('The call went on.'));
      break;
    }
    const pathIndex = index === null ? undefined : question.pathIndexes[index];
    const place = placeOfStep(step, sources);
    const whose = kind !== 'not-judged' ? '' : `  ⇒ ${index === null ? 'predicted' : 'ran'} only`;
    if (pathIndex !== undefined && place !== null) {
      depth = path.depths[pathIndex] ?? depth;
      depths.set(rows.ownerOf(place), depth);
      const lines = entries.has(pathIndex) ? [rows.call(place, depth)] : [];
      lines.push(rows.step(place, depth) + whose);
      actual.push(...lines);
      if (kind !== 'missed') predicted.push(...lines);
    } else if (kind === 'extra' || kind === 'not-judged') {
      const line =
        place === null
          ? `${indentAt(depth)}  ? │ (no such line: ${printable(abbreviate(String(step), 80))})`
          : rows.step(place, depths.get(rows.ownerOf(place)) ?? depth);
      if (kind === 'extra') predicted.push(line);
      else both(line + whose);
    }
  }
  return { predicted: `${predicted.join('\n')}\n`, actual: `${actual.join('\n')}\n` };
}
