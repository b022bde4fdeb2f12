import path from 'node:path';
import * as vscode from 'vscode';
import { abbreviate } from '../../core/format';
import { printable } from '../../core/printable';
import { languageOf } from '../../languages/registry';
import { bold, mono } from '../../document/blocks';
import { fittedHover, type HoverPart } from '../../document/hover';
import { heatMarks, type HotMark } from '../../review/report/diff-view';
import { formatShare, markText } from '../../document/words';
import { diffMarks, NEARBY_LINES, verdictLine, type DiffMark } from '../../review/report/marks';
import { reviewDocument } from '../../review/report/document';
import type { ReviewedFunction } from '../../review/changes/format';
import { SIDES, type Both, type Review } from '../../review/format';
import { changedFunctions } from '../../review/versions/changes';
import type { FilePair } from '../../review/versions/types';
import { NOTE_KINDS } from '../../check/report/overlay/notes';
import { colour, createStyles } from '../overlay/styles';
import { READ_ONLY_SCHEME, readOnlyDocument, withEnding } from '../read-only';
import { Cards, type Card } from './card';

export interface DiffView {
  /** Views with the same id and file share a tab. */
  id: string;
  pair: FilePair;
  labels: Both<string>;
  review?: Review;
  /** For the tab. */
  verdict?: string;
  /** The one of the file's changes that it is about. */
  part?: Pick<ReviewedFunction, 'name' | 'lines'>;
  line?: number;
  card?: Card;
  /** Its tab gives way to that of the next row. */
  isInList?: boolean;
}

const FOLDERS: Both<string> = { old: '/Original/', new: '/New version/' };

/** The id of the view that has this document. */
export const viewIdOf = (uri: vscode.Uri): string | undefined =>
  uri.scheme === READ_ONLY_SCHEME && SIDES.some((side) => uri.path.startsWith(FOLDERS[side]))
    ? uri.query
    : undefined;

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
  private readonly cards = new Cards();

  /** Gives the new version's document, and the line at which the cursor is put. */
  async show(view: DiffView): Promise<{ uri: vscode.Uri; line: number }> {
    const { id, pair, labels, review, part, card } = view;
    const [old, next] = SIDES.map((side) =>
      readOnlyDocument(FOLDERS[side] + withEnding(pair.file[side]), pair.text[side], id),
    );
    const isNext = (uri: vscode.Uri): boolean => String(uri) === String(next);
    const functions = changedFunctions(pair, await languageOf(pair.file.new).syntax());
    const own = functions.filter((one) => (part ? one.name === part.name : one.old && one.new));
    const tops = SIDES.map((side) =>
      verdictLine(
        pair,
        side,
        [...own.map((one) => one[side]?.line), part?.lines[side]?.start].flatMap(
          (line) => line ?? [],
        ),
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

    // A tab keeps the title that it was opened with.
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const open = tabs.filter(
      ({ input }) => input instanceof vscode.TabInputTextDiff && isNext(input.modified),
    );
    const name = path.posix.basename(pair.file.old);
    const title = printable(
      view.verdict
        ? `${part?.name ?? name}: ${view.verdict}`
        : `${labels.old === name ? name : `${name}: ${labels.old}`} ↔ ${labels.new}`,
    );
    const viewColumn = open[0]?.group.viewColumn;
    await vscode.window.tabGroups.close(
      open.filter(({ label }) => label !== title),
      true,
    );
    const { line = tops[1]! } = view;
    const at = new vscode.Position(line - 1, 0);
    await vscode.commands.executeCommand('vscode.diff', old, next, title, {
      viewColumn,
      // Without one, the editor goes to the file's first change once it has compared the two.
      selection: new vscode.Range(at, at),
      preview: view.isInList ?? false,
    });
    const editor = vscode.window.visibleTextEditors.find(({ document }) => isNext(document.uri));
    if (editor) {
      editor.selection = new vscode.Selection(at, at);
      const above = at.with(Math.max(0, at.line - NEARBY_LINES - 1));
      editor.revealRange(new vscode.Range(above, above), vscode.TextEditorRevealType.AtTop);
    }
    if (card) this.cards.show(next!, own[0]?.new?.startLine ?? tops[1]!, card);
    else this.cards.remove(next!);
    this.draw();
    return { uri: next!, line };
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      if (viewIdOf(editor.document.uri) === undefined) continue;
      const shown = this.marks.get(editor.document.uri.toString());
      const drawn = shown && decorationsFor(editor.document, shown);
      for (const [name, style] of this.styles) editor.setDecorations(style, drawn?.get(name) ?? []);
    }
  }

  dispose(): void {
    for (const owned of [this.listener, this.cards, ...this.styles.values()]) owned.dispose();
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
    add(NOTE_KINDS[place] ?? 'headline', end, { renderOptions: { after }, hoverMessage: hover });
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

/** The verdict, and the first things that differ. The report has the rest. */
function hoverOf(review: Review): vscode.MarkdownString {
  const { mark, text, more } = reviewDocument(review).headline!;
  const { input, differences = [] } = review.behaviour.finding ?? {};
  const parts: HoverPart[] = [
    { rank: 0, text: [bold(markText(mark)), `: ${abbreviate(text, 240)}`] },
    ...(input ? [{ rank: 1, text: mono(abbreviate(input.call, 180)) }] : []),
    ...differences.map((each) => ({ rank: 1, row: [each.where, each.old, each.new] })),
    ...[...more, ...review.notes.map((note) => note.text)].map((text) => ({ rank: 2, text })),
  ];
  return new vscode.MarkdownString(fittedHover(parts, ['', 'Original', 'New']));
}
