/** What the gate kept from being judged, and what no probe saw, in words. */
import type { Unseen } from '../../../core/actual';
import { because } from '../../../core/format';
import { groupBy } from '../../../core/lists';
import type { Prediction } from '../../../core/prediction';
import type { Run } from '../../../core/run';
import { figuresFor, type Figure } from '../../../core/figures';
import { listed } from '../../../document/words';
import { verdictOf } from './verdicts';

/** Why no model was asked, if none was. Its warnings say so in full. */
export function whyNotAsked({ predicted, error, unjudged }: Prediction): string | undefined {
  const isEmpty = Object.values(predicted ?? {}).every((value) => !value && value !== 0);
  const isGated = figuresFor({}).every(({ id }) => unjudged?.[id] !== undefined);
  return isEmpty && isGated && error === null ? unjudged!.trace : undefined;
}

/** The reason for a figure that has both values. One that lacks a value says so in its place. */
export function whyNotJudged(prediction: Prediction, figure: Figure): string | undefined {
  const verdict = verdictOf(prediction, figure);
  const hasBoth = verdict !== 'not-predicted' && verdict !== 'not-measured';
  return hasBoth ? prediction.unjudged?.[figure.id] : undefined;
}

/** A sentence for each reason, so that one which holds for several figures is said once. */
export function unjudgedSentences(prediction: Prediction | null | undefined): string[] {
  if (!prediction) return [];
  const byReason = groupBy(
    figuresFor({ script: typeof prediction.predicted?.stdout === 'string' }),
    (figure) => whyNotJudged(prediction, figure),
  );
  return [...byReason].flatMap(([reason, figures]) => {
    if (reason === undefined) return [];
    const names = listed(figures.map(({ name }) => name));
    return because(byReason.size === 1 ? 'not judged' : `${names} not judged`, reason);
  });
}

/** `count_even`, or its file when all of that is unseen. */
export const unseenName = (unseen: Unseen): string => unseen.function ?? unseen.file;

/** A sentence for each reason that project code ran with no steps. */
export const unseenSentences = ({ actual }: Run): string[] =>
  [...groupBy(actual.trace?.unseen ?? [], ({ reason }) => reason)].map(([reason, all]) =>
    because(`not traced: ${listed(all.map(unseenName))}`, reason),
  );
