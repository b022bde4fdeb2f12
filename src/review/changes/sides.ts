/** Finds the two versions that a spec means: a commit, and a folder that holds the new one. */
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Note } from '../../core/actual';
import { InputError } from '../../core/errors';
import { foldersFrom, isInside, realPath, withPlainLineEndings } from '../../host/files';
import type { Both } from '../format';
import { Commit, Repository } from '../versions/git';
import { withCopy } from './copy';
import type { Changes } from './format';
import type { ChangesSpec } from './spec';

export interface Sides extends Pick<Changes, 'commits'> {
  /** The original. Its `folder` holds the new version: the working copy, or a copy of a commit. */
  base: Commit;
  labels: Both<string>;
  /** The files that may differ. */
  paths: string[];
  /** Texts that stand in place of the folder's own. */
  unsaved: Record<string, string>;
  notes: Note[];
  /** From a place in the working copy to the same in the folder, and back. */
  inFolder: (place: string) => string;
  inWorkingCopy: (place: string) => string;
}

const MAIN_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

const shortId = (id: string): string => id.slice(0, 9);
const labelOf = (ref: string): string => (/^[\da-f]{40,}$/.test(ref) ? shortId(ref) : ref);

const nearestFolder = (place: string): string =>
  foldersFrom(place).find((one) => existsSync(one) && statSync(one).isDirectory()) ?? place;

interface Original {
  id: string;
  label: string;
  notes: Note[];
}

/** Where the new version left the base, so that what the base gained since is no change. */
async function originalOf(
  repository: Repository,
  { base, ref, head }: ChangesSpec,
  headId: string,
): Promise<Original> {
  if (ref !== undefined) return { id: await repository.idOf(ref), label: labelOf(ref), notes: [] };
  const names = base === undefined ? MAIN_BRANCHES : [base];
  const ids = base === undefined ? await repository.idsOf(names) : [await repository.idOf(base)];
  const known = names.flatMap((name, at) => (ids[at] ? { name: labelOf(name), id: ids[at] } : []));
  const id =
    known.length > 0
      ? await repository.mergeBase(
          headId,
          known.map((one) => one.id),
        )
      : headId;
  if (id === undefined) {
    const { name, id: tip } = known[0]!;
    const text = `This clone has no commit that ${name} and the new version share, so it was compared with ${name} as that is now, and what only ${name} has shows as a change. If the clone is shallow, run \`git fetch --unshallow\`.`;
    return { id: tip, label: name, notes: [{ code: 'no-merge-base', text }] };
  }
  // A commit is asked for beside a later one, as in `v2..v1`.
  if (id === headId && head !== undefined && base !== undefined)
    return { id: known[0]!.id, label: known[0]!.name, notes: [] };
  if (id === headId && base === undefined) return { id, label: head ?? 'HEAD', notes: [] };
  const tip = known.findLast((one) => one.id === id);
  return { id, label: tip?.name ?? `${known.at(-1)!.name} at ${shortId(id)}`, notes: [] };
}

export async function withSides<Result>(
  spec: ChangesSpec,
  signal: AbortSignal | undefined,
  work: (sides: Sides) => Promise<Result>,
): Promise<Result> {
  if (spec.base !== undefined && spec.ref !== undefined)
    throw new InputError(
      'bad-option',
      'Both a base and a ref were given.',
      'Name the original once.',
    );
  if (spec.repository !== undefined && !existsSync(spec.repository))
    throw new InputError(
      'not-found',
      `The folder ${spec.repository} does not exist.`,
      'Check the path.',
    );
  const start = nearestFolder(realPath(spec.repository ?? spec.paths?.[0] ?? '.'));
  const repository = await Repository.around(start, signal);
  const { top } = repository;
  const headId = await repository.idOf(spec.head ?? 'HEAD');
  const { id, label, notes } = await originalOf(repository, spec, headId);
  const moved = (from: string, to: string) => (place: string) =>
    isInside(from, realPath(place)) ? path.join(to, path.relative(from, realPath(place))) : place;
  const sidesIn = (base: Commit, paths: string[], unsaved = {}): Sides => ({
    ...{ base, paths, unsaved, notes },
    labels: { old: label, new: labelOf(spec.head ?? 'working copy') },
    commits: { old: id, new: spec.head === undefined ? null : headId },
    inFolder: moved(top, base.folder),
    inWorkingCopy: moved(base.folder, top),
  });

  if (spec.head === undefined) {
    const base = await Commit.of(repository, id);
    const { changed, added } = await base.changes();
    const unsaved = Object.entries(spec.overrides ?? {})
      .map(([file, text]) => [realPath(file), withPlainLineEndings(text)] as const)
      .filter(([file]) => isInside(top, file));
    const paths = new Set([...changed, ...added, ...unsaved.map(([file]) => file)]);
    return work(sidesIn(base, [...paths], Object.fromEntries(unsaved)));
  }
  const head = await Commit.of(repository, headId);
  const inFolder = async (folder: string): Promise<Result> => {
    const base = await Commit.of(repository, id, folder);
    return work(sidesIn(base, base.changesIn(head)));
  };
  const { changed, added } = await head.changes();
  return changed.length + added.length === 0
    ? inFolder(top)
    : withCopy(repository, headId, inFolder);
}
