/** The files that a script's arguments name. */
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { orNothing } from '../core/errors';
import type { RunTarget } from '../core/run';
import { statsOf } from '../host/file-content';
import { realPath, relativeTo, withPlainLineEndings } from '../host/files';
import type { ScriptEntry } from '../languages/project';
import type { Project } from '../languages/target';
import { digestOnDisk } from '../observe/loaded-files';
import type { Observation } from '../observe/observation';
import { workingFolder } from '../observe/pass';
import { looksSecret, mayHoldSecret } from '../predict/secrets';

const MOST = { files: 4, bytes: 4_000 };
/** Data, and never settings, keys or code. */
const DATA = /\.(txt|csv|tsv|in|dat|md)$/i;
/** Outside the project, or hidden. */
const isPrivate = (within: string): boolean => /(^|\/)\./.test(within) || path.isAbsolute(within);

/** Each argument that names something on disk, also as in `--input=words.txt`. */
export function namedPaths(folder: string, args: readonly string[]): string[] {
  const names = new Set(args.map((each) => each.replace(/^--?[\w-]+=/, '')));
  return [...names].filter((name) => name && orNothing(() => statSync(path.resolve(folder, name))));
}

async function showableText({ root, environment }: Project, file: string): Promise<string | null> {
  const within = relativeTo(root, file);
  if (!DATA.test(within) || isPrivate(within)) return null;
  const text = orNothing(() => {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MOST.bytes) return undefined;
    // A program would see a byte-order mark, and a model would not.
    return new TextDecoder('utf8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  });
  if (text === undefined || /[^\P{Cc}\t\r\n]|\uFEFF/u.test(text)) return null;
  if (Object.values(environment.secrets).some((secret) => text.includes(secret))) return null;
  const isSecret =
    looksSecret(text) || (await mayHoldSecret({ name: within, value: text, cut: false }));
  return isSecret ? null : withPlainLineEndings(text);
}

/** Read before the script runs, since it may change them. The user named them, as they do its input. */
function inputFilesOf(
  project: Project,
  entry: ScriptEntry,
): Promise<NonNullable<RunTarget['inputFiles']>> {
  const folder = workingFolder(project, entry);
  return Promise.all(
    namedPaths(folder, entry.args).map(async (name, at) => ({
      name,
      text:
        at < MOST.files ? await showableText(project, realPath(path.resolve(folder, name))) : null,
    })),
  );
}

/** Gives the run its script's input files, around the pass that first runs the script. */
export async function withInputFiles(
  observation: Observation,
  entry: ScriptEntry,
  runFirst: () => Promise<void>,
): Promise<void> {
  const { project } = observation;
  const inputFiles = await inputFilesOf(project, entry);
  observation.change({ target: { ...observation.run.target, inputFiles } });
  const files = inputFiles.flatMap(({ name, text }) => {
    const file = realPath(path.resolve(workingFolder(project, entry), name));
    // A short secret could be guessed from its digest.
    const mayBeSecret = text === null && (statsOf(file)?.size ?? 0) <= MOST.bytes;
    return mayBeSecret || isPrivate(relativeTo(project.root, file)) ? [] : file;
  });
  const before = await Promise.all(files.map(digestOnDisk));
  await runFirst();
  for (const [at, file] of files.entries()) {
    const digest = await digestOnDisk(file);
    // One that the script changes is its output.
    if (digest && digest === before[at])
      observation.loaded({ [relativeTo(project.root, file)]: digest });
  }
}
