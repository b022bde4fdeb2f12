import path from 'node:path';
import { devPython } from '../../scripts/tools/python';
import { answerFrom, NOTHING_PREDICTED } from '../../src/core/answer';
import { judge } from '../../src/core/judge';
import type { Predicted } from '../../src/core/prediction';
import type { Run } from '../../src/core/run';
import type { TargetSpec } from '../../src/languages/target';
import { check, type CheckOptions } from '../../src/check/check';
import { workspace } from '../support/workspace';

export const runtimes = { python: devPython() };

/** Checks a call into the first of the files. */
export function checked(
  files: Record<string, string>,
  call: string | undefined,
  options: CheckOptions & Partial<TargetSpec> = {},
) {
  const file = path.join(workspace({ ...files, '.git/HEAD': '' }), Object.keys(files)[0]!);
  return check({ file, call, runtimes, ...options }, [], options);
}

export const judged = (run: Run, fields: Partial<Predicted>) =>
  judge(
    run,
    answerFrom({ model: 'a', origin: 'person', predicted: { ...NOTHING_PREDICTED, ...fields } }),
  );

export const returns = (value: string) => ({ outcome: { kind: 'returned', value } }) as const;
export const codes = (run: Run) =>
  run.notes.map(({ code }) => code).filter((code) => code !== 'busy-machine');
