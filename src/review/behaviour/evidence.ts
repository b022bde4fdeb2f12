import type { Expectation } from '../../languages/inputs';
import type { Trial, Value } from '../../languages/trial';
import type { Difference } from '../format';
import { valueText } from './value-text';

/** What a difference is, as its identity says it. */
export interface Change {
  /** Whether it is the same change wherever a class's objects go, on any input, or only on this one. */
  scope: 'class' | 'function' | 'input';
  /** The variable, stream or the like that `place` begins with. */
  root: string;
  place: string;
  /** One phrase, or what it was and what it is. They are whole, however long. */
  how: string[];
}

/** A difference, with what is needed to test it and to know it again. */
export interface Evidence extends Difference {
  /** What a test might assert to catch it, the best first. */
  expectations: Expectation[];
  /** Names its exact place, so that a place where the original differs from itself can be left out. */
  place: string;
  change: Change;
}

export const SHOWN_CHARS = 300;
export const LITERAL_CHARS = 2000;

/** That the expression has the value that it has in this trial. None if that cannot be written. */
export function expectationsOf(expression: string, value: Value, { nodes }: Trial): Expectation[] {
  const { text, literal } = valueText(value, nodes, LITERAL_CHARS);
  if (literal) return [{ kind: 'equals', expression, literal: text }];
  const own =
    typeof value !== 'string' ? nodes[value]!.text : /^<|…$/.test(text) ? undefined : text;
  return own === undefined ? [] : [{ kind: 'shows', expression, text: own }];
}
