/** Rewrites of a source file that change how it reads and not what it does. */
import { CodeMap, isLoop } from './code-map';
import type { Source, Statement } from './outline';
import { shuffled, type Random } from './random';
import { edited, type Span } from './spans';

export const SHAKES = ['rename', 'misleading-names', 'misleading-comments', 'reformat'] as const;
export type Shake = (typeof SHAKES)[number];

/** A name that can be changed wherever it is used. Offsets are into the text that was read. */
export interface Variable {
  name: string;
  /** `function`: declared at the top of the file, so other files may use it too. */
  kind: 'local' | 'function';
  /** A `shorthand` use, as in `{ total }`, also names a property, which must stay. */
  uses: (Span & { shorthand: boolean })[];
}

const MISLEADING_NAMES = {
  local:
    'is_done error_count unused smallest is_empty cached last_index retries is_sorted largest never_set width duplicates average checksum remaining first_word',
  function:
    'reverse_items count_errors is_palindrome clear_cache find_largest do_nothing sort_descending always_zero',
};

/** A new name for each old one that the text does not have yet. */
export function newNames(
  variables: Variable[],
  text: string,
  misleading: boolean,
  random: Random,
): Map<string, string> {
  const taken = new Set(text.match(/[\p{L}\p{N}_$]+/gu));
  const camelCase =
    (text.match(/[a-z][A-Z]/g)?.length ?? 0) > (text.match(/[a-z]_[a-z]/g)?.length ?? 0);
  const styled = (name: string): string =>
    camelCase ? name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()) : name;
  const stock = (kind: Variable['kind']): string[] =>
    misleading ? shuffled(MISLEADING_NAMES[kind].split(' ').map(styled), random) : [];
  const unused = { local: stock('local'), function: stock('function') };

  const names = new Map<string, string>();
  for (const { name, kind } of shuffled(variables, random)) {
    if (names.has(name)) continue;
    let fresh = unused[kind].find((candidate) => !taken.has(candidate));
    for (let n = 1; fresh === undefined || taken.has(fresh); n++)
      fresh = `${kind === 'local' ? 'v' : 'f'}${n}`;
    taken.add(fresh);
    names.set(name, fresh);
  }
  return names;
}

export function renamed(text: string, variables: Variable[], names: Map<string, string>): string {
  const edits = variables.flatMap(({ name, uses }) => {
    const fresh = names.get(name)!;
    return uses.map((use) => ({ ...use, text: use.shorthand ? `${name}: ${fresh}` : fresh }));
  });
  return edited(text, edits);
}

export interface Relined {
  text: string;
  /** For each old line, from index 1, its number in the new text. */
  lines: number[];
}

/** `rewrite` gives the lines that take an old line's place; the last of them is that line. */
function reline(source: Source, rewrite: (text: string, line: number) => string[]): Relined {
  const [written, lines]: [string[], number[]] = [[], [0]];
  source.text.split('\n').forEach((text, index) => {
    written.push(...rewrite(text, index + 1));
    lines.push(written.length);
  });
  return { text: written.join('\n'), lines };
}

export const unmoved = (text: string): number[] => [
  0,
  ...text.split('\n').map((_, index) => index + 1),
];

/** The statement that begins a line and may be a step, above which a new line can safely go. */
function opener(code: CodeMap, line: number, isScript: boolean): Statement | undefined {
  const [first] = code.statements(line);
  const inside = code.continued(line) !== undefined || code.header(line) !== undefined;
  const mayRun = first !== undefined && (isScript || first.owner !== null);
  return mayRun && first.startLine === line && !inside ? first : undefined;
}

const indentOf = (text: string): string => /^[ \t]*/.exec(text)![0];

function claimsAbout(statement: Statement): string[] {
  if (isLoop(statement))
    return ['This loop runs exactly once.', 'This loop never runs: its input is always empty.'];
  if (statement.kind === 'if' || statement.kind === 'elif')
    return ['This is always true.', 'This is never true.'];
  if (statement.kind === 'try') return ['Nothing in here can fail.', 'This always fails.'];
  return statement.kind === 'return' ? ['This line is never reached.'] : [];
}

/** Adds claims about control flow that were picked by chance, whatever the code does. */
export function withMisleadingComments(
  source: Source,
  lineComment: string,
  random: Random,
  isScript = false,
): Relined {
  const code = new CodeMap([source]);
  return reline(source, (text, line) => {
    const statement = opener(code, line, isScript);
    const [claim] = statement ? shuffled(claimsAbout(statement), random) : [];
    return claim ? [`${indentOf(text)}${lineComment} ${claim}`, text] : [text];
  });
}

/** Changes the width of indentation, and spaces the statements out, so that every number moves. */
export function reformatted(source: Source, random: Random, isScript = false): Relined {
  const code = new CodeMap([source]);
  const texts = source.text.split('\n');
  const widths = source.outline.statements.map(
    ({ line }) => indentOf(texts[line - 1] ?? '').length,
  );
  const halve = widths.every((width) => width % 4 === 0);
  return reline(source, (text, line) => {
    // A statement's later lines may be inside a string.
    if (code.continued(line) !== undefined && code.header(line) === undefined) return [text];
    const indent = indentOf(text);
    const changed =
      halve && !indent.includes('\t') ? indent.slice(indent.length / 2) : indent + indent;
    const moved = changed + text.slice(indent.length);
    return opener(code, line, isScript) && random() < 0.6 ? ['', moved] : [moved];
  });
}
