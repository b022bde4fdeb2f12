/** Takes a difference as meant, so that the review goes on to the timing. */
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { abbreviate } from '../../core/format';
import { acceptableIn, acceptDifferences } from '../../review/behaviour/accepted-file';
import type { Review } from '../../review/format';
import type { EditorContext } from '../context';
import { withoutIcons } from '../plain-text';
import { sessionOf } from './session';

/** A value that differs for one input mostly differs for others, so the user says how far to go. */
async function pickAccepted(review: Review): Promise<string[] | undefined> {
  const { differences, input } = review.behaviour.finding!;
  const exact = acceptableIn(review);
  const wide = differences.flatMap(({ id, pattern }) => pattern ?? id ?? []);
  if (wide.every((one) => exact.includes(one))) return exact;
  const items = [
    { label: 'On every input', description: 'this is then not compared at all', ids: wide },
    {
      label: withoutIcons(`Only for ${abbreviate(input?.call ?? 'this input', 60)}`),
      description: 'the search goes on',
      ids: exact,
    },
  ].map((item) => ({ ...item, detail: withoutIcons(item.ids.join('; ')) }));
  return (await vscode.window.showQuickPick(items, { title: 'Accept the difference' }))?.ids;
}

export async function acceptDifference(context: EditorContext, from?: unknown): Promise<void> {
  const session = sessionOf(context);
  const change = session.required(from);
  if (!change.result || acceptableIn(change.result).length === 0)
    throw new InputError(
      'not-ready',
      'This review has no difference that can be accepted.',
      'A version that does not load has to be mended first.',
    );
  const ids = await pickAccepted(change.result);
  if (!ids) return;
  change.accept = [...(change.accept ?? []), ...ids];
  await session.run(change);
}

/** Writes what was accepted to the project's file, and shows that file. */
export async function keepAccepted(context: EditorContext, from?: unknown): Promise<void> {
  const { result, accept: ids } = sessionOf(context).required(from);
  if (!result || !ids) return;
  await vscode.window.showTextDocument(vscode.Uri.file(acceptDifferences(result, { ids })));
}
