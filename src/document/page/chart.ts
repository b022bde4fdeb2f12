/** Observable Plot in the page's theme. */
import { plot, type PlotOptions } from '@observablehq/plot';
import { h } from './dom';

export const COLOURS = {
  actual: 'var(--actual)',
  predicted: 'var(--predicted)',
  good: 'var(--good)',
  warn: 'var(--warn)',
  bad: 'var(--bad)',
  muted: 'var(--muted)',
  rule: 'var(--rule)',
  page: 'var(--page)',
};

/** Plot's own style element would break the page's policy; theme.css has its rules. */
export function plotted(options: PlotOptions): Element {
  const svg = plot({ className: 'plot', ...options });
  for (const style of svg.querySelectorAll('style')) style.remove();
  svg.setAttribute('aria-hidden', 'true');
  return svg;
}

/**
 * A chart as wide as its place. `label` says in words what it shows. Plot's legends and tips
 * bring styles of their own, so label the marks instead.
 */
export function chart(
  label: string,
  height: number,
  options: (width: number) => PlotOptions,
): HTMLElement {
  const box = h('div', {
    class: 'chart',
    role: 'img',
    'aria-label': label,
    style: { height: `${height}px` },
  });
  const observer = new ResizeObserver(() => {
    const width = box.clientWidth;
    if (!box.isConnected) observer.disconnect();
    else if (width > 0) box.replaceChildren(plotted({ width, height, ...options(width) }));
  });
  observer.observe(box);
  return box;
}

/** Powers of ten that span the values, and at most `most` of them for ticks. */
export function logAxis(
  values: readonly number[],
  most: number,
): { domain: [number, number]; ticks: number[] } {
  const low = Math.floor(Math.log10(Math.min(...values) / 2.5));
  const high = Math.ceil(Math.log10(Math.max(...values) * 2.5));
  const stride = Math.ceil((high - low + 1) / Math.max(most, 2));
  const powers = Array.from({ length: high - low + 1 }, (_, index) => low + index);
  return {
    domain: [10 ** low, 10 ** high],
    ticks: powers.filter((power) => power % stride === 0).map((power) => 10 ** power),
  };
}
