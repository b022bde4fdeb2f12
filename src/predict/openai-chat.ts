import * as z from 'zod';
import { DEFAULTS } from '../core/limits';
import { ChatError, collectReply, type Chat } from './chat';
import { isOnThisMachine, shownUrl } from './endpoint/address';
import { Connection, type Endpoint } from './endpoint/connection';
import { Dialect } from './endpoint/dialect';
import { Failure } from './endpoint/failure';
import { presetAt } from './presets';
import { advisesAgainstZero, samplingIn, type Sampling } from './sampling';

export type { Endpoint };

export interface OpenAiChatOptions extends Endpoint, Sampling {
  /** The model's name at the endpoint. */
  model: string;
  /** The name that users see, if it is another. */
  label?: string;
  /** For the whole answer, with its retries. */
  timeoutSeconds?: number;
}

const RETRIES = 3;
const LIST_TIMEOUT_SECONDS = 15;

/** A model behind any OpenAI-compatible endpoint. Throws `InputError` for a bad URL or key. */
export function openAiChat(options: OpenAiChatOptions): Chat {
  const { model, maxTokens, reasoningEffort } = options;
  // At 0 a run can be repeated.
  const { temperature = advisesAgainstZero(model) ? null : 0 } = options;
  const connection = new Connection(options);
  // What the server refuses stays dropped, so only the first request pays for finding out.
  let accepted = Dialect.first(samplingIn(options), temperature, presetAt(connection.url));
  const effort = reasoningEffort ? [reasoningEffort] : [];
  return {
    model: options.label ?? model,
    identity: JSON.stringify([connection.url.href, model, temperature, maxTokens, ...effort]),
    sampling: { temperature, maxTokens, reasoningEffort },
    address: shownUrl(connection.url),
    sharesMachine: isOnThisMachine(connection.url),
    complete: (messages, context) =>
      collectReply(
        options.timeoutSeconds ?? DEFAULTS.modelTimeoutSeconds,
        context,
        async (sink) => {
          const { readCompletion } = await import('./endpoint/completion');
          const { signal, deadline } = sink;
          let [sent, isLimited] = [accepted, false];
          const adapt = (failure: Failure): boolean => {
            const limited = sent.withinCredit(failure);
            const next = sink.isEmpty() ? (limited ?? sent.after(failure)) : undefined;
            // Credit changes, so that limit holds for this request alone.
            isLimited ||= limited !== undefined;
            if (next && !isLimited) accepted = next;
            sent = next ?? sent;
            return next !== undefined;
          };
          context.onProgress?.('waiting for the model');
          const end = await connection.request(
            (client) => {
              const path = sent.api === 'chat' ? '/chat/completions' : '/responses';
              const request = { body: sent.body(model, messages), stream: sent.isStreamed, signal };
              return readCompletion(client.post(path, request), sent, sink);
            },
            { ...context, signal, deadline, retries: RETRIES },
            adapt,
          );
          return sent.warnings.length > 0 ? { ...end, warnings: [...sent.warnings] } : end;
        },
      ),
  };
}

const Listed = z.array(z.object({ id: z.string() }));
const ModelList = z.union([Listed, z.object({ data: Listed.nullable() })]);
const NOT_FOR_CHAT = /embed|whisper|dall-e|moderation|rerank|transcribe|(^|-)tts(-|$)/i;

/** The names of the server's chat models, sorted. Rejects with a `ChatError`. */
export async function listModels(endpoint: Endpoint, signal?: AbortSignal): Promise<string[]> {
  const connection = new Connection(endpoint);
  const preset = presetAt(connection.url)?.id;
  // Anthropic lists models only through its own API, which has its own headers and short pages.
  const native = preset === 'anthropic' && {
    headers: { 'x-api-key': connection.key ?? '', 'anthropic-version': '2023-06-01' },
    query: { limit: 1000 },
  };
  const late = AbortSignal.timeout(LIST_TIMEOUT_SECONDS * 1000);
  const either = AbortSignal.any(signal ? [signal, late] : [late]);
  try {
    const { documentOf } = await import('./endpoint/completion');
    const { headers, query } = native || {};
    const listed = await connection.request(
      async ({ models }) =>
        modelsIn(await documentOf(await models.list({ signal: either, query }).asResponse())),
      { signal: either, deadline: Infinity, retries: 0, headers },
    );
    const names = listed.map((id) => (preset === 'gemini' ? id.replace(/^models\//, '') : id));
    return [...new Set(names)].filter((name) => !NOT_FOR_CHAT.test(name)).sort();
  } catch (error) {
    if (!late.aborted || signal?.aborted) throw error;
    throw new ChatError(
      'timeout',
      `${shownUrl(connection.url)} did not list its models within ${LIST_TIMEOUT_SECONDS} s.`,
      "Check the base URL, or type the model's name.",
    );
  }
}

function modelsIn(document: unknown): string[] {
  const list = ModelList.safeParse(document).data;
  if (list === undefined) throw Failure.ofResponse(200, JSON.stringify(document));
  return (Array.isArray(list) ? list : (list.data ?? [])).map(({ id }) => id);
}
