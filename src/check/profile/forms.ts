/** A run's profile, as files for other viewers. */
import type { CallTree } from '../../core/actual';
import { InputError } from '../../core/errors';
import type { Run } from '../../core/run';
import type { Form } from '../../results/kind';

export function callTreeIn({ actual }: Run): CallTree {
  if (actual.callTree?.nodes.length) return actual.callTree;
  const unmeasured = actual.notMeasured.profile;
  const why = unmeasured ?? (actual.hotLines === null ? null : 'it has no call stacks');
  throw new InputError(
    'not-in-run',
    `This run has no profile to export${why ? ` (${why})` : ''}.`,
    'Measure the hot spots of a call that takes a few milliseconds or more, and export that run.',
  );
}

export const PROFILE_FORMS: Form<Run>[] = [
  {
    label: 'CPU profile',
    extension: '.cpuprofile',
    render: async (run) =>
      JSON.stringify((await import('./cpuprofile')).cpuProfileOf(run, callTreeIn(run))),
  },
  {
    label: 'speedscope profile',
    extension: '.speedscope.json',
    render: async (run) =>
      JSON.stringify((await import('./speedscope')).speedscopeOf(run, callTreeIn(run))),
  },
];
