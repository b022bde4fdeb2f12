import type { Unseen } from '../actual';
import type { Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { targetRange } from '../scope';
import { lineOf, placeOfStep, sourceOf, type Step } from '../step';

const reasonOf = ({ file, function: name, reason }: Unseen): string =>
  `${name ?? file} ran with no steps recorded: ${reason}`;

/** Project code that ran with no steps leaves a hole, which a right answer fills. */
export function ranUnseen(run: Run, { predicted, judgement }: Prediction): Unjudged {
  const holes = run.actual.trace?.unseen ?? [];
  if (holes.length === 0 || predicted === null || judgement === null) return {};
  const found: Unjudged = {};
  const holeAt = (step: Step | null | undefined): Unseen | undefined =>
    step == null ? undefined : holes.find((hole) => holds(run, hole, step));

  if (judgement.trace !== null) {
    const { divergence } = judgement.trace;
    // Where the two part in code that was seen, the mistake is the prediction's own.
    const hole = divergence
      ? holeAt(divergence.expected)
      : holes.find((each) => isInScope(run, each));
    if (hole && isInScope(run, hole)) found.trace = reasonOf(hole);
  }
  // What such code costs is put down to the line that called it.
  for (const figure of ['hotLines', 'allocLines'] as const) {
    const hole = holeAt(predicted[figure]?.[0]);
    if (hole && judgement[figure].verdict === 'wrong') found[figure] = reasonOf(hole);
  }
  for (const figure of ['hotFunctions', 'allocFunctions'] as const) {
    const last = (name?: string | null): string | undefined => name?.split(/[.:]/).at(-1);
    const named = last(predicted[figure]?.[0]);
    const hole = holes.find((each) => each.function === null || last(each.function) === named);
    if (hole && judgement[figure].verdict === 'wrong') found[figure] = reasonOf(hole);
  }
  return found;
}

function holds({ sources }: Run, { file, lines }: Unseen, step: Step): boolean {
  const files = sources.some((source) => source.file === file) ? sources : [...sources, { file }];
  const place = placeOfStep(step, files);
  if (place === null || files[sourceOf(place)]?.file !== file) return false;
  return lines === null || (lineOf(place) >= lines[0] && lineOf(place) <= lines[1]);
}

function isInScope({ question, target, sources, actual }: Run, { file, lines }: Unseen): boolean {
  if (question?.scope === 'project') return true;
  if (file !== target.file) return false;
  const range = targetRange(sources[0]!, target.function, actual.trace?.hits ?? []);
  if (question?.scope !== 'function' || range === null || lines === null) return true;
  return lines[0] <= range.to && lines[1] >= range.from;
}
