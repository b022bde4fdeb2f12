import { BENCH_DEFAULTS, type PromptName, type Shard } from '../../bench/options';
import { runBench, type Benched } from '../../bench/runner/bench';
import { estimateText, totalOf, type Tokens } from '../../bench/runner/tokens';
import { InputError } from '../../core/errors';
import { formatCount, plural } from '../../core/format';
import { printable } from '../../core/printable';
import { writeReports } from '../../bench/report/write';
import { askersOf } from '../askers';
import { EXIT, exitWith } from '../exit';
import type { ModelFlags } from '../flags';
import { conclude } from './conclude';
import type { GateFlags, TruthFlags } from './flags';
import { withProgressBar } from './progress-bar';
import { suiteOf, truthOptions } from './truth';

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
  const { out, samples, maxTokens, chunkSteps, concurrency, shard, dryRun } = flags;
  const temperature = flags.temperature ?? (samples > 1 ? BENCH_DEFAULTS.samplingTemperature : 0);
  const suite = suiteOf(name, flags);
  if (flags.model === undefined) {
    throw new InputError(
      'bad-option',
      'bench needs a model.',
      'Add --model NAME. --model baseline needs no key.',
    );
  }
  const askers = await askersOf(flags, { temperature, maxTokens });
  const [summary, benched] = await withProgressBar((watching, say) => {
    const approve = (estimate: Tokens): boolean => {
      say(`${dryRun ? 'A real run would send' : 'To send:'} ${estimateText(estimate)}.`);
      return !dryRun;
    };
    return runBench(
      suite,
      askers,
      {
        ...truthOptions(flags),
        ...{ out, samples, temperature, maxTokens, chunkSteps, concurrency, shard, approve },
        ...watching,
        prompts: flags.prompt,
        requestsPerMinute: flags.rpm,
        budgetTokens: flags.budget,
      },
      async (folder, benched) => [await writeReports(folder, watching), benched] as const,
    );
  });
  const { estimate, spent, budgetExhausted } = benched;
  await conclude(summary, dryRun ? { json: flags.json } : flags, out, {
    estimate,
    spent,
    budgetExhausted,
  });
  explainStops(benched);
}

function explainStops({ spent, budgetExhausted, failures }: Benched): void {
  if (spent.requests > 0) {
    console.error(
      `Spent ${formatCount(totalOf(spent))} tokens on ${plural(spent.requests, 'request')}.`,
    );
  }
  for (const { model, error, gaveUp } of failures) {
    const what = gaveUp ? 'kept failing, so it was asked no more' : 'failed on some requests';
    console.error(printable(`warning: ${model} ${what}. ${error}`));
  }
  if (budgetExhausted) {
    console.error('failed: The budget ran out before every answer was asked for.');
    exitWith(EXIT.gateFailed);
  }
  if (budgetExhausted || failures.length > 0) {
    console.error('Run the same command again to go on. No finished request is sent twice.');
  }
}
