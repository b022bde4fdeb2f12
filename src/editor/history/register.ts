import * as vscode from 'vscode';
import type { RunEntry } from '../../check/store';
import type { EditorContext } from '../context';

export function register(context: EditorContext): void {
  const { current } = context;
  const entries = () => import('./entries');
  const changed = new vscode.EventEmitter<void>();
  let shownId: string | undefined;
  context.own(
    changed,
    current.onDidChangeHistory(() => changed.fire()),
    // Another window may have added to the history.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && changed.fire()),
    current.onDidChange((shown) => {
      if (shown?.run.id !== shownId) changed.fire();
      shownId = shown?.run.id;
    }),
    vscode.window.registerTreeDataProvider<RunEntry>('foretrace.runs', {
      onDidChangeTreeData: changed.event,
      getChildren: async (parent) => (parent ? [] : (await current.history()).list()),
      getTreeItem: async (entry) => (await entries()).itemFor(entry, entry.id === shownId),
    }),
  );
  context.command('foretrace.openRun', async ({ id }: RunEntry) =>
    current.show((await current.history()).load(id), { save: false }),
  );
  const remove = async (entry?: RunEntry): Promise<void> => {
    await (await entries()).remove(context, entry);
    changed.fire();
  };
  context.command('foretrace.deleteRun', (entry?: RunEntry) => entry && remove(entry));
  context.command('foretrace.clearHistory', () => remove());
}
