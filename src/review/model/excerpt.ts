/** The part of a file that a model needs: some functions, and what they use in that file. */
import type { Variable } from '../../core/variant';
import type { Span } from '../../languages/inputs';
import type { Language, Syntax } from '../../languages/language';
import { placedFunctions } from '../versions/splice';

export const wordsIn = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];

export interface Wanted {
  /** The functions that hold any of these lines. */
  lines: ReadonlySet<number>;
  /** The functions, classes and variables of these names. */
  names: Iterable<string>;
}

/** `TABLE.update(…)` or `TABLE[key] = …` */
const CHANGES = /([\p{L}\p{N}_$]+)(?:\.\w+\(|\[.*\] *=[^=])/gu;

const holds = (outer: Span, inner: Span): boolean => inner.from < outer.to && inner.to > outer.from;

/** None if the text does not parse, as a new version may not. */
function localsIn(text: string, file: string, syntax: Syntax): Variable[] {
  try {
    return syntax
      .findVariables(text, file)
      .filter(({ kind, uses }) => kind === 'local' && uses.length > 0);
  } catch {
    return [];
  }
}

/** Empty if nothing is wanted. A comment of three dots stands for each part that is left out. */
export function excerptOf(
  { file, text }: { file: string; text: string },
  wanted: Wanted,
  { lineComment }: Language,
  syntax: Syntax,
): string {
  const functions = placedFunctions(text, file, syntax);
  const statements = syntax.inputs.findStatements(text);
  const sourceOf = ({ from, to }: Span): string => text.slice(from, to);
  const [variables, words] = [new Set(wanted.names), new Set<string>()];
  const locals = localsIn(text, file, syntax);
  const kept = new Set<Span>();

  const keep = (span: Span): void => {
    if (kept.has(span)) return;
    kept.add(span);
    const around = statements.find((statement) => holds(statement, span));
    if (around) keep(around);
    // A class is kept without its methods, each of which must be needed itself.
    const own = functions
      .filter((found) => span === around && holds(span, found))
      .reduce((rest, found) => rest.replace(sourceOf(found).trim(), ''), sourceOf(span));
    const used = new Set(syntax.inputs.findNames(sourceOf(around ?? span)));
    for (const { name, uses } of locals)
      if (span !== around && holds(span, uses[0]!)) used.delete(name);
    for (const word of wordsIn(own)) {
      words.add(word);
      if (used.has(word)) variables.add(word);
    }
  };

  const ran = [...wanted.lines];
  for (const found of functions)
    if (ran.some((line) => line >= found.startLine && line <= found.endLine)) keep(found);
  const assigned = new Set(syntax.inputs.findAssigned(text));
  const fills = (statement: Span): boolean =>
    [...sourceOf(statement).matchAll(CHANGES)].some(
      ([, name]) => assigned.has(name!) && variables.has(name!),
    );
  for (let size = -1; size < kept.size;) {
    size = kept.size;
    for (const statement of statements) {
      const isData = !functions.some((found) => holds(statement, found));
      const isNamed = statement.names.some((name) => variables.has(name));
      if (isNamed || (isData && statement.names.length === 0 && fills(statement))) keep(statement);
    }
    for (const found of functions) {
      const name = found.name.split('.').at(-1)!;
      const isInKept = statements.some((one) => kept.has(one) && holds(one, found));
      if (variables.has(name) || (isInKept && words.has(name))) keep(found);
    }
  }
  if (kept.size === 0) return '';

  const [shown, gap] = [[] as string[], `${lineComment} …`];
  let from = 0;
  for (const line of text.trimEnd().split('\n')) {
    const span = { from, to: (from += line.length + 1) - 1 };
    const inside = functions.filter((found) => holds(found, span));
    const owners = inside.length > 0 ? inside : statements.filter((one) => holds(one, span));
    const last = shown.findLast((one) => one !== '')?.trim();
    if (line.trim() === '') {
      if (last !== gap || shown.at(-1) !== '') shown.push('');
    } else if (owners.some((owner) => kept.has(owner))) shown.push(line);
    else if (last !== gap) shown.push(/^\s*/.exec(line)![0] + gap);
  }
  return `${shown.join('\n').trimEnd()}\n`;
}
