import * as vscode from 'vscode';
import type { Source } from '../../core/outline';
import type { Run } from '../../core/run';
import { Anchors } from '../../check/report/overlay/anchors';
import type { EditorContext } from '../context';
import { cellAt, codeIn } from '../notebook/cells';
import { READ_ONLY_SCHEME } from '../read-only';
import { sourceIn } from '../run-documents';
import { CELL_SCHEME } from '../ui';

/** A document that holds one of the current run's sources. */
export interface Placement {
  source: Source;
  /** Some file of the run has been edited since, so its marks may no longer be true. */
  stale: boolean;
  /** Where a line of the source is now, both from 1, or null if it has changed. */
  lineNow: (line: number) => number | null;
}

/** Follows the current run's sources through the user's edits. */
class Placements {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private run: Run | undefined;
  private tracked = new WeakMap<vscode.TextDocument, { source: Source; anchors: Anchors } | null>();

  constructor(private readonly context: EditorContext) {
    context.own(
      this.changed,
      vscode.workspace.onDidChangeTextDocument((event) => this.follow(event)),
      vscode.workspace.onDidOpenTextDocument((document) => this.notice(document)),
      vscode.workspace.onDidOpenNotebookDocument(() => this.changed.fire()),
      vscode.workspace.onDidChangeNotebookDocument((event) => this.followCells(event)),
      context.current.onDidChange(() => this.refresh()),
    );
    this.refresh();
  }

  of(document: vscode.TextDocument): Placement | undefined {
    this.refresh();
    const { source, anchors } = this.track(document) ?? {};
    if (!source || !anchors) return undefined;
    const cellLines = cellAt(document.uri) && codeIn(document).split('\n');
    const textAt = (line: number): string | undefined =>
      line > document.lineCount
        ? undefined
        : (cellLines?.[line - 1] ?? document.lineAt(line - 1).text);
    const isChanged = this.context.current.required().changed.length > 0;
    return {
      source,
      stale: isChanged && document.uri.scheme !== READ_ONLY_SCHEME,
      lineNow: (line) => anchors.lineNow(line, textAt),
    };
  }

  private refresh(): void {
    const [before, run] = [this.run, this.context.current.run];
    this.run = run;
    if (before?.id === run?.id && before?.sources.length === run?.sources.length) return;
    this.tracked = new WeakMap();
    for (const document of vscode.workspace.textDocuments) this.track(document);
  }

  private track(document: vscode.TextDocument): { source: Source; anchors: Anchors } | null {
    let entry = this.tracked.get(document);
    if (entry !== undefined) return entry;
    const source = this.run && sourceIn(this.run, document);
    entry = source ? { source, anchors: new Anchors(source, codeIn(document)) } : null;
    // A cell's document opens before its notebook has it.
    if (entry || document.uri.scheme !== CELL_SCHEME) this.tracked.set(document, entry);
    return entry;
  }

  private notice(document: vscode.TextDocument): void {
    if (this.track(document)) this.changed.fire();
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const entry = this.tracked.get(document);
    if (!entry || contentChanges.length === 0) return;
    // A formatter or a checkout replaces everything at once, which says nothing of what moved.
    const isRewrite = contentChanges.some(
      ({ rangeLength }) => rangeLength >= entry.source.text.length * 0.9,
    );
    const code = codeIn(document);
    if (code === entry.source.text || isRewrite) entry.anchors.locateIn(code);
    else for (const change of contentChanges) entry.anchors.apply(change);
    this.changed.fire();
  }

  /** Any cell that ran counts, whether or not it took a step. Outputs do not. */
  private followCells({ contentChanges, cellChanges }: vscode.NotebookDocumentChangeEvent): void {
    const isEdit = cellChanges.some(({ document, metadata }) => document ?? metadata);
    if (this.run?.target.cells && (contentChanges.length > 0 || isEdit)) this.changed.fire();
  }
}

let placements: Placements | undefined;

/** Shared by the marks, the hovers and the lenses, so that they always agree. */
export const placementsOf = (context: EditorContext): Placements =>
  (placements ??= new Placements(context));
