import type { Note } from '../core/actual';
import type { Source } from '../core/outline';
import type { Syntax } from '../languages/language';
import type { Check } from './behaviour/check';
import { onBothSides, SIDES, type ChangedFile, type Heat, type Side } from './format';
import type { Measured } from './speed/measure';
import { changedFunctions, changedLines, holdsLine, markedIn } from './versions/changes';
import type { FilePair, Versions } from './versions/types';

interface Checked {
  check: Check;
  /** The search ran to its end, so what it did not reach is worth showing. */
  searched: boolean;
}

/** Statements inside functions, or anywhere in a script, that the change touches and that never ran. */
export function unreachedIn(
  pair: FilePair,
  source: Source,
  reached: ReadonlySet<number> | undefined,
  isScript = false,
): number[] {
  const changed = changedLines(pair.text).new;
  const isTouched = (from: number, to: number): boolean =>
    Array.from({ length: to - from + 1 }).some((_, at) => changed.has(from + at));
  const lines = markedIn(source, isScript)
    .filter(({ line, headerEnd }) => isTouched(line, headerEnd))
    .map(({ line }) => line);
  return [...new Set(lines)].filter((line) => !reached?.has(line));
}

/** Where what ran is not the change that the user means. */
export function changeNotes(
  versions: Versions,
  syntax: Syntax,
  { check, searched }: Checked,
): Note[] {
  const { pairs, labels, added } = versions;
  const notes = [...versions.notes];
  const borrowed = added.filter((file) => check.loaded('old').has(file));
  if (borrowed.length > 0)
    notes.push({
      code: 'original-mixed',
      text: `The original loaded ${borrowed.join(', ')} from the working copy, though ${labels.old} does not have that.`,
    });
  if (pairs.every(({ text }) => text.old === text.new))
    notes.push({
      code: 'same-text',
      text: `The code is the same in both versions (${labels.old} and ${labels.new}).`,
    });
  else if (searched && check.given.length > 0 && !runsChange(pairs, syntax, check))
    notes.push({
      code: 'change-not-run',
      text: 'No function that changed ran in the given calls, so they say little about the change. Give a call that reaches one.',
    });
  return notes;
}

function runsChange(pairs: readonly FilePair[], syntax: Syntax, check: Check): boolean {
  const loaded = pairs.filter((pair) => pair.text.old !== pair.text.new && isLoaded(pair, check));
  return loaded.some((pair) => {
    const functions = changedFunctions(pair, syntax);
    const ran = (side: Side): boolean =>
      check.given
        .flatMap(({ trials }) => [trials[side].lines, trials[side].loadLines])
        .flatMap((lines) => lines[pair.file[side]] ?? [])
        .some((line) => functions.some((one) => holdsLine(one[side], line)));
    // A change outside any function, such as to a constant, takes effect when the file loads.
    return functions.length === 0 || SIDES.some(ran);
  });
}

export const isLoaded = ({ file }: FilePair, check: Check): boolean =>
  SIDES.some((side) => check.loaded(side).has(file[side]));

export function changedFilesOf(
  pairs: readonly FilePair[],
  syntax: Syntax,
  { check, searched, heat, isScript }: Checked & { heat: Measured['heat']; isScript?: boolean },
): ChangedFile[] {
  return pairs
    .filter((pair, at) => at === 0 || isLoaded(pair, check))
    .map((pair) => {
      const source = check.loaded('new').get(pair.file.new);
      const heatOf = (side: Side): Heat | null =>
        heat?.profiles[side]?.lines.flatMap(({ file, line, cost: seconds }) =>
          file === pair.file[side] && seconds > 0 ? [{ line, seconds }] : [],
        ) ?? null;
      return {
        ...pair,
        functions: changedFunctions(pair, syntax).map(({ name }) => name),
        unreached:
          searched && source
            ? unreachedIn(
                pair,
                source,
                check.reached.get(pair.file.new),
                isScript && pair === pairs[0],
              )
            : null,
        heat: onBothSides(heatOf),
      };
    });
}
