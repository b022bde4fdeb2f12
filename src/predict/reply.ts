import { abbreviate } from '../core/format';
import { NOTHING_PREDICTED } from '../core/answer';
import type { Answer, Predicted, PredictedField } from '../core/prediction';
import { answerAmong } from './reply/choose';
import { figureIn } from './reply/names';
import { piecesOf } from './reply/pieces';
import { takePrinted } from './reply/printed';
import { splitReasoning } from './reply/reasoning';
import { amended, nothingSaid } from './reply/said';

export interface ReadReply {
  /** Null when the reply has no field that can be read. */
  predicted: Predicted | null;
  unread: NonNullable<Answer['unread']>;
  /** Says what was not understood. */
  warnings: string[];
  /** The text inside `<think>` blocks and their like, and the text outside them. */
  reasoning: string | null;
  answer: string;
}

const SHOWN_CHARS = 60;

/** For a warning: what a field is called, and what it must hold. */
function wanted(field: PredictedField): [name: string, form: string] {
  const figure = figureIn(field);
  switch (figure?.kind) {
    case undefined:
      return field === 'confidence'
        ? [field, 'an object from each figure to a probability']
        : ['list of threads', 'a whole list of traces'];
    case 'counts':
      return ['table of counts', 'an object from each line to a number'];
    case 'checkpoints':
      return ['table of checkpoints', 'an object from each id to a value or null'];
    case 'trace':
      return [figure.name, 'a list of line numbers'];
    case 'outcome':
      return [figure.name, 'one literal, or the class of an exception'];
    case 'printed':
      return [figure.name, 'one whole string'];
    case 'amount':
      return [figure.title.toLowerCase(), `one number of ${figure.quantity.key}`];
    case 'ranking':
      return [
        `list of ${figure.name}`,
        `a whole list of ${figure.of === 'lines' ? 'line numbers' : 'names'}`,
      ];
  }
}

/**
 * Finds the answer in a model's reply, in linear time. `brokenOff` says that the model was
 * stopped, so that a list in the middle of a sentence is its working and not its answer.
 * `prints` says that it was asked what a script prints.
 */
export function readReply(text: string, { brokenOff = false, prints = false } = {}): ReadReply {
  const { answer, reasoning } = splitReasoning(text);
  const printed = prints ? takePrinted(answer) : { said: nothingSaid(), rest: answer };
  const { said: others, later } = answerAmong(piecesOf(printed.rest, brokenOff), brokenOff);
  const said = amended(others, printed.said);
  const unread = (Object.entries(said.unread) as [PredictedField, string][]).map(
    ([field, written]) => ({ field, text: abbreviate(written, SHOWN_CHARS) }),
  );
  const warnings = unread.map(({ field, text: written }) => {
    const [name, form] = wanted(field);
    return field in said.read
      ? `The ${name} was not understood from “${written}” on, so only the steps before that are judged.`
      : `The ${name} in the reply, “${written}”, was not understood, so it is not judged. It must be ${form}.`;
  });
  if (later !== undefined) {
    const shown = abbreviate(later, SHOWN_CHARS);
    warnings.push(
      `A later answer, “${shown}”, was not understood, so the one before it is judged.`,
    );
  }
  const isRead = Object.keys(said.read).some((field) => field !== 'confidence');
  const predicted = isRead ? { ...NOTHING_PREDICTED, ...said.read } : null;
  return { predicted, unread, warnings, reasoning, answer };
}
