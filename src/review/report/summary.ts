import { blocksOf, prose } from '../../document/blocks';
import { renderPlain } from '../../document/terminal';
import type { Review } from '../format';
import { reviewDocument } from './document';
import { headline, isUntimed } from './words';

/** A review as plain text, for an agent or a log. The first line has the verdict. */
export function reviewSummary(review: Review): string {
  const { title, facts, blocks, ...doc } = reviewDocument(review);
  const caution = !review.behaviour.finding && 'Finding no difference is evidence, not proof.';
  return renderPlain({
    ...doc,
    title: `${headline(review)}${isUntimed(review) ? '' : ` (${review.verdict})`}`,
    facts: [['Compared: ', title], ...facts],
    headline: undefined,
    blocks: blocksOf(prose(caution), blocks),
  });
}
