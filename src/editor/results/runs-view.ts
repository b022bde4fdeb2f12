/** The Runs view, which lists the history. */
import * as vscode from 'vscode';
import { RUN } from '../../check/kind';
import { listed } from '../../document/words';
import { plural } from '../../core/format';
import { countsOf } from '../../core/lists';
import { printable } from '../../core/printable';
import { KINDS } from '../../kinds';
import { safeId, type Entry } from '../../results/history';
import { readResult } from '../../results/kind';
import type { EditorContext } from '../context';
import { confirmed } from '../ui';
import { openResult } from './viewer';

export const entries = async ({ results }: EditorContext): Promise<Entry[]> =>
  (await results.history()).list(KINDS);

const isOnShow = ({ current }: EditorContext, { kind, id }: Entry): boolean =>
  kind === RUN && current.run !== undefined && id === safeId(current.run.id);

export function itemFor(context: EditorContext, entry: Entry): vscode.TreeItem {
  const { kind, id, title, summary, details, icon, createdAt } = entry;
  const when = new Date(createdAt).toLocaleString(vscode.env.language);
  return {
    id: `${kind.name} ${id}`,
    label: printable(title),
    description: printable(summary),
    tooltip: printable([summary, ...details, when].join('\n')),
    iconPath: new vscode.ThemeIcon(isOnShow(context, entry) ? 'eye' : icon),
    command: { title: 'Show', command: 'foretrace.openRun', arguments: [entry] },
  };
}

/** A run is laid over its code. The others open in their viewer. */
export async function openRun({ current }: EditorContext, { kind, file }: Entry): Promise<void> {
  if (kind === RUN) await current.show(await readResult(RUN, file), { save: false });
  else await openResult(kind, vscode.Uri.file(file));
}

/** It asks first about a kind that the history would never drop by itself. */
export async function deleteRun(context: EditorContext, entry?: Entry): Promise<void> {
  if (!entry) return;
  const { kind } = entry;
  if (kind.mostKept || (await agreesToDelete(`this ${kind.name}`))) await erase(context, [entry]);
}

export async function clearHistory(context: EditorContext): Promise<void> {
  const all = await entries(context);
  const counts = [...countsOf(all.map(({ kind }) => kind))].map(([kind, count]) =>
    plural(count, kind.name, kind.plural),
  );
  if (all.length > 0 && (await agreesToDelete(listed(counts)))) await erase(context, all);
}

const agreesToDelete = (what: string): Promise<boolean> =>
  confirmed(`Delete ${what} from this workspace's history?`, 'Delete');

async function erase(context: EditorContext, unwanted: Entry[]): Promise<void> {
  const { current, results, work } = context;
  const history = await results.history();
  for (const entry of unwanted) {
    await work.guard(() => history.remove(entry));
    if (isOnShow(context, entry)) current.clear();
  }
  results.changed.fire();
}
