/** What was run, in words. */
import type { Actual } from '../../core/actual';
import { fileHolding } from '../../core/cells';
import { abbreviate } from '../../core/format';
import { printable } from '../../core/printable';
import type { RunTarget } from '../../core/run';
import { isScript, joinArguments } from '../../core/script';

type Called = Partial<
  Pick<RunTarget, 'call' | 'test' | 'function' | 'script' | 'args' | 'cell'>
> & {
  file: string;
};

export function callText(target: Called): string {
  if (!isScript(target)) return target.call ?? target.test ?? target.function ?? target.file;
  const name = fileHolding(target.file).split(/[\\/]/).at(-1)!;
  const command = target.cell
    ? `cell ${target.cell} of ${name}`
    : joinArguments([name, ...(target.args ?? [])]);
  return target.function ? `${target.function} in ${command}` : command;
}

/** With its file, which a script's own text has already. */
export const placedCall = (target: Called, length = Infinity): string =>
  abbreviate(callText(target), length) + (isScript(target) ? '' : ` in ${target.file}`);

/** A script's command line and any standard input, for a user who must agree to them. */
export const startText = ({ stdin, ...target }: Called & { stdin?: string | null }): string =>
  [isScript(target) && callText(target), stdin && `Standard input:\n${stdin}`]
    .filter(Boolean)
    .join('\n');

/** `tests/test_a.py::test_b` as its file, which may be empty, and the rest. */
export function testParts(id: string): { file: string; name: string } {
  const at = id.indexOf('::');
  return at < 0 ? { file: '', name: id } : { file: id.slice(0, at), name: id.slice(at + 2) };
}

/** Where room is short. A test goes without its file, which would be all that there is room for. */
export const shortCall = (target: Called, length: number): string =>
  printable(abbreviate(target.test ? testParts(target.test).name : callText(target), length));

/** The arguments at entry, one to a line. */
export const argumentsText = ({ arguments: all }: Actual): string =>
  (all ?? []).map(({ name, value, cut }) => `${name} = ${value}${cut ? ' (cut)' : ''}`).join('\n');
