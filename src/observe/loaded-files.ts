/** Digests of the files that a call loaded, by which a later change to one is noticed. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isOfNotebook } from '../core/cells';
import { orNothing } from '../core/errors';
import { digestOf } from '../host/digest';
import { statsOf } from '../host/file-content';
import { decodeUtf8 } from '../host/files';
import { readSource, type Project } from '../languages/target';

const MOST_BYTES = 10_000_000;

/** That of the file's text, whatever its line endings. Undefined if it is missing or too large. */
export async function digestOnDisk(file: string): Promise<string | undefined> {
  const stats = statsOf(file);
  if (!stats || stats.size > MOST_BYTES) return undefined;
  // Data, and source that its language refuses, is read as UTF-8.
  const text = await readSource(file).catch(() => orNothing(() => decodeUtf8(readFileSync(file))));
  return text === undefined ? undefined : digestOf(text);
}

export class LoadedFiles {
  private readonly digests = new Map<string, Promise<string | undefined>>();

  constructor(private readonly project: Project) {}

  /** It reads the file at once, since the user may edit it while the call runs. */
  add(name: string): void {
    const { root, file: target, overrides } = this.project;
    const file = path.join(root, name);
    // The run holds the target's text, and each cell's.
    if (this.digests.has(name) || file === target || isOfNotebook(name)) return;
    const given = overrides[file];
    const digest = given === undefined ? digestOnDisk(file) : Promise.resolve(digestOf(given));
    this.digests.set(name, digest);
  }

  /** By name. A file that the call wrote, loaded and removed again is left out. */
  async all(): Promise<Record<string, string>> {
    const { root, overrides } = this.project;
    const found: Record<string, string> = {};
    for (const name of [...this.digests.keys()].sort()) {
      const [digest, file] = [await this.digests.get(name), path.join(root, name)];
      if (digest && (file in overrides || statsOf(file))) found[name] = digest;
    }
    return found;
  }
}
