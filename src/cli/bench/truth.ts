import type { Measuring } from '../../bench/folder/plan';
import { BUILTIN } from '../../bench/options';
import type { Suite } from '../../bench/suite/case';
import { loadSuite } from '../../bench/suite/suite-file';
import { MEASUREMENTS } from '../../core/vocabulary';
import { InputError } from '../../core/errors';
import type { BenchOptions } from '../../bench/runner/bench';
import { limitsOf, runtimesOf } from '../flags';
import { confirmSuiteRepeat } from '../questions';
import type { TruthFlags } from './flags';

export function suiteOf(name: string, { seed, sizes }: Pick<TruthFlags, 'seed' | 'sizes'>): Suite {
  if (name !== BUILTIN && (seed !== undefined || sizes !== undefined)) {
    throw new InputError(
      'bad-option',
      `--seed and --sizes make the arguments of the built-in suite, and ${name} has its own.`,
      'Leave them out, or name the suite builtin.',
    );
  }
  return loadSuite(name, { seed, sizes });
}

export function truthOptions(
  flags: TruthFlags,
): Pick<BenchOptions, 'measuring' | 'runtimes' | 'shakes' | 'jobs' | 'confirmRepeat'> {
  const { only = [...MEASUREMENTS], ask, scope, maxSteps, recorder, jobs } = flags;
  const measuring: Measuring = {
    only,
    ask,
    scope,
    maxSteps,
    ...limitsOf(flags),
    recorder,
  };
  const confirmRepeat = confirmSuiteRepeat(flags);
  return { measuring, runtimes: runtimesOf(flags), shakes: flags.shake, jobs, confirmRepeat };
}
