/** How long the costly passes may take, in terms of the call's own time. */
import { isAboutTheCall } from '../core/errors';
import type { OptionsOf } from '../languages/protocol';
import type { Observation } from './observation';
import type { PassResult } from './pass';

/** Nobody minds the least seconds, and they keep the figures of a short call exact. */
const BUDGETS = {
  memory: { times: 4, leastSeconds: 1.5 },
  allocation: { times: 2.5, leastSeconds: 1.5 },
};
const EXACT_PEAK = { times: 12, leastSeconds: 6 };
/** The rest of the timeout is the margin that lets a pass end with a figure. */
const SHARE_OF_TIMEOUT = { usual: 0.6, exactPeak: 0.8 };

type Costly = keyof typeof BUDGETS;

function budgetFor({ passes, project, seconds }: Observation, pass: Costly): OptionsOf<Costly> {
  const exact = pass === 'memory' && project.language.memory.followsBlocks;
  const { times, leastSeconds } = exact ? EXACT_PEAK : BUDGETS[pass];
  const wanted = Math.max(leastSeconds, (seconds ?? (exact ? Infinity : 0)) * times);
  const share = SHARE_OF_TIMEOUT[exact && seconds !== null ? 'exactPeak' : 'usual'];
  return { seconds, budgetSeconds: Math.min(wanted, passes.timeoutSeconds * share) };
}

/**
 * Runs the pass, and once more if its method lost the figure. A probe that follows each block can
 * be held past its budget by one long native call, and some programs mind being rewritten.
 */
export async function passWithinBudget<P extends Costly>(
  observation: Observation,
  pass: P,
): Promise<PassResult<P>> {
  const run = (changes: Partial<OptionsOf<Costly>>): Promise<PassResult<P>> =>
    observation.pass(pass, { ...budgetFor(observation, pass), ...changes });
  const { project, passes } = observation;
  if (!project.language.memory.followsBlocks) return run({});
  if (passes.sparing) return run({ plain: observation.run.actual.trace === null });
  const result = await run({}).catch((error: unknown) => {
    if (pass === 'memory' && isAboutTheCall(error)) return undefined;
    throw error;
  });
  if (result === undefined) return run({ plain: true });
  if (result.ended === 'timeout') return run({ budgetSeconds: 0 });
  const minded = !result.stopped && observation.whyDistorted(result) !== undefined;
  return minded && pass === 'memory' ? run({ plain: true }) : result;
}
