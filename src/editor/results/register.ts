import * as vscode from 'vscode';
import type { Entry } from '../../results/history';
import type { EditorContext } from '../context';
import type { RunsRows } from './rows';
import type { LoadControls } from './viewer';

interface Manifest {
  contributes: { customEditors: { viewType: string }[] };
}

/** By the name of a kind of result, the module that adds to its viewer. */
const CONTROLS: Record<string, LoadControls> = {
  run: () => import('../report/saved'),
  review: () => import('../review/report'),
  changes: () => import('../review/branch'),
  benchmark: () => import('../bench/report'),
};

export function registerViewers(context: EditorContext): void {
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => {} }),
    resolveCustomEditor: async ({ uri }, panel) =>
      (await import('./viewer')).resolveViewer(context, uri, panel, CONTROLS),
  };
  const webviewOptions = { enableFindWidget: true, retainContextWhenHidden: true };
  const { contributes } = context.extension.extension.packageJSON as Manifest;
  for (const { viewType } of contributes.customEditors)
    context.own(vscode.window.registerCustomEditorProvider(viewType, provider, { webviewOptions }));
}

export function registerRunsView(context: EditorContext): void {
  const { changed } = context.results;
  let loading: Promise<RunsRows> | undefined;
  const rows = (): Promise<RunsRows> =>
    (loading ??= import('./rows').then(({ RunsRows }) => new RunsRows(context, view)));
  const view = vscode.window.createTreeView<Entry>('foretrace.runs', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: async (parent) => (parent ? [] : (await rows()).read()),
      getParent: () => undefined,
      getTreeItem: async (entry) => (await rows()).itemFor(entry),
    },
  });
  context.own(
    view,
    // Another window may have added to the history.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && changed.fire()),
  );
}
