import { closeSync, openSync, readSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { InputError, messageOf } from '../core/errors';
import { formatBytes } from '../core/format';
import { cacheDir } from '../host/locations';
import type { Chat } from './chat';
import { download, isDownloaded, type RemoteFile } from './local/download';
import { llamaChat } from './local/llama-chat';
import { importRuntime } from './local/node-llama-cpp';
import { findRuntime, installRuntime, RUNTIME, runtimeDir } from './local/runtime';
import { terminalDialogue, type Dialogue } from './local/terminal';
import type { Sampling } from './sampling';

/** Trained on code, openly licensed, published as GGUF by its makers, and quick with no GPU. */
export const DEFAULT_MODEL = {
  name: 'Qwen2.5-Coder-1.5B-Instruct',
  licence: 'Apache-2.0',
  repository: 'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF',
  revision: 'f86cb2c1fa58255f8052cc32aeede1b7482d4361',
  file: 'qwen2.5-coder-1.5b-instruct-q4_k_m.gguf',
  bytes: 1_117_320_768,
  sha256: 'cc324af070c2ecbfd324a30884d2f951a7ff756aba85cb811a6ec436933bb046',
};

export interface LocalOptions extends Sampling {
  env?: NodeJS.ProcessEnv;
  timeoutSeconds?: number;

  signal?: AbortSignal;
  dialogue?: Dialogue;
}

const defaultFile = (): string => path.join(cacheDir('models'), DEFAULT_MODEL.file);

function remoteFile(env: NodeJS.ProcessEnv): RemoteFile & { home: string } {
  const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const { repository, revision, file } = DEFAULT_MODEL;
  const home = `${hub}/${repository}`;
  return { ...DEFAULT_MODEL, home, url: `${home}/resolve/${revision}/${file}` };
}

export const hasDefaultModel = (): boolean => isDownloaded(DEFAULT_MODEL, defaultFile());

/** What `localChat` would fetch first, each with its size, licence and source. */
export function downloadsFor(written: string | null, env = process.env): string[] {
  const { name, bytes, licence } = DEFAULT_MODEL;
  const needsModel = written === null && !hasDefaultModel();
  return [
    needsModel && `${name} (${formatBytes(bytes)}, ${licence}) from ${remoteFile(env).home}`,
    findRuntime() === null && `${RUNTIME.name} ${RUNTIME.version} (about 170 MB, MIT) from npm`,
  ].filter((need) => need !== false);
}

/** The GGUF file at `written`, or the default model for null. Fetches what is missing first. */
export async function localChat(written: string | null, options: LocalOptions = {}): Promise<Chat> {
  const { env = process.env, signal } = options;
  const dialogue = options.dialogue ?? terminalDialogue(env, signal);
  const { name } = DEFAULT_MODEL;
  const [file, remote] = [written === null ? defaultFile() : gguf(written), remoteFile(env)];
  const needsModel = written === null && !hasDefaultModel();

  const needs = downloadsFor(written, env);
  if (needs.length > 0 && env.FORETRACE_ALLOW_DOWNLOAD !== '1') {
    await requireConsent(needs, needsModel, dialogue);
  }
  const install = (): Promise<string> => {
    dialogue.say(`Installing ${RUNTIME.name} ${RUNTIME.version} in ${runtimeDir()}`);
    return installRuntime(signal);
  };
  if (needsModel) {
    await download(remote, file, {
      signal,
      onProgress: (done) => dialogue.progress(done, remote.bytes),
      async runtime() {
        const installed = findRuntime() ?? (await install());
        dialogue.say(`Downloading ${name} to ${path.dirname(file)}`);
        return importRuntime(installed);
      },
    });
  }
  const runtime = findRuntime() ?? (await install());
  const label = `local:${written === null ? name : path.basename(written)}`;
  return llamaChat({ ...options, runtime, file, label });
}

/** With nobody to ask, the runtime alone is installed as `npx` would, but never a gigabyte. */
async function requireConsent(needs: string[], large: boolean, dialogue: Dialogue): Promise<void> {
  if (dialogue.confirm === null) {
    if (!large) return;
    throw new InputError(
      'not-downloaded',
      `The local model needs a download, and there is no terminal to ask in: ${needs.join(', and ')}.`,
      'Run it once in a terminal, set FORETRACE_ALLOW_DOWNLOAD=1, or use --model local:PATH.',
    );
  }
  const list = needs.map((need) => `  ${need}\n`).join('');
  if (await dialogue.confirm(`The local model needs, once:\n${list}Download now?`)) return;
  throw new InputError(
    'not-downloaded',
    'Nothing was downloaded.',
    'Use --model baseline, which needs no download.',
  );
}

/** The real path of a model file. No shell expands a `~` that follows `local:`. */
export function gguf(written: string): string {
  const nextStep = 'Name a model file that ends in .gguf, as in --model local:models/coder.gguf.';
  if (written === '') throw new InputError('bad-model', '"local:" names no file.', nextStep);
  const magic = Buffer.alloc(4);
  let file: string;
  try {
    file = realpathSync(written.replace(/^~(?=[\\/])/, () => homedir()));
    const descriptor = openSync(file, 'r');
    try {
      readSync(descriptor, magic);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    const known: Record<string, string> = { ENOENT: 'does not exist', EISDIR: 'is a folder' };
    const problem = known[code] ?? `cannot be read: ${messageOf(error)}`;
    throw new InputError('bad-model', `The model ${written} ${problem}.`, nextStep);
  }
  if (magic.toString('latin1') === 'GGUF') return file;
  throw new InputError('bad-model', `${written} is not a GGUF file.`, nextStep);
}
