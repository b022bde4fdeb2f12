import { InputError } from '../../core/errors';
import { plainCode, type InputSyntax } from '../../languages/inputs';
import type { Input } from '../format';
import { readInput, slotsOf, spellInput } from './slots';

export const usesName = ({ setup, call }: Input, name: string, syntax: InputSyntax): boolean =>
  [setup, call].some((text) => syntax.findNames(text).includes(name));

export const unusedSize = (name: string): InputError =>
  new InputError(
    'bad-option',
    `No call or set-up uses the size ${name}.`,
    `Use it as a variable, such as in --call "f(${name})".`,
  );

/** A guess at the input for several sizes: `name` is left free, or stands for its largest number. */
export function sizedInput(input: Input, name: string, syntax: InputSyntax): Input {
  const { setup, call } = input;
  const own = syntax.findStatements(setup).find(({ names }) => names.join() === name);
  if (own) return { setup: (setup.slice(0, own.from) + setup.slice(own.to)).trim(), call };
  if (usesName(input, name, syntax)) return input;
  const [largest] = slotsOf(readInput(input, syntax))
    .flatMap(({ datum, replace }) => (datum.kind === 'integer' ? { ...datum, replace } : []))
    .sort((a, b) => Number(b.value - a.value));
  return largest ? spellInput(largest.replace(plainCode(name)), syntax) : input;
}
