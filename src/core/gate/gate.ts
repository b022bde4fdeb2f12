import type { Unjudged } from '../judgement';
import type { Prediction } from '../prediction';
import type { Run } from '../run';
import { byChance } from './chance';
import { onBusyMachine, memoryLeftOut } from './machine';
import { lost, unreached } from './missing';
import { setAside } from './set-aside';
import { ranUnseen } from './unseen';
import { withheld } from './withheld';

/** Given a prediction as it would be scored, names the figures for which that would be unfair. */
export type Rule = (run: Run, prediction: Prediction) => Unjudged;

/** Where several apply to a figure, the first gives the reason. */
const RULES: readonly Rule[] = [
  unreached,
  lost,
  ranUnseen,
  byChance,
  withheld,
  memoryLeftOut,
  onBusyMachine,
];

/** The one place that decides whether a figure may be judged. Those that may not lose their scores. */
export function gate(run: Run, prediction: Prediction): Prediction {
  const unjudged = RULES.reduce<Unjudged>(
    (found, rule) => ({ ...rule(run, prediction), ...found }),
    {},
  );
  return setAside(run, prediction, unjudged);
}
