/** A whole file as the main program. It loads no zod, so a page may use it. */
import type { Source } from './outline';

/** Where a function's name is expected, this stands for the whole script. */
export const WHOLE_SCRIPT = '';

/** A run's target. */
export interface Scripted {
  script?: boolean;
  function?: string | null;
  cell?: number;
}

/** Whether top-level code is what runs: a file's, or that of a cell with no call after it. */
export const isScript = (given: {
  call?: string | null;
  script?: boolean | null;
  cell?: number | null;
}): boolean => Boolean(given.script || (given.cell && !given.call?.trim()));

/** All of a script is measured, and not one function's first call in it. */
export const isWholeScript = (target: Scripted): boolean =>
  target.script === true && !target.function;

/** A whole file has no value, but a notebook's cell has that of its last expression. */
export const hasNoValue = (target: Scripted): boolean => isWholeScript(target) && !target.cell;

/** What to call the code that runs. */
export const entryNoun = (target: Scripted): string =>
  !isWholeScript(target) ? 'call' : target.cell ? 'cell' : 'script';

const GUARD =
  /\b__name__\b.*["']__main__["']|["']__main__["'].*\b__name__\b|\brequire\.main\b|\bmodule\.parent\b|\bimport\.meta(?!\.(env|vitest|hot)\b)|\bprocess\.argv\[1\]|\bisMain(Module)?\b/;

/** Whether the test of an `if` asks if its file is the main program, in any language. */
export const isMainGuard = (test: string): boolean => GUARD.test(test);

/** The line that stands for a script, as a header does for a function: its guard, or else its first. */
export function scriptLine({ sources: [source] }: { sources: readonly Source[] }): number {
  const lines = source!.text.split('\n');
  const guard = source!.outline.statements.findLast(
    ({ kind, owner, parent, line, headerEnd }) =>
      kind === 'if' &&
      owner === null &&
      parent === null &&
      isMainGuard(lines.slice(line - 1, headerEnd).join(' ')),
  );
  return guard?.line ?? 1;
}

const quoted = (word: string): string =>
  /^[^\s'"]+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`;

/** Arguments as one line, which `splitArguments` reads back. */
export const joinArguments = (args: readonly string[]): string => args.map(quoted).join(' ');

/**
 * Spaces part the arguments, and quotes of either kind hold one together. Nothing is expanded, and
 * a backslash is itself, as in a Windows path. Null if a quote is left open.
 */
export function splitArguments(line: string): string[] | null {
  const word = /(?:"[^"]*"|'[^']*'|[^\s'"])+/g;
  if (line.replace(word, '').trim() !== '') return null;
  return (line.match(word) ?? []).map((each) => each.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
