import path from 'node:path';
import { BENCHMARK } from '../../bench/kind';
import { readCase } from '../../bench/report/benchmark';
import { scoreCsv } from '../../bench/report/csv';
import { scoreDocument } from '../../bench/report/score-document';
import type { Benchmark } from '../../bench/report/view';
import { scoreFile, type Score } from '../../bench/score';
import { RUN } from '../../check/kind';
import { InputError } from '../../core/errors';
import type { OutputFlags } from '../flags';
import { printerOf } from '../printer';
import { isFolder, showResult } from '../show';
import { applyGate, setExitCode, type GateFlags } from './conclude';

export interface ScoreFlags extends GateFlags, OutputFlags {
  model?: string;
  case?: string;
}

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
  const name = path.basename(results);
  const toDocument = (scored: Score) => scoreDocument(scored, name);
  const print = printerOf({ toDocument, toCsv: scoreCsv }, flags, results);
  const scored = scoreFile(results, flags.model);
  await print(scored);
  applyGate(name, scored.accMean, flags.failUnder);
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
