/** Where the runs of two versions of a script differ, and where the original differs from itself. */
import { formatCount } from '../../core/format';
import type { Content } from '../../host/file-content';
import { SHOWN_CHARS } from '../behaviour/evidence';
import { fromFirstDifference } from '../behaviour/value-text';
import { onBothSides, type Both, type Difference } from '../format';
import type { LeftBehind } from './left-behind';

export interface Compared {
  differences: Difference[];
  /** The places that could not be compared. */
  unstable: string[];
}

/** Gives a difference its identity, from the whole of both texts. Null if it is accepted. */
export type Judge = (difference: Difference, whole: Both<string>) => Difference | null;

interface Context {
  /** A line that differs only in how long something took is then no change of behaviour. */
  readsClock: boolean;
  judge: Judge;
}

const NUMBER = /\d+(?:[.,]\d+)?(?:e-?\d+)?/g;
const OF_TIME = /\b(?:took|elapsed|time|duration|sec(?:ond)?s?)\b|\d ?[mµn]?s\b/i;
const linesOf = (text: string): string[] => text.split(/(?<=\n)/).filter(Boolean);

function compareTexts(
  kind: Difference['kind'],
  name: string,
  texts: Both<string[]>,
  { readsClock, judge }: Context,
): Compared {
  const lines = onBothSides((side) => texts[side].map(linesOf));
  const [old, next] = [lines.old[0]!, lines.new[0]!];
  const unstable: string[] = [];
  const keepsLength = lines.old.every(({ length }) => length === old.length);
  for (let at = 0; at < Math.max(old.length, next.length); at++) {
    if (lines.new.some((each) => each[at] === old[at])) continue;
    const where = `${name}, line ${formatCount(at + 1)}`;
    const [a = '', b = ''] = [old[at], next[at]];
    const isTime = readsClock && OF_TIME.test(a) && a.replace(NUMBER, '') === b.replace(NUMBER, '');
    if (isTime || lines.old.some((each) => each[at] !== old[at])) {
      // Once lines may have come or gone, later ones need not correspond.
      if (!keepsLength) return { differences: [], unstable: [...unstable, `${where} on`] };
      unstable.push(where);
      continue;
    }
    const isEndAlone = a.trimEnd() === b.trimEnd();
    const quote = (text: string): string =>
      text === ''
        ? '(no such line)'
        : JSON.stringify(isEndAlone ? text : text.replace(/\r?\n$/, ''));
    const shown = fromFirstDifference({ old: a, new: b }, SHOWN_CHARS, quote);
    const found = judge({ kind, where, ...shown }, { old: quote(a), new: quote(b) });
    if (found) return { differences: [found], unstable };
  }
  return { differences: [], unstable };
}

function compareWords(
  kind: Difference['kind'],
  where: string,
  { old, new: next }: Both<string[]>,
  { judge }: Context,
): Compared {
  if (next.includes(old[0]!)) return { differences: [], unstable: [] };
  if (new Set(old).size > 1) return { differences: [], unstable: [where] };
  const words = { old: old[0]!, new: next[0]! };
  const found = judge({ kind, where, ...words }, words);
  return { differences: found ? [found] : [], unstable: [] };
}

const hasText = (content: Content | undefined): content is { text: string } =>
  content !== undefined && 'text' in content;

/** `contents` are in the order of the runs, which alternate from the original on. */
function compareFile(name: string, contents: (Content | undefined)[], context: Context): Compared {
  const bySide = <Item>(items: Item[], first = 0): Both<Item[]> => ({
    old: items.filter((_, at) => at % 2 === first),
    new: items.filter((_, at) => at % 2 !== first),
  });
  if (!contents.every(hasText)) {
    const words = contents.map((each) =>
      !each ? 'not written' : hasText(each) ? 'written' : each.summary,
    );
    return compareWords('file', name, bySide(words), context);
  }
  const texts = contents.map(({ text }) => text);
  const grows = texts
    .slice(1)
    .every((text, at) => text !== texts[at] && text.startsWith(texts[at]!));
  if (!grows) return compareTexts('file', name, bySide(texts), context);
  // Each run adds to the file. What it held before the first is not known.
  if (texts.length < 3) return { differences: [], unstable: [name] };
  const added = texts.slice(1).map((text, at) => text.slice(texts[at]!.length));
  return compareTexts('file', `what is added to ${name}`, bySide(added, 1), context);
}

/** The runs alternate, from the original on. A difference counts only if every run bears it out. */
export function compareRuns(runs: readonly LeftBehind[], judge: Judge): Compared {
  const each = (read: (run: LeftBehind) => string): Both<string[]> =>
    onBothSides((side) => runs.filter((_, at) => (at % 2 === 0) === (side === 'old')).map(read));
  const readsClock = runs.some(({ result }) =>
    result.sent.chance.some(({ source }) => source === 'clock'),
  );
  const context = { readsClock, judge };
  const names = new Set(runs.flatMap(({ files }) => [...files.keys()]));
  const all = [
    compareWords(
      'ending',
      'how it ends',
      each(({ ending }) => ending),
      context,
    ),
    ...(['stdout', 'stderr'] as const).map((stream) =>
      compareTexts(
        'output',
        stream,
        each((run) => run[stream]),
        context,
      ),
    ),
    ...[...names].map((name) =>
      compareFile(
        name,
        runs.map(({ files }) => files.get(name)),
        context,
      ),
    ),
  ];
  return {
    differences: all.flatMap(({ differences }) => differences),
    unstable: all.flatMap(({ unstable }) => unstable),
  };
}
