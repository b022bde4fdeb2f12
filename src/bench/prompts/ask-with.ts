import type { Answer } from '../../core/prediction';
import type { Run } from '../../core/run';
import type { ModelAsker } from '../../predict/asker';
import type { AskContext, ChatReply } from '../../predict/chat';
import { answerTo } from '../../predict/predict';
import { buildPrompt } from '../../predict/prompt';
import { digestOf } from '../../host/digest';
import type { Journal } from '../folder/journal';
import type { Contestant } from '../folder/plan';
import { BENCH_DEFAULTS } from '../options';
import { askInChunks } from './chunked';
import { statefulPrompt } from './stateful';

/** One answer in the contestant's style. It rejects only when the signal aborts. */
export function askWith(
  contestant: Contestant,
  asker: ModelAsker,
  run: Run,
  parts: Journal<ChatReply>,
  context: AskContext,
): Promise<Answer> {
  const { prompt: style, chunkSteps } = contestant;
  if (style !== 'chunked') {
    const prompt = style === 'stateful' ? statefulPrompt(run) : buildPrompt(run, style);
    return answerTo(asker, prompt, context);
  }
  const journaled: ModelAsker = {
    ...asker,
    async complete(messages, own) {
      const key = digestOf([contestant, asker.sample, messages]);
      const kept = parts.get(key);
      if (kept) return kept;
      const reply = await asker.complete(messages, own);
      parts.put(key, reply);
      return reply;
    },
  };
  return askInChunks(run, chunkSteps ?? BENCH_DEFAULTS.chunkSteps, (prompt) =>
    answerTo(journaled, prompt, context),
  );
}
