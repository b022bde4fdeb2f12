/** The Review view, which lists the functions of a change or the versions that a model tried. */
import * as vscode from 'vscode';
import { printable } from '../../core/printable';
import type { Mark, Tone } from '../../document/words';
import type { EditorContext } from '../context';
import { colour } from '../overlay/styles';
import { setContext } from '../ui';

export interface Row {
  /** Unique in its list, and the same from one update to the next. */
  id: string;
  label: string;
  description?: string;
  tooltip?: string;
  /** A verdict, an icon's name, or the file that the row stands for. */
  icon: Mark | string | vscode.Uri;
  open?: () => Promise<void>;
  children?: Row[];
}

const [VIEW, OPEN] = ['foretrace.reviewed', 'foretrace.openReviewed'];

/** By a verdict's glyph, so that no row differs from another only in colour. */
const ICONS: Record<string, string> = {
  '▲': 'triangle-up',
  '▼': 'triangle-down',
  '=': 'pass',
  '≠': 'warning',
  '✗': 'error',
};

const colourOf = (tone: Tone): vscode.ThemeColor => colour(tone === 'neutral' ? 'note' : tone);

function itemFor({ id, label, description, tooltip, icon, open, children }: Row): vscode.TreeItem {
  const { Expanded, None } = vscode.TreeItemCollapsibleState;
  return {
    id,
    label: printable(label),
    description: description && printable(description),
    tooltip: tooltip && printable(tooltip),
    collapsibleState: children ? Expanded : None,
    command: open && { title: 'Show', command: OPEN, arguments: [id] },
    ...(icon instanceof vscode.Uri
      ? { resourceUri: icon, iconPath: vscode.ThemeIcon.File }
      : typeof icon === 'string'
        ? { iconPath: new vscode.ThemeIcon(icon) }
        : { iconPath: new vscode.ThemeIcon(ICONS[icon.glyph] ?? 'question', colourOf(icon.tone)) }),
  };
}

/** What one job shows in the view. It does nothing once a later job has begun. */
export interface Listing {
  update(rows: Row[], message: string, description?: string): void;
  /** Gives the view a button for the report on all of its rows. */
  offerReport(show: () => Promise<void>): void;
  /** Selects a row, and opens it. */
  open(id: string): Promise<void>;
  /** The user has opened a row, and is not to be taken away from it. */
  readonly wasOpened: boolean;
}

export class ReviewList {
  showReport: (() => Promise<void>) | undefined;
  private rows: Row[] = [];
  private latest: { wasOpened: boolean } | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view = vscode.window.createTreeView<Row>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: this.changed.event,
      getChildren: (parent) => (parent ? parent.children : this.rows),
      getParent: ({ id }) => this.rows.find((row) => row.children?.some((one) => one.id === id)),
      getTreeItem: itemFor,
    },
  });

  constructor(context: EditorContext) {
    context.own(this.view, this.changed);
    context.command(OPEN, (id: string) => {
      this.latest!.wasOpened = true;
      return this.find(id)?.open?.();
    });
  }

  async begin(): Promise<Listing> {
    const listing = {
      wasOpened: false,
      update: (rows: Row[], message: string, description = ''): void => {
        if (this.latest !== listing) return;
        this.rows = rows;
        // A view that has its side bar to itself shows no description.
        this.view.message = printable(description ? `${message} (${description})` : message);
        this.changed.fire();
      },
      offerReport: (show: () => Promise<void>): void => {
        if (this.latest !== listing) return;
        this.showReport = show;
        void setContext({ hasBranchReport: true });
      },
      open: async (id: string): Promise<void> => {
        const row = this.latest === listing && this.find(id);
        if (!row) return;
        if (this.view.visible) await this.view.reveal(row);
        await row.open?.();
      },
    };
    this.latest = listing;
    listing.update([], '');
    this.showReport = undefined;
    await setContext({ hasReviewList: true, hasBranchReport: false });
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    return listing;
  }

  private find(id: string): Row | undefined {
    return this.rows.flatMap((row) => [row, ...(row.children ?? [])]).find((row) => row.id === id);
  }
}
