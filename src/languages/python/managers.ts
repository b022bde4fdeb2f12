/** Where uv, Poetry, Pipenv and conda keep a project's environment. None of them is started. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { orNothing } from '../../core/errors';
import { decodeUtf8, realPath } from '../../host/files';
import type { System } from '../../host/programs';

/** The environments that a tool may have made for the project in `dir`, the likeliest first. */
type Manager = (dir: string, system: System) => string[];

const textOf = (...parts: string[]): string =>
  orNothing(() => decodeUtf8(readFileSync(path.join(...parts)))) ?? '';
const inside = (dir: string): string[] =>
  (orNothing(() => readdirSync(dir)) ?? []).map((name) => path.join(dir, name));
const tomlOf = <Value>(schema: z.ZodType<Value>, ...parts: string[]): Value | undefined =>
  orNothing(() => schema.parse(parse(textOf(...parts))));

const homeOf = ({ env }: System): string => env.HOME ?? env.USERPROFILE ?? homedir();
const expanded = (folder: string, system: System): string =>
  folder.replace(/^~(?=$|[\\/])/, () => homeOf(system));

/** A workspace's members share the environment beside its lock file. */
const uv: Manager = (dir, { env }) =>
  existsSync(path.join(dir, 'uv.lock'))
    ? [path.resolve(dir, env.UV_PROJECT_ENVIRONMENT || '.venv')]
    : [];

function poetryFolders(system: System): { config: string; cache: string } {
  const { env, platform } = system;
  const own = (base: string | undefined, usual: string): string =>
    path.join(base || path.join(homeOf(system), usual), 'pypoetry');
  if (platform === 'win32') {
    const cache = path.join(own(env.LOCALAPPDATA, 'AppData/Local'), 'Cache');
    return { config: own(env.APPDATA, 'AppData/Roaming'), cache };
  }
  return platform === 'darwin'
    ? { config: own('', 'Library/Application Support'), cache: own('', 'Library/Caches') }
    : { config: own(env.XDG_CONFIG_HOME, '.config'), cache: own(env.XDG_CACHE_HOME, '.cache') };
}

const PoetrySettings = z
  .object({ 'cache-dir': z.string(), virtualenvs: z.object({ path: z.string().optional() }) })
  .partial();
const PoetryChoices = z.record(z.string(), z.object({ minor: z.string() }));

/** Its environments are named `PROJECT-HASH-py3.12`, by a hash of the project's folder. */
const poetry: Manager = (dir, system) => {
  if (!existsSync(path.join(dir, 'pyproject.toml'))) return [];
  const { env, platform } = system;
  const usual = poetryFolders(system);
  const [local, user] = [
    tomlOf(PoetrySettings, dir, 'poetry.toml'),
    tomlOf(PoetrySettings, env.POETRY_CONFIG_DIR || usual.config, 'config.toml'),
  ];
  const cache = env.POETRY_CACHE_DIR || local?.['cache-dir'] || user?.['cache-dir'] || usual.cache;
  const chosen = env.POETRY_VIRTUALENVS_PATH || local?.virtualenvs?.path || user?.virtualenvs?.path;
  const named = (chosen || '{cache-dir}/virtualenvs').replace('{cache-dir}', () => cache);
  const folder = path.resolve(dir, expanded(named, system));
  const hash = createHash('sha256')
    .update(platform === 'win32' ? dir.toLowerCase() : dir)
    .digest('base64url')
    .slice(0, 8);
  const choices = Object.entries(tomlOf(PoetryChoices, folder, 'envs.toml') ?? {});
  const inUse = choices.find(([name]) => name.endsWith(`-${hash}`))?.[1].minor ?? '';
  return inside(folder)
    .filter((each) => path.basename(each).includes(`-${hash}-py${inUse}`))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
};

/** Each of its environments names its project, unless the project's `.venv` file names it. */
const pipenv: Manager = (dir, system) => {
  if (!existsSync(path.join(dir, 'Pipfile'))) return [];
  const { env, platform } = system;
  const usual =
    platform === 'win32'
      ? '~/.virtualenvs'
      : path.join(env.XDG_DATA_HOME || '~/.local/share', 'virtualenvs');
  const folder = path.resolve(dir, expanded(env.WORKON_HOME || usual, system));
  const named = textOf(dir, '.venv').trim();
  if (named) return [path.resolve(/[\\/]/.test(named) ? dir : folder, named)];
  return inside(folder).filter((each) => {
    const project = textOf(each, '.project').trim();
    return project !== '' && realPath(project) === dir;
  });
};

/** conda, mamba and micromamba all list what they create in one file. */
const conda: Manager = (dir, system) => {
  const text = textOf(dir, 'environment.yml') || textOf(dir, 'environment.yaml');
  const name = /^name: *["']?([^\s"'#]+)/m.exec(text)?.[1];
  if (name === undefined) return [];
  const { CONDA_ENVS_PATH = '', MAMBA_ROOT_PREFIX } = system.env;
  const folders = [
    ...CONDA_ENVS_PATH.split(path.delimiter).filter(Boolean),
    ...(MAMBA_ROOT_PREFIX ? [path.join(MAMBA_ROOT_PREFIX, 'envs')] : []),
  ];
  const listed = textOf(homeOf(system), '.conda/environments.txt').split('\n');
  return [
    ...folders.map((folder) => path.join(folder, name)),
    ...listed.filter((prefix) => path.basename(prefix) === name),
  ];
};

/** `folders` are the file's own and those above it, the nearest first. */
export const managedEnvironments = (folders: string[], system: System): string[] =>
  folders.flatMap((dir) => [uv, poetry, pipenv, conda].flatMap((manager) => manager(dir, system)));
