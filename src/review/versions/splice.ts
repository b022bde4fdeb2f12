import { lastName } from '../../core/scope';
import { edited, overlap, type Edit, type Span } from '../../core/spans';
import { withPlainLineEndings } from '../../host/files';
import type { FoundFunction, Syntax } from '../../languages/language';
import { placedFunctions, type Placed } from './changes';
import { FUTURE_IMPORT, headerEnd } from './header';

/** Puts code from a chat, the clipboard or a selection in the place of what it rewrites. */

const FENCED = /^([ \t]*)(`{3,}|~{3,})[ \t]*([^\s`]*).*\n([^]*?)^\1\2/gm;
const EXPORTED = /^export (default )?/;

/** The fenced blocks of a reply, in order. */
export const codeBlocksIn = (text: string): { language: string; code: string; whole: string }[] =>
  [...text.matchAll(FENCED)].map((match) => ({
    language: match[3]!.toLowerCase(),
    code: match[4]!,
    whole: match[0],
  }));

function indented(code: string, indent: string): string {
  const lines = code
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  // The first line decides, since a string further down may reach the margin.
  const [own] = /^[ \t]*/.exec(lines[0]!)!;
  return lines
    .map((line) =>
      line.trim() === '' ? '' : line.startsWith(own) ? indent + line.slice(own.length) : line,
    )
    .join('\n');
}

/** Pasted text as code: the inside of its fences if it has any, at the left margin. */
export function plainCodeOf(pasted: string): string {
  const text = withPlainLineEndings(pasted);
  const blocks = codeBlocksIn(text).filter(({ language }) => language !== 'json');
  return (blocks.length > 0 ? blocks.map(({ code }) => code) : [text])
    .map((code) => indented(code, ''))
    .join('\n\n');
}

/**
 * The file with each function, class or constant of `code` in the place of its namesake, and
 * whatever is new just before the first of those. Code that rewrites nothing by name takes the
 * place of the function `target`. Null if there is none.
 */
export function splice(
  text: string,
  code: string,
  { file, target }: { file: string; target?: string },
  syntax: Syntax,
): string | null {
  const [own, given] = [syntax.inputs.findStatements(text), syntax.inputs.findStatements(code)];
  const [ownFunctions, givenFunctions] = [
    placedFunctions(text, file, syntax),
    placedFunctions(code, file, syntax),
  ];
  const sourceOf = ({ from, to }: Span, whole = code): string => whole.slice(from, to);
  const replacing = (old: Span, source: string): Edit => {
    const before = sourceOf(old, text);
    const kept = EXPORTED.test(source) ? '' : (EXPORTED.exec(before)?.[0] ?? '');
    return {
      from: old.from,
      to: old.to,
      text: kept + indented(source, /^[ \t]*/.exec(before)![0]),
    };
  };
  const namesakeOf = (found: FoundFunction): Placed | undefined => {
    const alike = ownFunctions.filter(
      (other) =>
        other.name === found.name ||
        (!found.name.includes('.') && lastName(other.name) === found.name),
    );
    return (
      alike.find(({ name }) => name === target) ??
      alike.find(({ name }) => name === found.name) ??
      (alike.length === 1 ? alike[0] : undefined)
    );
  };

  const [edits, added]: [Edit[], string[]] = [[], []];
  for (const statement of given) {
    const source = sourceOf(statement);
    const functions = givenFunctions.filter((found) => overlap(found, statement));
    const old = own.find(
      ({ names }) => names.length > 0 && names.every((name) => statement.names.includes(name)),
    );
    const isWhole =
      old &&
      ownFunctions
        .filter((found) => overlap(found, old))
        .every(({ name }) => functions.some((found) => found.name === name));
    const known = functions.flatMap((found) => namesakeOf(found) ?? []);
    if (old && isWhole) edits.push(replacing(old, source));
    else if (known.length > 0) {
      // A part of a class: its new methods go before the first one that it rewrites.
      const fresh = functions
        .filter((found) => !namesakeOf(found))
        .map((found) => `${sourceOf(found)}\n\n`);
      for (const found of functions.filter(namesakeOf))
        edits.push(replacing(namesakeOf(found)!, fresh.splice(0).join('') + sourceOf(found)));
    } else if (statement.names.length > 0 && !own.some((other) => sourceOf(other, text) === source))
      added.push(source);
  }

  const fallback = ownFunctions.find(({ name }) => name === target);
  if (edits.length === 0)
    return fallback
      ? edited(text, [replacing(fallback, renamed(code, givenFunctions, fallback))])
      : null;
  const changed = edits.filter((edit) => edit.text !== sourceOf(edit, text));
  const first = Math.min(
    ...[...changed, ...edits.slice(0, 1 - Math.min(1, changed.length))].map(({ from }) => from),
  );
  // After the statement before it, so that a comment stays with the code that it is about.
  const before = own.findLast(({ to }) => to <= first)?.to;
  const lineEnd =
    before === undefined ? 0 : before + /^(\/\*[^]*?\*\/|.)*/.exec(text.slice(before))![0].length;
  const top = headerEnd(text);
  const isFuture = (source: string): boolean => FUTURE_IMPORT.test(source);
  return edited(text, [
    ...insertion(added.filter(isFuture), top),
    ...insertion(
      added.filter((source) => !isFuture(source)),
      Math.max(top, lineEnd > first ? before! : lineEnd),
    ),
    ...changed,
  ]);
}

function insertion(sources: readonly string[], at: number): Edit[] {
  const joined = sources
    .map((source) => (source.includes('\n') ? `\n${source}\n` : source))
    .join('\n')
    .trim();
  return joined ? [{ from: at, to: at, text: at === 0 ? `${joined}\n\n` : `\n\n${joined}` }] : [];
}

/** A draft such as `find_fast` takes the name of the function that it replaces. */
function renamed(code: string, functions: readonly FoundFunction[], target: FoundFunction): string {
  const draft = functions.at(-1);
  if (draft === undefined) return code;
  return code.replace(/[\p{L}\p{N}_$]+/gu, (word) =>
    word === lastName(draft.name) ? lastName(target.name) : word,
  );
}
