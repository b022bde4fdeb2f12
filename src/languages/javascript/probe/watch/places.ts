import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { relativeTo } from '../../../../host/files';
import type { ProbeRequest } from '../../../protocol';

const SCRATCH = process.platform === 'win32' ? [] : ['/tmp', '/var/tmp', '/dev', '/proc'];
/** Where tools keep their caches, and Windows its devices. */
const NO_FILES = /[\\/]node_modules[\\/]\.(cache|vite|tmp)|^\\\\[.?]\\(nul|pipe)/i;

// Taken now, because a program may replace them.
const { existsSync } = fs;
const realPath = fs.realpathSync.native;

/** The real path of a file that may not exist yet. Without `follow`, a link stands for itself. */
export function resolve(given: string, follow = true): string {
  const file = path.resolve(given);
  if (path.dirname(file) === file) return file;
  if (follow && existsSync(file)) return realPath(file);
  return path.join(resolve(path.dirname(file)), path.basename(file));
}

export const holds = (folder: string, file: string): boolean =>
  (file + path.sep).startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);

/** Which paths a program may write to without anyone minding. */
export class Places {
  private readonly root: string;
  private readonly free: string[];

  constructor({ root, dir, cacheDir }: ProbeRequest) {
    this.root = root;
    const ours = [dir, path.dirname(dir), path.dirname(cacheDir)];
    this.free = [...ours, tmpdir(), ...SCRATCH].map((folder) => resolve(folder));
  }

  inRoot(file: string): boolean {
    return holds(this.root, file);
  }

  /** What to call a real path, or null if writing there is harmless. */
  nameOf(file: string): string | null {
    if (NO_FILES.test(file)) return null;
    const free = this.free.filter((folder) => holds(folder, file));
    // The nearer of the two decides, as the root may be in a temporary folder or hold one.
    if (this.inRoot(file) && free.every((folder) => folder.length <= this.root.length)) {
      return relativeTo(this.root, file) || '.';
    }
    return free.length > 0 ? null : file;
  }
}
