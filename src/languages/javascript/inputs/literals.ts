import type * as t from '@babel/types';
import { orNothing } from '../../../core/errors';
import { keepingRecent } from '../../../core/recent';
import type { Span } from '../../../core/spans';
import { codeAround, folded, inQuotes, plainCode, spellCode, type Datum } from '../../inputs';
import { parseSource } from '../source/parse';
import { childrenOf, isCall, isMember } from '../source/tree';

export const spanOf = (node: t.Node): Span => ({ from: node.start!, to: node.end! });

/** A tree takes some hundred bytes for each character. */
const KEPT_CHARS = 400_000;

/** Null if it is neither TypeScript nor JSX. */
export const parseInput = keepingRecent((text): t.Program | null => {
  const readAs = (name: string) => orNothing(() => parseSource(text, name, true).program);
  return readAs('input.mts') ?? readAs('input.tsx') ?? null;
}, KEPT_CHARS);

export function readDatum(text: string): Datum {
  const program = parseInput(text);
  if (program === null) return plainCode(text);
  return codeAround(text, { from: 0, to: text.length }, literalsIn(program, text));
}

const loadsModule = (node: t.Node): boolean =>
  node.type.startsWith('Import') ||
  (node.type === 'CallExpression' &&
    node.callee.type === 'Identifier' &&
    node.callee.name === 'require');

const isOfChecker = (node: t.Node): boolean =>
  node.type === 'Identifier'
    ? /^(assert([A-Z_].*)?|expect|invariant)$/.test(node.name)
    : isMember(node)
      ? isOfChecker(node.object) || isOfChecker(node.property)
      : isCall(node) && isOfChecker(node.callee);

/** A call of `assert` or `expect`, or an `if` that only throws. */
export function isAssertion(node: t.Node): boolean {
  if (node.type !== 'IfStatement') return isCall(node) && isOfChecker(node);
  const { consequent, alternate } = node;
  const last = consequent.type === 'BlockStatement' ? consequent.body.at(-1) : consequent;
  return !alternate && last?.type === 'ThrowStatement';
}

/** `asserted`: those in assertions too. */
export function literalsIn(
  node: t.Node,
  text: string,
  asserted = false,
): (Span & { datum: Datum })[] {
  if (!asserted && isAssertion(node)) return [];
  if (loadsModule(node) || node.type === 'TaggedTemplateExpression') return [];
  if (node.type.startsWith('JSX') || node.type.endsWith('Pattern')) return [];
  const datum = literalOf(node, text);
  if (datum) return [{ ...spanOf(node), datum }];
  return childrenOf(node).flatMap((child) => literalsIn(child, text, asserted));
}

const datumOf = (node: t.Node, text: string): Datum =>
  codeAround(text, spanOf(node), literalsIn(node, text));

function numberOf(node: t.Node, text: string): Datum | null {
  if (node.type === 'BigIntLiteral')
    return { kind: 'integer', value: BigInt(node.value), big: true };
  if (node.type === 'NumericLiteral') {
    const whole =
      Number.isSafeInteger(node.value) && !text.slice(node.start!, node.end!).includes('.');
    return whole
      ? { kind: 'integer', value: BigInt(node.value) }
      : { kind: 'float', value: node.value };
  }
  if (node.type === 'UnaryExpression' && node.operator === '-') {
    const number = numberOf(node.argument, text);
    if (number?.kind === 'float') return { ...number, value: -number.value };
    return number?.kind === 'integer' && number.value !== 0n
      ? { ...number, value: -number.value }
      : null;
  }
  // A shift wraps around at 32 bits here.
  if (node.type !== 'BinaryExpression' || node.operator === '<<') return null;
  const [left, right] = [numberOf(node.left, text), numberOf(node.right, text)];
  return left && right && folded(left, node.operator, right);
}

function literalOf(node: t.Node, text: string): Datum | null {
  switch (node.type) {
    case 'StringLiteral':
      return { kind: 'text', value: node.value };
    case 'TemplateLiteral':
      return node.expressions.length === 0
        ? { kind: 'text', value: node.quasis[0]!.value.cooked! }
        : null;
    case 'BooleanLiteral':
      return { kind: 'boolean', value: node.value };
    case 'ArrayExpression':
      if (node.elements.includes(null)) return null;
      return { kind: 'list', items: node.elements.map((item) => datumOf(item!, text)) };
    case 'ObjectExpression':
      return { kind: 'map', items: node.properties.map((item) => entryOf(item, text)) };
    default:
      return numberOf(node, text);
  }
}

function entryOf(node: t.Node, text: string): Datum {
  if (node.type !== 'ObjectProperty' || node.computed || node.shorthand)
    return plainCode(text.slice(node.start!, node.end!));
  const key: Datum =
    node.key.type === 'Identifier'
      ? { kind: 'text', value: node.key.name }
      : datumOf(node.key, text);
  return { kind: 'entry', items: [key, datumOf(node.value, text)] };
}

export function spellKey(key: Datum): string {
  // Written in any other way, it would set the prototype.
  if (key.kind === 'text' && key.value === '__proto__') return `[${spell(key)}]`;
  if (key.kind === 'text') return /^[a-z_$][\w$]*$/i.test(key.value) ? key.value : spell(key);
  return spell(key).replace(/^-.*/, '"$&"');
}

export function spell(datum: Datum): string {
  switch (datum.kind) {
    case 'integer':
      return `${datum.value}${datum.big ? 'n' : ''}`;
    case 'float':
    case 'boolean':
      return String(datum.value);
    case 'text':
      return inQuotes(datum.value);
    case 'code':
      return spellCode(datum.texts, datum.items.map(spell));
    case 'entry':
      return `${spellKey(datum.items[0]!)}: ${spell(datum.items[1]!)}`;
    case 'map':
      return datum.items.length === 0 ? '{}' : `{ ${datum.items.map(spell).join(', ')} }`;
    default:
      return `[${datum.items.map(spell).join(', ')}]`;
  }
}

export function spellLong(datum: Datum, count: number): string {
  if (!('items' in datum)) return `${spell(datum)}.repeat(${count})`;
  const first = datum.items[0]!;
  const item = spell(first.kind === 'entry' ? { ...first, kind: 'list' } : first);
  const list = `Array.from(Array(${count}), (_, i) => ${item.startsWith('{') ? `(${item})` : item})`;
  return datum.kind === 'map' ? `Object.fromEntries(${list})` : list;
}
