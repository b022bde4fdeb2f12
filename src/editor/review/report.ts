import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { InputError } from '../../core/errors';
import { writeWhole } from '../../host/files';
import { renderReviewHtml, type ReviewPageMessage } from '../../review/report/html';
import { renderReviewMarkdown } from '../../review/report/markdown';
import { REVIEW_EXTENSION, type Review } from '../../review/format';
import { readReview } from '../../review/review-file';
import type { EditorContext } from '../context';
import { errorPage, PAGE_OPTIONS } from '../page';
import { asMarkdown, asPage, saveAs } from '../save-as';
import { workspaceStorage } from '../storage';
import type { Session } from './session';

const VIEW_TYPE = 'foretrace.review';
const KEPT_REVIEWS = 30;

const Message: z.ZodType<ReviewPageMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('action'), id: z.string() }),
  z.object({ type: z.literal('line'), file: z.int(), line: z.int().min(1) }),
]);

const fileNameOf = ({ files }: Review): string =>
  path.posix.parse(files[0]!.file.old).name + REVIEW_EXTENSION;

/** The report is a saved review, kept outside the project, so that its tab outlives the window. */
export async function keepAndOpen({ extension }: EditorContext, review: Review): Promise<void> {
  const folder = vscode.Uri.file(workspaceStorage(extension, 'reviews'));
  const uri = vscode.Uri.joinPath(folder, review.createdAt.replace(/\D/g, ''), fileNameOf(review));
  writeWhole(uri.fsPath, JSON.stringify(review));
  const kept = (await vscode.workspace.fs.readDirectory(folder)).map(([name]) => name).sort();
  for (const name of kept.slice(0, -KEPT_REVIEWS))
    await vscode.workspace.fs.delete(vscode.Uri.joinPath(folder, name), { recursive: true });
  await vscode.commands.executeCommand('vscode.openWith', uri, VIEW_TYPE, { preview: false });
}

/** It only reads: nothing in the file is run. Only the latest review can be applied or run again. */
export function drawReview(
  context: EditorContext,
  uri: vscode.Uri,
  { webview }: vscode.WebviewPanel,
  session: Session,
): void {
  let review: Review;
  try {
    review = readReview(uri.fsPath);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    webview.html = errorPage('This review cannot be opened', error);
    return;
  }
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
      await vscode.env.clipboard.writeText(renderReviewMarkdown(review));
      vscode.window.setStatusBarMessage('Foretrace copied the review.', 4000);
    },
    'Save…': () => saveReviewAs(review),
  };
  webview.options = PAGE_OPTIONS;
  webview.html = renderReviewHtml(
    review,
    Object.keys(actions).map((label) => ({ id: label, label })),
  );
  webview.onDidReceiveMessage((data) =>
    context.work.guard(() => {
      const message = Message.parse(data);
      if (message.type === 'line') return session.showDiff(review, message.file, message.line);
      return message.type === 'action' && Object.hasOwn(actions, message.id)
        ? actions[message.id]!()
        : undefined;
    }),
  );
}

export function saveReviewAs(review: Review): Promise<void> {
  const title = `Save the review, with both versions, as ${REVIEW_EXTENSION}, .html or .md`;
  return saveAs(title, fileNameOf(review), [
    { label: 'Saved review', extension: REVIEW_EXTENSION, render: () => JSON.stringify(review) },
    asPage(() => renderReviewHtml(review)),
    asMarkdown(() => renderReviewMarkdown(review)),
  ]);
}
