import { abbreviate, formatBytes, formatCount } from '../../../core/format';
import type { CountedLine } from '../../../core/judgement';
import type { Prediction } from '../../../core/prediction';
import { printable } from '../../../core/printable';
import type { Run } from '../../../core/run';
import { shortCall } from '../call';
import { allocatedText, outcomeText } from '../view/measured';
import {
  DIVERGENCE_GLYPH,
  DIVERGENCE_KINDS,
  formatShare,
  heatOf,
  PREDICTED_HOT_GLYPH,
  type LineState,
} from '../../../document/words';
import { checkpointsOf, visitName, wrongCheckpoints } from '../view/checkpoints';
import { factsByLine, lineState, markedHot, whyLineNotJudged, type LineFacts } from '../view/facts';
import { SourceLines } from '../view/spots';

/** `ran`: there is no predicted trace to judge the line by. */
export type GutterMark = LineState | 'ran';

/** What to draw on one line. Each text follows the code, in this order, and may be empty. */
export interface LineMark {
  line: number;
  gutter: GutterMark | null;
  /** From 0, for none, to 3. */
  heat: number;
  divergence: string;
  counts: string;
  /** Its first wrong checkpoint. */
  checkpoint: string;
  cost: string;
  predictedHot: string;
}

const REASON_CHARS = 70;

export const times = (count: number): string => `${formatCount(count)}×`;

function wholeCount({ verdict, predicted, actual }: CountedLine): string {
  if (verdict === 'right' || predicted === null) return actual > 1 ? times(actual) : '';
  const both = `ran ${times(actual)}, predicted ${times(predicted)}`;
  if (verdict === 'not-judged') return `${both}, not judged`;
  if (actual === 0) return `predicted ${times(predicted)}, never ran`;
  return predicted === 0 ? `ran ${times(actual)}, not predicted` : both;
}

function countsOf({ actual }: Run, { hits, verdict, count, unseen }: LineFacts): string {
  if (unseen !== undefined) {
    const predicted = count?.predicted ?? verdict?.predictedHits;
    return `${predicted ? `predicted ${times(predicted)}, ` : ''}not traced`;
  }
  if (count) return wholeCount(count);
  const soFar = actual.trace?.running ? ' so far' : '';
  if (!verdict || verdict.verdict === 'outside') return hits && hits > 1 ? times(hits) + soFar : '';
  const { predictedHits, askedHits, totalHits } = verdict;
  const inAll = totalHits > askedHits ? ` (${times(totalHits)}${soFar || ' in all'})` : '';
  switch (verdict.verdict) {
    case 'agrees':
      return totalHits > 1 ? `${times(askedHits)}${inAll}` : '';
    case 'count-differs':
      return `ran ${times(askedHits)}, predicted ${times(predictedHits)}${inAll}`;
    case 'never-ran':
      return totalHits > 0
        ? `predicted ${times(predictedHits)}, not among the steps asked${inAll}`
        : `predicted ${times(predictedHits)}, never ran`;
    case 'not-predicted':
      return `ran ${times(askedHits)}, not predicted${inAll}`;
    case 'not-judged':
      return `ran ${times(askedHits)}, predicted ${times(predictedHits)}${inAll}, not judged`;
  }
}

function costOf(run: Run, { costs, rise }: LineFacts): string {
  const { hotLines: time, allocLines: allocation } = costs ?? {};
  const heat = heatOf(time?.share);
  const allocates =
    allocation && heatOf(allocation.share) > 1 && allocation.amount >= run.runtime.memoryFloorBytes;
  return [
    time && heat > 0 && `${'▮'.repeat(heat)} ${formatShare(time.share)} of the time`,
    allocates && `allocates ${allocatedText(run, allocation.amount)}`,
    rise && `memory rises by ${formatBytes(rise)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** The marks for one of a run's files, by the lines of the text that ran. */
export function lineMarks(run: Run, prediction: Prediction | null, file: string): LineMark[] {
  const kind = prediction?.judgement?.trace?.divergence?.kind;
  const said = new Set<string>();
  /** Each reason follows the first line that it holds for. The hovers have it whole. */
  const reasonFor = (facts: LineFacts): string => {
    const reason = facts.unseen ?? whyLineNotJudged(prediction, facts);
    if (!reason || said.has(reason)) return '';
    said.add(reason);
    return `, because ${printable(abbreviate(reason, REASON_CHARS))}`;
  };
  const spots = new SourceLines(run);
  const wrong = wrongCheckpoints(checkpointsOf(run, prediction));
  const lines = [...factsByLine(run, prediction, file)].sort(([a], [b]) => a - b);
  return lines.map(([line, facts]): LineMark => {
    const rank = markedHot(run, facts);
    const missed = wrong.find((each) => spots.isAt(each.line, { file, line }));
    return {
      line,
      gutter: facts.unseen ? 'not-judged' : (lineState(facts) ?? (facts.hits ? 'ran' : null)),
      heat: heatOf(facts.costs?.hotLines?.share),
      counts: countsOf(run, facts) + reasonFor(facts),
      checkpoint: missed ? printable(`✗ ${missed.name} at ${visitName(missed.visit)}`) : '',
      divergence:
        facts.diverges && kind
          ? `${DIVERGENCE_GLYPH} first divergence: ${DIVERGENCE_KINDS[kind]}`
          : '',
      cost: costOf(run, facts),
      predictedHot: rank ? `${PREDICTED_HOT_GLYPH} predicted hot #${rank}` : '',
    };
  });
}

/** Follows the function's header: the call, and how it ended. */
export function headline(run: Run): string {
  const { outcome } = run.actual;
  const ending = outcome ? ` ${abbreviate(outcomeText(outcome, run.target), 44)}` : '';
  return printable(`${shortCall(run.target, 44)}${ending}`);
}
