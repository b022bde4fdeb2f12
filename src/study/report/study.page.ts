import { classes, figuresTable, h, scroller, section, type Child } from '../../document/page/dom';
import { recall, remember } from '../../document/page/host';
import { comparisonBlocks, viewDocument } from '../../check/report/document';
import { RUN_WIDGETS } from '../../check/report/page/widgets';
import { bodyParts } from '../../document/page/document';
import { part, redraw, startPage, type Part } from '../../document/page/start';
import { cliffChart } from './cliff-chart';
import type { Cell, Choice, ModelSection, StudyPageView, StudyTable } from './types';

function open(choice: Choice): void {
  remember('choice', choice);
  redraw();
  const title = document.getElementById('chosen-title');
  title?.setAttribute('tabindex', '-1');
  title?.focus({ preventScroll: true });
  title?.scrollIntoView();
}

function content({ text, code, opens }: Cell): Child {
  if (opens)
    return h(
      'button',
      { class: 'button', title: 'Show this prediction', on: { click: () => open(opens) } },
      text,
    );
  return code ? h('span', { class: 'mono' }, text) : text;
}

function drawTable({ caption, header, right, rows }: StudyTable, key: string): Child {
  const side = (column: number): string | false => right.includes(column) && 'right';
  const head = header.map((title, column) =>
    h('th', { scope: 'col', class: classes(side(column)) }, title),
  );
  const body = rows.map((row) =>
    h(
      'tr',
      null,
      row.map((cell, column) =>
        h(
          'td',
          {
            class: classes(
              side(column),
              cell.tone,
              (cell.code || cell.tone === 'good' || cell.tone === 'bad') && 'unbroken',
            ),
          },
          content(cell),
        ),
      ),
    ),
  );
  return [h('h3', null, caption), scroller(key, caption, figuresTable(head, body))];
}

function drawModel(
  { axis }: StudyPageView,
  { label, finding, curve, tables }: ModelSection,
  index: number,
): Child {
  return section(
    `model-${index}`,
    label,
    h('p', null, finding),
    curve && axis && cliffChart(curve, axis),
    tables.map((table, at) => drawTable(table, `table ${index} ${at}`)),
  );
}

function chosenParts({ reports, runLabels }: StudyPageView, { run, prediction }: Choice): Part[] {
  const report = reports[run];
  const shown = report?.comparisons[prediction];
  if (!report || !shown) return [];
  return [
    part('chosen', [run, prediction], () =>
      section(
        'chosen',
        [runLabels[run], ': ', h('code', null, report.title)],
        h('p', null, h('strong', null, shown.model?.label), ' ', shown.summary),
      ),
    ),
    ...bodyParts(
      { ...viewDocument(report), blocks: comparisonBlocks(report, prediction) },
      RUN_WIDGETS,
    ),
  ];
}

startPage<StudyPageView>((view) => {
  const choice = recall<Choice>('choice', { run: 0, prediction: 0 });
  return [
    part('header', null, () =>
      h(
        'header',
        null,
        h('h1', null, `${view.title}: ${view.call}`),
        view.notes.map((note) => h('p', { class: 'muted' }, note)),
      ),
    ),
    ...view.models.map((model, index) =>
      part(`model ${index}`, null, () => drawModel(view, model, index)),
    ),
    ...chosenParts(view, choice),
  ];
});
