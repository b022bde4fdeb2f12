import { FIGURE } from '../../../core/figures';
import { abbreviate } from '../../../core/format';
import { peakOf, risingLines } from '../../../core/peak';
import type { Run } from '../../../core/run';
import { asWritten } from '../../../core/score/rankings';
import type { Spot } from '../../../document/listing';
import { stepLabel } from '../../../document/words';
import { measuredAmount } from './measured';
import type { SourceLines } from './spots';
import type { Amounts } from './types';

export interface NamedLine {
  spot: Spot;
  label: string;
  code: string;
}

/** The figure's memory over the call's time. */
export interface MemoryView {
  /** A share of the call, and the most bytes held since the point before. */
  points: [number, number][];
  peakBytes: number;
  /** As the figure's row has it, so that a sampled one says so. */
  peakText: string;
  ofProcess: boolean;
  peakAt: NamedLine | null;
  rises: (NamedLine & { bytes: number })[];
  predicted: Amounts['predicted'];
}

/** Null when there is no curve, or too little memory for its shape to mean anything. */
export function memoryOf(run: Run, lines: SourceLines, amounts: Amounts[]): MemoryView | null {
  const peak = peakOf(run.actual);
  if (!peak?.curve || peak.curve.points.length < 2 || peak.bytes < run.runtime.memoryFloorBytes)
    return null;
  const named = ({ file, line }: Spot): NamedLine[] => {
    const code = lines.textAt({ file, line });
    const label = stepLabel(asWritten(run, { file, line }));
    return code === null ? [] : [{ spot: { file, line }, label, code: abbreviate(code, 120) }];
  };
  const { points, peakAt } = peak.curve;
  return {
    points,
    peakBytes: peak.bytes,
    peakText: measuredAmount(run, FIGURE.memory).text,
    ofProcess: peak.ofProcess,
    peakAt: (peakAt && named(peakAt)[0]) ?? null,
    rises: risingLines(run.actual).flatMap((rise) =>
      named(rise).map((line) => ({ ...line, bytes: rise.bytes })),
    ),
    predicted: amounts.find(({ id }) => id === 'memory')?.predicted ?? [],
  };
}
