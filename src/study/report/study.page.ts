import { comparisonBlocks, viewDocument } from '../../check/report/document';
import { RUN_WIDGETS } from '../../check/report/page/widgets';
import type { Widgets } from '../../document/page/blocks';
import { bodyParts, documentParts } from '../../document/page/document';
import { h, section } from '../../document/page/dom';
import { recall, remember } from '../../document/page/host';
import { part, redraw, startPage, type Part } from '../../document/page/start';
import { cliffChart } from './cliff-chart';
import type { Choice, StudyDoc, StudyWidgets } from './types';

function open(choice: Choice): void {
  remember('choice', choice);
  redraw();
  const title = document.getElementById('chosen-title');
  title?.setAttribute('tabindex', '-1');
  title?.focus({ preventScroll: true });
  title?.scrollIntoView();
}

const WIDGETS: Widgets<StudyWidgets> = {
  cliff: cliffChart,
  choose: ({ text, ...choice }) =>
    h(
      'button',
      { class: 'button', title: 'Show this prediction', on: { click: () => open(choice) } },
      text,
    ),
};

function chosenParts({ runs }: StudyDoc): Part[] {
  const { run, prediction } = recall<Choice>('choice', { run: 0, prediction: 0 });
  const { label, report } = runs[run] ?? {};
  const shown = report?.comparisons[prediction];
  if (!report || !shown) return [];
  return [
    part('chosen', [run, prediction], () =>
      section(
        'chosen',
        [label, ': ', h('code', null, report.title)],
        h('p', null, h('strong', null, shown.model?.label), ' ', shown.summary),
      ),
    ),
    ...bodyParts(
      { ...viewDocument(report), blocks: comparisonBlocks(report, prediction) },
      RUN_WIDGETS,
    ).map((each) => ({ ...each, key: `chosen ${each.key}` })),
  ];
}

startPage<StudyDoc>((doc) => [...documentParts(doc, WIDGETS), ...chosenParts(doc)]);
