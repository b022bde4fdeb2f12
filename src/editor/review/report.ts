import * as vscode from 'vscode';
import { renderMarkdown } from '../../document/markdown';
import { PageMessage } from '../../document/messages';
import type { FileKind } from '../../results/kind';
import { acceptableIn } from '../../review/behaviour/accepted-file';
import type { Review } from '../../review/format';
import { REVIEW } from '../../review/kind';
import type { EditorContext } from '../context';
import type { Controls, Opened } from '../results/viewer';
import { saveResultAs } from '../save-as';
import { acceptDifference } from './accept';
import { reviewAtSizes, reviewWithCall } from './commands';
import { canApply, sessionOf } from './session';

/** A report's own buttons, and those that every review has. `reveal` goes to a line of a diff. */
export function withActions<Result>(
  kind: FileKind<Result>,
  result: Result,
  own: Record<string, () => Promise<void>>,
  reveal: (file: string, line: number) => unknown,
): Controls {
  const actions: typeof own = {
    ...own,
    'Copy as Markdown': async () => {
      await vscode.env.clipboard.writeText(renderMarkdown(kind.toDocument(result)));
      vscode.window.setStatusBarMessage('Foretrace copied the review.', 4000);
    },
    'Save…': () => saveResultAs(kind, result),
  };
  return {
    actions: Object.keys(actions).map((label, at) => ({ id: label, label, primary: at === 0 })),
    receive(posted) {
      const message = PageMessage.parse(posted);
      if (message.type === 'reveal') return reveal(message.file, message.line);
      return message.type === 'action' && Object.hasOwn(actions, message.id)
        ? actions[message.id]!()
        : undefined;
    },
  };
}

/** Only a review that this window made can be applied or run again. */
export function controls(context: EditorContext, { result: review }: Opened<Review>): Controls {
  const session = sessionOf(context);
  const change = session.changeOf(review);
  const isSafe = review.verdict !== 'behaviour-changed';
  const actions: Record<string, () => Promise<void>> = {
    ...(change && canApply(change) && isSafe && { Apply: () => session.apply(change) }),
    'Show diff': () => session.showDiff(review),
    ...(change && {
      'Another call…': () => reviewWithCall(context, change.view.id),
      ...(isSafe && { 'Several sizes…': () => reviewAtSizes(context, change.view.id) }),
      ...(acceptableIn(review).length > 0 && {
        'Accept the difference': () => acceptDifference(context, change.view.id),
      }),
    }),
  };
  return withActions(REVIEW, review, actions, (file, line) => session.showDiff(review, file, line));
}
