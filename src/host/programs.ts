import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import which from 'which';

/** What a search depends on, so that tests can take each system's path. */
export interface System {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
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
