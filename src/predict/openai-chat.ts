import * as z from 'zod';
import { DEFAULTS } from '../core/limits';
import { ChatError, collectReply, type Chat } from './chat';
import { shownUrl } from './endpoint/address';
import { Connection, type Endpoint } from './endpoint/connection';
import { Failure } from './endpoint/failure';
import { presetAt } from './presets';

export type { Endpoint };

export interface OpenAiChatOptions extends Endpoint {
  /** The model's name at the endpoint. */
  model: string;
  /** The name that users see, if it is another. */
  label?: string;
  /** For the whole answer, with its retries. */
  timeoutSeconds?: number;
  /** 0 unless given, so that a run can be repeated. Null leaves it to the server. */
  temperature?: number | null;
  /** Not sent unless given: a reasoning model can spend any small budget before it answers. */
  maxTokens?: number;
  retries?: number;
}

type Parameters = Record<string, unknown>;

const RETRIES = 3;
const LIST_TIMEOUT_SECONDS = 15;

/** A model behind any OpenAI-compatible endpoint. Throws `InputError` for a bad URL or key. */
export function openAiChat(options: OpenAiChatOptions): Chat {
  const { model, temperature = 0, maxTokens, retries = RETRIES } = options;
  const connection = new Connection(options);
  // What the server refuses stays dropped, so only the first request pays for finding out.
  let accepted: Parameters = {
    stream_options: { include_usage: true },
    stream: true,
    ...(temperature !== null && { temperature }),
    ...(maxTokens !== undefined && { max_tokens: maxTokens }),
  };
  return {
    model: options.label ?? model,
    identity: JSON.stringify([connection.url.href, model, temperature, maxTokens]),
    address: shownUrl(connection.url),
    sharesMachine: /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(connection.url.hostname),
    complete: (messages, context) =>
      collectReply(
        options.timeoutSeconds ?? DEFAULTS.modelTimeoutSeconds,
        context,
        async (sink) => {
          const { readCompletion } = await import('./endpoint/completion');
          const { signal, deadline } = sink;
          let sent = accepted;
          const adapt = (failure: Failure): boolean => {
            const fewer = sink.isEmpty() ? withoutRefused(sent, failure) : null;
            if (fewer) accepted = sent = fewer;
            return fewer !== null;
          };
          context.onProgress?.('waiting for the model');
          return connection.request(
            ({ chat }) => {
              const body = { model, messages: [...messages], ...sent };
              return readCompletion(
                chat.completions.create(body, { signal }),
                'stream' in sent,
                sink,
              );
            },
            { ...context, signal, deadline, retries },
            adapt,
          );
        },
      ),
  };
}

/** The parameters less the one that the server's error names, or null if it names none. */
function withoutRefused(sent: Parameters, failure: Failure): Parameters | null {
  const refused = failure.refusedAmong(Object.keys(sent));
  if (refused === undefined) return null;
  const { [refused]: value, ...rest } = sent;
  if (refused === 'stream') delete rest.stream_options;
  return refused === 'max_tokens' ? { ...rest, max_completion_tokens: value } : rest;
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
