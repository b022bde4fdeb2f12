import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Note } from '../core/actual';
import { fileHolding, isCell, isOfNotebook } from '../core/cells';
import { InputError } from '../core/errors';
import { formatBytes } from '../core/format';
import { invocationIn, loadingIn, type Invocation, type Loading } from '../core/invocation';
import { LIMITS } from '../core/limits';
import { isScript } from '../core/script';
import { foldersFrom, readUserFile, realPath, withPlainLineEndings } from '../host/files';
import { environmentOf, type Environment } from './environment';
import type { Language } from './language';
import type { Code, Entry, ProjectFiles } from './project';
import { languageOf } from './registry';

/** What the user says of a project that holds for any of its files. */
export interface ProjectOptions extends Loading {
  /** The interpreter that the user chose for each language, by the language's id. */
  runtimes?: Record<string, string | undefined>;
}

export const projectOptionsIn = (holder: ProjectOptions): ProjectOptions => ({
  ...loadingIn(holder),
  runtimes: holder.runtimes,
});

/** A project as the user gives it. */
export interface ProjectSpec extends ProjectOptions {
  file: string;
  stdin?: string;
  /** Text to run in place of files on disk, by path: unsaved buffers, or another version. */
  overrides?: Record<string, string>;
  /** A call in a Django project uses the databases that its settings name, and not test ones. */
  realDatabase?: boolean;
}

/** A project and an entry into it, as the user gives them. */
export interface TargetSpec extends ProjectSpec, Invocation {
  function?: string;
}

/** Code that is ready to run, once it is given an `Entry`. */
export interface Project extends ProjectFiles {
  language: Language;
  executable: string;
  stdin: string | null;
  environment: Environment;
  /** What the user said, and Foretrace did not find for itself. */
  given: Loading;
  /** What the user should know of how it runs. */
  notes?: Note[];
}

const PROJECT_MARKERS = ['pyproject.toml', 'setup.py', 'package.json', '.git'];

export function projectRoot(file: string): string {
  const isMarked = (dir: string): boolean =>
    PROJECT_MARKERS.some((marker) => existsSync(path.join(dir, marker)));
  return foldersFrom(path.dirname(file)).find(isMarked) ?? languageOf(file).looseRoot(file);
}

/** The root that the user gave, or else the one that is found. */
export function rootOf(file: string, { root }: Loading): string {
  if (!root) return projectRoot(file);
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory()) return realPath(root);
  const nextStep = 'Name the folder that holds the project, or name none.';
  throw new InputError('not-found', `The root ${root} is not a folder.`, nextStep);
}

export async function readSource(file: string): Promise<string> {
  if (isCell(file)) return (await import('./python/notebook/format')).readCell(file);
  const bytes = readUserFile(file, 'source file', LIMITS.sourceBytes);
  return languageOf(file).decode(bytes, file);
}

/** For a text that does not come from `readSource`. */
export function checkSourceSize(name: string, bytes: number): void {
  if (bytes <= LIMITS.sourceBytes) return;
  throw new InputError(
    'too-large',
    `${name} is over the limit of ${formatBytes(LIMITS.sourceBytes)} for a source file.`,
    'Move the function to a smaller file.',
  );
}

/** Stray words on a command line would pass for a script's arguments. */
export function requireScriptFor({ script, args = [] }: Invocation): void {
  if (args.length === 0 || script) return;
  const problem = `Only a script takes arguments, such as ${args[0]}.`;
  throw new InputError('bad-option', problem, 'Add --script, or put quotes around the call.');
}

export function entryOf(spec: TargetSpec): Entry {
  const [call, test] = [spec.call?.trim(), spec.test?.trim()];
  const setup = spec.setup?.trim() ? withPlainLineEndings(spec.setup) : null;
  const shared = { setup, function: spec.function ?? null };
  const [script, { args = [], cwd }] = [isScript(spec), spec];
  if (isOfNotebook(spec.file) && (test || args.length > 0 || !(call || spec.cell))) {
    throw new InputError(
      'bad-option',
      'A notebook runs a cell or a call, and takes no test or arguments.',
      'Give a cell (--cell N), or a call (--call EXPR).',
    );
  }
  requireScriptFor(spec);
  const given = [call && 'a call', test && 'a test', script && 'a script'].filter(Boolean);
  if (given.length !== 1) {
    throw new InputError(
      'bad-option',
      given.length > 1
        ? `Both ${given[0]} and ${given[1]} were given.`
        : 'There is nothing to run.',
      'Give either a call (--call EXPR), a test (--test ID), --script, or only --function NAME.',
    );
  }
  if (call) return { kind: 'call', call, ...shared };
  return test
    ? { kind: 'test', test, ...shared }
    : { kind: 'script', args, cwd: spec.cell ? undefined : cwd, ...shared };
}

/** A cell's name follows its notebook through a link. */
export const realSource = (file: string): string =>
  realPath(fileHolding(file)) + file.slice(fileHolding(file).length);

/** The code that a spec names. In a notebook, the entry decides which cells that is. */
async function codeOf(spec: TargetSpec): Promise<Code> {
  const file = realSource(spec.file);
  const overrides = Object.fromEntries(
    Object.entries(spec.overrides ?? {}).map(([name, text]) => [
      realSource(name),
      withPlainLineEndings(text),
    ]),
  );
  if (isOfNotebook(spec.file)) {
    const code = await (await import('./python/notebook/open')).openNotebook(file, spec, overrides);
    for (const cell of code.cells!)
      checkSourceSize(path.basename(cell.file), Buffer.byteLength(code.overrides[cell.file]!));
    return code;
  }
  if (spec.cell !== undefined) {
    const problem = `${path.basename(spec.file)} is not a notebook, so it has no cell ${spec.cell}.`;
    throw new InputError('bad-option', problem, 'Leave out --cell, or name an .ipynb file.');
  }
  checkSourceSize(spec.file, Buffer.byteLength(overrides[file] ?? ''));
  overrides[file] ??= await readSource(spec.file);
  return { file, overrides };
}

/** A project's files, without looking for its runtime. */
export async function projectFiles(spec: TargetSpec): Promise<Code & { root: string }> {
  const code = await codeOf(spec);
  return { ...code, root: rootOf(code.file, spec) };
}

export async function resolveProject(spec: TargetSpec): Promise<Project> {
  const { runtime, ...code } = await projectFiles(spec);
  const { root, file, overrides, cells = [{ file }] } = code;
  const language = languageOf(spec.file);
  const chosen = spec.runtimes?.[language.id] || runtime;
  const executable = await language.findRuntime({ root, file, chosen });
  const prepare = spec.prepare?.trim() ? withPlainLineEndings(spec.prepare) : undefined;
  const envFile = spec.envFile ? path.resolve(spec.envFile) : undefined;
  const shown = [
    file,
    ...cells.map((each) => overrides[each.file]),
    ...Object.values(invocationIn(spec)),
  ].join('\n');
  return {
    language,
    executable,
    ...code,
    stdin: spec.stdin ?? null,
    prepare,
    realDatabase: spec.realDatabase,
    environment: await environmentOf({ language, executable, root, envFile, shown }),
    given: loadingIn({ prepare, envFile, root: spec.root && root }),
  };
}
