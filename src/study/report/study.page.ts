import { comparisonBlocks, viewDocument } from '../../check/report/document';
import { RUN_WIDGETS } from '../../check/report/page/widgets';
import { blocksOf, bold, dim, mono, notice, prose, section } from '../../document/blocks';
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

function chosenParts({ runs }: StudyDoc): Part[] {
  const { run, prediction } = recall<Choice>('choice', { run: 0, prediction: 0 });
  const { label, report } = runs[run] ?? {};
  const shown = report?.comparisons[prediction];
  if (!report || !shown) return [];
  const blocks = blocksOf(
    section(
      'chosen',
      [label, ': ', mono(report.title)],
      prose(bold(shown.model?.label ?? '')),
      prose(dim([shown.summary, report.question].filter(Boolean).join('. '))),
      report.notes.map((note) => notice('warn', note, 'Note')),
    ),
    // A study takes no profile.
    comparisonBlocks(report, prediction).filter(
      (each) => !('id' in each && each.id === 'hot-spots'),
    ),
  );
  return bodyParts({ ...viewDocument(report), blocks }, RUN_WIDGETS).map((part) => ({
    ...part,
    key: `chosen ${part.key}`,
  }));
}

startPage<StudyDoc>((doc) => [...documentParts(doc, WIDGETS), ...chosenParts(doc)]);
