import { execFile, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { orNothing } from '../core/errors';
import { uniqueWord } from '../core/random';
import { inheritedEnv } from '../host/programs';
import { readProc } from './proc';

/** Inherited by all descendants, so that one which left the process group can still be found. */
const TAG = 'FORETRACE_PROCESS';

export interface ProcessTree {
  child: ChildProcessWithoutNullStreams;
  /** Ends the process and all that it started, also after it has exited itself. */
  kill(): Promise<void>;
}

export function startTree(
  command: string,
  args: readonly string[],
  options: { cwd: string; env?: NodeJS.ProcessEnv },
): ProcessTree {
  const tag = uniqueWord();
  const child = spawn(command, args, {
    cwd: options.cwd,
    env: { ...inheritedEnv(), ...options.env, [TAG]: tag },
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  // Writing to a process that has died is reported by its exit, not by its pipe.
  child.stdin.on('error', () => {});

  async function kill(): Promise<void> {
    const { pid } = child;
    if (pid === undefined) return;
    const running = child.exitCode === null && child.signalCode === null;
    if (running && process.platform !== 'linux') {
      await killDescendants(pid);
      child.kill('SIGKILL');
    }
    if (process.platform !== 'win32') killQuietly(-pid);
    if (process.platform === 'linux') taggedSince(pid, `${TAG}=${tag}`).forEach(killQuietly);
  }
  return { child, kill };
}

/** Without `/proc`, a process's descendants are found only through their living parents. */
async function killDescendants(pid: number): Promise<void> {
  if (process.platform === 'win32') {
    // By its full path: Windows would look in the working folder first, which may be a stranger's.
    const taskkill = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    await new Promise((resolve) =>
      execFile(taskkill, ['/pid', String(pid), '/T', '/F'], { windowsHide: true }, resolve),
    );
  } else {
    const { default: treeKill } = await import('tree-kill');
    await new Promise((resolve) => treeKill(pid, 'SIGKILL', resolve));
  }
}

/** It may have ended already. */
const killQuietly = (pid: number): void => void orNothing(() => process.kill(pid, 'SIGKILL'));

/** The processes with the tag in their environment. Only those newer than `first` can have it. */
function taggedSince(first: number, tag: string): number[] {
  const newest = Number(readProc('sys/kernel/ns_last_pid'));
  if (newest === 0 && readProc('self/stat') === '') return [];
  const wrapped = newest < first;
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > (wrapped ? 0 : first) && readProc(`${pid}/environ`).includes(tag));
}
