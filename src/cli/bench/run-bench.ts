import * as api from '../../api';
import { mergeFolders } from '../../bench/folder/merge';
import type { BuiltinOptions, PromptName, Shard } from '../../bench/options';
import { inheritedText } from '../../bench/report/words';
import { writeReports } from '../../bench/report/write';
import { estimateText, totalOf, type Tokens } from '../../bench/runner/tokens';
import { InputError } from '../../core/errors';
import { formatCount, plural } from '../../core/format';
import type { Shake } from '../../core/variant';
import { modelOptionsOf } from '../askers';
import { EXIT, fail } from '../exit';
import { limitsOf, projectOptionsOf, type MeasureFlags, type ModelFlags } from '../flags';
import { say } from '../progress';
import { confirmSuiteRepeat } from '../questions';
import { conclude, type GateFlags } from './conclude';
import { withProgressBar } from './progress-bar';

export interface TruthFlags extends MeasureFlags, BuiltinOptions {
  shake?: Shake[];
  jobs?: number;
}

export function truthOptions(flags: TruthFlags): Omit<api.BenchOptions, 'out'> {
  const { only, ask, scope, maxSteps, recorder, jobs, seed, sizes } = flags;
  return {
    ...{ only, ask, scope, maxSteps, recorder, jobs, seed, sizes },
    ...limitsOf(flags),
    ...projectOptionsOf(flags),
    shakes: flags.shake,
    confirmRepeat: confirmSuiteRepeat(flags),
  };
}

export interface BenchFlags extends TruthFlags, ModelFlags, GateFlags {
  out: string;
  prompt?: PromptName[];
  samples: number;
  chunkSteps: number;
  concurrency: number;
  rpm?: number;
  budget?: number;
  shard?: Shard;
  dryRun?: boolean;
}

export async function bench(name: string, flags: BenchFlags): Promise<void> {
  const { out, samples, chunkSteps, concurrency, shard, dryRun } = flags;
  if (flags.model === undefined) {
    throw new InputError(
      'bad-option',
      'bench needs a model.',
      'Add --model NAME. --model baseline needs no key.',
    );
  }
  const benchmark = await withProgressBar((watching) => {
    const approve = (estimate: Tokens): boolean => {
      say(`${dryRun ? 'A real run would send' : 'To send:'} ${estimateText(estimate)}.`);
      return !dryRun;
    };
    return api.bench(name, {
      ...{ ...truthOptions(flags), ...modelOptionsOf(flags), ...watching },
      ...{ out, samples, chunkSteps, concurrency, shard, approve },
      prompts: flags.prompt,
      requestsPerMinute: flags.rpm,
      budgetTokens: flags.budget,
    });
  });
  await conclude(benchmark, dryRun ? { json: flags.json } : flags, out);
  for (const model of benchmark.inheritors) say(`warning: ${inheritedText(model)}`);
  explainStops(benchmark);
}

function explainStops({ spent, budgetExhausted, failedModels }: api.Benchmark): void {
  if (spent.requests > 0) {
    say(`Spent ${formatCount(totalOf(spent))} tokens on ${plural(spent.requests, 'request')}.`);
  }
  for (const { model, error, gaveUp } of failedModels) {
    const what = gaveUp ? 'kept failing, so it was asked no more' : 'failed on some requests';
    say(`warning: ${model} ${what}. ${error}`);
  }
  if (budgetExhausted) {
    fail(EXIT.gateFailed, 'failed: The budget ran out before every answer was asked for.');
  }
  if (budgetExhausted || failedModels.length > 0) {
    say('Run the same command again to go on. No finished request is sent twice.');
  }
}

export async function merge(
  dirs: string[],
  flags: GateFlags & { out: string; partial?: boolean },
): Promise<void> {
  const summary = await withProgressBar(async (watching) => {
    const folder = await mergeFolders(dirs, flags.out, flags.partial);
    return writeReports(folder, watching).finally(() => folder.close());
  });
  await conclude(summary, flags, flags.out);
}
