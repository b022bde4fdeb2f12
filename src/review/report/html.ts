import { abbreviate } from '../../core/format';
import type { Review } from '../format';
import { htmlShell } from '../../document/html';
import { reviewView, type ReviewView } from './view';

/** What the page posts to the editor. `file` is an index into the review's files. */
export type ReviewPageMessage =
  { type: 'ready' } | { type: 'action'; id: string } | { type: 'line'; file: number; line: number };

/** The review as one self-contained file, which is also the editor's webview. */
export function renderReviewHtml(review: Review, actions: ReviewView['actions'] = []): string {
  const view = reviewView(review, actions);
  return htmlShell({
    page: 'review',
    title: `Review of ${abbreviate(view.title, 80)} · Foretrace`,
    view,
  });
}
