/** The questions about the whole of a call, and about the answer's own confidence. */
import { groupBy } from '../../core/lists';
import type { Known } from './known';
import { mayHandOver } from './terms';

/** The same whether or not the trace is cut, since that is part of the answer. */
export const countsField = (known: Known): string =>
  `"counts": only if there are more than ${known.ask} such steps, each line's steps in the whole run${known.threads && mayHandOver(known) ? ', on all threads together' : ''}, as in {"2": 1, "3": 5001}. A line left out is 0. Estimate if you must.`;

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
    `"checkpoints": for each id below, the variable's value just before that visit, as a literal in a string, or null if the visit never comes: {"a": "41", "b": null}. Visits are the line's steps, counted from 1 over the whole run. A loop's own variable is then still that of the pass before. Any answer will do for an object, a long string or an unset variable.${lines.join('')}`,
  ];
}

export function confidenceField({ checkpoints, figures }: Known): string {
  const ids = figures
    .filter((figure) =>
      figure.kind === 'ranking' ? figure.leader : figure.kind !== 'checkpoints' || checkpoints[0],
    )
    .map(({ id }) => `"${id}"`);
  const amounts = figures.flatMap(({ kind, name }) => (kind === 'amount' ? name : []));
  const eased = [
    amounts.length > 0 && `for ${amounts.join(' and ')} within 2×`,
    ids.includes('"hotLines"') && 'for hot lines the first',
  ].filter(Boolean);
  return `"confidence": an object from ${ids.join(', ')} to the probability (0 to 1) that it is exactly right${eased.length > 0 ? `; ${eased.join(', ')}` : ''}.`;
}
