/** A trace's verdict with what could not fairly be judged taken out. */
import type { AlignedStep, TraceVerdict } from '../judgement';
import type { Run } from '../run';
import { placeOfStep } from '../step';

export function neutralTrace(run: Run, trace: TraceVerdict): TraceVerdict {
  const stop = Math.min(trace.divergence?.index ?? Infinity, run.actual.chance?.step ?? Infinity);
  const { alignment, lines } = neutralFrom(run, trace, stop, false);
  const matched = Math.min(trace.matched, stop);
  return { ...trace, verdict: 'not-judged', matched, extra: 0, divergence: null, alignment, lines };
}

/** No row or line is right or wrong for what happens from step `stop` on. */
export function neutralFrom(
  run: Run,
  trace: TraceVerdict,
  stop: number,
  keepsMistakes: boolean,
): TraceVerdict {
  const isMistake = ({ kind }: AlignedStep): boolean => kind === 'missed' || kind === 'extra';
  const found = trace.alignment.findIndex(({ actual }) => actual !== null && actual >= stop);
  const end = found < 0 ? trace.alignment.length : found;
  const stands = (at: number): boolean => keepsMistakes && at < end;
  const placesOf = (rows: AlignedStep[]): Set<number | null> =>
    new Set(rows.map(({ step }) => placeOfStep(step, run.sources)));
  const mistaken = placesOf(trace.alignment.filter((row, at) => isMistake(row) && stands(at)));
  const later = placesOf(trace.alignment.slice(end));
  return {
    ...trace,
    alignment: trace.alignment.map((row, at) =>
      isMistake(row) && !stands(at) ? { ...row, kind: 'not-judged' } : row,
    ),
    lines: trace.lines.map((line) => {
      const place = placeOfStep(`${line.file}:${line.line}`, run.sources);
      const agreed = line.verdict === 'agrees' && !later.has(place);
      return agreed || line.verdict === 'outside' || mistaken.has(place)
        ? line
        : { ...line, verdict: 'not-judged' };
    }),
  };
}
