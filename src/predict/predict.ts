import { answerFrom, NOTHING_PREDICTED } from '../core/answer';
import { guessFromStructure } from '../core/baseline';
import { formatCount } from '../core/format';
import type { Answer } from '../core/prediction';
import type { Run } from '../core/run';
import { isWholeScript } from '../core/script';
import { whyUnreached } from '../core/unreached';
import { ask, type Asker, type ModelAsker, type SuppliedAsker } from './asker';
import { isFinished, type AskContext, type ChatReply } from './chat';
import { afterPrompt, buildPrompt, type Prompt } from './prompt';
import { whatIsKnown } from './prompt/known';
import { readReply, type ReadReply } from './reply';

/** Answers a run's question. A failure is an answer with `error`: it rejects only on abort. */
export async function predict(asker: Asker, run: Run, context: AskContext = {}): Promise<Answer> {
  const { model, origin } = asker;
  if (asker.origin === 'baseline')
    return answerFrom({ model, origin, predicted: guessFromStructure(run) });
  if (asker.origin === 'supplied') return suppliedAnswer(asker, run);
  // No code goes out, and no request is paid for, about a call that never reached its target.
  const reason = whyUnreached(run);
  if (reason === undefined) return answerTo(asker, buildPrompt(run, asker.style), context);
  const warnings = [`The model was not asked, because ${reason}.`];
  return answerFrom({ model, origin, predicted: NOTHING_PREDICTED, warnings });
}

function suppliedAnswer({ model, origin, reply, ...given }: SuppliedAsker, run: Run): Answer {
  // The prompt has a worked example, which must not be taken for the answer.
  const { answer = afterPrompt(reply), prompt = null } = given;
  const { predicted, unread, warnings, reasoning } = readReply(answer, {
    prints: isWholeScript(run.target),
  });
  const { shown, warnings: cuts } = whatIsKnown(run);
  return answerFrom({
    ...{ model, origin, prompt, reply, reasoning, predicted, unread },
    ...(predicted === null && { error: whyNotSupplied(reply, answer), errorKind: 'unreadable' }),
    shown,
    warnings: [...cuts, ...warnings],
  });
}

function whyNotSupplied(reply: string, answer: string): string {
  if (reply.trim() === '') return "The reply is empty. Copy the model's whole answer.";
  if (answer.trim() === '') return "This is the prompt, not the reply. Copy the model's answer.";
  return 'The reply holds no prediction that can be read. Give JSON such as {"trace": [2, 3, 4]}, or a list of line numbers.';
}

/** No model has a smaller context, so a lower count is a proxy's placeholder. */
const SMALLEST_CONTEXT_TOKENS = 500;

/** Sends a prompt of any style, and reads the reply. */
export async function answerTo(
  asker: ModelAsker,
  prompt: Prompt,
  context: AskContext,
): Promise<Answer> {
  const { prints } = prompt;
  const { error, reply, cached } = await ask(asker, prompt.text, context, (reply) => {
    // The user will mend the server's context and ask again.
    const seen = tokensSeenOfCutPrompt(prompt.text, reply);
    if (seen !== null && seen >= SMALLEST_CONTEXT_TOKENS) return false;
    return readReply(reply.text, { prints }).predicted?.traceCut === false;
  });
  const asked = answerFrom({
    model: asker.model,
    origin: asker.origin,
    prompt: prompt.text,
    promptStyle: prompt.style,
    shown: prompt.shown,
    warnings: prompt.warnings,
    cached,
  });
  if (error !== null) {
    const partial = { reply: reply?.text || null, reasoning: reply?.reasoning ?? null };
    return { ...asked, ...partial, error, errorKind: 'endpoint' };
  }
  const read = readReply(reply.text, { brokenOff: !isFinished(reply), prints });
  return {
    ...asked,
    reply: reply.text,
    reasoning: [reply.reasoning, read.reasoning].filter(Boolean).join('\n\n') || null,
    predicted: read.predicted,
    ...(reply.finish === 'interrupted' && { interrupted: true }),
    unread: read.unread,
    ...(read.predicted === null && { error: whyUnreadable(reply, read), errorKind: 'unreadable' }),
    warnings: [...prompt.warnings, ...replyWarnings(prompt.text, reply, read)],
    usage: reply.usage,
  };
}

const ENDINGS = {
  length: [
    "The model's token budget ran out",
    "Raise the output limit (--max-tokens) or the server's context, lower the reasoning effort, or ask for fewer steps.",
  ],
  filtered: ["The endpoint's content filter stopped the reply", 'Try another model.'],
  interrupted: ['The connection broke', 'Try again.'],
} as const;

const endingOf = ({ finish }: ChatReply) => (finish && finish !== 'stop' ? ENDINGS[finish] : null);

function whyUnreadable(reply: ChatReply, read: ReadReply): string {
  const ending = endingOf(reply);
  if (ending) return `${ending[0]} before any prediction came. ${ending[1]}`;
  if (read.answer.trim() !== '') {
    return 'The reply holds no prediction that can be read. Try again, or use a stronger model.';
  }
  const what = reply.reasoning || read.reasoning ? 'reasoning but no answer' : 'an empty reply';
  return `The model sent ${what}. Try again, or use another model.`;
}

function replyWarnings(prompt: string, reply: ChatReply, read: ReadReply): string[] {
  const warnings = [...(reply.warnings ?? []), ...read.warnings];
  const ending = endingOf(reply);
  if (ending && read.predicted) {
    warnings.push(`${ending[0]}, so only what came before that is judged. ${ending[1]}`);
  }
  const trace = read.predicted?.trace ?? [];
  if (trace.length > 0 && prompt.includes(`{"trace": [${trace.join(', ')}], "outcome"`)) {
    warnings.push("The predicted trace is the same as the one in the prompt's worked example.");
  }
  const seen = tokensSeenOfCutPrompt(prompt, reply);
  if (seen !== null) {
    warnings.push(
      `The server counted ${formatCount(seen)} tokens in a prompt of about ${formatCount(fewestTokens(prompt))} or more, so it may have cut the prompt. ` +
        'Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH).',
    );
  }
  return warnings;
}

/** Tokenizers split text at about these places before anything else, so none needs far fewer. */
export function fewestTokens(text: string): number {
  return text.match(/[^\s\p{L}\p{N}]?\p{L}+|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu)?.length ?? 0;
}

function tokensSeenOfCutPrompt(prompt: string, { usage }: ChatReply): number | null {
  const seen = usage?.promptTokens ?? 0;
  return seen > 0 && seen < 0.9 * fewestTokens(prompt) ? seen : null;
}
