/** A source file as its outermost functions and the named things beside them. */
import { splitLines } from '../../core/format';
import { groupBy } from '../../core/lists';
import type { Syntax } from '../../languages/language';
import type { Binding, Token } from '../../languages/tokens';
import { placedFunctions } from '../versions/changes';
import type { Lines } from './format';

export interface Part extends Lines, Pick<Binding, 'text' | 'source'> {
  kind: 'function' | 'statement' | Binding['kind'];
  /** Empty for a statement that binds no name. */
  name: string;
  /** Its own tokens, so for a class those outside its methods. */
  tokens: Token[];
  /** Equal where two parts do the same. */
  code: string;
  /** Variables, and members as `.name`. */
  uses: ReadonlySet<string>;
  isPrivate: boolean;
}

export const holds = ({ start, end }: Lines, line: number): boolean => line >= start && line <= end;
export const contains = (outer: Lines, inner: Lines): boolean =>
  holds(outer, inner.start) && holds(outer, inner.end);

type Named = Lines & { names: string[] };

function statementsIn(text: string, syntax: Syntax): Named[] {
  let [line, at] = [1, 0];
  const lineAt = (offset: number): number => {
    for (; at < offset; at++) if (text[at] === '\n') line++;
    return line;
  };
  return syntax.inputs
    .findStatements(text)
    .map(({ from, to, names }) => ({ start: lineAt(from), end: lineAt(to), names }));
}

/**
 * In the order of their first lines. Null if the text cannot be read at all. With `whole`, or if
 * its statements cannot be told apart, all that is outside the functions is one part.
 */
export function partsOf(
  text: string,
  file: string,
  syntax: Syntax,
  whole = false,
): { parts: Part[]; whole: boolean } | null {
  const read = syntax.findTokens(text, file);
  if (read === null) return null;
  const statements = whole ? [] : statementsIn(text, syntax);
  const byLine = groupBy(read.tokens, ({ line }) => line);
  const take = ({ start, end }: Lines): Token[] =>
    Array.from({ length: end - start + 1 }, (_, at) => {
      const tokens = byLine.get(start + at) ?? [];
      byLine.delete(start + at);
      return tokens;
    }).flat();
  const part = (
    kind: Part['kind'],
    name: string,
    { start, end }: Lines,
    tokens: Token[],
  ): Part => ({
    ...{ kind, name, start, end, tokens },
    code: tokens.map((token) => token.text).join('\n'),
    uses: new Set(tokens.flatMap(({ uses }) => uses ?? [])),
    isPrivate: read.isPrivate(name),
  });

  const functions = placedFunctions(text, file, syntax).map(({ name, startLine, endLine }) => ({
    name,
    start: startLine,
    end: endLine,
  }));
  const parts = functions.map((found) => {
    // A function's statement may begin above it, or end below it.
    const around = statements.find(
      (one) => contains(one, found) && one.names.length === 1 && one.names[0] === found.name,
    );
    const isAlone =
      around && !functions.some((other) => other !== found && contains(around, other));
    const lines = isAlone ? around : found;
    return part('function', found.name, lines, take(lines));
  });
  for (const binding of read.bindings) {
    if (binding.text !== undefined) take(binding);
    const { kind, name, text: own, source } = binding;
    parts.push({ ...part(kind, name, binding, []), code: own ?? '', text: own, source });
  }
  const everything = { start: 1, end: splitLines(text).length + 1, names: [] };
  const isWhole = whole || (statements.length === 0 && read.tokens.length > 0);
  for (const statement of [...statements, everything]) {
    const tokens = take(statement);
    if (tokens.length === 0) continue;
    const names = statement.names.filter((name) => !functions.some((one) => one.name === name));
    const lines =
      statement === everything && !isWhole
        ? { start: tokens[0]!.line, end: tokens.at(-1)!.line }
        : statement;
    for (const name of names.length > 0 ? names : [''])
      parts.push(part('statement', name, lines, tokens));
  }
  return { parts: parts.sort((a, b) => a.start - b.start), whole: isWhole };
}

/** Whether it is a method that is called without its name, such as an operator's. */
export const isImplicit = (name: string): boolean => /\.(__\w+__|constructor|\[\w+\])$/.test(name);

/** Whether a function is a fair way to review what it calls. A hash is free to change. */
export const showsBehaviour = (name: string): boolean => !name.endsWith('.__hash__');
