import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

/** What a search depends on, so that tests can take each system's path. */
export interface System {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
}

/** Foretrace's key, and what only the editor's own processes should see. */
const WITHHELD = /^(FORETRACE_API_KEY|ELECTRON_RUN_AS_NODE|VSCODE_ESM_ENTRYPOINT)$/i;

/** Those of Foretrace's own variables that a program may have. */
export const inheritedEnv = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.test(name)));

/** PATH with these folders first, under the name that `env` has for it: Windows spells it `Path`. */
export function withPathFirst(folders: string[], env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const name = 'Path' in env && !('PATH' in env) ? 'Path' : 'PATH';
  return { [name]: [...folders, env[name]].filter(Boolean).join(path.delimiter) };
}

/** Text as one word of a command: for a POSIX shell, or on Windows for PowerShell and mostly cmd. */
export function shellWord(text: string, platform = process.platform): string {
  const isPlain = text.includes("'") ? /^[^"$`\\!%\n]*$/ : /^[\w ,.;=()/:-]*$/;
  if (isPlain.test(text)) return `"${text}"`;
  return `'${text.replaceAll("'", platform === 'win32' ? "''" : "'\\''")}'`;
}

export function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The programs of that name on PATH, in order. A project must not be able to supply its own. */
export function programsOnPath(name: string, { platform, env }: System = process): string[] {
  const windows = platform === 'win32';
  const program = windows && !/\.exe$/i.test(name) ? `${name}.exe` : name;
  const search = { path: env.PATH ?? env.Path ?? '', delimiter: windows ? ';' : ':' };
  // On Windows, `which` looks in the working folder first.
  return (which.sync(program, { ...search, all: true, nothrow: true }) ?? []).filter(
    (file) => path.isAbsolute(file) && !(windows && path.dirname(file) === process.cwd()),
  );
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
