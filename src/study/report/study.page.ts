import { RUN_WIDGETS } from '../../check/report/page/widgets';
import type { Widgets } from '../../document/page/blocks';
import { bodyParts, documentParts } from '../../document/page/document';
import { h } from '../../document/page/dom';
import { recall, remember } from '../../document/page/host';
import { redraw, startPage, type Part } from '../../document/page/start';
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

function chosenParts({ runs, opensAt = { run: 0, prediction: 0 } }: StudyDoc): Part[] {
  const { run, prediction } = recall<Choice>('choice', opensAt);
  const chosen = runs[run];
  const blocks = chosen?.predictions[prediction];
  const parts = blocks ? bodyParts({ ...chosen, blocks }, RUN_WIDGETS) : [];
  return parts.map((part) => ({ ...part, key: `chosen ${part.key}` }));
}

startPage<StudyDoc>((doc) => [...documentParts(doc, WIDGETS), ...chosenParts(doc)]);
