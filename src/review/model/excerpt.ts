/** The part of a file that a model needs: some functions, and what they use in that file. */
import { orNothing } from '../../core/errors';
import { lastName } from '../../core/scope';
import { overlap, type Span } from '../../core/spans';
import type { Language, Syntax } from '../../languages/language';
import { holdsLine, placedFunctions } from '../versions/changes';

export const wordsIn = (text: string): string[] => text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];

export interface Wanted {
  /** The functions that hold any of these lines. */
  lines: ReadonlySet<number>;
  /** The functions, classes and variables of these names. */
  names: Iterable<string>;
}

/** `TABLE.update(…)` or `TABLE[key] = …` */
const CHANGES = /([\p{L}\p{N}_$]+)(?:\.\w+\(|\[.*\] *=[^=])/gu;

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
  // A new version may not parse.
  const all = orNothing(() => syntax.findVariables(text, file)) ?? [];
  const locals = all.filter(({ kind, uses }) => kind === 'local' && uses.length > 0);
  const kept = new Set<Span>();

  const keep = (span: Span): void => {
    if (kept.has(span)) return;
    kept.add(span);
    const around = statements.find((statement) => overlap(statement, span));
    if (around) keep(around);
    // A class is kept without its methods, each of which must be needed itself.
    const own = functions
      .filter((found) => span === around && overlap(span, found))
      .reduce((rest, found) => rest.replace(sourceOf(found).trim(), ''), sourceOf(span));
    const used = new Set(syntax.inputs.findNames(sourceOf(around ?? span)));
    for (const { name, uses } of locals)
      if (span !== around && overlap(span, uses[0]!)) used.delete(name);
    for (const word of wordsIn(own)) {
      words.add(word);
      if (used.has(word)) variables.add(word);
    }
  };

  const ran = [...wanted.lines];
  for (const found of functions) if (ran.some((line) => holdsLine(found, line))) keep(found);
  const assigned = new Set(syntax.inputs.findAssigned(text));
  const fills = (statement: Span): boolean =>
    [...sourceOf(statement).matchAll(CHANGES)].some(
      ([, name]) => assigned.has(name!) && variables.has(name!),
    );
  for (let size = -1; size < kept.size;) {
    size = kept.size;
    for (const statement of statements) {
      const isData = !functions.some((found) => overlap(statement, found));
      const isNamed = statement.names.some((name) => variables.has(name));
      if (isNamed || (isData && statement.names.length === 0 && fills(statement))) keep(statement);
    }
    for (const found of functions) {
      const name = lastName(found.name);
      const isInKept = statements.some((one) => kept.has(one) && overlap(one, found));
      if (variables.has(name) || (isInKept && words.has(name))) keep(found);
    }
  }
  if (kept.size === 0) return '';

  const [shown, gap] = [[] as string[], `${lineComment} …`];
  let from = 0;
  for (const line of text.trimEnd().split('\n')) {
    const span = { from, to: (from += line.length + 1) - 1 };
    const inside = functions.filter((found) => overlap(found, span));
    const owners = inside.length > 0 ? inside : statements.filter((one) => overlap(one, span));
    const last = shown.findLast((one) => one !== '')?.trim();
    if (line.trim() === '') {
      if (last !== gap || shown.at(-1) !== '') shown.push('');
    } else if (owners.some((owner) => kept.has(owner))) shown.push(line);
    else if (last !== gap) shown.push(/^\s*/.exec(line)![0] + gap);
  }
  return `${shown.join('\n').trimEnd()}\n`;
}
