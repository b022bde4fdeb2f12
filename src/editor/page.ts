import * as vscode from 'vscode';
import type { EditorContext } from './context';

export interface PageOptions {
  /** Such as `foretrace.report`. */
  id: string;
  /** What the page's script posts. It is unchecked, so parse it. Errors are shown to the user. */
  onMessage?: (message: unknown) => unknown;
}

export const GALLERY = 'foretrace.gallery';

/** A page holds all that it needs, so it may read no file. */
export const PAGE_OPTIONS = { enableScripts: true, localResourceRoots: [] };

/** The column for a new page. A reload leaves empty the one that had a page, so that is used first. */
export const beside = (): vscode.ViewColumn =>
  vscode.window.tabGroups.all.find(({ tabs }, index) => index > 0 && tabs.length === 0)
    ?.viewColumn ?? vscode.ViewColumn.Beside;

/**
 * Takes a page out of the first column, where code has just opened over it. Any sooner, that column
 * might be left empty, and close.
 */
export async function moveAside(panel: vscode.WebviewPanel): Promise<void> {
  panel.reveal(panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : undefined);
  // A moved tab becomes a preview, which the next file to open there would replace.
  await vscode.commands.executeCommand('workbench.action.keepEditor');
}

/** Whether the page with this id is in front in some column. */
export const isInSight = (id: string): boolean =>
  vscode.window.tabGroups.all.some(
    ({ activeTab }) =>
      activeTab?.input instanceof vscode.TabInputWebview && activeTab.input.viewType.endsWith(id),
  );

/** A webview beside the code, made when first shown and again after the user closes it. */
export class Page {
  private panel: vscode.WebviewPanel | undefined;

  constructor(
    private readonly context: EditorContext,
    private readonly options: PageOptions,
  ) {}

  get isOpen(): boolean {
    return this.panel !== undefined;
  }

  /** `html` is a whole document, with its own content security policy. */
  show(title: string, html: string, { focus = false } = {}): void {
    this.reveal(focus);
    this.panel ??= this.create(title, focus);
    this.retitle(title);
    this.panel.webview.html = html;
  }

  reveal(focus: boolean): void {
    this.panel?.reveal(undefined, !focus);
  }

  retitle(title: string): void {
    if (this.panel) this.panel.title = title;
  }

  async moveAside(): Promise<void> {
    if (this.panel) await moveAside(this.panel);
  }

  post(message: unknown): void {
    void this.panel?.webview.postMessage(message);
  }

  close(): void {
    this.panel?.dispose();
  }

  private create(title: string, focus: boolean): vscode.WebviewPanel {
    const { extension, work } = this.context;
    const panel = vscode.window.createWebviewPanel(
      this.options.id,
      title,
      { viewColumn: beside(), preserveFocus: !focus },
      { ...PAGE_OPTIONS, enableFindWidget: true, retainContextWhenHidden: true },
    );
    panel.iconPath = vscode.Uri.joinPath(extension.extensionUri, 'media/icon.svg');
    panel.webview.onDidReceiveMessage((message) =>
      work.guard(() => this.options.onMessage?.(message)),
    );
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }
}
