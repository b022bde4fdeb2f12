import { plural } from '../format';
import type { Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';

/** A mistake in the steps that a debugger took is one, but its absence is no full marks. */
export function steppedPartly({ actual, question }: Run, { judgement }: Prediction): Unjudged {
  const { trace } = actual;
  if (trace?.recorder !== 'debugger' || !trace.partial || !question) return {};
  const { length } = question.steps;
  if (length >= question.ask || !judgement?.trace || judgement.trace.divergence) return {};
  return { trace: `stepping stopped after ${plural(length, 'step')}, before the end` };
}
