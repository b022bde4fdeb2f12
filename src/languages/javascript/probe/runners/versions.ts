import { createRequire } from 'node:module';
import type { ProbeMessage } from '../../../protocol';

/** The major versions that the conformance command runs. */
export const TRIED = {
  node: { name: 'Node', majors: [20, 22, 24, 26] },
  vitest: { name: 'Vitest', majors: [1, 2, 3, 4, 5] },
  jest: { name: 'Jest', majors: [29, 30] },
  mocha: { name: 'Mocha', majors: [10, 11, 12] },
};

/** The version of the runner that a file would import. */
export const runnerVersion = (runner: string, from: string): string =>
  (createRequire(from)(`${runner}/package.json`) as { version: string }).version;

export function untriedNote(tool: keyof typeof TRIED, version: string): ProbeMessage | null {
  const { name, majors } = TRIED[tool];
  if (majors.includes(parseInt(version))) return null;
  const tried = `${majors.slice(0, -1).join(', ')} and ${majors.at(-1)}`;
  const text = `Foretrace has not been tried with ${name} ${version}, only with ${tried}. If a result looks wrong, try one of those.`;
  return { type: 'note', code: 'untried-version', text };
}
