import { FIGURES } from '../figures';
import type { Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { neutralFrom } from '../score/neutral-trace';
import { ruleOf } from '../score/rules';
import { byChance } from './chance';
import { steppedPartly } from './cut-short';
import { ledByCompiling, onBusyMachine, onSlowProcessor } from './machine';
import { allocatesUnseen, memoryLeftOut, withinSamplingError } from './memory';
import { lost, unreached } from './missing';
import { unknowablyPrinted } from './printed';
import { ranUnseen } from './unseen';
import { excuseWholeCall } from './whole-call';
import { withheld } from './withheld';

/** Given a prediction as it would be scored, names the figures for which that would be unfair. */
type Objection = (run: Run, prediction: Prediction) => Unjudged;

/** Where several apply to a figure, the first gives the reason. */
const OBJECTIONS: readonly Objection[] = [
  unreached,
  lost,
  ranUnseen,
  steppedPartly,
  byChance,
  unknowablyPrinted,
  withheld,
  memoryLeftOut,
  allocatesUnseen,
  withinSamplingError,
  ledByCompiling,
  onBusyMachine,
  onSlowProcessor,
];

/** The one place that decides whether a figure may be judged. Those that may not lose their scores. */
export function gate(run: Run, scored: Prediction): Prediction {
  const [prediction, ofWholeCall] = excuseWholeCall(run, scored);
  const unjudged = OBJECTIONS.reduce<Unjudged>(
    (found, objection) => ({ ...objection(run, prediction), ...found }),
    {},
  );
  return setAside(run, prediction, { ...ofWholeCall, ...unjudged });
}

/** The prediction with no score and a neutral verdict for each figure that is not judged. */
function setAside(run: Run, prediction: Prediction, unjudged: Unjudged): Prediction {
  const scores = { ...prediction.scores };
  const judgement = prediction.judgement && { ...prediction.judgement };
  for (const figure of FIGURES.filter(({ id }) => id in unjudged)) {
    for (const score of figure.scores) scores[score] = null;
    if (judgement)
      Object.assign(judgement, { [figure.id]: ruleOf(figure).setAside(judgement[figure.id], run) });
  }
  // A trace that is wrong before chance comes in is not wrong again after that.
  const stop = run.actual.chance?.step ?? null;
  if (stop !== null && judgement?.trace?.divergence)
    judgement.trace = neutralFrom(run, judgement.trace, stop, true);
  return { ...prediction, scores, judgement, unjudged };
}
