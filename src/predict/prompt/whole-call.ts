/** The questions about the whole of a call, and about the answer's own confidence. */
import { groupBy } from '../../core/lists';
import type { Known } from './known';

/** The same whether or not the trace is cut, since that is part of the answer. */
export const countsField = ({ ask, threads }: Known): string =>
  `"counts": only if there are more than ${ask} steps, an object from each line that "trace" may list to the number of steps that it takes in the whole run${threads ? ', on all threads together' : ''}, such as {"2": 1, "3": 5001}. A line that you leave out counts as 0. Give your best estimate where you cannot work it out.`;

export function checkpointsField({ checkpoints }: Known): string[] {
  if (checkpoints.length === 0) return [];
  const rows = groupBy(checkpoints, ({ name, line }) =>
    typeof line === 'number' ? `\`${name}\` at line ${line}` : `\`${name}\` at ${line}`,
  );
  const lines = [...rows].map(([what, own]) => {
    const visits = own.map(({ id, visit }) => `"${id}" ${visit}`);
    return `\n  - ${what}, by visit: ${visits.join(', ')}`;
  });
  return [
    `"checkpoints": an object from each id below to the variable's value just before that visit, as a string that holds a literal, or to null if that visit never comes: {"a": "41", "b": null}. A visit is a step on that line. Count them from 1 through the whole run, over every call and every time that the loop is begun, with its last, failing tests. A visit to a loop's header comes before any of the header runs, so its variable is still that of the pass before. A variable that has no value there, or is no number, string, boolean or the like, is not judged.${lines.join('')}`,
  ];
}

export function confidenceField({ checkpoints, figures }: Known): string {
  const ids = figures
    .filter((figure) =>
      figure.kind === 'ranking' ? figure.leader : figure.kind !== 'checkpoints' || checkpoints[0],
    )
    .map(({ id }) => `"${id}"`);
  return `"confidence": an object from ${ids.join(', ')} to the probability, from 0 to 1, that your answer is right: all of it exactly, but memory and time within a factor of 2, and of the hot lines the first.`;
}
