import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import treeKill from 'tree-kill';
import { InputError, messageOf, orNothing } from '../../core/errors';
import { abbreviate } from '../../core/format';
import { whenNotBusy } from '../../host/files';
import { cacheDir, shippedFile } from '../../host/locations';

export const RUNTIME = { name: 'node-llama-cpp', version: '3.21.1' } as const;

/**
 * The prebuilt libraries to install. Left to itself, npm would add over half a gigabyte for CUDA;
 * Vulkan serves the same cards.
 */
const BUILDS: Record<string, string[]> = {
  'linux-x64': ['linux-x64', 'linux-x64-vulkan'],
  'linux-arm64': ['linux-arm64'],
  'darwin-arm64': ['mac-arm64-metal'],
  'darwin-x64': ['mac-x64'],
  'win32-x64': ['win-x64', 'win-x64-vulkan'],
  'win32-arm64': ['win-arm64'],
};
const SYSTEM = `${process.platform}-${process.arch}`;

export const runtimeDir = (): string =>
  path.join(cacheDir('runtimes'), `${RUNTIME.name}-${RUNTIME.version}-${SYSTEM}`);

/** The runtime's main file: the user's own beside Foretrace, or the one in the cache. */
export function findRuntime(): string | null {
  const cached = path.join(runtimeDir(), 'node_modules', RUNTIME.name, 'dist/index.js');
  if (existsSync(cached)) return cached;
  return orNothing(() => createRequire(shippedFile('package.json')).resolve(RUNTIME.name)) ?? null;
}

/** Installs beside its place and then moves in, so that the cache never holds half a runtime. */
export async function installRuntime(signal?: AbortSignal): Promise<string> {
  const { name, version } = RUNTIME;
  const builds = (BUILDS[SYSTEM] ?? []).map((build) => `@${name}/${build}`);
  const dir = runtimeDir();
  let draft: string | undefined;
  try {
    if (builds.length === 0) throw new Error(`it has no build for ${SYSTEM}`);
    mkdirSync(path.dirname(dir), { recursive: true });
    draft = mkdtempSync(`${dir}.part-`);
    const dependencies = Object.fromEntries([name, ...builds].map((each) => [each, version]));
    writeFileSync(path.join(draft, 'package.json'), JSON.stringify({ dependencies }));
    await npmInstall(draft, signal);
    if (findRuntime() === null) {
      rmSync(dir, { recursive: true, force: true });
      whenNotBusy(() => renameSync(draft!, dir));
    }
    const installed = findRuntime();
    if (installed === null) throw new Error('npm left it out');
    return installed;
  } catch (error) {
    signal?.throwIfAborted();
    throw new InputError(
      'not-downloaded',
      `Cannot install ${name} ${version}: ${messageOf(error)}.`,
      'Check that npm is on PATH and reaches its registry, or serve the model with Ollama or llama.cpp.',
    );
  } finally {
    if (draft) rmSync(draft, { recursive: true, force: true, maxRetries: 5 });
  }
}

function npmInstall(cwd: string, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const args = ['install', '--omit=optional', '--ignore-scripts', '--no-audit', '--no-fund'];
  // Started by `npm start` or `npx`, we inherit settings that would aim npm at that project.
  const aimed =
    /^(npm_config_(local_prefix|prefix|global|location|workspaces?)|FORETRACE_API_KEY)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !aimed.test(key)));
  const [command, ...lead] =
    process.platform === 'win32' ? ['cmd.exe', '/d', '/c', 'npm'] : ['npm'];
  const npm = spawn(command, [...lead, ...args, '--loglevel=error'], {
    cwd,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    windowsHide: true,
  });
  const cancel = (): void => void (npm.pid && treeKill(npm.pid, 'SIGKILL'));
  signal?.addEventListener('abort', cancel);
  let errors = '';
  npm.stderr.on('data', (chunk: Buffer) => (errors += chunk.toString()));
  return new Promise<void>((resolve, reject) => {
    npm.on('error', reject).on('close', (code) => {
      if (code === 0) return resolve();
      reject(new Error(abbreviate(errors.replace(/^npm (error|ERR!)/gm, ''), 300) || 'npm failed'));
    });
  }).finally(() => signal?.removeEventListener('abort', cancel));
}
