import * as vscode from 'vscode';
import * as z from 'zod';
import { InputError } from '../../core/errors';
import type { Review } from '../../review/format';
import { REVIEW } from '../../review/kind';
import type { ReviewPageMessage } from '../../review/report/html';
import type { Controls } from '../results/results';
import { saveResultAs } from '../save-as';
import type { Session } from './session';

const Message: z.ZodType<ReviewPageMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('action'), id: z.string() }),
  z.object({ type: z.literal('line'), file: z.int(), line: z.int().min(1) }),
]);

/** Only the latest review can be applied or run again. */
export function controls(session: Session, review: Review): Controls {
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
      await vscode.env.clipboard.writeText(await REVIEW.markdown(review));
      vscode.window.setStatusBarMessage('Foretrace copied the review.', 4000);
    },
    'Save…': () => saveResultAs(REVIEW, review),
  };
  return {
    actions: Object.keys(actions).map((label) => ({ id: label, label })),
    receive(posted) {
      const message = Message.parse(posted);
      if (message.type === 'line') return session.showDiff(review, message.file, message.line);
      return message.type === 'action' && Object.hasOwn(actions, message.id)
        ? actions[message.id]!()
        : undefined;
    },
  };
}
