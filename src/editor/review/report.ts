import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { renderMarkdown } from '../../document/markdown';
import { PageMessage } from '../../document/messages';
import type { Review } from '../../review/format';
import { REVIEW } from '../../review/kind';
import type { EditorContext } from '../context';
import type { Controls, Opened } from '../results/viewer';
import { saveResultAs } from '../save-as';
import { sessionOf } from './session';

/** Only the latest review can be applied or run again. */
export function controls(context: EditorContext, { result: review }: Opened<Review>): Controls {
  const session = sessionOf(context);
  const ofLatest = (action: () => Promise<void>) => (): Promise<void> => {
    if (session.isLatest(review)) return action();
    throw new InputError(
      'out-of-date',
      'This is not the latest review.',
      'Review the change again.',
    );
  };
  const apply = { Apply: ofLatest(() => session.apply()) };
  const isSafe = review.verdict !== 'behaviour-changed';
  const actions: Record<string, () => Promise<void>> = {
    ...(session.isLatest(review) && session.canApply && isSafe && apply),
    'Show diff': () => session.showDiff(review),
    ...(session.isLatest(review) && {
      'Another call…': ofLatest(() => session.runOtherCall()),
      ...(isSafe && { 'Several sizes…': ofLatest(() => session.runAtSizes()) }),
    }),
    'Copy as Markdown': async () => {
      await vscode.env.clipboard.writeText(renderMarkdown(REVIEW.toDocument(review)));
      vscode.window.setStatusBarMessage('Foretrace copied the review.', 4000);
    },
    'Save…': () => saveResultAs(REVIEW, review),
  };
  return {
    actions: Object.keys(actions).map((label, at) => ({ id: label, label, primary: at === 0 })),
    receive(posted) {
      const message = PageMessage.parse(posted);
      if (message.type === 'reveal') return session.showDiff(review, message.file, message.line);
      return message.type === 'action' && Object.hasOwn(actions, message.id)
        ? actions[message.id]!()
        : undefined;
    },
  };
}
