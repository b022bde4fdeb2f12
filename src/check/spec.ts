import path from 'node:path';
import { fileHolding } from '../core/cells';
import { invocationOfRun } from '../core/invocation';
import { functionToName, type Run } from '../core/run';
import { notebookText } from '../languages/python/notebook/cell';
import type { TargetSpec } from '../languages/target';

/**
 * The call that made a run, with its sources as they were. Only for a run that this process
 * made: one from a file names its own interpreter, and opening a file must never run anything.
 */
export function specOf({ target, sources, runtime }: Run): TargetSpec {
  const absolute = (file: string): string => path.resolve(target.root, file);
  return {
    file: absolute(target.file),
    root: target.root,
    ...invocationOfRun(target),
    realDatabase: target.realDatabase,
    function: functionToName(target),
    overrides: {
      ...(target.cells && { [absolute(fileHolding(target.file))]: notebookText(target.cells) }),
      ...Object.fromEntries(sources.map(({ file, text }) => [absolute(file), text])),
    },
    runtimes: { [target.language]: runtime.executable },
  };
}
