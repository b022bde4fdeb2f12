/** What a selection in a file stands for. */
import { edited, overlap, type Span } from '../../core/spans';
import type { Syntax } from '../../languages/language';
import { lineEnd } from './arrange';
import { placedFunctions } from './changes';
import { functionFor, membersOf, type Member } from './namesakes';
import { breaks, indented, marginOf, type Named } from './pasted';

const lineStart = (text: string, at: number): number => text.slice(0, at).lastIndexOf('\n') + 1;

/**
 * The text with `code` in the place of a selection, at its indentation. Null if the selection is
 * not what the code rewrites, as when it is only a function's name.
 */
export function pasteOver(
  { text, file }: Named,
  selection: Span,
  code: string,
  syntax: Syntax,
): string | null {
  const chosen = text.slice(selection.from, selection.to);
  const from = selection.to - chosen.trimStart().length;
  const span = { from, to: from + chosen.trim().length };
  const before = text.slice(lineStart(text, from), from);
  const result = edited(text, [{ ...span, text: indented(code, marginOf(before)).trimStart() }]);
  if (breaks({ text, file }, result, syntax)) return null;

  const [own, given] = [membersOf(text, file, syntax), membersOf(code, file, syntax)];
  const isChosen = (found: Member): boolean =>
    found.from + marginOf(found.source).length >= span.from && found.to <= lineEnd(text, span.to);
  const namesakes = given.flatMap((found) => functionFor(found, own, undefined) ?? []);
  if (namesakes.length > 0)
    return [...namesakes, ...own.filter((one) => overlap(one, span))].every(isChosen)
      ? result
      : null;
  if (before.trim() !== '' && /^(def|function|class|const)\b/.test(code)) return null;
  const left = placedFunctions(result, file, syntax);
  return own.every(({ name }) => left.some((one) => one.name === name)) ? result : null;
}

/** A selection's whole lines, and the whole of each function that it touches. */
export function widened(text: string, selection: Span, functions: readonly Span[]): Span {
  const spans = [selection, ...functions.filter((found) => overlap(found, selection))];
  return {
    from: lineStart(text, Math.min(...spans.map(({ from }) => from))),
    to: Math.max(...spans.map(({ to }) => to)),
  };
}
