/** A list of numbers with no field's name before it, which may be a trace or the program's data. */
import type { Cursor } from './cursor';
import { readList, readStep } from './lists';
import type { Said } from './said';
import { traceSaid } from './values';

/** Where one may begin. It consumes the bracket and has no groups. */
export const LIST = String.raw`\[(?=\s*(?:[\d"'{\]#/]|L\d)|[\w./-]{1,200}:\d)`;

const TRACE_WORDS = /\b(traces?|steps|lines|line numbers|order|sequence|path|answer|solution)\b/i;
const FINAL_LABEL = /\b(final|corrected) (answer|trace)( is)?[\s:*`]*(json|python)?\s*$/i;
const DATA_LABEL =
  /\b(return(s|ed)?|inputs?|arguments?|value|result|outputs?|prints|(hot(test)?|alloc(ation)?)[ _]?lines)( is| are| was| holds| has| contains| will be| would be)?[\s:*`]*(json|python|js|javascript)?\s*$/i;
/** Indexing, an argument, an operand, or the value of a variable or of some other field. */
const CODE = /[\w)\]([]$|([=+,]|\bin|["']\s*:)[ \t]*$/;
const TRACE_VARIABLE = /(trace|steps|lines|line_numbers|answer)["']?\s*[=:]\s*$/i;

export interface BareList {
  said: Said;
  /** `named`: it is set apart, after words that speak of a trace. */
  prominence: 'final' | 'named' | 'setApart' | 'inProse';
}

/** `start` is at the bracket, and `before` is the text that leads up to it. */
export function readBareList(cursor: Cursor, start: number, before: string): BareList | null {
  if (DATA_LABEL.test(before)) return null;
  const line = before.slice(before.lastIndexOf('\n') + 1);
  if (CODE.test(line) && !TRACE_VARIABLE.test(line)) return null;
  cursor.at = start;
  const said = traceSaid(readList(cursor, readStep), '');
  const { trace, traceCut } = said.read;
  if (!trace) return null;
  const isFloats = /\d\.0/.test(cursor.text.slice(start, cursor.at));
  if (isFloats && !TRACE_WORDS.test(before)) return null;
  if (FINAL_LABEL.test(before)) return { said, prominence: 'final' };
  const endsLine = traceCut || cursor.sees(/[ \t`*.$}]*(?:[\r\n]|$)/y);
  const alone = /^[\s`*>$\\]*(json|python|boxed\{)?\s*$/.test(line);
  if (endsLine && (alone || TRACE_WORDS.test(line))) {
    const lead = before
      .replace(/[\s`]*(json|python)?\s*$/, '')
      .split('\n')
      .at(-1)!;
    return { said, prominence: TRACE_WORDS.test(lead) ? 'named' : 'setApart' };
  }
  return trace.length > 0 ? { said, prominence: 'inProse' } : null;
}
