/** The new version, with some of its changes taken back. */
import { splitLines } from '../../core/format';
import { groupBy } from '../../core/lists';
import { lastName } from '../../core/scope';
import { isNamesake, oldName, type Change, type ReadFile } from './changed';
import { contains, type Part } from './parts';

/** Lines `start` to `end` of the new text give way to `text`. With `end` before `start`, none does. */
interface LineEdit {
  start: number;
  end: number;
  text: string;
}

const holderOf = ({ kind, name }: Part): string =>
  kind === 'function' ? name.slice(0, name.lastIndexOf('.') + 1) : '';

/** Where a part that is gone can go back: beside its nearest neighbour that is still there. */
export function placeOf(part: Part, { parts, text }: ReadFile): number {
  const siblings = parts.old.filter((other) => holderOf(other) === holderOf(part));
  const kept = (others: Part[]): Part[] =>
    others.flatMap((other) => parts.new.filter((one) => isNamesake(one, other)));
  const before = kept(siblings.filter(({ end }) => end < part.start)).at(-1);
  const after = kept(siblings.filter(({ start }) => start > part.end))[0];
  return before ? before.end + 1 : (after?.start ?? splitLines(text.new ?? '').length + 1);
}

function editsFor(file: ReadFile, changes: readonly Change[]): LineEdit[] {
  const lines = splitLines(file.text.old ?? '');
  const textOf = (part: Part): string =>
    part.text ?? lines.slice(part.start - 1, part.end).join('\n');
  const swaps = new Map<Part, string>();
  const restored: Part[] = [];
  for (const { parts, change } of changes) {
    // What calls a renamed function by its new name still needs it.
    const gone = change === 'renamed' ? [] : parts.new;
    gone.forEach((part, at) => swaps.set(part, parts.old[at] ? textOf(parts.old[at]) : ''));
    restored.push(...parts.old.slice(gone.length));
  }
  const replacing = [...swaps].map(([{ start, end, text }, swapped]) => ({
    start,
    end,
    // The other names of the same import stay as they are.
    text:
      text === undefined
        ? swapped
        : file.parts.new
            .filter((part) => part.start === start && part.text !== undefined)
            .map((part) => swaps.get(part) ?? part.text)
            .join('\n'),
  }));
  const inserting = restored
    .filter(
      (part, at) =>
        part.text !== undefined ||
        !restored.some(
          (other, index) =>
            other.text === undefined &&
            contains(other, part) &&
            (index < at || !contains(part, other)),
        ),
    )
    .sort((a, b) => a.start - b.start)
    .map((part) => ({
      start: placeOf(part, file),
      end: placeOf(part, file) - 1,
      text: textOf(part),
    }));
  return [...inserting, ...replacing];
}

function textWithout(file: ReadFile, changes: readonly Change[]): string {
  if (file.text.new === null || changes.some(({ kind }) => kind === 'file'))
    return file.text.old ?? '';
  const [lines, result] = [splitLines(file.text.new), [] as string[]];
  const isInsertion = ({ start, end }: LineEdit): number => Number(end < start);
  const edits = editsFor(file, changes).sort(
    (a, b) => a.start - b.start || isInsertion(b) - isInsertion(a) || b.end - a.end,
  );
  let next = 1;
  for (const { start, end, text } of edits) {
    // A class takes its methods back with it.
    if (start < next) continue;
    result.push(...lines.slice(next - 1, start - 1), text);
    next = end + 1;
  }
  return `${[...result, ...lines.slice(next - 1)].join('\n')}\n`;
}

/** By path, the texts that differ from the new version's. What the old code needs comes back too. */
export function reverted(
  files: readonly ReadFile[],
  changes: Iterable<Change>,
): Record<string, string> {
  const wanted = new Set(changes);
  const gone = files
    .flatMap((file) => file.changes)
    .filter(({ change }) => change === 'removed' || change === 'renamed');
  for (const { parts, file } of wanted) {
    const needs = (name: string): boolean =>
      parts.old.some(
        ({ uses, source }) => uses.has(name) || uses.has(`.${name}`) || source?.name === name,
      );
    for (const other of gone) {
      const [name, isImport] = [oldName(other), other.parts.old[0]?.kind === 'import'];
      // `import os.path` binds `os`.
      if (isImport ? other.file === file && needs(name.split('.')[0]!) : needs(lastName(name)))
        wanted.add(other);
    }
  }
  const deleted = files.filter(({ text, path }) => text.new === null || path.old !== path.new);
  return Object.fromEntries([
    ...(wanted.size > 0 ? deleted.map(({ path, text }) => [path.old, text.old!]) : []),
    ...[...groupBy(wanted, ({ file }) => file)].map(([file, own]) => [
      file.path.new,
      textWithout(file, own),
    ]),
  ]) as Record<string, string>;
}
