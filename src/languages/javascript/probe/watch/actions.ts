import childProcess from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { before, withOwnBuiltins } from '../builtins';

/** Which arguments of each function are paths that it changes. */
const CHANGES: Record<string, number[]> = {
  ...Object.fromEntries(
    'writeFile appendFile truncate unlink rm rmdir mkdir mkdtemp chmod chown utimes createWriteStream open'
      .split(' ')
      .map((name) => [name, [0]]),
  ),
  ...{ rename: [0, 1], link: [0, 1], symlink: [0, 1], copyFile: [1], cp: [1] },
};
const { O_WRONLY, O_RDWR } = fs.constants;

const writes = (flags: unknown): boolean =>
  typeof flags === 'number'
    ? (flags & (O_WRONLY | O_RDWR)) !== 0
    : typeof flags === 'string' && flags !== 'r' && /[wa+]/.test(flags);

/** A descriptor or a handle names no path: it was seen as it was opened. */
function pathsIn(place: unknown): string[] {
  if (typeof place === 'string' || Buffer.isBuffer(place)) return [String(place)];
  return place instanceof URL && place.protocol === 'file:' ? [fileURLToPath(place)] : [];
}

/** Calls `look` before each change to files, with the function's name less any `Sync`. */
export function beforeChanges(
  look: (name: string, paths: string[], given: unknown[]) => void,
): void {
  for (const [name, places] of Object.entries(CHANGES)) {
    const changes = (given: unknown[]): void => {
      if (name === 'open' && !writes(given[1])) return;
      withOwnBuiltins(() =>
        look(
          name,
          places.flatMap((at) => pathsIn(given[at])),
          given,
        ),
      );
    };
    before(fs, [name, `${name}Sync`], changes);
    before(fs.promises, [name], changes);
  }
}

/** What Node makes of every way to start a program without waiting for it. */
export interface Spawning {
  file: string;
  args: string[];
  envPairs: string[];
  stdio?: unknown;
}

/** Calls `look` before each program starts, with its file or command line and its arguments. */
export function beforePrograms(
  look: (name: string, command: unknown[], spawning?: Spawning) => void,
): void {
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    before(childProcess, [name], ([file, args]) =>
      withOwnBuiltins(() => look(name, [file, args].flat())),
    );
  }
  const { ChildProcess } = childProcess as unknown as { ChildProcess: { prototype: object } };
  before(ChildProcess.prototype, ['spawn'], ([options]) => {
    const spawning = options as Spawning;
    look('spawn', spawning.args, spawning);
  });
}
