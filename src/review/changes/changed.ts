/** What changed in a source file: which functions, and which things beside them. */
import { diffArrays } from 'diff';
import { TOP_LEVEL } from '../../core/code-map';
import { groupBy } from '../../core/lists';
import { onBothSides, SIDES, type Both } from '../format';
import { likeness, renames, type SourceFile } from './files';
import type { Lines, ReviewedFunction } from './format';
import { partsOf, type Part } from './parts';

export interface Change extends Pick<ReviewedFunction, 'name' | 'kind' | 'change'> {
  file: ReadFile;
  /** A getter and its setter share a name, and so do all statements that bind none. */
  parts: Both<Part[]>;
}

export interface ReadFile extends SourceFile {
  parts: Both<Part[]>;
  changes: Change[];
}

export const WHOLE_FILE = '(whole file)';
const MOST_EDITS = 2000;

const keyOf = ({ kind, name }: Part): string => (kind === 'export' ? `export ${name}` : name);
export const isNamesake = (a: Part, b: Part): boolean =>
  keyOf(a) === keyOf(b) && (a.name !== '' || a.code === b.code);

/** Whether code in `entry` can load the file. */
export const goesWith = (file: ReadFile, entry: ReadFile): boolean =>
  file.language === undefined || file.language === entry.language;

/** Its name in the original. */
export const oldName = ({ name, parts }: Change): string => parts.old[0]?.name || name;

export const isPrivate = ({ parts }: Change): boolean =>
  [...parts.old, ...parts.new].every((part) => part.isPrivate) &&
  parts.old.length + parts.new.length > 0;

export const spanOf = (parts: readonly Lines[]): Lines | null =>
  parts.length === 0
    ? null
    : {
        start: Math.min(...parts.map(({ start }) => start)),
        end: Math.max(...parts.map(({ end }) => end)),
      };

function changeOf(file: ReadFile, parts: Both<Part[]>): Change {
  const all = [...parts.new, ...parts.old];
  return {
    file,
    parts,
    name: all[0]!.name || TOP_LEVEL,
    kind: all.some(({ kind }) => kind === 'function') ? 'function' : 'statement',
    change:
      all[0]!.name === '' || (parts.old[0] && parts.new[0])
        ? 'edited'
        : parts.new[0]
          ? 'added'
          : 'removed',
  };
}

/** The statements without a name that the other version lacks, or has elsewhere among them. */
function unnamedChanges({ old, new: next }: Both<Part[]>): Both<Part[]> {
  const pieces = diffArrays(old, next, { comparator: (a, b) => a.code === b.code });
  return {
    old: pieces.flatMap(({ removed, value }) => (removed ? value : [])),
    new: pieces.flatMap(({ added, value }) => (added ? value : [])),
  };
}

/** Only a plain function can be called by its old name in both versions. */
function withRenames(changes: Change[]): Change[] {
  const plain = changes.filter(({ kind, name }) => kind === 'function' && !name.includes('.'));
  const runsOf = ({ parts, name }: Change): string[] => {
    const texts = [...parts.old, ...parts.new]
      .flatMap(({ tokens }) => tokens)
      .map(({ text, uses }) => (uses === name ? '' : text));
    return texts.slice(2).map((text, at) => [texts[at], texts[at + 1], text].join());
  };
  const runs = new Map(plain.map((change) => [change, runsOf(change)]));
  const pairs = renames(
    plain.filter(({ change }) => change === 'removed'),
    plain.filter(({ change }) => change === 'added'),
    // Short functions are much alike, and comparing two that have nothing to do with each other misleads.
    (old, next) => likeness(runs.get(old)!, runs.get(next)!) ** 3,
  );
  return changes.flatMap((change): Change | [] => {
    if (pairs.some(({ old }) => old === change)) return [];
    const was = pairs.find((pair) => pair.new === change)?.old;
    return was
      ? { ...change, change: 'renamed', parts: { ...change.parts, old: was.parts.old } }
      : change;
  });
}

/** A file that cannot be split, such as JSON, is one change. */
export async function readFile(source: SourceFile): Promise<ReadFile> {
  const file: ReadFile = { ...source, parts: { old: [], new: [] }, changes: [] };
  const syntax = await source.language?.syntax();
  const split = (whole: boolean) =>
    onBothSides(
      (side) => syntax && partsOf(source.text[side] ?? '', source.path[side], syntax, whole),
    );
  let read = split(false);
  if (read.old?.whole !== read.new?.whole) read = split(true);
  file.parts = onBothSides((side) => read[side]?.parts ?? []);
  if (!read.old || !read.new) {
    const change =
      source.text.old === null ? 'added' : source.text.new === null ? 'removed' : 'edited';
    file.changes = [{ file, name: WHOLE_FILE, kind: 'file', change, parts: { old: [], new: [] } }];
    return file;
  }
  const named = onBothSides((side) => groupBy(file.parts[side], keyOf));
  const changes = [...new Set([...named.new.keys(), ...named.old.keys()])].flatMap((key) => {
    const all = onBothSides((side) => named[side].get(key) ?? []);
    const parts = key === '' ? unnamedChanges(all) : all;
    const [old, next] = SIDES.map((side) => JSON.stringify(parts[side].map(({ code }) => code)));
    // How a name comes to be exported matters only if it then stands for something else.
    const isSame = old === next || (key.startsWith('export ') && isExportedAlike(parts));
    return isSame ? [] : changeOf(file, parts);
  });
  file.changes = withRenames(changes);
  return file;
}

const isExportedAlike = ({ old, new: next }: Both<Part[]>): boolean =>
  old.length > 0 && next.length > 0 && [...old, ...next].some(({ code }) => code === '');

/** The lines of the new text that hold code which the original lacks, or stand where it had more. */
export function changedLinesOf({ parts }: Change): number[] {
  const tokens = onBothSides((side) => parts[side].flatMap((part) => part.tokens));
  const pieces = diffArrays(tokens.old, tokens.new, {
    comparator: (a, b) => a.text === b.text,
    maxEditLength: MOST_EDITS,
  }) ?? [{ added: true, removed: false, count: tokens.new.length }];
  const lines = new Set<number>();
  let at = 0;
  for (const { added, removed, count } of pieces) {
    const touched = tokens.new.slice(
      Math.min(at, tokens.new.length - 1),
      at + (removed ? 1 : count),
    );
    if (added || removed) for (const { line } of touched) lines.add(line);
    if (!removed) at += count;
  }
  return [...lines];
}
