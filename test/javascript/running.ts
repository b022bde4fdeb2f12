import path from 'node:path';
import type { Run } from '../../src/core/run';
import type { TargetSpec } from '../../src/languages/target';
import { check, type CheckOptions } from '../../src/check/check';
import { workspace } from '../support/workspace';

type Files = Record<string, string | Uint8Array>;

/** Set FORETRACE_TEST_NODE to try the probe on another release of Node. */
export const runtimes = { javascript: process.env.FORETRACE_TEST_NODE };

export const project = (files: Files): string => workspace({ 'package.json': '{}', ...files });

/** Measures a call in the first of the files. By default it only traces. */
export function run(
  files: Files,
  call: string | Partial<TargetSpec>,
  options: CheckOptions = {},
): Promise<Run> {
  return runIn(project(files), Object.keys(files)[0]!, call, options);
}

export function runIn(
  root: string,
  file: string,
  call: string | Partial<TargetSpec>,
  options: CheckOptions = {},
): Promise<Run> {
  const spec = {
    file: path.join(root, file),
    runtimes,
    ...(typeof call === 'string' ? { call } : call),
  };
  return check(spec, [], { only: ['trace'], ...options });
}

export function valueOf({ actual }: Run): string {
  if (actual.outcome?.kind !== 'returned') throw new Error(JSON.stringify(actual.outcome));
  return actual.outcome.value;
}
