import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors';
import { foldersFrom } from '../../host/files';
import { canRun, programsOnPath, type System } from '../../host/programs';
import { managedEnvironments } from './managers';

function inEnvironment(dir: string | undefined, { platform }: System): string | undefined {
  if (!dir) return undefined;
  const places = platform === 'win32' ? ['Scripts/python.exe', 'python.exe'] : ['bin/python'];
  return places.map((place) => path.join(dir, place)).find(canRun);
}

/** A pyenv shim takes longer to start than a whole pass, so it is asked once what it runs. */
export function behindShim(file: string, root: string): Promise<string> {
  const isShim = path.basename(path.dirname(file)) === 'shims';
  if (!isShim || !existsSync(path.join(file, '../../versions'))) return Promise.resolve(file);
  const ask = ['-S', '-c', 'import sys; print(sys.executable)'];
  return new Promise((resolve) => {
    // A shim that fails is kept, so that the first pass shows pyenv's own message.
    execFile(file, ask, { cwd: root, timeout: 10_000 }, (_error, said) =>
      resolve(canRun(said.trim()) ? said.trim() : file),
    );
  });
}

function onPath(names: string[], system: System): string | undefined {
  const files = names.flatMap((name) => programsOnPath(name, system));
  if (system.platform !== 'win32') return files[0];
  // Windows puts a `python.exe` there that only opens its store, unless Python came from it.
  // It is a kind of link that a search of PATH cannot always read.
  const { LOCALAPPDATA: local } = system.env;
  const inStore = local
    ? names.map((name) =>
        path.join(local, 'Microsoft/WindowsApps', `${path.basename(name, '.exe')}.exe`),
      )
    : [];
  return (
    files.find((file) => !/[\\/]WindowsApps[\\/]/i.test(file)) ??
    files[0] ??
    inStore.find(existsSync)
  );
}

function chosenPython(chosen: string, root: string, system: System): string {
  const places = [path.resolve(chosen), path.resolve(root, chosen)];
  const found =
    (/[\\/]/.test(chosen) ? undefined : onPath([chosen], system)) ??
    places.find(canRun) ??
    places.map((dir) => inEnvironment(dir, system)).find(Boolean);
  if (found !== undefined) return found;
  throw new InputError(
    'missing-tool',
    `There is no Python interpreter at ${chosen}.`,
    'Name its executable, or the folder of a virtual environment.',
  );
}

/** Finds the interpreter for a project without starting any process. Links are not followed. */
export function findPython(
  { root, file, chosen }: { root: string; file: string; chosen?: string },
  system: System = process,
): string {
  if (chosen) return chosenPython(chosen, root, system);
  const folders = foldersFrom(path.dirname(file));
  const own = [...folders.slice(0, Math.max(0, folders.indexOf(root))), root];
  const repository = folders.findIndex((dir) => existsSync(path.join(dir, '.git')));
  const first = (dirs: (string | undefined)[]): string | undefined =>
    dirs.map((dir) => inEnvironment(dir, system)).find(Boolean);
  const { VIRTUAL_ENV, CONDA_PREFIX, CONDA_DEFAULT_ENV } = system.env;
  const found =
    first(own.flatMap((dir) => ['.venv', 'venv', '.conda'].map((name) => path.join(dir, name)))) ??
    // Every shell has conda's base active, so that is nobody's choice.
    first([VIRTUAL_ENV, CONDA_DEFAULT_ENV === 'base' ? undefined : CONDA_PREFIX]) ??
    first(managedEnvironments(folders.slice(0, repository + 1 || undefined), system)) ??
    first([CONDA_PREFIX]) ??
    onPath(system.platform === 'win32' ? ['python', 'py'] : ['python3', 'python'], system);
  if (found !== undefined) return found;
  throw new InputError(
    'missing-tool',
    'No Python interpreter was found in the project or on PATH.',
    'Install Python 3.9 or later, or name one with --python PATH.',
  );
}
