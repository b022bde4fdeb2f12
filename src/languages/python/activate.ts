/** Sets the variables that activating an interpreter's environment would. No script is run. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { orNothing } from '../../core/errors';
import { withPathFirst, type System } from '../../host/programs';

const CONDA_ON_WINDOWS = ['', 'Library/mingw-w64/bin', 'Library/usr/bin', 'Library/bin', 'Scripts'];
const Variables = z.record(z.string(), z.string());

/** Those that its packages declare, and those of `conda env config vars set`. */
function condaVariables(prefix: string): [string, string][] {
  const read = (file: string): unknown => JSON.parse(readFileSync(file, 'utf8'));
  const folder = path.join(prefix, 'etc/conda/env_vars.d');
  const ofPackages = (orNothing(() => readdirSync(folder).sort()) ?? []).map((name) =>
    orNothing(() => Variables.parse(read(path.join(folder, name)))),
  );
  const state = orNothing(() =>
    z.object({ env_vars: Variables }).parse(read(path.join(prefix, 'conda-meta/state'))),
  );
  const all = [...ofPackages, state?.env_vars].flatMap((each) => Object.entries(each ?? {}));
  return all.filter(([, value]) => value !== '***unset***');
}

function ofEnvironment(
  executable: string,
  given: NodeJS.ProcessEnv,
  { platform, env: inherited }: System,
): NodeJS.ProcessEnv {
  const env = { ...inherited, ...given };
  const bin = path.dirname(executable);
  const above = path.dirname(bin);
  if (existsSync(path.join(above, 'pyvenv.cfg')))
    return { VIRTUAL_ENV: above, PYTHONHOME: undefined, ...withPathFirst([bin], env) };
  const prefix = [bin, above].find((dir) => existsSync(path.join(dir, 'conda-meta')));
  if (prefix === undefined) return {};
  const folders = [...(platform === 'win32' ? CONDA_ON_WINDOWS : []), 'bin'];
  const isNamed = path.basename(path.dirname(prefix)) === 'envs';
  const unnamed = existsSync(path.join(prefix, 'condabin')) ? 'base' : prefix;
  return {
    ...Object.fromEntries(condaVariables(prefix).filter(([name]) => !(name in given))),
    CONDA_PREFIX: prefix,
    CONDA_DEFAULT_ENV: isNamed ? path.basename(prefix) : unnamed,
    VIRTUAL_ENV: undefined,
    ...withPathFirst(
      folders.map((folder) => path.join(prefix, folder)),
      env,
    ),
  };
}

/** `given` are the variables from `envFile`. Their PYTHONPATH comes before the inherited one. */
export function activate(
  { executable, root, envFile }: { executable: string; root: string; envFile?: string },
  given: NodeJS.ProcessEnv,
  { platform, env }: System = process,
): NodeJS.ProcessEnv {
  // An editor starts Python in its workspace, which holds the file, and may be above the root.
  const bases = [root, path.dirname(envFile ?? root)];
  const folders = (given.PYTHONPATH ?? '')
    .split(path.delimiter)
    .filter(Boolean)
    .map((entry) => bases.map((base) => path.resolve(base, entry)).find(existsSync) ?? entry);
  const PYTHONPATH = [...folders, env.PYTHONPATH].filter(Boolean).join(path.delimiter);
  return {
    ...(PYTHONPATH && { PYTHONPATH }),
    ...ofEnvironment(executable, given, { platform, env }),
  };
}
