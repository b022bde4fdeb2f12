import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { formatBytes } from '../../core/format';
import type { Chat } from '../../predict/chat';
import { downloadsFor, gguf, localChat } from '../../predict/local';
import type { Dialogue } from '../../predict/local/terminal';
import { nameWith, samplingIn } from '../../predict/sampling';
import type { EditorContext } from '../context';
import { confirmed } from '../ui';
import type { ModelChoice } from './choice';

/** Fetches what this model lacks, if the user agrees. True if it is then ready. */
export async function readied(context: EditorContext, choice: ModelChoice): Promise<boolean> {
  const file = choice.model === undefined ? null : gguf(choice.model);
  const needs = downloadsFor(file);
  if (needs.length === 0) return true;
  const detail = `${needs.join('\n\n')}\n\nAfter that it needs no network, and your code stays on this machine.`;
  if (!(await confirmed('The local model needs a download, once.', 'Download', detail)))
    return false;
  const chat = await context.work.run('Getting the local model', ({ signal, onProgress }) => {
    const dialogue: Dialogue = {
      confirm: () => Promise.resolve(true),
      say: onProgress,
      progress: (done, total) => onProgress(`${formatBytes(done)} of ${formatBytes(total)}`),
    };
    return localChat(file, { signal, dialogue });
  });
  return chat !== undefined;
}

export async function chooseModelFile(): Promise<ModelChoice | undefined> {
  const [file] =
    (await vscode.window.showOpenDialog({
      title: 'Choose a chat model',
      filters: { 'GGUF models': ['gguf'] },
    })) ?? [];
  return file && { provider: 'local', model: file.fsPath };
}

/** It never downloads: a setting may have come from another machine. */
export async function readyLocalChat(choice: ModelChoice, timeoutSeconds: number): Promise<Chat> {
  const file = choice.model ?? null;
  if (downloadsFor(file).length > 0) {
    throw new InputError(
      'not-downloaded',
      'The local model needs a download on this machine.',
      'Pick it in Foretrace: Choose Model.',
    );
  }
  const chat = await localChat(file, { ...samplingIn(choice), timeoutSeconds });
  return { ...chat, model: nameWith(chat.model, choice) };
}
