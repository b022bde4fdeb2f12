import path from 'node:path';
import type { Summary } from '../../bench/figures/summary';
import { FILES } from '../../bench/folder/plan';
import { BENCHMARK } from '../../bench/kind';
import { formatFigure, rowLabel } from '../../bench/report/words';
import { EXIT, fail } from '../exit';
import { printerOf } from '../printer';
import { say } from '../progress';

export interface GateFlags {
  json?: boolean;
  failUnder?: number;
}

/** So that 0.6 is not under 0.6 by a rounding of its sum. */
const ROUNDING = 1e-9;

export function applyGate(who: string, accMean: number | null, least: number | undefined): void {
  if (least === undefined || (accMean !== null && accMean >= least - ROUNDING)) return;
  const found =
    accMean === null
      ? 'no trace was scored'
      : `${formatFigure(accMean, 'share')} of traces are right`;
  fail(
    EXIT.gateFailed,
    `failed: ${who}: ${found}, and --fail-under is ${formatFigure(least, 'share')}.`,
  );
}

/** Prints the figures of what was written to `dir`, and sets the exit code. `extra` joins the JSON. */
export async function conclude(
  summary: Summary,
  flags: GateFlags,
  dir: string,
  extra = {},
): Promise<void> {
  const toJson = (): unknown => ({ ...summary, ...extra });
  await printerOf({ ...BENCHMARK, toJson }, { json: flags.json })({ summary });
  say(`Saved ${path.join(dir, FILES.report)}`);
  setExitCode(summary, flags);
}

export function setExitCode(summary: Summary, flags: GateFlags): void {
  const { models, cases, failures } = summary;
  if (cases > 0 && failures.length === cases) {
    fail(
      EXIT.badInput,
      `error: No case could be measured. ${failures[0]!.id}: ${failures[0]!.problem}`,
    );
  }
  // Baseline is always there, so it is gated only when nothing else is.
  for (const row of models.length > 1 ? models.slice(0, -1) : models) {
    const { wanted, answered, unreadable, endpointFailures } = row.counts;
    const gaps = wanted > answered + unreadable ? ', with missing answers counted as wrong' : '';
    applyGate(rowLabel(row) + gaps, row.accMeanAtLeast, flags.failUnder);
    if (answered > 0 || unreadable + endpointFailures === 0) continue;
    fail(EXIT.noReply, `error: ${rowLabel(row)} gave no readable answer.`);
  }
}
