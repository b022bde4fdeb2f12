import type { Unseen } from '../actual';
import { RANKINGS } from '../figures';
import type { Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { targetRange } from '../scope';
import { lineOf, placeOfStep, sourceOf, type Step } from '../step';

export const reasonOf = ({ file, function: name, reason }: Unseen): string =>
  `${name ?? file} ran with no steps recorded: ${reason}`;

/** Project code that ran with no steps leaves a hole, which a right answer fills. */
export function ranUnseen(run: Run, { predicted, judgement }: Prediction): Unjudged {
  const holes = run.actual.trace?.unseen ?? [];
  if (holes.length === 0 || predicted === null || judgement === null) return {};
  const found: Unjudged = {};
  const holeAt = (step: Step | null | undefined): Unseen | undefined =>
    step == null ? undefined : holes.find((hole) => holds(run, hole, step));
  const last = (name?: string): string | undefined => name?.split(/[.:]/).at(-1);
  const holeNamed = (name?: string): Unseen | undefined =>
    holes.find((hole) => hole.function === null || last(hole.function) === last(name));

  if (judgement.trace !== null) {
    const { divergence } = judgement.trace;
    // Where the two part in code that was seen, the mistake is the prediction's own.
    const hole = divergence
      ? holeAt(divergence.expected)
      : holes.find((each) => isInScope(run, each));
    if (hole && isInScope(run, hole)) found.trace = reasonOf(hole);
  }
  // What such code costs is put down to the line that called it.
  for (const figure of RANKINGS.filter(({ id }) => judgement[id].verdict === 'wrong')) {
    const hole =
      figure.of === 'lines'
        ? holeAt(predicted[figure.field]?.[0])
        : holeNamed(predicted[figure.field]?.[0]);
    if (hole) found[figure.id] = reasonOf(hole);
  }
  return found;
}

export function holds({ sources }: Run, { file, lines }: Unseen, step: Step): boolean {
  const files = sources.some((source) => source.file === file) ? sources : [...sources, { file }];
  const place = placeOfStep(step, files);
  if (place === null || files[sourceOf(place)]?.file !== file) return false;
  return lines === null || (lineOf(place) >= lines[0] && lineOf(place) <= lines[1]);
}

export function isInScope(
  { question, target, sources, actual }: Run,
  { file, lines }: Unseen,
): boolean {
  if (question?.scope === 'project') return true;
  if (file !== target.file) return false;
  const range = targetRange(sources[0]!, target.function, actual.trace?.hits ?? []);
  if (question?.scope !== 'function' || range === null || lines === null) return true;
  return lines[0] <= range.to && lines[1] >= range.from;
}
