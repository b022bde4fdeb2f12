import { InputError } from '../core/errors';
import { languageNamed } from '../languages/registry';
import { requireReply, type ModelAsker } from './asker';
import type { AskContext } from './chat';
import { CODE_BUDGET_CHARS } from './prompt/code';
import { fenced, paragraphs } from './prompt/sections';
import { callsIn } from './reply/lists';
import { splitReasoning } from './reply/reasoning';

export interface SuggestedCall {
  /** `small` is for following the trace, and `large` for judging time and memory. */
  size: 'small' | 'large';
  /** Empty when there is none. */
  setup: string;
  call: string;
}

export interface CallWanted {
  source: string;
  /** As the model should see it: relative to the project's root. */
  file: string;
  /** As in the outline: `Parser.parse`. */
  functionName: string;
  /** The language's id. */
  language: string;
}

const MOST_CALLS = 6;

/**
 * Asks a model for calls of a function. They are a model's code: show them before they run.
 * Rejects with `InputError`, also when the reply has no call in it.
 */
export async function suggestCalls(
  asker: ModelAsker,
  wanted: CallWanted,
  context: AskContext,
): Promise<SuggestedCall[]> {
  const { file, functionName, language } = wanted;
  const prompt = paragraphs(
    `Suggest calls of ${functionName}, from this ${languageNamed(language)?.name ?? language} file.`,
    `${file}:\n${fenced(await excerpt(wanted))}`,
    'Give two small calls that take different branches, each in fewer than 40 steps, and one large call that takes about a tenth of a second.',
    '"call" is one expression, evaluated in the scope of that file, so its names need no import. "setup" is code that runs first, to build objects and large inputs, or "" for none. Neither may use files, the network or other processes, and any random numbers need a fixed seed.',
    'Reply with a JSON list alone. Each item has three strings: "size" ("small" or "large"), "setup" and "call".',
  );
  const reply = await requireReply(asker, prompt, context);
  const calls = readCalls(splitReasoning(reply.text).answer);
  if (calls.length > 0) return calls;
  throw new InputError(
    'bad-reply',
    `${asker.model} suggested no call that can be read.`,
    'Try again, or type a call.',
  );
}

/** Past the budget: the top of the file, for its imports, and the lines around the function. */
async function excerpt({ source, file, functionName, language }: CallWanted): Promise<string> {
  if (source.length <= CODE_BUDGET_CHARS) return source;
  const syntax = await languageNamed(language)?.syntax();
  const found = syntax?.findFunctions(source, file).find(({ name }) => name === functionName);
  const start = source.split('\n', (found?.startLine ?? 1) - 1).join('\n').length;
  const top = CODE_BUDGET_CHARS / 8;
  const from = Math.max(top, start - CODE_BUDGET_CHARS / 2);
  const around = source.slice(from, from + CODE_BUDGET_CHARS - top);
  return `${source.slice(0, top)}${from > top ? '\n… (cut)\n' : ''}${around}\n… (cut)`;
}

function readCalls(text: string): SuggestedCall[] {
  const calls = new Map<string, SuggestedCall>();
  for (const { size, setup, call } of callsIn(text))
    calls.set(`${setup}\n${call}`, { size: size === 'large' ? size : 'small', setup, call });
  return [...calls.values()].slice(-MOST_CALLS);
}
