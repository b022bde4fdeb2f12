/** Finds, among the parts that were chosen, those that tell a reader nothing. */
import { groupBy } from '../../core/lists';
import { codeOf, namesIn } from '../../core/words';
import type { Imported } from './imports';
import { isOnlyImport, type Part } from './parts';

/** `register('KEY', …)` or `table['KEY'] = …`, at the top of a file. */
const ENTRY = /^(\w+)(?:\((['"])(\w+)\2,|\[(['"])(\w+)\4\] ?=[^=])/;

interface Entry {
  part: Part;
  /** The function or the table that it begins with. */
  filler: string;
  key: string;
}

function entryOf(part: Part): Entry | [] {
  const found = part.name === null && part.changes.length > 0 && ENTRY.exec(part.code);
  return found ? { part, filler: found[1]!, key: found[3] ?? found[5]! } : [];
}

/**
 * The entries whose key nothing names, if each use of their table spells out its key, as `table.KEY` and
 * `table[index.KEY]` do. One use of any other kind keeps them all. `given` is the call, set-up and test.
 */
export function unreadEntries(shown: Part[], imports: Imported[], given: string): Part[] {
  const families = groupBy(shown.flatMap(entryOf), ({ part, filler }) => `${part.file} ${filler}`);
  return [...families.values()].flatMap((entries) => {
    const [{ part: first, filler }] = entries as [Entry];
    const aliases = imports.filter(({ name }) => first.changes.includes(name));
    const tables = [...first.changes, ...aliases.map(({ local }) => local)];
    const makesThem = ({ file, defines }: Part): boolean =>
      file === first.file && defines.some((name) => name === filler || tables.includes(name));
    const own = new Set(entries.map(({ part }) => part));
    const readers = shown.filter(
      (part) => !own.has(part) && !makesThem(part) && !isOnlyImport(part),
    );
    const texts = [given, ...readers.map(({ code }) => code)];

    const [table, key] = [tables, entries.map((each) => each.key)].map(
      (names) => `(?:${names.map((name) => name.replaceAll('$', '\\$')).join('|')})`,
    );
    const spelled = new RegExp(
      `(?<![\\w$])${table}(?:\\.${key}\\b|\\[\\s*(?:${table}\\.${key}|['"]${key}['"])\\s*\\])`,
      'g',
    );
    const isOpen = (text: string): boolean =>
      new RegExp(`(?<![\\w$])${table}(?![\\w$])`).test(codeOf(text.replace(spelled, '')));
    if ([...texts, ...entries.map(({ part }) => part.code)].some(isOpen)) return [];

    const unread = new Set(entries);
    for (const text of texts) {
      const named = new Set(text.match(spelled)?.join(' ').match(/\w+/g));
      for (const entry of unread)
        if (named.has(entry.key) && unread.delete(entry)) texts.push(entry.part.code);
    }
    return [...unread].map(({ part }) => part);
  });
}

/** The imports of project code that is shown under the same name, which nothing else has. */
export function plainImports(
  shown: Part[],
  importsOf: (file: string) => Imported[],
  given: string,
): Part[] {
  const isPlain = (part: Part): boolean =>
    isOnlyImport(part) && !/ as |\w ?:/.test(codeOf(part.code));
  const others = shown.filter((part) => !isPlain(part));
  const used = new Set([given, ...others.map(({ code }) => code)].flatMap(namesIn));
  const definitions = groupBy(
    shown.flatMap((part) => (isOnlyImport(part) || part.holder?.isClass ? [] : part.defines)),
    (name) => name,
  );
  return shown.filter((part) => {
    const names = isPlain(part) ? part.defines.filter((name) => used.has(name)) : [];
    const isEvident = (name: string): boolean =>
      definitions.get(name)?.length === 1 &&
      importsOf(part.file).some(({ local, isMember }) => local === name && !isMember);
    return names.length > 0 && names.every(isEvident);
  });
}
