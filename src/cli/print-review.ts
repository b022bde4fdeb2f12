import { REVIEW_EXTENSION, type Review } from '../review/format';
import type { OutputFlags } from './flags';
import { printerOf } from './printer';

export function reviewPrinter(flags: OutputFlags): (review: Review) => Promise<void> {
  return printerOf<Review>(flags, {
    extension: REVIEW_EXTENSION,
    terminal: async (review, options) =>
      (await import('../review/report/terminal')).renderReviewTerminal(review, options),
    markdown: async (review) =>
      (await import('../review/report/markdown')).renderReviewMarkdown(review),
    html: async (review) => (await import('../review/report/html')).renderReviewHtml(review),
  });
}
