import * as vscode from 'vscode';
import type { EditorContext } from './context';

interface PageOptions {
  /** Such as `foretrace.report`. */
  id: string;
  title: string;
  /** A whole document, with its own content security policy. */
  html: string;
  focus: boolean;
  /** By default, beside the code. */
  viewColumn?: vscode.ViewColumn;
  /** The tab that a reload brought back, to use in place of a new one. */
  restored?: vscode.WebviewPanel;
  /** What the page's script posts. It is unchecked, so parse it. Errors are shown to the user. */
  onMessage: (message: unknown) => unknown;
  onClose: () => void;
}

export const GALLERY = 'foretrace.gallery';

/** A page holds all that it needs, so it may read no file. */
export const PAGE_OPTIONS = { enableScripts: true, localResourceRoots: [] };

const isPage = (tab: vscode.Tab | undefined): boolean =>
  tab?.input instanceof vscode.TabInputWebview || tab?.input instanceof vscode.TabInputCustom;

/**
 * The column for a new page. It joins the page that it was asked for from, since a third column
 * would squeeze the code. A reload leaves empty the one that had a page, so that is used too.
 */
export const beside = (): vscode.ViewColumn =>
  vscode.window.tabGroups.all.find(
    ({ tabs, isActive, activeTab }, index) =>
      index > 0 && (tabs.length === 0 || (isActive && isPage(activeTab))),
  )?.viewColumn ?? vscode.ViewColumn.Beside;

/**
 * Takes a page out of the first column, where code has just opened over it. Any sooner, that column
 * might be left empty, and close.
 */
export async function moveAside(panel: vscode.WebviewPanel | undefined): Promise<void> {
  if (!panel) return;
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

export function openPage(
  { extension, work }: EditorContext,
  { id, title, html, focus, viewColumn = beside(), restored, onMessage, onClose }: PageOptions,
): vscode.WebviewPanel {
  const panel =
    restored ??
    vscode.window.createWebviewPanel(
      id,
      title,
      { viewColumn, preserveFocus: !focus },
      { ...PAGE_OPTIONS, enableFindWidget: true, retainContextWhenHidden: true },
    );
  panel.iconPath = vscode.Uri.joinPath(extension.extensionUri, 'media/icon.svg');
  panel.webview.html = html;
  panel.webview.onDidReceiveMessage((message) => work.guard(() => onMessage(message)));
  panel.onDidDispose(onClose);
  return panel;
}
