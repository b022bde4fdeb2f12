import type { Shown } from '../core/prediction';
import type { Run } from '../core/run';
import { whatIsKnown, type Known } from './prompt/known';
import {
  answerFields,
  answerSection,
  callSection,
  codeSection,
  conventionSection,
  paragraphs,
  taskSection,
} from './prompt/sections';
import { subject } from './prompt/terms';

export const PROMPT_STYLES = ['direct', 'cot'] as const;
export type PromptStyle = (typeof PROMPT_STYLES)[number];

export interface Prompt {
  text: string;
  style: string;
  /** For the user: what the model could not have known. */
  warnings: string[];
  shown: Shown;
  /** It asks what a script prints. */
  prints: boolean;
}

/** For any style's text. */
export const promptOf = (
  { warnings, shown, figures }: Known,
  style: string,
  text: string,
): Prompt => ({
  text,
  style,
  warnings,
  shown,
  prints: figures.some(({ kind }) => kind === 'printed'),
});

const INSTRUCTIONS: Record<PromptStyle, string> = {
  direct: 'Reply with the JSON object alone, with no explanation.',
  cot: 'First work through the run step by step, noting each line and the values that change or decide a branch. Then end your reply with the JSON object, in a code block.',
};

export function buildPrompt(run: Run, style: PromptStyle): Prompt {
  const known = whatIsKnown(run);
  const text = paragraphs(
    situation(known),
    answerSection(answerFields(known), `${reminder(known)} ${INSTRUCTIONS[style]}`),
  );
  return promptOf(known, style, text);
}

/** The call is far back by now, and the worked example has one too. */
const reminder = (known: Known): string =>
  `Now predict ${subject(known)}, with the line numbers of ${known.file}.`;

/** All of a prompt but what to answer. */
export function situation(known: Known): string {
  return paragraphs(
    taskSection(known),
    conventionSection(known),
    codeSection(known),
    callSection(known),
  );
}

/** What follows the prompt, in text that was copied from a chat window together with it. */
export function afterPrompt(text: string): string {
  const ends = Object.values(INSTRUCTIONS).map((last) =>
    text.includes(last) ? text.lastIndexOf(last) + last.length : 0,
  );
  return text.slice(Math.max(...ends));
}
