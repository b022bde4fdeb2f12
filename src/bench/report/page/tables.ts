import type { Estimate } from '../../figures/bootstrap';
import type { Summary } from '../../figures/summary';
import { formatCount, plural } from '../../../core/format';
import { h, section, spoken, type Child } from '../../../document/page/dom';
import { disclosure } from '../../../document/page/start';
import { catalogue, headlinesFor } from '../catalogue';
import {
  figureTitle,
  intervalText,
  ranked,
  UNJUDGED_TITLE,
  unjudgedFigures,
  valueText,
  VARIANTS,
  type Unit,
} from '../words';
import { rowName, seriesOf } from './state';

/** A table that scrolls sideways in a narrow window. */
export function wideTable(label: string, head: Child, ...rows: Child[]): HTMLElement {
  return h(
    'div',
    { class: 'wide', role: 'group', tabindex: 0, 'aria-label': label },
    h('table', { class: 'figures' }, h('thead', null, h('tr', null, head)), h('tbody', null, rows)),
  );
}

const column = (title: Child, meaning?: string): HTMLElement =>
  h('th', { scope: 'col', class: 'right', title: meaning }, title);

const firstColumn = (title: string): HTMLElement => h('th', { scope: 'col' }, title);

function figure(estimate: Estimate | null | undefined, unit: Unit, main = false): HTMLElement {
  const interval = intervalText(estimate, unit);
  return h(
    'td',
    { class: 'right estimate' },
    h(main ? 'strong' : 'span', null, valueText(estimate, unit)),
    interval && h('small', null, spoken(', 95% interval '), interval),
  );
}

function intervalBar(estimate: Estimate | null | undefined, colour: string): HTMLElement {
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

export function leaderboard(summary: Summary): Child {
  const { models } = summary;
  const [main, ...others] = headlinesFor(models);
  if (main === undefined) return null;
  const compared = models.some(({ overBaseline }) => overBaseline);
  const barred = main.unit === 'share';
  const head = [
    firstColumn('Model'),
    column(main.title, main.meaning),
    barred && h('td'),
    compared &&
      column('Over baseline', 'Acc Mean less that of baseline on the same cases, in points'),
    others.map(({ title, meaning }) => column(title, meaning)),
  ];
  const rows = ranked(models).map(([row, figures]) =>
    h(
      'tr',
      null,
      h('th', { scope: 'row' }, rowName(summary, row)),
      figure(main.of(figures), main.unit, true),
      barred && h('td', null, intervalBar(main.of(figures), seriesOf(summary, row).colour)),
      compared && figure(figures.overBaseline, 'points'),
      others.map(({ of, unit, basis }) => {
        const cell = figure(of(figures), unit);
        if (basis?.(figures)) cell.append(h('small', null, basis(figures)));
        return cell;
      }),
    ),
  );
  return section(
    'leaderboard',
    'Leaderboard',
    wideTable('Leaderboard', head, rows),
    h(
      'p',
      { class: 'muted note' },
      "Small figures are 95% intervals, from resampling tasks. Baseline guesses from the code's structure and sees no values.",
    ),
    disclosure('columns', 'What the columns mean', () =>
      h(
        'ul',
        { class: 'plain' },
        [main, ...others].map(({ title, meaning }) =>
          h('li', null, h('strong', null, title), `: ${meaning}.`),
        ),
      ),
    ),
  );
}

export function setAside(summary: Summary): Child {
  const figures = unjudgedFigures(summary);
  if (figures.length === 0) return null;
  const head = [firstColumn('Model'), figures.map((figure) => column(figureTitle(figure)))];
  const rows = ranked(summary.models).map(([row, { unjudged }]) =>
    h(
      'tr',
      null,
      h('th', { scope: 'row' }, rowName(summary, row)),
      figures.map((figure) => h('td', { class: 'right' }, formatCount(unjudged[figure]))),
    ),
  );
  return section(
    'unjudged',
    UNJUDGED_TITLE,
    wideTable(UNJUDGED_TITLE, head, rows),
    h(
      'p',
      { class: 'muted note' },
      'Chance decided these, or they could not be measured or compared fairly. Open a case for its reason.',
    ),
  );
}

export function slices(summary: Summary): Child {
  const whole = summary.models.at(-1)!;
  const kinds = (['byTopic', 'byLanguage'] as const).filter((by) => whole[by].length > 1);
  if (kinds.length === 0) return null;
  const order = ranked(summary.models);
  const rows = kinds.flatMap((by) =>
    whole[by].map(({ name, answers, unjudged }, at) =>
      h(
        'tr',
        { class: at === 0 && by !== kinds[0] && 'apart' },
        h('th', { scope: 'row' }, name, ' ', h('small', null, plural(answers + unjudged, 'case'))),
        order.map(([row, figures]) => {
          const fair = figures[by].find((own) => own.name === name)?.fair;
          return h(
            'td',
            { class: 'sliced', title: fair && `95% interval ${intervalText(fair)}` },
            h('span', { class: 'value' }, valueText(fair)),
            intervalBar(fair, seriesOf(summary, row).colour),
          );
        }),
      ),
    ),
  );
  const title = `Right traces by ${kinds.map((by) => by.slice(2).toLowerCase()).join(' and ')}`;
  const head = [h('td'), order.map(([row]) => h('th', { scope: 'col' }, rowName(summary, row)))];
  return section('slices', title, wideTable(title, head, rows));
}

export function brittleness(summary: Summary): Child {
  const rows = ranked(summary.models).flatMap(([row, figures]) =>
    figures.brittleness.map(({ variant, pairs, before, after, change, lost, gained }) =>
      h(
        'tr',
        null,
        h('th', { scope: 'row' }, rowName(summary, row)),
        h('td', null, VARIANTS[variant]),
        [figure(before, 'share'), figure(after, 'share'), figure(change, 'points', true)],
        [lost, gained, pairs].map((count) => h('td', { class: 'right' }, formatCount(count))),
      ),
    ),
  );
  if (rows.length === 0) return null;
  const titles = ['Before', 'After', 'Change', 'Lost', 'Gained', 'Pairs'];
  const head = [firstColumn('Model'), firstColumn('Variant'), titles.map((title) => column(title))];
  return section(
    'brittleness',
    'Brittleness',
    h(
      'p',
      { class: 'muted' },
      'Acc Mean when names, comments or layout change. Each variant was run, and took the same steps as its original.',
    ),
    wideTable('Brittleness', head, rows),
  );
}

export function allFigures(summary: Summary): Child {
  return disclosure('figures', 'Every figure', () => {
    const order = ranked(summary.models);
    const lists = order.map(([, figures]) => catalogue(figures));
    const rows = lists[0]!.map(([group, figures], nth) => [
      h('tr', { class: 'group' }, h('th', { colspan: order.length + 1 }, group)),
      figures.map(({ label, unit }, at) =>
        h(
          'tr',
          null,
          h('th', { scope: 'row', class: 'muted' }, label),
          lists.map((list) => figure(list[nth]![1][at]!.estimate, unit)),
        ),
      ),
    ]);
    const head = [h('td'), order.map(([row]) => column(rowName(summary, row)))];
    return wideTable('Every figure', head, rows);
  });
}
