import * as vscode from 'vscode';
import type { Entry } from '../../results/history';
import type { EditorContext } from '../context';

interface Manifest {
  contributes: { customEditors: { viewType: string }[] };
}

export function register(context: EditorContext): void {
  registerViewers(context);
  registerRunsView(context);
}

function registerViewers(context: EditorContext): void {
  const viewer = () => import('./viewer');
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => {} }),
    resolveCustomEditor: async ({ uri }, panel) =>
      (await viewer()).resolveViewer(context, uri, panel),
  };
  const webviewOptions = { enableFindWidget: true, retainContextWhenHidden: true };
  const { contributes } = context.extension.extension.packageJSON as Manifest;
  for (const { viewType } of contributes.customEditors)
    context.own(vscode.window.registerCustomEditorProvider(viewType, provider, { webviewOptions }));
  for (const command of ['foretrace.saveResult', 'foretrace.saveStudy'])
    context.command(command, async () => (await viewer()).saveResultInFront(context));
}

function registerRunsView(context: EditorContext): void {
  const { changed } = context.results;
  const view = () => import('./runs-view');
  let shownId: string | undefined;
  context.own(
    // Another window may have added to the history.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && changed.fire()),
    context.current.onDidChange((shown) => {
      if (shown?.run.id !== shownId) changed.fire();
      shownId = shown?.run.id;
    }),
    vscode.window.registerTreeDataProvider<Entry>('foretrace.runs', {
      onDidChangeTreeData: changed.event,
      getChildren: async (parent) => (parent ? [] : (await view()).entries(context)),
      getTreeItem: async (entry) => (await view()).itemFor(context, entry),
    }),
  );
  context.command('foretrace.openRun', async (entry: Entry) => (await view()).open(context, entry));
  context.command('foretrace.deleteRun', async (entry?: Entry) => {
    if (entry) await (await view()).remove(context, entry);
  });
  context.command('foretrace.clearHistory', async () => (await view()).removeAll(context));
}
