/** The box in a review's diff that says what a note after a line has no room for. */
import * as vscode from 'vscode';
import { abbreviate, capitalized } from '../../core/format';
import { printable } from '../../core/printable';
import { bold, mono } from '../../document/blocks';
import { codeBlock, inlineMarkdown, markdownBlocks } from '../../document/markdown-text';
import type { Review } from '../../review/format';
import { claimLine, inputText } from '../../review/report/words';

export interface Card {
  heading: string;
  review?: Review;
  /** Sentences that come first, such as why there is no review. */
  said: string[];
  /** By its title, each command with its arguments. */
  links: Record<string, [command: string, ...args: (string | number)[]]>;
}

const MOST = { inputChars: 600, valueChars: 160 };

function reviewParts(review: Review): (string | false)[] {
  const { finding } = review.behaviour;
  const calls = finding?.input ? [...finding.earlier, finding.input].map(inputText).join('\n') : '';
  const value = (text: string) => mono(abbreviate(text, MOST.valueChars));
  return [
    calls !== '' &&
      codeBlock(
        calls.length > MOST.inputChars ? `${calls.slice(0, MOST.inputChars)}…` : calls,
        review.language,
      ),
    ...(finding?.differences ?? []).map(({ where, old, new: next }) =>
      inlineMarkdown([
        bold(abbreviate(where, 60)),
        ': original ',
        value(old),
        ', new ',
        value(next),
      ]),
    ),
    ...(review.behaviour.accepted ?? []).map(({ by }) => inlineMarkdown(['Accepted: ', value(by)])),
    ...review.claims.map((claim) =>
      inlineMarkdown([
        bold(claim.model),
        `: ${claimLine(claim, review)}.`,
        claim.reason && ` “${abbreviate(claim.reason, 200)}”`,
      ]),
    ),
  ];
}

function bodyOf({ review, said, links }: Card): vscode.MarkdownString {
  const body = new vscode.MarkdownString(
    markdownBlocks(
      ...said.map((sentence) => inlineMarkdown(capitalized(sentence))),
      ...(review ? reviewParts(review) : []),
      Object.entries(links)
        .map(
          ([title, [command, ...args]]) =>
            `[${title}](command:${command}?${encodeURIComponent(JSON.stringify(args))})`,
        )
        .join(' · '),
    ),
  );
  body.isTrusted = { enabledCommands: Object.values(links).map(([command]) => command) };
  return body;
}

/** A comment is the one thing that an extension can put between lines, where its text wraps. */
export class Cards implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController('foretrace', 'Foretrace');
  private readonly threads = new Map<string, vscode.CommentThread>();
  private readonly listener = vscode.workspace.onDidCloseTextDocument(({ uri }) =>
    this.remove(uri),
  );

  /** It stands above `line`. A document has at most one. */
  show(uri: vscode.Uri, line: number, card: Card): void {
    this.remove(uri);
    const above = new vscode.Position(Math.max(0, line - 2), 0);
    const comment = {
      body: bodyOf(card),
      mode: vscode.CommentMode.Preview,
      author: { name: 'Foretrace' },
    };
    const thread = this.controller.createCommentThread(uri, new vscode.Range(above, above), [
      comment,
    ]);
    if (line === 1) thread.range = undefined;
    thread.label = printable(card.heading);
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    this.threads.set(String(uri), thread);
  }

  remove(uri: vscode.Uri): void {
    this.threads.get(String(uri))?.dispose();
    this.threads.delete(String(uri));
  }

  dispose(): void {
    this.listener.dispose();
    this.controller.dispose();
  }
}
