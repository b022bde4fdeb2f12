/** The code that a student sees at first. It comes from the code alone, so it hints at nothing that ran. */
import type { Source } from '../core/outline';
import { boundBy, codeOf, namesIn } from '../core/words';
import { shownRanges } from '../document/listing';
import { kindsOf } from '../predict/prompt/prose';

export type Range = [from: number, to: number];

/** A docstring or a comment of this many lines is folded, but for its first. */
const LONG_PROSE = 5;
/** The rest of a longer constant is folded. */
const MOST_OF_CONSTANT = 16;

function withoutLongProse(source: Source, lines: string[], ranges: Range[]): Range[] {
  const kinds = kindsOf(source, lines);
  return ranges.flatMap(([from, to]) => {
    const kept: Range[] = [];
    let [next, prose] = [from, [] as number[]];
    for (let line = from; line <= to + 1; line++) {
      if (line <= to && kinds[line - 1] === 'prose') {
        if (lines[line - 1]!.trim()) prose.push(line);
        continue;
      }
      if (prose.length >= LONG_PROSE) {
        kept.push([next, prose[0]!]);
        next = line;
      }
      prose = [];
    }
    return next <= to ? [...kept, [next, to] satisfies Range] : kept;
  });
}

/** The file's top-level assignments to the names that these lines use, and to those that they use. */
function constantsOf({ outline }: Source, lines: string[], ranges: Range[]): Range[] {
  const assignments = outline.statements
    .filter(({ kind, owner, parent }) => kind === 'simple' && owner === null && parent === null)
    .map(({ line, endLine }) => ({
      names: boundBy(lines[line - 1] ?? ''),
      range: [line, Math.min(endLine, line + MOST_OF_CONSTANT - 1)] satisfies Range,
    }));
  const found = new Set(ranges);
  for (const [from, to] of found) {
    const used = new Set(namesIn(codeOf(lines.slice(from - 1, to).join('\n'))));
    for (const { names, range } of assignments)
      if (names.some((name) => used.has(name))) found.add(range);
  }
  return [...found].slice(ranges.length);
}

/** These functions and the constants that they read, without long documentation. */
export function inSight(source: Source, functions: Range[]): Range[] {
  if (functions.length === 0) return [];
  const lines = source.text.split('\n');
  const constants = constantsOf(source, lines, functions);
  return withoutLongProse(source, lines, shownRanges([...constants, ...functions], lines.length));
}
