/** The words of a benchmark's reports. A page may import this. */
import type { Estimate } from '../figures/bootstrap';
import type { ErrorKind } from '../figures/result';
import type { ModelFigures } from '../figures/model-figures';
import type { Summary } from '../figures/summary';
import { abbreviate, capitalized, formatCount, plural } from '../../core/format';
import type { Shake } from '../../core/variant';
import { FIGURE, FIGURE_IDS, type FigureId, type Pass } from '../../core/figures';
import { DIVERGENCE_KINDS } from '../../document/words';

export const ERROR_KINDS: Record<ErrorKind, string> = {
  ...DIVERGENCE_KINDS,
  'wrong-thread': 'another thread wrong or missing',
  cut: 'cut while still right',
  'no-trace': 'no trace given',
  unreadable: 'unreadable reply',
};

export const VARIANTS: Record<Shake, string> = {
  rename: 'renamed',
  'misleading-names': 'misleading names',
  'misleading-comments': 'misleading comments',
  reformat: 'reformatted',
};

export const figureTitle = (id: FigureId): string => capitalized(FIGURE[id].name);

/** The figures to count apart: those that were measured, and not judged in some answer. */
export function unjudgedFigures({ models, measuring }: Summary): FigureId[] {
  // `--only profile` takes in the allocation too.
  const isMeasured = (pass: Pass): boolean =>
    pass === 'outcome' ||
    measuring.only.includes(
      pass === 'allocation' ? 'profile' : pass === 'checkpoints' ? 'trace' : pass,
    );
  return FIGURE_IDS.filter(
    (id) => isMeasured(FIGURE[id].pass) && models.some((row) => row.unjudged[id] > 0),
  );
}

export const inheritedText = (model: string): string =>
  `Foretrace 0.1.0 stored answers for ${model} here without their endpoint. They count as this model's. If they were another's, use a new folder.`;

export const NO_FIGURE = '–';

export function rowLabel({ model, prompt }: Pick<ModelFigures, 'model' | 'prompt'>): string {
  return prompt === null ? `${model} (no model)` : `${abbreviate(model, 60)} · ${prompt}`;
}

/** `points` is a difference of two shares. */
export type Unit = 'share' | 'points' | 'number' | 'count';

export function formatFigure(value: number, unit: Unit): string {
  if (unit === 'count') return formatCount(value);
  const digits = unit === 'number' ? Math.abs(value).toFixed(2) : Math.abs(value * 100).toFixed(1);
  const sign = Number(digits) === 0 ? '' : value < 0 ? '−' : unit === 'points' ? '+' : '';
  return `${sign}${digits}${unit === 'share' ? '%' : ''}`;
}

export const valueText = (estimate: Estimate | null | undefined, unit: Unit = 'share'): string =>
  estimate ? formatFigure(estimate.value, unit) : NO_FIGURE;

export function intervalText(estimate: Estimate | null | undefined, unit: Unit = 'share'): string {
  if (estimate?.low == null || estimate.high === null) return '';
  const [low, high] = [estimate.low, estimate.high].map((end) => formatFigure(end, unit));
  if (unit === 'share') return `${low!.slice(0, -1)}–${high}`;
  return unit === 'points' || estimate.low < 0 ? `${low} to ${high}` : `${low}–${high}`;
}

/** Best first. Each keeps its index in the summary. */
export const ranked = (models: readonly ModelFigures[]): [number, ModelFigures][] =>
  [...models.entries()].sort(
    ([, a], [, b]) =>
      (b.fair.accMean?.value ?? -1) - (a.fair.accMean?.value ?? -1) ||
      (b.allRight.right?.value ?? -1) - (a.allRight.right?.value ?? -1),
  );

export function scopeText({ cases, failedCases, tasks, samples, measuring }: Summary): string {
  const parts = [
    `${plural(cases - failedCases, 'case')} in ${plural(tasks, 'task')}`,
    samples > 1 && `${samples} samples each`,
    measuring.only.includes('trace') && `up to ${plural(measuring.ask, 'step')} asked`,
  ];
  return parts.filter(Boolean).join(' · ');
}

/** What the figures leave out, which a reader must know before trusting them. */
export function caveats({ cases, suiteCases, failedCases, unreached, models }: Summary): string[] {
  const missing = models.flatMap((row) => {
    const { wanted, endpointFailures, notAsked } = row.counts;
    const reasons = [
      endpointFailures > 0 && `${formatCount(endpointFailures)} failed at the endpoint`,
      notAsked > 0 && `${formatCount(notAsked)} not asked`,
    ].filter(Boolean);
    const got = `${formatCount(wanted - endpointFailures - notAsked)} of ${plural(wanted, 'answer')}`;
    return reasons.length === 0
      ? []
      : [`${rowLabel(row)} is scored on ${got}: ${reasons.join(', ')}.`];
  });
  return [
    ...(cases < suiteCases
      ? [`This run covers ${formatCount(cases)} of the suite's ${plural(suiteCases, 'case')}.`]
      : []),
    ...(failedCases > 0
      ? [`${plural(failedCases, 'case')} could not be measured, and no model is judged there.`]
      : []),
    ...(unreached.length > 0
      ? [`In ${plural(unreached.length, 'case')} the target took no step, so no model was asked.`]
      : []),
    ...missing,
  ];
}
