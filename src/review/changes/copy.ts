/** Another commit's files in a temporary folder, with what the working copy has installed. */
import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { orNothing } from '../../core/errors';
import { isInside, realPath, relativeTo } from '../../host/files';
import { withScratchFolder } from '../../host/scratch';
import type { Repository } from '../versions/git';

/** What a build or a user puts beside the source, and the source cannot load without. */
const NEEDED = /\.(py|[cm]?js|json|so|pyd|dylib|dll|node|wasm)$|(^|\/)\.env$/;

/** A package of the repository's own must lead to the copy of it. */
function linkPackages(from: string, to: string, top: string, folder: string): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    const [entry, link] = [realPath(path.join(from, name)), path.join(to, name)];
    // Tools keep their caches in the others.
    if (name.startsWith('.') && name !== '.bin') continue;
    if (!statSync(entry, { throwIfNoEntry: false })?.isDirectory() || existsSync(link)) continue;
    const place = relativeTo(top, entry);
    const isOwn = isInside(top, entry) && !/(^|\/)node_modules\//.test(place);
    if (name.startsWith('@')) linkPackages(entry, link, top, folder);
    else symlinkSync(isOwn ? path.join(folder, place) : entry, link, 'junction');
  }
}

export function withCopy<Result>(
  repository: Repository,
  id: string,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const { top } = repository;
  return withScratchFolder(async (scratch) => {
    const folder = path.join(realPath(scratch), 'new', path.basename(top));
    // It marks the top as a project's root.
    mkdirSync(path.join(folder, '.git'), { recursive: true });
    await repository.copy(id, folder, path.join(scratch, 'index'));
    const ignored = await repository.ignored();
    const installed = ignored.filter((name) => /(^|\/)node_modules\/?$/.test(name));
    for (const name of new Set(['node_modules', ...installed])) {
      const [from, to] = [path.join(top, name), path.join(folder, name)];
      if (existsSync(from) && existsSync(path.dirname(to))) linkPackages(from, to, top, folder);
    }
    for (const name of ignored.filter((one) => NEEDED.test(one))) {
      const to = path.join(folder, name);
      // Its folder may not be in this commit.
      if (!existsSync(to)) orNothing(() => copyFileSync(path.join(top, name), to));
    }
    return work(folder);
  });
}
