import type { Span } from '../../core/spans';
import { KEEP, type InputSyntax } from '../../languages/inputs';
import type { Input } from '../format';

/** A call's arguments and receivers are kept as it runs, to see afterwards whether it changed them. */
export interface Operand extends Span {
  /** From 1. */
  number: number;
  /** Its own text if that is a name; else a name that it can be given. */
  name: string;
}

const MOST_OPERANDS = 30;
const PATH = /^[\p{L}_$][\p{L}\p{N}_$.]*$/u;

export function operandsOf(
  { call }: Input,
  variables: readonly string[],
  syntax: InputSyntax,
): Operand[] {
  let unnamed = 0;
  return syntax
    .findOperands(call)
    .filter(({ from, to }) => !variables.includes(call.slice(from, to)))
    .slice(0, MOST_OPERANDS)
    .map(({ from, to }, index) => {
      const text = call.slice(from, to);
      const name = PATH.test(text) ? text : `argument${unnamed++ > 0 ? unnamed : ''}`;
      return { from, to, number: index + 1, name };
    });
}

/** The call with each operand passed through `rewrite`, the inner ones first. */
function rewritten(
  call: string,
  operands: readonly Operand[],
  rewrite: (text: string, operand: Operand) => string,
): string {
  const waiting = operands.toSorted((a, b) => a.from - b.from || b.to - a.to);
  const within = ({ from, to }: Span): string => {
    let [text, at] = ['', from];
    while (waiting[0] !== undefined && waiting[0].from < to) {
      const operand = waiting.shift()!;
      text += call.slice(at, operand.from) + rewrite(within(operand), operand);
      at = operand.to;
    }
    return text + call.slice(at, to);
  };
  return within({ from: 0, to: call.length });
}

export function keeping(call: string, operands: readonly Operand[]): string {
  const inside = rewritten(call, operands, (text, { number }) => `${KEEP}(${number}, ${text})`);
  return `${KEEP}(0, (${inside}\n))`;
}

/** The same input, with a variable in its set-up for each operand that `mentions` names. */
export function withNamedOperands(
  input: Input,
  operands: readonly Operand[],
  mentions: string,
  declare: (name: string, value: string) => string,
): Input {
  const lines = input.setup ? [input.setup] : [];
  const named = operands.filter(
    ({ name, from, to }) =>
      name !== input.call.slice(from, to) && new RegExp(`\\b${name}\\b`).test(mentions),
  );
  const call = rewritten(input.call, named, (text, { name }) => {
    lines.push(declare(name, text));
    return name;
  });
  return { setup: lines.join('\n'), call };
}
