import path from 'node:path';
import type { Run } from '../../src/core/run';
import type { TargetSpec } from '../../src/languages/target';
import { check, type CheckOptions } from '../../src/check/check';
import { workspace } from '../support/workspace';

export const SEARCH = `
  def find(items, wanted):
      for index, item in enumerate(items):
          if item == wanted:
              return index
      return -1
`;
export const FIND = { call: 'find([1, 3], 3)' };
export const RIGHT = '{"trace": [2, 3, 2, 3, 4], "outcome": {"kind": "returned", "value": "1"}}';

/** A call in the first of the files, really traced. */
export function traced(
  files: Record<string, string>,
  call: Partial<TargetSpec>,
  options: CheckOptions = {},
): Promise<Run> {
  const file = path.join(workspace(files), Object.keys(files)[0]!);
  return check({ file, ...call }, [], { only: ['trace'], ...options });
}

let search: Promise<Run> | undefined;
export const searchRun = (): Promise<Run> => (search ??= traced({ 'search.py': SEARCH }, FIND));
