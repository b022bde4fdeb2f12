import * as vscode from 'vscode';
import { abbreviate, plural } from '../../core/format';
import { printable } from '../../core/printable';
import { callText, shortCall } from '../../check/report/call';
import type { RunEntry } from '../../check/store';
import type { EditorContext } from '../context';

export function itemFor(entry: RunEntry, isShown: boolean): vscode.TreeItem {
  const { id, target, summary, models, createdAt } = entry;
  const call = callText(target);
  const when = new Date(createdAt).toLocaleString(vscode.env.language);
  const tooltip = [abbreviate(call, 300), summary, `${target.file}, ${when}`];
  if (models.length > 1) tooltip.push(`Predicted by ${models.join(', ')}`);
  return {
    id,
    label: shortCall(target, 24),
    description: printable(summary),
    tooltip: printable(tooltip.join('\n')),
    iconPath: new vscode.ThemeIcon(isShown ? 'eye' : models.length > 0 ? 'telescope' : 'dashboard'),
    command: { title: 'Show this run', command: 'foretrace.openRun', arguments: [entry] },
  };
}

/** Deletes one run, or after asking, all of them. */
export async function remove({ current }: EditorContext, entry?: RunEntry): Promise<void> {
  const history = await current.history();
  const entries = entry ? [entry] : history.list();
  if (!entry && entries.length > 0) {
    const question = `Delete ${plural(entries.length, 'run')} from this workspace's history?`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true }, 'Delete'))) return;
  }
  for (const { id } of entries) history.remove(id);
  if (entries.some(({ id }) => id === current.run?.id)) current.clear();
}
