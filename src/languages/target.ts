import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors';
import { formatBytes } from '../core/format';
import { LIMITS } from '../core/limits';
import { readUserFile, realPath, withPlainLineEndings } from '../host/files';
import type { Language } from './language';
import type { Entry, ProjectFiles } from './project';
import { languageOf } from './registry';

/** A project as the user gives it. */
export interface ProjectSpec {
  file: string;
  stdin?: string;
  /** Text to run in place of files on disk, by path: unsaved buffers, or another version. */
  overrides?: Record<string, string>;
  /** The project's root, in place of the one that would be found. */
  root?: string;
  /** The interpreter that the user chose for each language, by the language's id. */
  runtimes?: Record<string, string | undefined>;
}

/** A project and an entry into it, as the user gives them. */
export interface TargetSpec extends ProjectSpec {
  call?: string;
  setup?: string;
  test?: string;
  function?: string;
}

/** Code that is ready to run, once it is given an `Entry`. */
export interface Project extends ProjectFiles {
  language: Language;
  executable: string;
  stdin: string | null;
}

const PROJECT_MARKERS = ['pyproject.toml', 'setup.py', 'package.json', '.git'];

export function projectRoot(file: string): string {
  for (let dir = path.dirname(file); ; dir = path.dirname(dir)) {
    if (PROJECT_MARKERS.some((marker) => existsSync(path.join(dir, marker)))) return dir;
    if (dir === path.dirname(dir)) return languageOf(file).looseRoot(file);
  }
}

export function readSource(file: string): Promise<string> {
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

export function entryOf(spec: TargetSpec): Entry {
  const [call, test] = [spec.call?.trim(), spec.test?.trim()];
  const setup = spec.setup?.trim() ? withPlainLineEndings(spec.setup) : null;
  const shared = { setup, function: spec.function ?? null };
  if (call && !test) return { kind: 'call', call, ...shared };
  if (test && !call) return { kind: 'test', test, ...shared };
  throw new InputError(
    'bad-option',
    call ? 'Both a call and a test were given.' : 'There is nothing to run.',
    'Give either a call (--call EXPR) or a test (--test ID).',
  );
}

export async function resolveProject(spec: ProjectSpec): Promise<Project> {
  const file = realPath(spec.file);
  const overrides = Object.fromEntries(
    Object.entries(spec.overrides ?? {}).map(([name, text]) => [
      realPath(name),
      withPlainLineEndings(text),
    ]),
  );
  checkSourceSize(spec.file, Buffer.byteLength(overrides[file] ?? ''));
  overrides[file] ??= await readSource(spec.file);
  const language = languageOf(spec.file);
  const root = spec.root === undefined ? projectRoot(file) : realPath(spec.root);
  return {
    language,
    executable: await language.findRuntime({ root, file, chosen: spec.runtimes?.[language.id] }),
    root,
    file,
    overrides,
    stdin: spec.stdin ?? null,
  };
}
