import { plural } from '../../../core/format';
import type { ReportView } from '../view/types';
import { h, section } from '../../../document/page/dom';
import { codeFinder } from '../../../document/page/highlight';
import { recall, remember } from '../../../document/page/host';
import { annotatedSource } from '../../../document/page/source';
import { part, redraw, statusPart, type Part } from '../../../document/page/start';
import { amounts } from './amounts';
import { hotSpots } from './hot-spots';
import { divergenceCard, header, modelTabs, scorecard } from './overview';
import { exchange, inputsAndOutput } from './texts';
import { threads, traces } from './traces';
import './report.css';

/** All of a report below its header, with one of its comparisons in front. */
export function reportParts(
  view: ReportView,
  chosen: number,
  choose: (index: number) => void,
): Part[] {
  const { id, comparisons, actions } = view;
  const shown = comparisons[chosen]!;
  const prediction = shown.model === null ? null : chosen;
  const codeOf = codeFinder(view.sources);
  return [
    part('tabs', [comparisons.map(({ model, summary }) => [model?.label, summary]), chosen], () =>
      modelTabs(comparisons, chosen, choose),
    ),
    part(
      'summary',
      [
        id,
        shown.model,
        shown.figures,
        shown.unjudged,
        view.question,
        view.notes,
        comparisons.length,
      ],
      () => scorecard(view, shown),
    ),
    part('divergence', [id, shown.divergence, actions, prediction], () =>
      divergenceCard(shown, actions, prediction),
    ),
    part('source', [id, shown.listings], () =>
      section(
        'source',
        'Source',
        annotatedSource(shown.listings, codeOf),
        view.omittedFiles > 0 &&
          h(
            'p',
            { class: 'muted' },
            `Left out for size: ${plural(view.omittedFiles, 'more file')} that ran.`,
          ),
      ),
    ),
    part('traces', [id, shown.steps, chosen], () => traces(shown, codeOf, chosen)),
    part('threads', shown.threads, () => threads(shown.threads)),
    part('amounts', view.amounts, () => amounts(view.amounts, view.memoryMeaning)),
    part('hot spots', [id, shown.rankings], () => hotSpots(shown.rankings)),
    part('output', [id, view.arguments, view.output], () => inputsAndOutput(view)),
    part('exchange', [id, shown.model], () => exchange(shown.model)),
  ];
}

/** Brings one prediction to the front, and says whether it was not there already. */
export function selectPrediction(index: number): boolean {
  if (recall('prediction', 0) === index) return false;
  remember('prediction', index);
  redraw();
  return true;
}

/** A whole report. `onChoose` hears of each prediction that the reader turns to. */
export function runParts(view: ReportView, onChoose?: (index: number) => void): Part[] {
  const chosen = Math.max(0, Math.min(recall('prediction', 0), view.comparisons.length - 1));
  const prediction = view.comparisons[chosen]?.model ? chosen : null;
  return [
    part('header', [view.id, view.title, view.facts, view.actions, prediction], () =>
      header(view, prediction),
    ),
    statusPart(view.status),
    ...reportParts(view, chosen, (index) => selectPrediction(index) && onChoose?.(index)),
  ];
}
