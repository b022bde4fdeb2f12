/** What a script printed, beside what it was said to print. */
import { plural } from '../../../core/format';
import { PRINTED } from '../../../core/limits';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { askedLines, printedLines } from '../../../core/score/printed';
import { absent, measuredOutcome, reading } from './measured';
import type { Reading } from './types';

/** Of a long line, this much is shown before the place where it differs. */
const LEAD_CHARS = 24;
const ROWS = { before: 3, after: 3 };

export interface PrintedRow {
  /** From 1. */
  line: number;
  /** Undefined where that output has ended. */
  predicted: string | undefined;
  actual: string | undefined;
  /** It is the first at which the two differ. */
  differs: boolean;
}

/** The lines around the first difference. Empty if there is none. */
export function printedRows({ actual }: Run, prediction?: Prediction): PrintedRow[] {
  const first = prediction?.judgement?.stdout.line;
  if (!first || actual.output === null) return [];
  const [real, said] = [
    askedLines(actual.output.stdout),
    askedLines(prediction.predicted?.stdout ?? ''),
  ];
  return Array.from({ length: Math.max(real.length, said.length) }, (_, at) => ({
    line: at + 1,
    predicted: said[at],
    actual: real[at],
    differs: at + 1 === first,
  })).slice(Math.max(0, first - 1 - ROWS.before), first + ROWS.after);
}

/** One side of the first line that differs, which says more than how many lines there are. */
function differing(
  run: Run,
  side: 'predicted' | 'actual',
  prediction?: Prediction,
): Reading | undefined {
  const row = printedRows(run, prediction).find(({ differs }) => differs);
  if (row === undefined) return undefined;
  const [text, other = ''] = [row[side], row[side === 'actual' ? 'predicted' : 'actual']];
  if (text === undefined) return reading(`no line ${row.line}`);
  let same = 0;
  while (same < text.length && text[same] === other[same]) same++;
  const shown = same > 2 * LEAD_CHARS ? `…${text.slice(same - LEAD_CHARS)}` : text;
  // In quotes, so that its spaces show.
  return reading(`"${shown}"`, null, true);
}

const sizeOf = ({ length }: readonly string[]): string =>
  length === 0 ? 'nothing' : plural(length, 'line');

export function measuredPrinted(run: Run, prediction?: Prediction): Reading {
  const { output, outcome } = run.actual;
  if (output === null) return outcome ? absent('not measured') : measuredOutcome(run);
  const lines = printedLines(output.stdout);
  const isLong = prediction && lines.length > PRINTED.lines;
  return (
    differing(run, 'actual', prediction) ??
    reading(
      `${output.cut ? 'at least ' : ''}${sizeOf(lines)}`,
      isLong ? `the first ${PRINTED.lines} were asked` : null,
    )
  );
}

export function predictedPrinted(run: Run, prediction: Prediction): Reading | null {
  const said = prediction.predicted?.stdout ?? null;
  if (said === null) return null;
  return differing(run, 'predicted', prediction) ?? reading(sizeOf(printedLines(said)));
}
