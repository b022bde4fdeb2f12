import { InputError } from '../core/errors';
import { formatBytes } from '../core/format';
import { LIMITS } from '../core/limits';
import { answerFrom } from '../core/answer';
import type { Predictor } from './predictor';
import { afterPrompt } from './prompt';
import { whatIsKnown } from './prompt/known';
import { readReply } from './reply';

/** A reply from a file or a chat window, read as a model's would be. */
export function suppliedPredictor(text: string, name: string): Predictor {
  if (Buffer.byteLength(text) > LIMITS.replyBytes) {
    throw new InputError(
      'too-large',
      `The reply is over the limit of ${formatBytes(LIMITS.replyBytes)}.`,
      'Keep only its answer.',
    );
  }
  // The prompt has a worked example, which must not be taken for the answer.
  const reply = afterPrompt(text);
  const { predicted, unread, warnings, reasoning } = readReply(reply);
  const answer = answerFrom({
    model: name,
    origin: 'supplied',
    reply: text,
    reasoning,
    predicted,
    unread,
    ...(predicted === null && { error: whyUnreadable(text, reply), errorKind: 'unreadable' }),
  });
  return {
    model: name,
    asksNoModel: true,
    predict: (run) => {
      const { shown, warnings: cuts } = whatIsKnown(run);
      return Promise.resolve({ ...answer, shown, warnings: [...cuts, ...warnings] });
    },
  };
}

function whyUnreadable(text: string, reply: string): string {
  if (text.trim() === '') return "The reply is empty. Copy the model's whole answer.";
  if (reply.trim() === '') return "This is the prompt, not the reply. Copy the model's answer.";
  return 'The reply holds no prediction that can be read. Give JSON such as {"trace": [2, 3, 4]}, or a list of line numbers.';
}
