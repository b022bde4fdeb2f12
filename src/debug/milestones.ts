/** A prediction's checkpoints and counts, laid along the timeline. */
import { checkpointsOf, visitText, type CheckpointView } from '../check/report/view/checkpoints';
import { countedLines, countState } from '../check/report/view/counts';
import { formatCount, plural } from '../core/format';
import type { CountedLine } from '../core/judgement';
import type { Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import { isMiscounted } from '../core/score/counts';
import { placeOfStep, stepAt, type Place } from '../core/step';
import { LINE_VERDICTS, stepLabel } from '../document/words';
import type { Timeline } from './timeline';

export type Milestone = CheckpointView & { position: number };

/** `✗ 7, predicted 9`. */
function checkpointText({ mark, verdict, actual, predicted }: CheckpointView): string {
  const said = verdict === 'right' ? 'as predicted' : `predicted ${predicted.text}`;
  return `${mark.glyph} ${actual.text}, ${said}${mark.tone === 'neutral' ? ` (${mark.text})` : ''}`;
}

/** `≈ 1,001 in all, predicted 1,000`. */
export function countText(line: CountedLine): string {
  const { glyph } = LINE_VERDICTS[countState(line)];
  const said =
    line.predicted === null ? 'not answered' : `predicted ${formatCount(line.predicted)}`;
  return `${glyph} ${formatCount(line.actual)} in all, ${said}`;
}

export class Milestones {
  /** Those whose visit comes, in order. */
  readonly checkpoints: Milestone[];
  /** What to say on first passing a position, in order. */
  readonly remarks: { position: number; text: string }[];
  readonly counts = new Map<Place, CountedLine>();

  constructor(run: Run, prediction: Prediction | undefined, timeline: Timeline) {
    const inOrder = (a: { position: number }, b: { position: number }): number =>
      a.position - b.position;
    this.checkpoints = checkpointsOf(run, prediction)
      .flatMap((each) => {
        const position = timeline.positionOf(placeOfStep(each.line, run.sources), each.number);
        return position === undefined ? [] : { ...each, position };
      })
      .sort(inOrder);
    for (const line of countedLines(run, prediction)) {
      const place = placeOfStep(`${line.file}:${line.line}`, run.sources);
      if (place !== null) this.counts.set(place, line);
    }
    const partings = [...this.counts].flatMap(([place, line]) => {
      if (!isMiscounted(line)) return [];
      const [predicted, name] = [line.predicted!, stepLabel(stepAt(place, run.sources))];
      const position = timeline.positionOf(place, Math.min(predicted + 1, line.actual));
      const what =
        predicted < line.actual
          ? `goes past the ${plural(predicted, 'visit')} predicted`
          : 'has its last visit';
      return position === undefined
        ? []
        : { position, text: `Here ${name} ${what}: ${countText(line)}.` };
    });
    this.remarks = [
      ...this.checkpoints.map((each) => ({
        position: each.position,
        text: `Checkpoint ${each.name} at ${visitText(each)}: ${checkpointText(each)}.`,
      })),
      ...partings,
    ].sort(inOrder);
  }

  get wrong(): Milestone[] {
    return this.checkpoints.filter(({ verdict }) => verdict === 'wrong');
  }

  at(position: number): Milestone[] {
    return this.checkpoints.filter((each) => each.position === position);
  }
}
