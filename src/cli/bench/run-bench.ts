import * as api from '../../api';
import type { PromptName, Shard } from '../../bench/options';
import { estimateText, totalOf, type Tokens } from '../../bench/runner/tokens';
import { InputError } from '../../core/errors';
import { formatCount, plural } from '../../core/format';
import { printable } from '../../core/printable';
import { modelOptionsOf } from '../askers';
import { EXIT, exitWith } from '../exit';
import type { ModelFlags } from '../flags';
import { conclude } from './conclude';
import type { GateFlags, TruthFlags } from './flags';
import { withProgressBar } from './progress-bar';
import { truthOptions } from './truth';

export interface BenchFlags extends TruthFlags, ModelFlags, GateFlags {
  out: string;
  prompt?: PromptName[];
  samples: number;
  temperature?: number;
  maxTokens?: number;
  chunkSteps: number;
  concurrency: number;
  rpm?: number;
  budget?: number;
  shard?: Shard;
  dryRun?: boolean;
}

export async function bench(name: string, flags: BenchFlags): Promise<void> {
  const { out, samples, temperature, maxTokens, chunkSteps, concurrency, shard, dryRun } = flags;
  if (flags.model === undefined) {
    throw new InputError(
      'bad-option',
      'bench needs a model.',
      'Add --model NAME. --model baseline needs no key.',
    );
  }
  const benchmark = await withProgressBar((watching, say) => {
    const approve = (estimate: Tokens): boolean => {
      say(`${dryRun ? 'A real run would send' : 'To send:'} ${estimateText(estimate)}.`);
      return !dryRun;
    };
    return api.bench(name, {
      ...{ ...truthOptions(flags), ...modelOptionsOf(flags), ...watching },
      ...{ out, samples, temperature, maxTokens, chunkSteps, concurrency, shard, approve },
      prompts: flags.prompt,
      requestsPerMinute: flags.rpm,
      budgetTokens: flags.budget,
    });
  });
  await conclude(benchmark, dryRun ? { json: flags.json } : flags, out);
  explainStops(benchmark);
}

function explainStops({ spent, budgetExhausted, failedModels }: api.Benchmark): void {
  if (spent.requests > 0) {
    console.error(
      `Spent ${formatCount(totalOf(spent))} tokens on ${plural(spent.requests, 'request')}.`,
    );
  }
  for (const { model, error, gaveUp } of failedModels) {
    const what = gaveUp ? 'kept failing, so it was asked no more' : 'failed on some requests';
    console.error(printable(`warning: ${model} ${what}. ${error}`));
  }
  if (budgetExhausted) {
    console.error('failed: The budget ran out before every answer was asked for.');
    exitWith(EXIT.gateFailed);
  }
  if (budgetExhausted || failedModels.length > 0) {
    console.error('Run the same command again to go on. No finished request is sent twice.');
  }
}
