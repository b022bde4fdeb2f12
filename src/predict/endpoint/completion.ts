import type { Readable } from 'node:stream';
import { createParser } from 'eventsource-parser';
import * as z from 'zod';
import { LIMITS } from '../../core/limits';
import { replyTooLarge, type ReplyEnd, type ReplySink } from '../chat';
import { Failure } from './failure';

/** JSON may spend six characters on one of the reply's. */
const MAX_DOCUMENT_CHARS = 6 * LIMITS.replyBytes;

const optional = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const text = optional(z.string());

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
  usage: optional(z.object({ prompt_tokens: z.number(), completion_tokens: z.number() })),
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

/**
 * Reads a completion by what it holds, streamed or whole, whatever its content type says. The
 * SDK's reader would take a web page or a broken stream for a finished reply, and has no limit.
 */
export async function readCompletion(body: Readable, sink: ReplySink): Promise<ReplyEnd> {
  const end: ReplyEnd = { finish: null, usage: null };
  const events: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(data.trim()) });
  let [other, streamed, answered] = ['', false, false];
  try {
    for await (const piece of textOf(body)) {
      parser.feed(piece);
      other = events.length > 0 ? '' : withinLimit(other + piece);
      for (const data of events.splice(0)) {
        streamed = true;
        if (data === '[DONE]') return answered ? end : noReply('a stream with no choices');
        if (data !== '') answered = take(data, sink, end) || answered;
      }
    }
  } catch (error) {
    const broke = error instanceof Failure && error.kind !== 'error';
    if (!broke || sink.isEmpty()) throw error;
  }
  // A proxy may keep the connection alive with comments before a whole reply, too.
  if (!streamed) return take(other.replace(/^:.*/gm, ''), sink, end) ? end : noReply(other.trim());
  return answered ? { ...end, finish: end.finish ?? 'interrupted' } : noReply('an empty stream');
}

function noReply(what: string): never {
  throw Failure.ofNoReply(what);
}

/** A whole body as JSON, within the same limit. */
export async function readDocument(body: Readable): Promise<unknown> {
  let whole = '';
  for await (const piece of textOf(body)) whole = withinLimit(whole + piece);
  return parseDocument(whole);
}

function withinLimit(unread: string): string {
  if (unread.length > MAX_DOCUMENT_CHARS) throw replyTooLarge();
  return unread;
}

function parseDocument(body: string): unknown {
  try {
    return JSON.parse(body.trim());
  } catch {
    throw body.trimStart().startsWith('<') ? Failure.ofResponse(200, body) : noReply(body.trim());
  }
}

/** Says whether the chunk had a choice. Azure's first and OpenAI's last have none. */
function take(json: string, sink: ReplySink, end: ReplyEnd): boolean {
  const document = parseDocument(json);
  const { choices, usage, error } = Chunk.safeParse(document).data ?? {};
  if (error) throw Failure.ofResponse(200, document);
  if (usage)
    end.usage = { promptTokens: usage.prompt_tokens, replyTokens: usage.completion_tokens };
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

async function* textOf(body: Readable): AsyncGenerator<string> {
  try {
    yield* body.setEncoding('utf8');
  } catch (error) {
    throw Failure.ofNetwork(error);
  }
  // Some servers leave out the empty line that ends the last event.
  yield '\n\n';
}
