import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { installOnce } from './cache';
import { devPython } from './python';

/** The oldest and the newest version that the probe supports. */
export const PYTHON_VERSIONS = ['3.9', '3.15'] as const;

const WINDOWS = process.platform === 'win32';

function executableOf(command: string[], version: string): string | undefined {
  const script = 'import sys; print("%d.%d" % sys.version_info[:2], sys.executable)';
  const { stdout } = spawnSync(command[0]!, [...command.slice(1), '-c', script], {
    encoding: 'utf8',
  });
  return stdout?.startsWith(`${version} `) ? stdout.slice(version.length).trim() : undefined;
}

function installed(version: string): string | undefined {
  const pyenv = path.join(process.env.PYENV_ROOT ?? path.join(homedir(), '.pyenv'), 'versions');
  const commands = (existsSync(pyenv) ? readdirSync(pyenv) : [])
    .filter((name) => name.startsWith(`${version}.`))
    .map((name) => [path.join(pyenv, name, 'bin/python')])
    .concat([WINDOWS ? ['py', `-${version}`] : [`python${version}`]]);
  for (const command of commands) {
    const found = executableOf(command, version);
    if (found !== undefined) return found;
  }
  return undefined;
}

function install(version: string, dir: string): void {
  if (spawnSync('micromamba', ['--version']).status === 0) {
    const wanted = ['create', '-qy', '-p', dir, '-c', 'conda-forge', `python=${version}`];
    execFileSync('micromamba', wanted, { stdio: 'inherit' });
    return;
  }
  const uv = `${dir}-uv`;
  execFileSync(devPython(), ['-m', 'pip', 'install', '-qU', '--target', uv, 'uv']);
  execFileSync(path.join(uv, 'bin', 'uv'), ['venv', '-q', '--python', version, dir], {
    stdio: 'inherit',
    env: { ...process.env, UV_PYTHON_INSTALL_DIR: path.join(uv, 'pythons') },
  });
}

const known = new Map<string, string>();

/** A bare interpreter of that version: one on PATH or in pyenv, else one in the tools' cache. */
export function pythonOf(version: string): string {
  const inCache = (): string => {
    const dir = installOnce(`cpython-${version}`, (into) => install(version, into));
    const places = WINDOWS ? ['python.exe', 'Scripts/python.exe'] : ['bin/python'];
    return places.map((place) => path.join(dir, place)).find(existsSync)!;
  };
  if (!known.has(version)) known.set(version, installed(version) ?? inCache());
  return known.get(version)!;
}
