import { isCell } from '../cells';
import type { Condition, Outcome } from '../actual';
import { isLoop } from '../code-map';
import { abbreviate } from '../format';
import type { Divergence } from '../judgement';
import type { Answer } from '../prediction';
import { sharedFile, stepAt, type Place, type Step } from '../step';
import type { Diagnosis, Fork } from './diagnose';

/** A step that `opens` a sentence has a capital. */
type Mention = { step: Step; opens?: boolean };
type Wording = string | { code: string };
type Part = Wording | Mention;

export const SUBJECT: Record<Answer['origin'], string> = {
  model: 'The model',
  supplied: 'The reply',
  baseline: 'The baseline',
  person: 'You',
};

const isMention = (part: Part): part is Mention => typeof part !== 'string' && 'step' in part;

/** Where several steps are all in one other file, only the first names it. */
function named(parts: Part[]): Wording[] {
  const mentions = parts.filter(isMention);
  const file = mentions.length > 1 && sharedFile(mentions.map(({ step }) => step));
  return parts.map((part) => {
    if (!isMention(part)) return part;
    const { step, opens } = part;
    const word = opens ? 'Line' : 'line';
    if (typeof step === 'number') return `${word} ${step}`;
    if (!file) return abbreviate(step, 80);
    const line = `${word} ${abbreviate(step.slice(file.length + 1), 20)}`;
    return part === mentions[0] ? `${line} of ${abbreviate(file, 80)}` : line;
  });
}

/** Says what was expected, why it did not happen, and what did. */
export function explain(
  fork: Fork,
  { kind, test }: Diagnosis,
  told: { origin: Answer['origin']; expected: Step | null; condition: Condition | undefined },
): Divergence['explanation'] {
  const { code, moment, outcome } = fork;
  const step = (place: Place): Step => stepAt(place, code.sources);
  const parts: Part[] = [SUBJECT[told.origin]];
  const whole = !fork.isScript ? 'call' : isCell(code.sources[0]!.file) ? 'cell' : 'script';

  if (kind === 'empty') parts.push(' gave no steps.');
  else if (told.expected === null) parts.push(` expected the ${whole} to end here.`);
  else if (kind !== 'impossible-line') parts.push(' expected ', { step: told.expected }, '.');
  else {
    const listed = fork.rest[0] ?? null;
    const exists = listed !== null && code.text(listed) !== undefined;
    parts.push(
      ' expected ',
      { step: told.expected },
      ', which ',
      exists ? (fork.isScript ? 'is no step.' : 'no call runs.') : 'does not exist.',
    );
  }

  const held = told.condition?.result ?? test?.held ?? null;
  if (test && held !== null) {
    parts.push(' ', { step: step(test.place), opens: true }, ` ${resultOf(test.statement, held)}`);
    const { clause, values } = told.condition ?? {};
    if (clause) parts.push(': ', { code: clause });
    if (clause && values && values !== clause) parts.push(' was ', { code: values });
    parts.push('.');
  }

  const actual = moment.next;
  const called = actual !== null && moment.entry && code.owner(actual);
  if (actual === null) parts.push(...ending(outcome, whole));
  else if (called)
    parts.push(
      ' ',
      { code: called.name },
      ' was called, and ',
      { step: step(actual) },
      ' ran next.',
    );
  else if (kind === 'missed-exception')
    parts.push(' An exception was raised, and ', { step: step(actual) }, ' ran next.');
  else parts.push(' ', { step: step(actual), opens: true }, ' ran next.');
  return joined(named(parts));
}

function resultOf(statement: NonNullable<Diagnosis['test']>['statement'], held: boolean): string {
  if (isLoop(statement)) return held ? 'began another pass' : 'ended the loop';
  if (statement.kind === 'case' || statement.kind === 'except')
    return held ? 'matched' : 'did not match';
  return `was ${held}`;
}

function ending(outcome: Outcome | null, whole: string): Part[] {
  if (outcome?.kind === 'raised')
    return [` The ${whole} raised `, { code: outcome.exception }, '.'];
  return [
    outcome?.kind === 'crashed' ? ' The process crashed.' : ' No more of the steps asked for ran.',
  ];
}

function joined(parts: Wording[]): Divergence['explanation'] {
  const runs: Divergence['explanation'] = [];
  for (const part of parts) {
    const last = runs.at(-1);
    if (typeof part !== 'string') runs.push({ text: part.code, code: true });
    else if (last && !last.code) last.text += part;
    else runs.push({ text: part, code: false });
  }
  return runs;
}
