import path from 'node:path';
import { devPython } from '../../scripts/tools/python';
import { PYTHON_VERSIONS, pythonOf } from '../../scripts/tools/pythons';
import type { Run } from '../../src/core/run';
import { stepAt } from '../../src/core/step';
import type { TargetSpec } from '../../src/languages/target';
import { check, type CheckOptions } from '../../src/check/check';
import { workspace } from '../support/workspace';

export type Files = Record<string, string | Uint8Array>;
export type Options = Partial<TargetSpec> & CheckOptions & { python?: string };

/** For `test.each`: the oldest and newest interpreters, and the one that has pytest. */
export const VERSIONS = [...PYTHON_VERSIONS, 'dev'];
export const interpreter = (version = 'dev') =>
  version === 'dev' ? devPython() : pythonOf(version);

/** A project whose target is its first file; one text alone is `subject.py`. */
export function project(files: Files | string) {
  const all = typeof files === 'string' ? { 'subject.py': files } : files;
  const root = workspace({ ...all, '.git/HEAD': '' });
  return { root, file: path.join(root, Object.keys(all)[0]) };
}

/** Traces a call. `only` adds other measurements. */
export function measure(files: Files | string, call: string | undefined, options: Options = {}) {
  const spec = { file: project(files).file, call, ...options };
  const runtimes = { python: interpreter(options.python) };
  return check({ runtimes, ...spec }, [], { only: ['trace'], ...options });
}

export const linesOf = (run: Run) => run.actual.trace!.lines;
export const stepsOf = (run: Run) =>
  run.actual.trace!.path.places.map((place) => stepAt(place, run.sources));
export { codes as notesOf } from '../check/support';

export function valueOf(run: Run) {
  const { outcome } = run.actual;
  return outcome?.kind === 'returned' ? outcome.value : outcome;
}

/**
 * A set-up that gives `until_counted(function, work)`. It repeats `work` until the function is only
 * counted, which the probe's own thread decides in its own time.
 */
export const UNTIL_COUNTED = `
def until_counted(function, work=int):
    import time
    gate = next(one for one in function.__code__.co_consts if hasattr(one, 'owner'))
    while not gate.owner._is_owned():
        for _ in range(20_000): work()
        time.sleep(0.005)
`;
