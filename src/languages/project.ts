/** What a probe is told of the code to run. Paths are absolute and real. */
import type { Note } from '../core/actual';

/** A process's environment. The public types must do without Node's. */
export type Variables = Record<string, string | undefined>;

export interface ProjectFiles {
  root: string;
  /** The target file. Calls are evaluated at its top level. */
  file: string;
  /** Text to run in place of files on disk. It always has `file`, so that every pass runs the same text. */
  overrides: Record<string, string>;
  /** Code that runs before `file` is imported. It takes no steps, and is not measured. */
  prepare?: string;
  /** A call is to use the databases that the project's settings name, and not test databases. */
  realDatabase?: boolean;
  /** In a notebook, the cells to run in one scope, in order. Each is in `overrides`, and one is `file`. */
  cells?: { file: string; mayRaise?: boolean }[];
}

/** The code that the user named, before its project is known. */
export interface Code extends Pick<ProjectFiles, 'file' | 'overrides' | 'cells'> {
  /** The interpreter that the file itself asks for. */
  runtime?: string;
  notes?: Note[];
}

interface AnyEntry {
  /** Statements that run first, and are not measured. */
  setup: string | null;
  /** The target function, if it is known. In a test or a script, only its first call is measured. */
  function: string | null;
}

export interface CallEntry extends AnyEntry {
  kind: 'call';
  call: string;
}

export interface TestEntry extends AnyEntry {
  kind: 'test';
  test: string;
}

/** The target file as the main program. */
export interface ScriptEntry extends AnyEntry {
  kind: 'script';
  args: string[];
  /** The folder that it runs in, absolute or from the root. By default, the root. */
  cwd?: string;
}

/** A way into a project. */
export type Entry = CallEntry | TestEntry | ScriptEntry;

/** Whether the target file's own statements are steps. No function is then the target. */
export const measuresTopLevel = (entry: Entry): boolean =>
  entry.kind === 'script' && entry.function === null;

export const scriptEntry = (
  { args = [], cwd }: Partial<Pick<ScriptEntry, 'args' | 'cwd'>>,
  name: string | null = null,
): ScriptEntry => ({
  kind: 'script',
  args,
  cwd,
  setup: null,
  function: name,
});

export const testEntry = (test: string, name: string | null = null): TestEntry => ({
  kind: 'test',
  test,
  setup: null,
  function: name,
});
