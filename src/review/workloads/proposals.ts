/** Asks a model for inputs on which the changed lines would take a measurable time. */
import { plainCode } from '../../languages/inputs';
import type { FoundFunction, Syntax } from '../../languages/language';
import { ask, isModel } from '../../predict/asker';
import { CODE_BUDGET_CHARS } from '../../predict/prompt/code';
import { fenced, paragraphs } from '../../predict/prompt/sections';
import { callsIn } from '../../predict/reply/lists';
import { splitReasoning } from '../../predict/reply/reasoning';
import { onBothSides, type Input } from '../format';
import { harmlessInputs } from '../model/claim-prompt';
import { excerptOf, wordsIn } from '../model/excerpt';
import { outgoingOf } from '../model/outgoing';
import { inputText } from '../report/words';
import type { ReviewOptions } from '../spec';
import type { Versions } from '../versions/types';
import type { Target } from './aim';

const MOST_INPUTS = 6;

const inputsIn = (reply: string): Input[] =>
  [...callsIn(splitReasoning(reply).answer)].map(({ setup, call }) => ({ setup, call }));

/** `known` are inputs that work. None is proposed without a model, or if sending is declined. */
export async function proposedInputs(
  { target, entries, known }: { target: Target; entries: FoundFunction[]; known: Input[] },
  { projects, pairs }: Versions,
  syntax: Syntax,
  { askers = [], confirmSend, signal, onProgress }: ReviewOptions,
): Promise<Input[]> {
  const asker = askers.find(isModel);
  const { language, root } = projects.old;
  const { pair } = target;
  if (asker === undefined || entries.length === 0 || pair !== pairs[0]) return [];
  const names = entries.flatMap(({ name }) => wordsIn(name));
  const code = onBothSides((side) => {
    const [source, lines] = [{ file: pair.file[side], text: pair.text[side] }, target.lines[side]];
    return fenced(
      excerptOf(source, { lines, names }, language, syntax).slice(0, CODE_BUDGET_CHARS / 2),
    );
  });
  const shown = [...known.map(inputText), ...entries.flatMap(({ template }) => template ?? [])];
  const long = [
    syntax.inputs.spellLong({ kind: 'list', items: [plainCode('i')] }, 1000),
    syntax.inputs.spellLong({ kind: 'text', value: 'ab' }, 1000),
  ];
  const prompt = paragraphs(
    `${target.name} was changed in this ${language.name} file. Propose calls on which its changed lines take most of the time.`,
    ...[`The original ${pair.file.old}:`, code.old, `The new ${pair.file.new}:`, code.new],
    `It is reached by calls like these:\n${fenced(shown.join('\n\n'))}`,
    `Reply with a JSON list of up to ${MOST_INPUTS} objects, each with the strings "setup" and "call". The call is one expression, evaluated in the scope of that file, and should take about 20 ms. Use only literals and the names in the calls above. Build a long input as in ${long.join(' or ')}.`,
  );
  const outgoing = await outgoingOf(prompt, root, [pair.file.old, pair.file.new]);
  if (asker.address && (await confirmSend?.(outgoing, asker.address)) === false) return [];
  const isUseful = ({ text }: { text: string }): boolean => inputsIn(text).length > 0;
  const { reply } = await ask(asker, outgoing.text, { signal, onProgress }, isUseful);
  const allowed = [...shown, ...long].map((call) => ({ setup: '', call }));
  return harmlessInputs(inputsIn(reply?.text ?? ''), allowed, syntax.inputs).slice(-MOST_INPUTS);
}
