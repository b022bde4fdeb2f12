import { APIError, type APIPromise } from 'openai';
import * as z from 'zod';
import type { ReplyEnd, ReplySink } from '../chat';
import type { Dialect } from './dialect';
import { Failure } from './failure';
import { optional, text } from './loose';
import { takeResponse } from './responses';

/** Mistral sends a list of parts, with its reasoning among them. */
const Part = z.object({ text, thinking: optional(z.array(z.object({ text }))) });
const Message = z.object({
  content: optional(z.union([z.string(), z.array(Part)])),
  refusal: text,
  reasoning: text,
  reasoning_content: text,
});
const Chunk = z.object({
  choices: optional(
    z.array(
      z.object({ delta: optional(Message), message: optional(Message), finish_reason: text }),
    ),
  ),
  usage: optional(
    z.object({
      prompt_tokens: z.number(),
      completion_tokens: z.number(),
      total_tokens: optional(z.number()),
      completion_tokens_details: optional(z.object({ reasoning_tokens: optional(z.number()) })),
    }),
  ),
  error: z.unknown().optional(),
});

const FINISHES = new Map<string, ReplyEnd['finish']>([
  ['length', 'length'],
  ['max_tokens', 'length'],
  ['model_length', 'length'],
  ['content_filter', 'filtered'],
  ['error', 'interrupted'],
  ['abort', 'interrupted'],
]);

/** Reads a reply, whether the server streams it or not. */
export async function readCompletion(
  request: APIPromise<unknown>,
  { api, isStreamed }: Dialect,
  sink: ReplySink,
): Promise<ReplyEnd> {
  const take = api === 'chat' ? takeChunk : takeResponse;
  const end: ReplyEnd = { finish: null, usage: null };
  const response = await request.asResponse();
  if (!isStreamed || /json|html/.test(response.headers.get('content-type') ?? '')) {
    const whole = await documentOf(response);
    if (take(whole, sink, end)) return end;
    throw Failure.ofNoReply(JSON.stringify(whole));
  }
  let answered = false;
  try {
    for await (const chunk of (await request) as AsyncIterable<{ done?: boolean } | null>) {
      answered = take(chunk, sink, end) || answered;
      if ((chunk?.done && answered) || (api === 'responses' && end.finish)) return end;
    }
  } catch (error) {
    if (error instanceof APIError || (error instanceof Failure && api === 'responses')) throw error;
    // What came before the stream broke still counts.
    if (sink.isEmpty()) throw Failure.ofNetwork(error);
  }
  if (!answered) throw Failure.ofNoReply('a stream with no choices');
  return { ...end, finish: end.finish ?? 'interrupted' };
}

/** A whole body as JSON. */
export async function documentOf(response: Response): Promise<unknown> {
  const body = await response.text().catch((error: unknown) => {
    throw Failure.ofNetwork(error);
  });
  try {
    return JSON.parse(body);
  } catch {
    const isPage = body.trimStart().startsWith('<');
    throw isPage ? Failure.ofResponse(200, body) : Failure.ofNoReply(body.trim());
  }
}

/** Says whether the chunk had a choice. Azure's first and OpenAI's last have none. */
function takeChunk(document: unknown, sink: ReplySink, end: ReplyEnd): boolean {
  const { choices, usage, error } = Chunk.safeParse(document).data ?? {};
  if (error) throw Failure.ofResponse(200, JSON.stringify(document));
  if (usage) {
    const {
      prompt_tokens: promptTokens,
      completion_tokens: written,
      total_tokens: all = 0,
    } = usage;
    // Gemini counts its thinking only in the total.
    const replyTokens = Math.max(written, all - promptTokens);
    const thought = usage.completion_tokens_details?.reasoning_tokens || replyTokens - written;
    end.usage = { promptTokens, replyTokens, reasoningTokens: thought || undefined };
  }
  const [choice] = choices ?? [];
  if (choice === undefined) return false;
  const message = choice.delta ?? choice.message;
  // Some servers send the same reasoning under both names.
  sink.write('reasoning', message?.reasoning_content || message?.reasoning || '');
  const content = message?.content || message?.refusal || '';
  for (const part of typeof content === 'string' ? [{ text: content, thinking: [] }] : content) {
    for (const thought of part.thinking ?? []) sink.write('reasoning', thought.text ?? '');
    sink.write('text', part.text ?? '');
  }
  if (choice.finish_reason) end.finish = FINISHES.get(choice.finish_reason.toLowerCase()) ?? 'stop';
  return true;
}
