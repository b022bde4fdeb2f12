import path from 'node:path';
import { BENCHMARK } from '../../bench/kind';
import { readCase, type Benchmark } from '../../bench/report/benchmark';
import { scoreCsv } from '../../bench/report/csv';
import { renderScore } from '../../bench/report/terminal';
import { scoreFile, type Score } from '../../bench/score';
import { RUN } from '../../check/kind';
import { InputError } from '../../core/errors';
import type { Printable } from '../../results/kind';
import type { OutputFlags } from '../flags';
import { printerOf } from '../printer';
import { isFolder, showResult } from '../show';
import { applyGate, setExitCode } from './conclude';
import type { GateFlags } from './flags';

export interface ScoreFlags extends GateFlags, OutputFlags {
  model?: string;
  case?: string;
}

const SCORE: Printable<Score> = {
  toCsv: scoreCsv,
  terminal: async (score, options) => renderScore(score, options),
  markdown: async (score) => renderScore(score, { colour: false, width: 100 }),
  html: async (score) => renderScore(score, { colour: false, width: 100 }),
};

/** The first model's figures are also at the top, where a results file's are. */
function toJson({ summary }: Benchmark): unknown {
  const { fair, gestalt } = summary.models[0]!;
  return {
    ...summary,
    accHard: fair.accHard?.value ?? null,
    accMean: fair.accMean?.value ?? null,
    gestalt: gestalt?.value ?? null,
  };
}

export async function score(results: string, flags: ScoreFlags): Promise<void> {
  if (isFolder(results)) return scoreFolder(results, flags);
  if (flags.case !== undefined) {
    throw new InputError(
      'bad-option',
      '--case needs the folder of a benchmark.',
      'Name one that bench wrote.',
    );
  }
  const print = printerOf(SCORE, flags, results);
  const scored = scoreFile(results, flags.model);
  await print(scored);
  applyGate(path.basename(results), scored.accMean, flags.failUnder);
}

async function scoreFolder(dir: string, flags: ScoreFlags): Promise<void> {
  if (flags.model !== undefined) {
    throw new InputError(
      'bad-option',
      '--model picks rows of a results file.',
      'Leave it out for a folder.',
    );
  }
  if (flags.case !== undefined) return printerOf(RUN, flags)(readCase(dir, flags.case, null));
  const { summary } = await showResult({ ...BENCHMARK, toJson }, dir, flags);
  setExitCode(summary, flags);
}
