import { printable } from '../../core/printable';
import type { Review } from '../format';
import { reviewView, type TimingView } from './view';
import { isUntimed } from './words';

const MOST = { cases: 8, unreached: 10 };

/** A review in a few lines of plain text, for an agent or a log. */
export function reviewSummary(review: Review): string {
  const view = reviewView(review);
  const { finding, rejected, unreached } = view;
  const timing = (name: string, one: TimingView | null): string[] =>
    one ? [`${name} ${one.seconds.old} → ${one.seconds.new}, ${one.text}`] : [];
  const lines = [
    `${view.verdict.text}: ${view.detail}${isUntimed(review) ? '' : ` (${review.verdict})`}`,
    `Compared: ${[view.title, ...view.facts].join(' · ')}`,
    // Before anything long, since the end of the text may be cut.
    ...view.notes.map((text) => `Note: ${text}`),
    !finding && `Behaviour: ${view.behaviour.text}. That is evidence, not proof.`,
    finding?.caption && `${finding.caption}:\n${finding.input}`,
    ...(finding?.differences.map(
      ({ where, old, new: next }) => `${where}: original ${old}; new ${next}`,
    ) ?? []),
    finding?.test && `As a test:\n${finding.test.trimEnd()}`,
    rejected?.example &&
      `${rejected.text} ${rejected.example.input}: original ${rejected.example.difference.old}; new ${rejected.example.difference.new}`,
    unreached.length > 0 &&
      `Changed lines that no input reached: ${unreached
        .slice(0, MOST.unreached)
        .map(({ file, line }) => `${file}:${line}`)
        .join(', ')}`,
    ...view.cases.slice(0, MOST.cases).map(({ label, mark, first, steady, memory }) => {
      const figures = [
        ...timing('first call', first),
        ...timing('warm', steady),
        ...(memory ? [`memory ${memory.old} → ${memory.new}`] : []),
      ];
      return `${label}: ${mark.text}; ${figures.join('; ')}`;
    }),
    ...view.growth.flatMap(({ sentences }) => sentences),
    ...view.claims.map(({ model, line }) => `${model}: ${line}`),
  ];
  return printable(lines.filter(Boolean).join('\n'));
}
