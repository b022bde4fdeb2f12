/** One run of a script, by all that it leaves behind: its ending, its output and its files. */
import path from 'node:path';
import { namedPaths } from '../../check/input-files';
import type { Outcome } from '../../core/actual';
import { abbreviate, formatSeconds } from '../../core/format';
import { withoutAddresses } from '../../core/score/printed';
import { contentOf, statsOf, type Content } from '../../host/file-content';
import { realPath, relativeTo } from '../../host/files';
import type { ScriptEntry } from '../../languages/project';
import type { Project } from '../../languages/target';
import { workingFolder, type PassResult } from '../../observe/pass';
import type { PassRunner } from '../../observe/pass-runner';
import { ONE_CALL } from '../../observe/time';

export interface LeftBehind {
  result: PassResult<'time'>;
  /** Continues "The script …". */
  ending: string;
  stdout: string;
  stderr: string;
  /** By name, as this run left them. */
  files: Map<string, Content>;
}

function endingOf(outcome: Outcome | null, { cells }: Project): string {
  switch (outcome?.kind) {
    case 'returned':
      return cells && outcome.value !== 'None' ? `gives ${outcome.value}` : 'ends normally';
    case 'raised':
      // The words of any other exception may change, but an exit code is what a shell sees.
      return `raises ${outcome.exception}${/exit$/i.test(outcome.exception) ? `: ${abbreviate(outcome.message, 200)}` : ''}`;
    case 'timeout':
      return `does not end within ${formatSeconds(outcome.seconds)}`;
    default:
      return 'crashes';
  }
}

/** `names` are those of both versions' files, since a script may print its own. */
export async function runScript(
  project: Project,
  entry: ScriptEntry,
  names: readonly string[],
  passes: PassRunner,
): Promise<LeftBehind> {
  const [{ root }, folder] = [project, workingFolder(project, entry)];
  // A probe does not tell of a write to a temporary folder, which an argument may name all the same.
  const stamps = (): [string, number | undefined][] =>
    namedPaths(folder, entry.args)
      .map((name) => realPath(path.resolve(folder, name)))
      .map((file) => [file, statsOf(file)?.mtimeMs]);
  const before = new Map(stamps());
  const request = { entry, options: ONE_CALL, watch: true, once: true };
  const result = await passes.run(project, { pass: 'time', ...request });
  const written = [
    ...result.sent.effect.flatMap(({ kind, what }) =>
      kind === 'write' ? path.resolve(root, what) : [],
    ),
    ...stamps().flatMap(([file, stamp]) => (before.get(file) === stamp ? [] : file)),
  ];
  const nameOf = (file: string): string =>
    file.startsWith(root + path.sep) ? relativeTo(root, file) : file;
  const [short, long] = names.toSorted((a, b) => a.length - b.length) as [string, string];
  const plain = (text: string): string => withoutAddresses(text.replaceAll(long, () => short));
  return {
    result,
    ending: plain(endingOf(result.outcome, project)),
    stdout: plain(result.output.stdout),
    // A warning names its line, which any change moves.
    stderr: plain(result.output.stderr).replace(/(?<=\.\w{2,3}(?::|", line ))\d+(:\d+)?/g, '…'),
    files: new Map(
      written.flatMap((file) => {
        const stats = statsOf(file);
        return stats ? [[nameOf(file), contentOf(file, stats)]] : [];
      }),
    ),
  };
}
