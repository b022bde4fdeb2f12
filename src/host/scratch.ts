import { spawn, type ChildProcess } from 'node:child_process';
import { mkdtempSync, promises, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import path from 'node:path';
import { InputError, messageOf, orNothing } from '../core/errors';
import { isRunning } from './programs';

const REMOVAL = { recursive: true, force: true, maxRetries: 3, retryDelay: 20 };

/** Containers may share a temporary folder, and a process number means something in only one. */
const prefix = (): string => `foretrace-${hostname().replace(/\W/g, '').slice(-12)}-`;

let swept: Promise<void> | undefined;

/** Removes the folders that outlived their process: on Windows, or in a power cut. */
async function sweep(): Promise<void> {
  const owner = new RegExp(`^${prefix()}(\\d+)-\\w{6}$`);
  for (const name of await promises.readdir(tmpdir()).catch(() => [])) {
    const pid = owner.exec(name)?.[1];
    if (pid === undefined || isRunning(Number(pid))) continue;
    await promises.rm(path.join(tmpdir(), name), REMOVAL).catch(() => {});
  }
}

/** Starts a shell that removes `dir` if this process dies, which closes the pipe that it reads. */
function janitorFor(dir: string): ChildProcess | undefined {
  if (process.platform === 'win32') return undefined;
  return spawn('/bin/sh', ['-c', 'read -r _; rm -rf -- "$0"', dir], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { PATH: process.env.PATH },
    detached: true,
  }).on('error', () => {});
}

const CAUSES: Record<string, string> = {
  ENOSPC: 'is full',
  EDQUOT: 'is over its quota',
  ENOENT: 'does not exist, or was emptied meanwhile',
  ENOTDIR: 'is not a folder',
};

function inTemporaryFolder<Result>(write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
    const variable = process.platform === 'win32' ? 'TEMP' : 'TMPDIR';
    throw new InputError(
      'temporary-folder',
      `The temporary folder ${tmpdir()} ${cause ?? `cannot be written to (${messageOf(error)})`}.`,
      `Make room there, or set ${variable} to another folder.`,
    );
  }
}

/** Throws unless there is still room in a folder from `withScratchFolder`. */
export function checkScratchFolder(dir: string): void {
  inTemporaryFolder(() => writeFileSync(path.join(dir, 'room'), new Uint8Array(65_536)));
}

/** Gives `work` a private temporary folder, for as long as it runs. */
export async function withScratchFolder<Result>(
  work: (dir: string) => Promise<Result>,
): Promise<Result> {
  const dir = inTemporaryFolder(() =>
    mkdtempSync(path.join(tmpdir(), `${prefix()}${process.pid}-`)),
  );
  let janitor: ChildProcess | undefined;
  try {
    // The work comes first, so that a probe starts while the rest is arranged.
    const result = work(dir);
    janitor = janitorFor(dir);
    swept ??= sweep();
    return await result;
  } finally {
    // Windows keeps a file that a scanner has open. That must not cost the result, and a later
    // process sweeps it.
    orNothing(() => rmSync(dir, REMOVAL));
    janitor?.kill('SIGKILL');
  }
}
