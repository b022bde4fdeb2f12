import type { BenchOptions } from '../../api';
import { limitsOf, runtimesOf } from '../flags';
import { confirmSuiteRepeat } from '../questions';
import type { TruthFlags } from './flags';

export function truthOptions(flags: TruthFlags): Omit<BenchOptions, 'out'> {
  const { only, ask, scope, maxSteps, recorder, jobs, seed, sizes } = flags;
  return {
    ...{ only, ask, scope, maxSteps, recorder, jobs, seed, sizes },
    ...limitsOf(flags),
    runtimes: runtimesOf(flags),
    shakes: flags.shake,
    confirmRepeat: confirmSuiteRepeat(flags),
  };
}
