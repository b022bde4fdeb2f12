/** The commands of the Runs view, which lists the history. */
import { RUN } from '../../check/kind';
import { listed } from '../../document/words';
import { plural } from '../../core/format';
import { countsOf } from '../../core/lists';
import { KINDS } from '../../kinds';
import { safeId, type Entry } from '../../results/history';
import { readResult } from '../../results/kind';
import type { EditorContext } from '../context';
import { inHistory } from '../read-only';
import { confirmed } from '../ui';
import { openResult } from './viewer';

export const entries = async ({ results }: EditorContext): Promise<Entry[]> =>
  (await results.history()).list(KINDS);

const isOnShow = ({ current }: EditorContext, { kind, id }: Entry): boolean =>
  kind === RUN && current.run !== undefined && id === safeId(current.run.id);

/** A run is laid over its code. The others open in their viewer. */
export async function openRun(context: EditorContext, { kind, file }: Entry): Promise<void> {
  if (kind !== RUN) return openResult(kind, inHistory(file));
  await context.current.show(await readResult(RUN, file), { save: false });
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
