/** Says how far a pass is. */
import { plural } from '../core/format';
import { sum } from '../core/numbers';
import type { EntryPass, PassRequest } from '../languages/protocol';
import { takesStep } from './fold-events';
import type { PassSoFar } from './pass';

const DOING: Record<EntryPass, string> = {
  trace: 'Tracing the call',
  time: 'Timing the call',
  memory: 'Measuring memory',
  resident: 'Measuring the whole process',
  profile: 'Finding hot spots',
  allocation: 'Finding what allocates',
  conditions: 'Recording conditions',
  checkpoints: 'Recording checkpoints',
  values: 'Recording variables',
  debuggee: 'Stepping through the call',
};

/** Roughly how many times the call's time a pass takes. One with a budget seldom needs more of it. */
const SLOWER = { plain: 1.3, budgeted: 6 };

const budgetOf = ({ options }: PassRequest<EntryPass>): number | null =>
  'budgetSeconds' in options ? options.budgetSeconds : null;

function doing(request: PassRequest<EntryPass>): string {
  if (request.variation) return 'Looking for chance';
  const untimed = request.pass === 'time' && budgetOf(request) === 0;
  return untimed ? 'Running the call untouched' : DOING[request.pass];
}

function expectedSeconds(request: PassRequest<EntryPass>, callSeconds: number): number {
  const budget = budgetOf(request);
  // A long call is timed once from fresh state and once warm.
  if (request.pass === 'time') return callSeconds + (budget ? Math.max(budget, callSeconds) : 0);
  if (budget === null) return callSeconds * SLOWER.plain;
  return Math.min(budget, callSeconds * SLOWER.budgeted);
}

function stepsIn({ sites, hits }: PassSoFar<'trace'>['sent']): number {
  const steps = new Set(
    sites.flatMap(({ first, sites: batch }) =>
      batch.flatMap(([, kind], at) => (takesStep(kind) ? first + at : [])),
    ),
  );
  return sum(
    hits.flatMap((thread) => thread.hits).map(([id, count]) => (steps.has(id) ? count : 0)),
  );
}

/**
 * `Measuring memory, 2 s of about 5 s`. `callSeconds` is null in the first pass, which can only say
 * how far it has come.
 */
export function passProgress<P extends EntryPass>(
  request: PassRequest<P>,
  { sent, begun, seconds }: PassSoFar<P>,
  callSeconds: number | null,
): string {
  const what = doing(request);
  if (seconds < 1) return what;
  const passed = `${Math.floor(seconds)} s`;
  if (!begun) return `${what}, loading for ${passed}`;
  const expected = callSeconds === null ? 0 : Math.ceil(expectedSeconds(request, callSeconds));
  if (seconds < expected) return `${what}, ${passed} of about ${expected} s`;
  const steps = request.pass === 'trace' ? stepsIn(sent as PassSoFar<'trace'>['sent']) : 0;
  return `${what}, ${steps > 0 ? `${plural(steps, 'step')} in ` : ''}${passed}`;
}
