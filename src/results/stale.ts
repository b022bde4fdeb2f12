/** Whether the files that a result was measured on are still as they were. */
import path from 'node:path';
import { beginWith, fileHolding, isOfNotebook, type Cell } from '../core/cells';
import { orNothing } from '../core/errors';
import { notice, type Doc } from '../document/blocks';
import { firstListed } from '../document/words';
import { digestOf } from '../host/digest';
import { statsOf } from '../host/file-content';
import { realPath } from '../host/files';
import { digestOnDisk } from '../observe/loaded-files';
import type { Basis } from './kind';

/** What an editor holds that may not be on disk, by real path. */
export interface Unsaved {
  texts: Map<string, string>;
  notebooks: Map<string, () => Cell[]>;
}

/** Compares a result's files with today's, and reads one again only once it has been written. */
export class ChangeFinder {
  private readonly read = new Map<string, { stamp: string; value: Promise<unknown> }>();

  constructor(private readonly basis: Basis) {}

  /** The files that differ, by their names in the result. `root` is the project's on this machine. */
  async changedIn(root: string, unsaved: Unsaved): Promise<string[]> {
    const { file, digests, cells } = this.basis;
    const changed: string[] = [];
    if (cells && !beginWith(await this.cellsOf(path.join(root, fileHolding(file)), unsaved), cells))
      changed.push(fileHolding(file));
    for (const [name, known] of digests) {
      if (!isOfNotebook(name) && (await this.differs(path.join(root, name), known, unsaved)))
        changed.push(name);
    }
    return changed;
  }

  private async differs(file: string, known: string[], { texts }: Unsaved): Promise<boolean> {
    const text = texts.size > 0 ? texts.get(realPath(file)) : undefined;
    if (text !== undefined) return !known.includes(digestOf(text));
    const { since } = this.basis;
    if (since && (statsOf(file)?.mtimeMs ?? 0) <= Date.parse(since)) return false;
    return !known.includes((await this.fromDisk(file, digestOnDisk)) ?? '');
  }

  private async cellsOf(file: string, { notebooks }: Unsaved): Promise<Cell[]> {
    return (
      notebooks.get(realPath(file))?.() ??
      this.fromDisk(file, async () => {
        const { readNotebook } = await import('../languages/python/notebook/format');
        return (statsOf(file) && orNothing(() => readNotebook(file).cells)) ?? [];
      })
    );
  }

  private fromDisk<Value>(file: string, read: (file: string) => Promise<Value>): Promise<Value> {
    const { ino, size, ctimeMs } = statsOf(file) ?? {};
    const stamp = `${ino} ${size} ${ctimeMs}`;
    if (this.read.get(file)?.stamp !== stamp) this.read.set(file, { stamp, value: read(file) });
    return this.read.get(file)!.value as Promise<Value>;
  }
}

/** `rates.py has changed since this run.` */
export const staleText = (changed: readonly string[], what = 'run'): string =>
  `${firstListed(changed, 3)} ${changed.length > 1 ? 'have' : 'has'} changed since this ${what}.`;

export const withStaleNotice = (doc: Doc, changed: readonly string[], what?: string): Doc =>
  changed.length === 0
    ? doc
    : { ...doc, blocks: [notice('warn', staleText(changed, what), 'Stale'), ...doc.blocks] };
