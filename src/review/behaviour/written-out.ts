import { edited } from '../../core/spans';
import type { Datum, InputSyntax } from '../../languages/inputs';
import type { Language } from '../../languages/language';
import type { Value } from '../../languages/trial';
import type { Input } from '../format';
import { isCollection } from '../search/edges';
import { slotsOf } from '../search/slots';
import type { Examined } from './examiner';
import { valueText } from './value-text';

const LONGEST_CHARS = 1500;
const SORTS = /\b(sorted|sort|toSorted)\(/;

interface Context {
  syntax: InputSyntax;
  language: Pick<Language, 'declare'>;
  /** The functions and classes of the file under review. */
  ownNames: ReadonlySet<string>;
}

const hasParts = (datum: Datum): boolean => isCollection(datum) || datum.kind === 'text';

/**
 * The input with literals in place of the lists and texts that it computes, so that the search can
 * make more of `list(range(9))` than other ranges. Null if it computes none.
 */
export function writtenOut(
  { input, operands, trials: { old } }: Examined,
  { syntax, language, ownNames }: Context,
): Input | null {
  const literalFor = (source: string, value: Value | undefined): string | null => {
    // What is sorted, or made by the file's own code, has a form that the call may rely on.
    const hasForm =
      SORTS.test(source) || syntax.findNames(source).some((name) => ownNames.has(name));
    if (value === undefined || hasForm) return null;
    const { text, literal } = valueText(value, old.nodes, LONGEST_CHARS);
    const whole = literal && slotsOf(syntax.read(`_(${text})`))[0]?.datum;
    if (!whole || !hasParts(whole)) return null;
    const spelled = slotsOf(syntax.read(source)).map(({ datum }) => syntax.spell(datum));
    return spelled.includes(syntax.spell(whole)) ? null : text;
  };
  const [variables, kept] = [new Map(old.variables), new Map(old.operands)];
  const statements = syntax.findStatements(input.setup).flatMap(({ from, to, names }) => {
    const literal =
      names.length === 1 && literalFor(input.setup.slice(from, to), variables.get(names[0]!));
    return literal ? { from, to, text: language.declare(names[0]!, literal) } : [];
  });
  // Outer operands come first, so one that is written out takes its inner ones along.
  const computed = operands.flatMap(({ from, to, number, name }) => {
    const source = input.call.slice(from, to);
    const text = source === name ? null : literalFor(`_(${source})`, kept.get(number));
    return text === null ? [] : { from, to, text };
  });
  const [setup, call] = [edited(input.setup, statements), edited(input.call, computed)];
  return setup === input.setup && call === input.call ? null : { setup, call };
}
