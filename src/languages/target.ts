import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../core/errors';
import { formatBytes } from '../core/format';
import { LIMITS } from '../core/limits';
import { readUserFile, realPath, withPlainLineEndings } from '../host/files';
import type { Language } from './language';
import { languageOf } from './registry';

/** A call as the user gives it. */
export interface TargetSpec {
  file: string;
  call?: string;
  setup?: string;
  test?: string;
  function?: string;
  stdin?: string;
  /** Text to run in place of files on disk, by path: unsaved buffers, or another version. */
  overrides?: Record<string, string>;
  /** The project's root, in place of the one that would be found. */
  root?: string;
  /** The interpreter that the user chose for each language, by the language's id. */
  runtimes?: Record<string, string | undefined>;
}

/** A call that is ready to run. Paths are absolute and real. */
export interface Target {
  language: Language;
  executable: string;
  root: string;
  file: string;
  /** Text to run in place of files on disk. It always has `file`, so that every pass runs the same text. */
  overrides: Record<string, string>;
  call: string | null;
  setup: string | null;
  test: string | null;
  /** The target function, if it is known. With `test`, only its first call is measured. */
  function: string | null;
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

export async function resolveTarget(spec: TargetSpec): Promise<Target> {
  const [call, test] = [spec.call?.trim() || null, spec.test?.trim() || null];
  if ((call === null) === (test === null)) {
    throw new InputError(
      'bad-option',
      call === null ? 'There is nothing to run.' : 'Both a call and a test were given.',
      'Give either a call (--call EXPR) or a test (--test ID).',
    );
  }
  const file = realPath(spec.file);
  const overrides = Object.fromEntries(
    Object.entries(spec.overrides ?? {}).map(([name, text]) => [
      realPath(name),
      withPlainLineEndings(text),
    ]),
  );
  if (Buffer.byteLength(overrides[file] ?? '') > LIMITS.sourceBytes) {
    throw new InputError(
      'too-large',
      `${spec.file} is over the limit of ${formatBytes(LIMITS.sourceBytes)} for a source file.`,
      'Move the function to a smaller file.',
    );
  }
  overrides[file] ??= await readSource(spec.file);
  const language = languageOf(spec.file);
  const root = spec.root === undefined ? projectRoot(file) : realPath(spec.root);
  return {
    language,
    executable: await language.findRuntime({ root, file, chosen: spec.runtimes?.[language.id] }),
    root,
    file,
    overrides,
    call,
    setup: spec.setup?.trim() ? withPlainLineEndings(spec.setup) : null,
    test,
    function: spec.function ?? null,
    stdin: spec.stdin ?? null,
  };
}
