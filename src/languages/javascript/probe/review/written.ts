import type { Stats } from 'node:fs';
import path from 'node:path';
import { orNothing } from '../../../../core/errors';
import { contentOf, statsOf } from '../../../../host/file-content';
import { relativeTo } from '../../../../host/files';
import type { ProbeRequest } from '../../../protocol';
import type { WrittenFile } from '../../../trial';
import { beforeChanges } from '../watch/actions';
import { holds, Places, resolve } from '../watch/places';

export const MOST_FILES = 100;
const TEXT_BYTES = 1_000_000;
const LEAVES_CONTENT = /^(mkdir|mkdtemp|rmdir|chmod|chown|utimes)$/;

interface Touch {
  given: string;
  before: Stats | undefined;
  onlyAppends: boolean;
  replaces: boolean;
}

/** How a function opens its file, as `open` would be told. */
function flagOf(name: string, given: unknown[]): string {
  if (name === 'open') return String(given[1]);
  const { flag, flags } = Object(given[name === 'createWriteStream' ? 1 : 2]) as {
    [key in 'flag' | 'flags']?: string | number;
  };
  return String(flag ?? flags ?? (name === 'appendFile' ? 'a' : 'w'));
}

function leftAt(file: string, touch: Touch): Omit<WrittenFile, 'name'> | undefined {
  const [{ before, onlyAppends, replaces }, after] = [touch, statsOf(file)];
  if (after === undefined) return before && { summary: 'removed' };
  if (!replaces && after.size === before?.size && after.mtimeMs === before.mtimeMs)
    return undefined;
  const start = onlyAppends ? before?.size : 0;
  const content = contentOf(file, after, { start, textBytes: TEXT_BYTES });
  return { ...content, appended: onlyAppends, hadContent: Boolean(before?.size) };
}

/** The files that an input leaves. It must be made before the project loads. */
export class Written {
  private readonly places: Places;
  private touched = new Map<string, Touch>();
  private folder: string | undefined;

  constructor(request: ProbeRequest) {
    this.places = new Places(request);
    beforeChanges((name, paths, given) => {
      if (this.folder === undefined || LEAVES_CONTENT.test(name)) return;
      for (const one of name.endsWith('link') ? paths.slice(-1) : paths)
        orNothing(() => this.touch(one, flagOf(name, given)));
    });
  }

  begin(): void {
    this.touched = new Map();
    this.folder = process.cwd();
  }

  /** A temporary file counts only if the input's `text` or one of its `variables` names it. */
  end(text: string, variables: [string, unknown][], elsewhere: boolean): WrittenFile[] {
    const { folder } = this;
    this.folder = undefined;
    if (this.touched.size === 0) return [];
    const holders = variables.flatMap(([name, value]): [string, string][] =>
      typeof value === 'string' && path.isAbsolute(value) ? [[resolve(value), `<${name}>`]] : [],
    );
    if (elsewhere) holders.unshift([folder!, '.']);
    const files: WrittenFile[] = [];
    for (const file of [...this.touched.keys()].sort()) {
      const touch = this.touched.get(file)!;
      const holder = holders.find(([held]) => holds(held, file));
      const name =
        this.places.nameOf(file) ??
        (holder && path.posix.join(holder[1], relativeTo(holder[0], file))) ??
        (path.isAbsolute(touch.given) && text.includes(touch.given) && touch.given);
      const content = name && files.length <= MOST_FILES && leftAt(file, touch);
      if (content) files.push({ name, ...content });
    }
    return files;
  }

  private touch(given: string, flag: string): void {
    const file = resolve(given);
    if (!this.touched.has(file))
      this.touched.set(file, { given, before: statsOf(file), onlyAppends: true, replaces: false });
    const touch = this.touched.get(file)!;
    touch.onlyAppends &&= flag.includes('a');
    touch.replaces ||= flag.includes('w');
  }
}
