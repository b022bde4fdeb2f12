/** The files that a script's arguments name. */
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { orNothing } from '../core/errors';
import type { RunTarget } from '../core/run';
import { realPath, relativeTo, withPlainLineEndings } from '../host/files';
import type { ScriptEntry } from '../languages/project';
import type { Project } from '../languages/target';
import { workingFolder } from '../observe/pass';
import { looksSecret, mayHoldSecret } from '../predict/secrets';

const MOST = { files: 4, bytes: 4_000 };
/** Data, and never settings, keys or code. */
const DATA = /\.(txt|csv|tsv|in|dat|md)$/i;
/** Outside the project, or hidden. */
const PRIVATE = /(^|\/)\./;

/** Each argument that names something on disk, also as in `--input=words.txt`. */
export function namedPaths(folder: string, args: readonly string[]): string[] {
  const names = new Set(args.map((each) => each.replace(/^--?[\w-]+=/, '')));
  return [...names].filter((name) => name && orNothing(() => statSync(path.resolve(folder, name))));
}

async function showableText({ root, environment }: Project, file: string): Promise<string | null> {
  const within = relativeTo(root, file);
  if (!DATA.test(within) || PRIVATE.test(within) || path.isAbsolute(within)) return null;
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
export function inputFilesOf(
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
