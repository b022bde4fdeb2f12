import { diffArrays } from 'diff';
import { splitLines } from '../../core/format';
import { groupBy } from '../../core/lists';
import type { Source, Statement } from '../../core/outline';
import type { Span } from '../../core/spans';
import type { Datum } from '../../languages/inputs';
import type { FoundFunction, Syntax } from '../../languages/language';
import { onBothSides, type Both, type Side } from '../format';
import type { FilePair } from './types';

/** A line of a diff. A line that only one side has is null on the other. */
export type LinePair = Both<number | null>;

/** Past this many edits, two texts count as wholly different. */
const MOST_EDITS = 4000;

export function alignLines(text: Both<string>): LinePair[] {
  const [old, next] = [splitLines(text.old), splitLines(text.new)];
  const parts = diffArrays(old, next, { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, count: old.length },
    { removed: false, added: true, count: next.length },
  ];
  const at = { old: 0, new: 0 };
  return parts.flatMap(({ added, removed, count }) =>
    Array.from({ length: count }, () => ({
      old: added ? null : ++at.old,
      new: removed ? null : ++at.new,
    })),
  );
}

export function changedLines(text: Both<string>): Both<Set<number>> {
  const rows = alignLines(text);
  return {
    old: new Set(rows.flatMap((row) => (row.new === null ? [row.old!] : []))),
    new: new Set(rows.flatMap((row) => (row.old === null ? [row.new!] : []))),
  };
}

export type Placed = FoundFunction & Span;

/** The outermost functions, each with the span of its whole lines. */
export function placedFunctions(text: string, file: string, syntax: Syntax): Placed[] {
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const placed: Placed[] = [];
  for (const found of syntax.findFunctions(text, file)) {
    if (found.endLine <= (placed.at(-1)?.endLine ?? 0)) continue;
    placed.push({
      ...found,
      from: starts[found.startLine - 1]!,
      to: (starts[found.endLine] ?? text.length + 1) - 1,
    });
  }
  return placed;
}

/** A function's lines, with the block comment above them. */
export function documentedText(text: string, { startLine, endLine }: FoundFunction): string {
  const lines = splitLines(text);
  const above = lines
    .slice(0, startLine - 1)
    .join('\n')
    .trimEnd();
  const comment = above.endsWith('*/') ? above.slice(above.lastIndexOf('/*')) : '';
  return comment + lines.slice(startLine - 1, endLine).join('\n');
}

export const holdsLine = (found: FoundFunction | undefined, line: number): boolean =>
  found !== undefined && line >= found.startLine && line <= found.endLine;

export type ChangedFunction = { name: string } & Both<Placed | undefined>;

/** The outermost functions whose text differs, or that only one version has. */
export function changedFunctions({ file, text }: FilePair, syntax: Syntax): ChangedFunction[] {
  // A getter and its setter, or overloads, share a name.
  const named = onBothSides((side) =>
    groupBy(placedFunctions(text[side], file[side], syntax), ({ name }) => name),
  );
  const textOf = (side: Side, name: string): string | undefined =>
    named[side]
      .get(name)
      ?.map(({ from, to }) => text[side].slice(from, to))
      .join('');
  return [...new Set([...named.new.keys(), ...named.old.keys()])]
    .filter((name) => textOf('old', name) !== textOf('new', name))
    .map((name) => ({ name, ...onBothSides((side) => named[side].get(name)?.[0]) }));
}

/** The literals on changed lines, and then those elsewhere in the changed functions. */
export function changedConstants(pairs: readonly FilePair[], syntax: Syntax): Datum[] {
  const ranked = pairs.flatMap((pair) => {
    const [lines, functions] = [changedLines(pair.text), changedFunctions(pair, syntax)];
    return (['new', 'old'] as const).flatMap((side) =>
      syntax.inputs.findConstants(pair.text[side]).flatMap(({ line, datum }) => {
        if (lines[side].has(line)) return [{ datum, rank: 0 }];
        return functions.some((one) => holdsLine(one[side], line)) ? [{ datum, rank: 1 }] : [];
      }),
    );
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ datum }) => datum);
}

/**
 * The statements that a trial reports: those inside functions, or all of a script's. A clause's own
 * line is not marked in every language, and its body speaks for it.
 */
export const markedIn = (source: Source | undefined, isScript = false): Statement[] =>
  (source?.outline.statements ?? []).filter(
    ({ kind, owner }) => (isScript || owner !== null) && kind !== 'except' && kind !== 'case',
  );
