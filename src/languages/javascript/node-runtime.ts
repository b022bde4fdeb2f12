import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { InputError, orNothing } from '../../core/errors';
import { canRun, programsOnPath } from '../../host/programs';
import { workspaceOf } from './probe/load/workspace';

const PROGRAM = process.platform === 'win32' ? 'node.exe' : 'node';

/** Installed releases that the project's `.nvmrc` or `.node-version` names, the newest first. */
function pinned(root: string): string[] {
  const pin = ['.nvmrc', '.node-version']
    .map((name) => orNothing(() => readFileSync(path.join(root, name), 'utf8')))
    .find(Boolean);
  const version = /^v?(\d+(?:\.\d+)*)$/.exec(pin?.trim() ?? '')?.[1];
  if (version === undefined) return [];
  const { NVM_DIR, NVM_HOME, FNM_DIR } = process.env;
  const bin = process.platform === 'win32' ? '' : 'bin';
  const fnm = FNM_DIR ?? path.join(homedir(), '.local', 'share', 'fnm');
  const managers = [
    [NVM_HOME ?? path.join(NVM_DIR ?? path.join(homedir(), '.nvm'), 'versions', 'node'), bin],
    [path.join(fnm, 'node-versions'), path.join('installation', bin)],
  ] as const;
  return managers.flatMap(([folder, inside]) =>
    (orNothing(() => readdirSync(folder)) ?? [])
      .filter((release) => `${release}.`.startsWith(`v${version}.`))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((release) => path.join(folder, release, inside, PROGRAM)),
  );
}

/** Whether it is Node 20.6 or later, the first with the module hooks that the probe needs. */
function isRecentNode(executable: string, root: string): Promise<boolean> {
  if (realpathSync(executable) === realpathSync(process.execPath)) return Promise.resolve(true);
  return new Promise((resolve) => {
    // A version manager's shim picks its release by the working folder.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    const options = { cwd: root, env, timeout: 10_000, windowsHide: true };
    execFile(executable, ['--version'], options, (_error, said) => {
      const [, major = 0, minor = 0] = (/^v(\d+)\.(\d+)/.exec(said) ?? []).map(Number);
      resolve(major > 20 || (major === 20 && minor >= 6));
    });
  });
}

/** The user's choice; else the Node of the project or its workspace; else the one that runs Foretrace. */
export async function findNode(root: string, chosen?: string): Promise<string> {
  if (chosen) {
    const places =
      path.basename(chosen) === chosen ? programsOnPath(chosen) : [path.resolve(chosen)];
    const found = places.find(canRun);
    if (found && (await isRecentNode(found, root))) return found;
    throw new InputError(
      'missing-tool',
      found ? `${chosen} is not Node 20.6 or later.` : `There is no program at ${chosen}.`,
      'Name a Node executable, version 20.6 or later, or name none to use the default.',
    );
  }
  const own = [...new Set([root, workspaceOf(root)])].flatMap((folder) => [
    path.join(folder, 'node_modules', 'node', 'bin', PROGRAM),
    ...pinned(folder),
  ]);
  for (const found of [...own, ...programsOnPath('node')].filter(canRun)) {
    if (await isRecentNode(found, root)) return found;
  }
  return process.execPath;
}
