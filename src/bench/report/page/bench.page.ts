import type { Widgets } from '../../../document/page/blocks';
import { documentParts } from '../../../document/page/document';
import { h } from '../../../document/page/dom';
import { startPage } from '../../../document/page/start';
import type { BenchDoc, BenchWidgets } from '../view';
import { intervalText, valueText } from '../words';
import { caseList } from './cases';
import { calibrationChart, curveChart } from './curves';
import { figure, intervalBar } from './figures';
import { modelDetail } from './model';
import { overlayParts } from './overlay';
import { chosenRow, filters, rowName, seriesOf } from './state';
import './bench.css';

startPage<BenchDoc>((doc) => {
  const overlay = overlayParts(doc);
  if (overlay) return overlay;
  const { summary } = doc;
  const chosen = chosenRow(summary);
  const widgets: Widgets<BenchWidgets> = {
    figure,
    name: (row) => rowName(summary, row),
    term: ({ title, meaning }) => h('span', { title: meaning }, title),
    bar: ({ estimate, row }) => intervalBar(estimate, seriesOf(summary, row).colour),
    slice: ({ estimate, row }) =>
      h(
        'span',
        { class: 'sliced', title: estimate && `95% interval ${intervalText(estimate)}` },
        h('span', { class: 'value' }, valueText(estimate)),
        intervalBar(estimate, seriesOf(summary, row).colour),
      ),
    curve: (name) => curveChart(summary, chosen, name),
    calibration: () => calibrationChart(summary, chosen),
    model: () => modelDetail(doc, chosen),
    cases: () => caseList(doc, chosen),
  };
  // The widgets also depend on what the reader has chosen.
  const choices = [chosen, filters()];
  return documentParts(doc, widgets).map((part) => ({ ...part, data: [part.data, choices] }));
});
