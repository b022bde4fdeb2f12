import * as vscode from 'vscode';
import { messageOf } from '../../core/errors';
import { ChatError, collectReply, type Chat } from '../../predict/chat';
import type { Sampling } from '../../predict/sampling';

export const idOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

const ANOTHER = 'Sign in to its extension, or choose another model.';

function explain(error: unknown, name: string): ChatError {
  const said = messageOf(error).replace(/\.?\s*$/, '.');
  switch (error instanceof vscode.LanguageModelError ? error.code : undefined) {
    case 'NoPermissions':
      return new ChatError(
        'unauthorized',
        `Foretrace is not allowed to use ${name}.`,
        'Allow it in the Accounts menu, under Manage Language Model Access.',
      );
    case 'NotFound':
      return new ChatError('not-found', `The editor no longer offers ${name}.`, ANOTHER);
    case 'Blocked':
      return new ChatError('rate-limited', `${name} is blocked: ${said}`, 'Check its quota.');
    default:
      return new ChatError(
        'server',
        `${name} failed: ${said}`,
        'Try again, or choose another model.',
      );
  }
}

/** A model that another extension offers through `vscode.lm`. */
export function editorChat(
  id: string,
  name: string,
  timeoutSeconds: number,
  sampling: Sampling,
): Chat {
  // What these mean is up to the extension that offers the model.
  const { temperature, maxTokens, reasoningEffort } = sampling;
  const given = Object.entries({
    temperature,
    max_tokens: maxTokens,
    reasoning_effort: reasoningEffort,
  }).filter(([, value]) => value != null);
  return {
    model: name,
    identity: JSON.stringify(['vscode.lm', id, ...given]),
    address: `the editor's language model ${id}`,
    complete: (messages, context) =>
      collectReply(timeoutSeconds, context, async (sink) => {
        const cancellation = new vscode.CancellationTokenSource();
        sink.signal.addEventListener('abort', () => cancellation.cancel());
        try {
          const offered = await vscode.lm.selectChatModels({ vendor: id.split('/')[0] });
          const model = offered.find((candidate) => idOf(candidate) === id);
          if (!model)
            throw new ChatError('not-found', `The editor does not offer ${name}.`, ANOTHER);
          const response = await model.sendRequest(
            messages.map(({ role, content }) =>
              role === 'user'
                ? vscode.LanguageModelChatMessage.User(content)
                : vscode.LanguageModelChatMessage.Assistant(content),
            ),
            {
              modelOptions: Object.fromEntries(given),
              justification:
                'Foretrace asks the model to predict what a call of your code will do.',
            },
            cancellation.token,
          );
          for await (const piece of response.text) sink.write('text', piece);
          // This API reports neither why the reply ended nor what it used.
          return { finish: null, usage: null };
        } catch (error) {
          throw error instanceof ChatError ? error : explain(error, name);
        } finally {
          cancellation.dispose();
        }
      }),
  };
}
