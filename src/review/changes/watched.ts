/** Which changed functions a review ran. */
import { relativeTo } from '../../host/files';
import type { Project } from '../../languages/target';
import type { Behaviour, Both, Review } from '../format';
import type { Commit } from '../versions/git';
import type { Versions, Watched } from '../versions/types';
import { readFile } from './changed';
import { readChangedFiles } from './files';
import { holds } from './parts';

type Reached = ReadonlyMap<string, ReadonlySet<number>>;

/** Those of the working copy whose code differs from the commit's, in any language. */
export async function changedFunctionsIn(
  commit: Commit,
  paths: readonly string[],
  { root, overrides }: Project,
): Promise<Watched[]> {
  const { sources } = await readChangedFiles(commit, paths, overrides);
  const files = await Promise.all(sources.filter(({ language }) => language).map(readFile));
  return files.flatMap(({ path, changes }) =>
    changes.flatMap(({ name, parts }) => {
      const lines = parts.new.filter(({ kind }) => kind === 'function');
      return lines.length > 0 ? { file: relativeTo(root, path.new), name, lines } : [];
    }),
  );
}

/** Undefined if nothing is watched. A test or a script is traced only if something is in doubt. */
export async function notRun(
  { watched }: Versions,
  { finding }: Behaviour,
  check: { reached: Reached },
  traced: () => Promise<Both<Reached>>,
): Promise<Review['notReviewed']> {
  const missedBy = (reached: Reached, all: Watched[]): Watched[] =>
    all.filter(({ file, lines }) =>
      [...(reached.get(file) ?? [])].every((line) => !lines.some((one) => holds(one, line))),
    );
  let missed = watched && missedBy(check.reached, watched);
  const mayEnd = finding === null || finding.differences[0]!.kind !== 'load';
  if (missed?.length && mayEnd) missed = missedBy((await traced()).new, missed);
  return missed?.map(({ file, name }) => ({ file, name }));
}
