import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import * as z from 'zod';
import { InputError, orNothing } from '../core/errors';
import { writeWhole } from '../host/files';
import { jsonText } from './forms';
import { isFolderKind, type Description, type FileKind, type ResultKind } from './kind';
import { readStored } from './stored';

/** A result that a history holds. */
export interface Kept {
  kind: ResultKind;
  id: string;
  /** Its JSON file. */
  file: string;
  /** When that was last written, in milliseconds. */
  modified: number;
}

export type Entry = Kept & Required<Description>;

/** A description is stored beside its result, so that listing need not read every result. */
const Card = z.object({
  title: z.string(),
  summary: z.string(),
  models: z.array(z.string()),
  details: z.array(z.string()),
  icon: z.string(),
  createdAt: z.string(),
  /** That of the file which it describes. */
  modified: z.number(),
});

/** An id may come from a file that someone else made, so it is never used as a path. */
export const safeId = (id: string): string => id.replace(/[^\w-]/g, '_').slice(0, 100);

/**
 * Results of every kind. Each is `PLURAL/ID/NAME.EXTENSION`, or `PLURAL/ID.EXTENSION` for a run
 * that 0.1.0 kept. There is no shared index, so several windows can use one history at once.
 */
export class History {
  constructor(private readonly dir: string) {}

  /** The folder for one result. A `FolderKind` writes its own files there. */
  folderOf({ plural }: ResultKind, id: string): string {
    return path.join(this.dir, plural, safeId(id));
  }

  /** Saves or replaces a result, drops the oldest past the limit, and gives its file. */
  keep<Result>(kind: FileKind<Result>, result: Result): string {
    const id = safeId(kind.id(result));
    const file =
      this.find(kind, id)?.file ??
      path.join(this.folderOf(kind, id), kind.stem(result) + kind.extension);
    writeWhole(file, jsonText(kind, result));
    this.writeCard({ kind, id, file, modified: statSync(file).mtimeMs }, kind.describe(result));
    const others = this.all(kind).filter((kept) => kept.id !== id);
    others.sort((a, b) => b.modified - a.modified);
    for (const old of others.slice((kind.mostKept ?? Infinity) - 1)) this.erase(old);
    return file;
  }

  /** Undefined if it is not there, or cannot be opened. */
  read<Result>(kind: FileKind<Result>, id: string): Result | undefined {
    const file = this.find(kind, safeId(id))?.file;
    return file === undefined ? undefined : orNothing(() => readStored(file, kind));
  }

  /** Newest first. */
  async list(kinds: readonly ResultKind[]): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (const kept of kinds.flatMap((kind) => this.all(kind))) {
      entries.push(this.readCard(kept) ?? this.writeCard(kept, await describeFile(kept)));
    }
    return entries.sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  async remove(kept: Kept): Promise<void> {
    const { kind, file } = kept;
    if (isFolderKind(kind) && existsSync(file)) (await kind.lock(path.dirname(file)))();
    this.erase(kept);
  }

  private erase({ kind, id, file }: Kept): void {
    const folder = this.folderOf(kind, id);
    for (const each of [file, folder, `${folder}.json`])
      rmSync(each, { recursive: true, force: true });
  }

  private all(kind: ResultKind): Kept[] {
    const ids = namesIn(path.join(this.dir, kind.plural)).map((name) => path.parse(name).name);
    return [...new Set(ids)].flatMap((id) => this.find(kind, id) ?? []);
  }

  private find(kind: ResultKind, id: string): Kept | undefined {
    const folder = this.folderOf(kind, id);
    const name = isFolderKind(kind)
      ? kind.files[0]
      : namesIn(folder).find((each) => each.endsWith(kind.extension));
    const file = name ? path.join(folder, name) : folder + kind.extension;
    const modified = existsSync(file) && statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    return modified ? { kind, id, file, modified } : undefined;
  }

  private readCard(kept: Kept): Entry | undefined {
    const file = `${this.folderOf(kept.kind, kept.id)}.json`;
    const card = orNothing(() => Card.parse(JSON.parse(readFileSync(file, 'utf8'))));
    return card?.modified === kept.modified ? { ...kept, ...card } : undefined;
  }

  private writeCard(kept: Kept, description: Description): Entry {
    const { kind, id, modified } = kept;
    const card = { createdAt: new Date(modified).toISOString(), ...description, modified };
    // A card only saves time, and a full disk is when the list is needed to delete from.
    orNothing(() => writeWhole(`${this.folderOf(kind, id)}.json`, JSON.stringify(card)));
    return { ...kept, ...card };
  }
}

/** A damaged result is listed too, so that it can be deleted. */
async function describeFile({ kind, file }: Kept): Promise<Description> {
  await breathe();
  try {
    return kind.describe(readStored(file, kind));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const summary = `This ${kind.name} cannot be opened`;
    const details = [error.message];
    return { title: path.basename(file), summary, models: [], details, icon: 'warning' };
  }
}

/** None if there is no such folder: another window may have just removed it. */
const namesIn = (dir: string): string[] => orNothing(() => readdirSync(dir)) ?? [];
