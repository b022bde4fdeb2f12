/** A long trace in parts: each request goes on from the state that the model itself last gave. */
import { sum } from '../../core/numbers';
import type { Answer, Predicted } from '../../core/prediction';
import type { Run } from '../../core/run';
import type { Step } from '../../core/step';
import { promptOf, situation, type Prompt } from '../../predict/prompt';
import { whatIsKnown, type Known } from '../../predict/prompt/known';
import { answerFields, answerSection, fenced, paragraphs } from '../../predict/prompt/sections';
import { scopeRule } from '../../predict/prompt/terms';
import { splitReasoning } from '../../predict/reply/reasoning';
import { STEP_ROWS } from './stateful';

const STEPS_RECALLED = 10;
const STATE_CHARS = 8_000;
/** A model that gives short parts gets this many times the requests that whole ones would take. */
const PATIENCE = 2;

/** Nothing of the real run decides what is sent, or when to stop. */
export async function askInChunks(
  run: Run,
  chunkSteps: number,
  ask: (prompt: Prompt) => Promise<Answer>,
): Promise<Answer> {
  const known = whatIsKnown(run);
  const parts: Answer[] = [];
  const trace: Step[] = [];
  let state: string | null = null;
  while (parts.length < PATIENCE * Math.ceil(known.ask / chunkSteps)) {
    const part = await ask(partPrompt(known, trace, state, chunkSteps));
    parts.push(part);
    if (part.errorKind === 'endpoint') return joined(parts, null);
    const { predicted } = part;
    for (const step of predicted?.trace ?? []) trace.push(step);
    if (predicted === null) break;
    if (predicted.trace === null && trace.length === 0) return joined(parts, predicted);
    if (predicted.traceCut) return joined(parts, { ...predicted, trace });
    state = stateIn(part.reply ?? '');
    if (state === null || trace.length >= known.ask) return joined(parts, { ...predicted, trace });
    if (!predicted.trace?.length) break;
  }
  const last = parts.findLast((part) => part.predicted)?.predicted;
  return joined(parts, last ? { ...last, trace, traceCut: true } : null);
}

function partPrompt(known: Known, trace: Step[], state: string | null, size: number): Prompt {
  const steps = Math.min(size, known.ask - trace.length);
  const isLast = trace.length + steps >= known.ask;
  const sofar =
    state !== null &&
    paragraphs(
      '## Where you are',
      `You have given the first ${trace.length} steps. They ended with ${JSON.stringify(trace.slice(-STEPS_RECALLED))}, and you noted this state after them:`,
      fenced(state),
    );
  const fields = [
    `"trace": the line numbers of the ${state === null ? 'first' : 'next'} ${steps} steps, or fewer if the call ends sooner. ${scopeRule(known)} Write every step out, with no "..." and no comments.`,
    ...(isLast
      ? []
      : [
          '"state": null if the call has ended. Otherwise one string with all that you need in order to go on: the next line to run, and each active function with its variables and its place in each loop. You will be shown it with the code, and nothing else of this reply.',
        ]),
    ...answerFields(known).slice(1),
  ];
  const others = isLast
    ? 'The fields after "trace" are about the whole call, from its first step.'
    : 'Give the fields after "state" only if the call has ended. They are about the whole call, from its first step.';
  const instruction = `${others} First write ${STEP_ROWS}. Then end your reply with the JSON object, in a code block.`;
  const text = paragraphs(situation(known), sofar, answerSection(fields, instruction));
  return promptOf(known, 'chunked', text);
}

/** The text of the reply's last "state" field. Null if it says that the call has ended. */
function stateIn(reply: string): string | null {
  const { answer } = splitReasoning(reply);
  const field = [...answer.matchAll(/["']state["']\s*:\s*/g)].at(-1);
  if (field === undefined) return null;
  const start = field.index + field[0].length;
  const rest = answer.slice(start, start + STATE_CHARS);
  // Models also give an object, which serves as well as its text.
  const quoted = /^"((?:\\.|[^"\\])*)/s.exec(rest)?.[1];
  const state = quoted?.replace(/\\(["\\n])/g, (_, char: string) => (char === 'n' ? '\n' : char));
  const text = (state ?? rest.split('```')[0]!.replace(/\}\s*$/, '')).trim();
  return /^((null|none)\b(?!\s*[=:])|(ended|done|finished)?\.?$)/i.test(text) ? null : text;
}

function joined(parts: Answer[], predicted: Predicted | null): Answer {
  const last = parts.at(-1)!;
  const texts = (field: 'reply' | 'reasoning'): string | null =>
    parts.flatMap((part) => part[field] ?? []).join('\n\n––– next part –––\n\n') || null;
  const usages = parts.flatMap(({ usage }) => usage ?? []);
  return {
    ...last,
    ...(predicted && { error: null, errorKind: null }),
    predicted,
    prompt: parts[0]!.prompt,
    reply: texts('reply'),
    reasoning: texts('reasoning'),
    warnings: [...new Set(parts.flatMap(({ warnings }) => warnings))],
    cached: parts.every(({ cached }) => cached),
    usage:
      usages.length === 0
        ? null
        : {
            promptTokens: sum(usages.map(({ promptTokens }) => promptTokens)),
            replyTokens: sum(usages.map(({ replyTokens }) => replyTokens)),
          },
  };
}
