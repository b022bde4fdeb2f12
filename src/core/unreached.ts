import { InputError } from './errors';
import { abbreviate } from './format';
import type { Run } from './run';
import { sourceOf } from './step';

/** A misspelt name or a missing argument is a mistake in the call, and nothing to ask a model about. */
export function badCallIn({ target, actual: { outcome, trace } }: Run): InputError | undefined {
  if (target.call === null || outcome?.kind !== 'raised' || trace === null) return undefined;
  if (trace.hits.length > 0 || trace.unseen?.length) return undefined;
  const raised = abbreviate([outcome.exception, outcome.message].filter(Boolean).join(': '), 300);
  return new InputError(
    'bad-call',
    `Before any of your code ran, the call raised ${raised}${/[.?]$/.test(raised) ? '' : '.'}`,
    'Mend the call, or define its names in the set-up.',
  );
}

/** Why there is nothing to ask about: the target took no step. It continues "…, because". */
export function whyUnreached(run: Run): string | undefined {
  const { target, actual, notes } = run;
  const { trace } = actual;
  // A debugger follows one thread, from wherever it was paused.
  if (trace === null || trace.recorder === 'debugger') return undefined;
  if (badCallIn(run)) return 'the call raised before any of your code ran';
  const entry = target.script ? 'script' : target.test === null ? 'call' : 'test';
  // A call may name a function that the file only passes on from another.
  const stepped = trace.hits.some(({ place }) => entry === 'call' || sourceOf(place) === 0);
  const notEntered = notes.some(({ code }) => code === 'function-not-entered');
  if (stepped && !notEntered) return undefined;
  const hole = trace.unseen?.find(({ file }) => entry === 'call' || file === target.file);
  if (hole) return `${hole.function ?? hole.file} ran with no steps recorded: ${hole.reason}`;
  return notEntered
    ? `the ${entry} never reached ${target.function}`
    : `the ${entry} took no step in ${target.file}`;
}
