import { h, section } from '../../../document/page/dom';
import { part, startPage } from '../../../document/page/start';
import type { BenchView } from '../view';
import { caveats, scopeText } from '../words';
import { caseList, failedCases } from './cases';
import { lengthChart } from './length';
import { modelDetail } from './model';
import { overlayParts } from './overlay';
import { chosenRow, filters } from './state';
import { allFigures, brittleness, leaderboard, setAside, slices } from './tables';
import './bench.css';

startPage<BenchView>((view) => {
  const overlay = overlayParts(view);
  if (overlay) return overlay;
  const { summary } = view;
  const row = chosenRow(summary);
  return [
    part('suite', null, () => [
      h(
        'header',
        null,
        h(
          'div',
          null,
          h('h1', { class: 'suite' }, summary.suite),
          h('p', { class: 'muted' }, [scopeText(summary), ...summary.runtimes].join(' · ')),
        ),
      ),
      caveats(summary).map((text) => h('p', { class: 'notice warn caveat' }, text)),
    ]),
    part('leaderboard', null, () => [leaderboard(summary), setAside(summary)]),
    part('length', row, () => lengthChart(summary, row)),
    part('slices', null, () => [slices(summary), brittleness(summary)]),
    part('model', row, () => modelDetail(view, row)),
    part('cases', [row, filters()], () => caseList(view, row)),
    part('more', null, () => section('more', 'More', allFigures(summary), failedCases(summary))),
  ];
});
