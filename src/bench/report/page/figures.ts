/** Figures in the cells of tables. */
import { h, spoken, type Child } from '../../../document/page/dom';
import type { Estimate } from '../../figures/bootstrap';
import type { BenchWidgets } from '../view';

export const figure = ({ value, interval, basis, main }: BenchWidgets['figure']): Child =>
  h(
    'span',
    { class: 'estimate' },
    h(main ? 'strong' : 'span', null, value),
    interval && h('small', null, spoken(', 95% interval '), interval),
    basis && h('small', null, basis),
  );

export function intervalBar(estimate: Estimate | null, colour: string): HTMLElement {
  const percent = (share: number): string => `${share * 100}%`;
  const [low, high] = [estimate?.low ?? null, estimate?.high ?? null];
  return h(
    'span',
    { class: 'interval', 'aria-hidden': 'true', style: { color: colour } },
    estimate && h('span', { class: 'fill', style: { width: percent(estimate.value) } }),
    low !== null &&
      high !== null &&
      h('span', { class: 'whisker', style: { left: percent(low), width: percent(high - low) } }),
  );
}
