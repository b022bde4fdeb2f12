/** Reads the events, or the whole document, of OpenAI's Responses API. */
import * as z from 'zod';
import type { ReplyEnd, ReplySink } from '../chat';
import { Failure } from './failure';
import { optional, text } from './loose';

const Parts = optional(z.array(z.object({ text, refusal: text })));
const Whole = z.object({
  status: text,
  incomplete_details: optional(z.object({ reason: text })),
  output: optional(z.array(z.object({ type: text, content: Parts, summary: Parts }))),
  usage: optional(
    z.object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      output_tokens_details: optional(z.object({ reasoning_tokens: optional(z.number()) })),
    }),
  ),
  error: z.unknown().optional(),
});
const Event = Whole.extend({ type: text, delta: text, response: optional(Whole) });

const DELTAS = new Map<string | undefined, 'text' | 'reasoning'>([
  ['response.output_text.delta', 'text'],
  ['response.refusal.delta', 'text'],
  ['response.reasoning_text.delta', 'reasoning'],
  ['response.reasoning_summary_text.delta', 'reasoning'],
]);

/** Says whether the document was part of a reply. */
export function takeResponse(document: unknown, sink: ReplySink, end: ReplyEnd): boolean {
  const event = Event.safeParse(document).data ?? {};
  const { status, incomplete_details: cut, output, usage, error } = event.response ?? event;
  if (error || event.type === 'error')
    throw Failure.ofResponse(200, JSON.stringify({ error: error ?? document }));
  const part = DELTAS.get(event.type);
  if (part) sink.write(part, event.delta ?? '');
  if (status !== 'completed' && status !== 'incomplete') return part !== undefined;

  // The last event repeats what the others gave.
  for (const { type, content = [], summary = [] } of sink.isEmpty() ? (output ?? []) : []) {
    for (const piece of [...summary, ...content])
      sink.write(type === 'reasoning' ? 'reasoning' : 'text', piece.text ?? piece.refusal ?? '');
  }
  end.finish =
    status === 'completed' ? 'stop' : cut?.reason === 'content_filter' ? 'filtered' : 'length';
  if (usage) {
    end.usage = {
      promptTokens: usage.input_tokens,
      replyTokens: usage.output_tokens,
      reasoningTokens: usage.output_tokens_details?.reasoning_tokens || undefined,
    };
  }
  return true;
}
