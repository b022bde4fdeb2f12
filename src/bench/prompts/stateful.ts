import type { Run } from '../../core/run';
import { promptOf, situation, type Prompt } from '../../predict/prompt';
import { whatIsKnown } from '../../predict/prompt/known';
import { answerFields, answerSection, paragraphs } from '../../predict/prompt/sections';

export const STEP_ROWS =
  'one row for each step: its line number, a colon, and the value of every local variable once that step has run, as in "7: i = 2, total = 15"';

/** The model writes out the variables at each step before it answers. */
export function statefulPrompt(run: Run): Prompt {
  const known = whatIsKnown(run);
  const instruction = `First write ${STEP_ROWS}. Stop the rows after ${known.ask} steps. Then end your reply with the JSON object, in a code block.`;
  const text = paragraphs(situation(known), answerSection(answerFields(known), instruction));
  return promptOf(known, 'stateful', text);
}
