/** An endpoint may list its models to anyone, and want a key only once it is asked something. */
import * as vscode from 'vscode';
import { ChatError, type Chat } from '../../predict/chat';
import type { EditorContext } from '../context';
import { withoutLinks } from '../plain-text';
import { askForKey, storedKey } from './keys';

/** By origin, since requests that are refused together should share one. */
const offers = new Map<string, Promise<boolean>>();

/** Whether the user gave a key. The offer outlasts a request that is cancelled. */
async function offerKey(
  context: EditorContext,
  url: URL,
  { problem }: ChatError,
  signal = new AbortController().signal,
): Promise<boolean> {
  signal.throwIfAborted();
  const show = async (): Promise<boolean> => {
    // Unlike a warning, an error stays in sight until it is answered.
    const choice = await vscode.window.showErrorMessage(
      withoutLinks(problem),
      'Set API key',
      'Go on without this model',
    );
    return choice === 'Set API key' && askForKey(context, url);
  };
  const offer = offers.get(url.origin) ?? show();
  offers.set(url.origin, offer);
  try {
    return await new Promise<boolean>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason as Error));
      offer.then(resolve, reject);
    });
  } finally {
    offers.delete(url.origin);
  }
}

/** A chat that uses the stored key. A refused request waits for another, and is then sent again. */
export async function chatWithKey(
  context: EditorContext,
  url: URL,
  connect: (key: string | null) => Chat,
): Promise<Chat> {
  let key = await storedKey(context, url);
  let chat = connect(key);
  let wasDeclined = false;
  const complete: Chat['complete'] = async (messages, asking) => {
    const sent = key;
    try {
      return await chat.complete(messages, asking);
    } catch (error) {
      if (!(error instanceof ChatError) || error.kind !== 'unauthorized') throw error;
      if ((await storedKey(context, url)) === sent) {
        asking.onProgress?.('waiting for an API key');
        wasDeclined ||= !(await offerKey(context, url, error, asking.signal));
        if (wasDeclined) throw error;
      }
      key = await storedKey(context, url);
      chat = connect(key);
      return complete(messages, asking);
    }
  };
  return { ...chat, complete };
}
