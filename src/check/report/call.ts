/** What was run, in words. */
import type { Actual } from '../../core/actual';
import { abbreviate } from '../../core/format';
import { printable } from '../../core/printable';
import type { RunTarget } from '../../core/run';

type Called = Partial<Pick<RunTarget, 'call' | 'test' | 'function' | 'script' | 'args'>> & {
  file: string;
};

const quoted = (word: string): string =>
  /^[\w./=:@,+-]+$/.test(word) ? word : JSON.stringify(word);

export const callText = (target: Called): string =>
  target.script
    ? [target.file, ...(target.args ?? []).map(quoted)].join(' ')
    : (target.call ?? target.test ?? target.function ?? target.file);

/** `tests/test_a.py::test_b` as its file, which may be empty, and the rest. */
export function testParts(id: string): { file: string; name: string } {
  const at = id.indexOf('::');
  return at < 0 ? { file: '', name: id } : { file: id.slice(0, at), name: id.slice(at + 2) };
}

/** Where room is short. A test goes without its file, which would be all that there is room for. */
export const shortCall = (target: Called, length: number): string =>
  printable(abbreviate(target.call ?? testParts(callText(target)).name, length));

/** The arguments at entry, one to a line. */
export const argumentsText = ({ arguments: all }: Actual): string =>
  (all ?? []).map(({ name, value, cut }) => `${name} = ${value}${cut ? ' (cut)' : ''}`).join('\n');
