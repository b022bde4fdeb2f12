import type { SyntaxNode, Tree } from '@lezer/common';
import { parser } from '@lezer/python';
import { parseLiteral } from '../../../core/score/literal';
import type { Span } from '../../../core/spans';
import { codeAround, folded, inQuotes, plainCode, spellCode, type Datum } from '../../inputs';
import { childrenOf } from '../syntax/tree';
import { isAssertion } from './written';

const COLLECTIONS = new Map<string, 'list' | 'tuple' | 'set'>([
  ['ArrayExpression', 'list'],
  ['TupleExpression', 'tuple'],
  ['SetExpression', 'set'],
]);
const PUNCTUATION = new Set(['(', ')', '[', ']', '{', '}', ',', ':', 'Comment']);
const NOT_INPUT = new Set(['ImportStatement', 'FormatString', 'TypeDef']);

export function isBroken(tree: Tree): boolean {
  let broken = false;
  tree.iterate({ enter: ({ type }) => void (broken ||= type.isError) });
  return broken;
}

export function readDatum(text: string): Datum {
  const tree = parser.parse(text);
  if (isBroken(tree)) return plainCode(text);
  return codeAround(text, { from: 0, to: text.length }, literalsIn(tree.topNode, text));
}

/** `asserted`: those in assertions too. */
export function literalsIn(
  node: SyntaxNode,
  text: string,
  asserted = false,
): (Span & { datum: Datum })[] {
  if (NOT_INPUT.has(node.name) || (!asserted && isAssertion(node, text))) return [];
  const datum = literalOf(node, text);
  if (datum) return [{ from: node.from, to: node.to, datum }];
  if (node.name === 'ContinuedString') return [];
  return childrenOf(node).flatMap((child) => literalsIn(child, text, asserted));
}

const datumOf = (node: SyntaxNode, text: string): Datum =>
  codeAround(text, node, literalsIn(node, text));

function literalOf(node: SyntaxNode, text: string): Datum | null {
  const source = text.slice(node.from, node.to);
  if (node.name === 'Number' || node.name === 'String' || node.name === 'Boolean')
    return atomOf(source);
  if (node.name === 'UnaryExpression' && node.lastChild?.name === 'Number') return atomOf(source);
  if (node.name === 'BinaryExpression') {
    const [left, operator, right] = childrenOf(node);
    const numbers = [left, right].map((side) =>
      side && /^(Number|BinaryExpression)$/.test(side.name) ? literalOf(side, text) : null,
    );
    if (!numbers[0] || !numbers[1]) return null;
    return folded(numbers[0], text.slice(operator!.from, operator!.to), numbers[1]);
  }
  const kind = node.name === 'DictionaryExpression' ? 'map' : COLLECTIONS.get(node.name);
  if (kind === undefined) return null;
  const parts = childrenOf(node).filter(({ name }) => !PUNCTUATION.has(name));
  if (parts.some(({ name }) => name === '*' || name === '**')) return null;
  const items = parts.map((part) => datumOf(part, text));
  if (kind !== 'map') return { kind, items };
  const entries = items.flatMap((key, at): Datum[] =>
    at % 2 === 0 ? [{ kind: 'entry', items: [key, items[at + 1]!] }] : [],
  );
  return { kind, items: entries };
}

function atomOf(source: string): Datum | null {
  // A named character would be spelled back as something else.
  const literal = source.includes('\\N{') ? null : parseLiteral(source);
  switch (literal?.kind) {
    case 'integer':
    case 'float':
    case 'boolean':
      return literal;
    case 'text':
    case 'bytes':
      return { kind: 'text', value: literal.value, bytes: literal.kind === 'bytes' };
    default:
      return null;
  }
}

export function spellText(value: string, bytes = false): string {
  if (!bytes) return inQuotes(value);
  const escape = (code: number): string => `\\x${(code & 0xff).toString(16).padStart(2, '0')}`;
  const plain = (char: string): boolean => /[ -~]/.test(char) && !/["\\]/.test(char);
  return `b"${[...value].map((char) => (plain(char) ? char : escape(char.charCodeAt(0)))).join('')}"`;
}

export function spell(datum: Datum): string {
  switch (datum.kind) {
    case 'integer':
      return String(datum.value);
    case 'float':
      if (Number.isFinite(datum.value)) return String(datum.value).replace(/^-?\d+$/, '$&.0');
      return `float("${String(datum.value).toLowerCase().replace('inity', '')}")`;
    case 'boolean':
      return datum.value ? 'True' : 'False';
    case 'text':
      return spellText(datum.value, datum.bytes);
    case 'code':
      return spellCode(datum.texts, datum.items.map(spell));
    case 'entry':
      return datum.items.map(spell).join(': ');
    default:
      return spellCollection(datum);
  }
}

export function spellLong(datum: Datum, count: number): string {
  if (!('items' in datum)) return `${spell(datum)} * ${count}`;
  const items = `${spell(datum.items[0]!)} for i in range(${count})`;
  if (datum.kind === 'tuple') return `tuple(${items})`;
  return datum.kind === 'list' ? `[${items}]` : `{${items}}`;
}

function spellCollection(datum: { kind: string; items: Datum[] }): string {
  const inside = datum.items.map(spell).join(', ');
  if (datum.kind === 'list') return `[${inside}]`;
  if (datum.kind === 'tuple') return `(${inside}${datum.items.length === 1 ? ',' : ''})`;
  return datum.kind === 'set' && datum.items.length === 0 ? 'set()' : `{${inside}}`;
}
