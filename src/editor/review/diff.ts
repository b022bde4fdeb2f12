import path from 'node:path';
import * as vscode from 'vscode';
import { printable } from '../../core/printable';
import { languageOf } from '../../languages/registry';
import { renderMarkdown } from '../../document/markdown';
import { heatMarks, type HotMark } from '../../review/report/diff-view';
import { formatShare } from '../../document/words';
import { diffMarks, NEARBY_LINES, verdictLine, type DiffMark } from '../../review/report/marks';
import { reviewDocument } from '../../review/report/document';
import { verdictMark } from '../../review/report/words';
import { SIDES, type Both, type Review } from '../../review/format';
import { changedFunctions } from '../../review/versions/changes';
import type { FilePair } from '../../review/versions/types';
import { colour, createStyles, TEXT_STYLES } from '../overlay/styles';
import { readOnlyDocument, withEnding } from '../read-only';
import { setContext } from '../ui';

interface Shown {
  marks: DiffMark[];
  heat: Map<number, HotMark>;
  hover: vscode.MarkdownString;
}

/** Shares stand before the code, because the end of a long line is out of sight in half an editor. */
const SHARE_COLUMN: vscode.ThemableDecorationAttachmentRenderOptions = {
  width: '4ch',
  margin: '0 1ch 0 0',
  color: colour('hot'),
  fontWeight: '600',
  textDecoration: 'none; text-align: right',
};

/**
 * The diff editor of a review. Both sides are copies of what ran, so no later edit can put a
 * mark on the wrong line.
 */
export class ReviewDiff implements vscode.Disposable {
  private readonly styles = createStyles().set(
    'share',
    vscode.window.createTextEditorDecorationType({ before: SHARE_COLUMN }),
  );
  /** By the document's address. */
  private readonly marks = new Map<string, Shown>();
  private readonly listener = vscode.window.onDidChangeVisibleTextEditors(() => this.draw());
  /** Of the latest change's documents, which alone get its buttons. */
  private readonly paths = new Set<string>();
  private shown = Date.now();

  /** Whatever is shown next is another change, in tabs of its own. */
  begin(): void {
    this.shown++;
    this.paths.clear();
  }

  /** `isEarlier`: the review is not that of the latest change, so its diff is only to be read. */
  async show(
    pair: FilePair,
    labels: Both<string>,
    { review, line, isEarlier }: { review?: Review; line?: number; isEarlier?: boolean } = {},
  ): Promise<void> {
    const id = review && isEarlier ? review.createdAt.replace(/\D/g, '') : this.shown;
    const [old, next] = SIDES.map((side) =>
      readOnlyDocument(`/review/${id}/${side}/${withEnding(pair.file[side])}`, pair.text[side]),
    );
    const functions = changedFunctions(pair, await languageOf(pair.file.new).syntax());
    const tops = SIDES.map((side) =>
      verdictLine(
        pair,
        side,
        functions.flatMap((one) => (one.old && one.new ? one[side]!.line : [])),
      ),
    );
    const file = review?.files.find((one) => one.file.new === pair.file.new);
    for (const [at, side] of SIDES.entries()) {
      const address = [old, next][at]!.toString();
      if (!review || !file) this.marks.delete(address);
      else
        this.marks.set(address, {
          marks: diffMarks(review, file, side, tops[at]!),
          heat: heatMarks(review, file, side),
          hover: hoverOf(review),
        });
    }

    if (!isEarlier) this.paths.add(next!.path).add(next!.fsPath);
    await setContext({ reviewedPaths: [...this.paths] });
    // A tab keeps the title that it was opened with.
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const open = tabs.filter(
      ({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.path === next!.path,
    );
    const name = path.posix.basename(pair.file.old);
    const title = printable(
      review
        ? `${name}: ${verdictMark(review).text}`
        : `${labels.old === name ? name : `${name}: ${labels.old}`} ↔ ${labels.new}`,
    );
    const viewColumn = open[0]?.group.viewColumn;
    await vscode.window.tabGroups.close(
      open.filter(({ label }) => label !== title),
      true,
    );
    await vscode.commands.executeCommand('vscode.diff', old, next, title, {
      viewColumn,
      preview: false,
    });
    const editor = vscode.window.visibleTextEditors.find(
      ({ document }) => document.uri.path === next!.path,
    );
    if (editor) {
      const at = new vscode.Position((line ?? tops[1]!) - 1, 0);
      editor.selection = new vscode.Selection(at, at);
      const above = at.with(Math.max(0, at.line - NEARBY_LINES - 1));
      editor.revealRange(new vscode.Range(above, above), vscode.TextEditorRevealType.AtTop);
    }
    this.draw();
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      if (!editor.document.uri.path.startsWith('/review/')) continue;
      const shown = this.marks.get(editor.document.uri.toString());
      const drawn = shown && decorationsFor(editor.document, shown);
      for (const [name, style] of this.styles) editor.setDecorations(style, drawn?.get(name) ?? []);
    }
  }

  dispose(): void {
    for (const owned of [this.listener, ...this.styles.values()]) owned.dispose();
  }
}

function decorationsFor(
  document: vscode.TextDocument,
  { marks, heat, hover }: Shown,
): Map<string, vscode.DecorationOptions[]> {
  const drawn = new Map<string, vscode.DecorationOptions[]>();
  const add = (
    style: string,
    at: vscode.Position,
    options?: Partial<vscode.DecorationOptions>,
  ): void => {
    if (!drawn.has(style)) drawn.set(style, []);
    drawn.get(style)!.push({ range: new vscode.Range(at, at), ...options });
  };
  for (const [index, { line, text, tone }] of marks.entries()) {
    const place = marks.slice(0, index).filter((other) => other.line === line).length;
    const after = {
      contentText: printable(text),
      color: colour(tone === 'neutral' ? 'note' : tone),
      fontWeight: index === 0 ? '600' : undefined,
    };
    const { end } = document.lineAt(Math.min(line, document.lineCount) - 1).range;
    add(TEXT_STYLES[place] ?? 'headline', end, { renderOptions: { after }, hoverMessage: hover });
  }
  for (let line = 1; heat.size > 0 && line <= document.lineCount; line++) {
    const [start, hot] = [new vscode.Position(line - 1, 0), heat.get(line)];
    const before = { contentText: hot ? formatShare(hot.share) : '\u00a0' };
    add('share', start, {
      renderOptions: { before },
      hoverMessage: hot && `Of this version's time: ${hot.text}`,
    });
    for (let level = 1; level <= (hot?.level ?? 0); level++) add(`heat ${level}`, start);
  }
  return drawn;
}

/** The review, less what would make a hover long. */
function hoverOf(review: Review): vscode.MarkdownString {
  const { behaviour, cases } = review;
  const brief: Review = {
    ...review,
    behaviour: { ...behaviour, finding: behaviour.finding && { ...behaviour.finding, test: null } },
    cases: cases.slice(0, 4),
    growth: [],
    heatCase: null,
  };
  return new vscode.MarkdownString(renderMarkdown(reviewDocument(brief)));
}
