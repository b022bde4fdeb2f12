import type { Value, ValueNode } from '../../languages/trial';
import type { Both } from '../format';

export interface ValueText {
  text: string;
  /** It is whole, and the language reads it back as the same value. */
  literal: boolean;
}

const DEEPEST = 20;
const NO_LITERAL = /^<|^~-?(nan|inf)$/;

export const isPlainName = (name: string): boolean => /^[\p{L}_$#][\p{L}\p{N}_$]*$/u.test(name);

/** A recorded value in about `limit` characters. */
export function valueText(value: Value, nodes: readonly ValueNode[], limit: number): ValueText {
  let [room, literal] = [limit, true];
  const open: number[] = [];
  const take = (text: string, isLiteral: boolean): string => {
    const kept = text.length > Math.max(room, 20) ? `${text.slice(0, Math.max(room, 20))}…` : text;
    literal &&= isLiteral && kept === text;
    room -= kept.length;
    return kept;
  };

  const write = (part: Value): string => {
    if (typeof part === 'string') return take(part.replace(/^~/, ''), !NO_LITERAL.test(part));
    const node = nodes[part]!;
    if (open.includes(part) || open.length > DEEPEST) return take('…', false);
    if (node.text !== undefined && !node.brackets) return take(node.text, false);
    literal &&= node.brackets !== undefined;
    open.push(part);
    const texts: string[] = [];
    for (const next of partsOf(node, write)) {
      texts.push(room > 0 ? next() : take('…', false));
      room -= 2;
      if (texts.at(-1) === '…') break;
    }
    open.pop();
    const [before, after] = node.brackets ?? [`${node.type}(`, ')'];
    return before + texts.join(', ') + after;
  };
  const text = write(value);
  return { text, literal };
}

function* partsOf(node: ValueNode, write: (value: Value) => string): Generator<() => string> {
  const { shape, items = [], fields = [], brackets } = node;
  const paired = shape !== 'list' && shape !== 'set';
  for (let at = 0; at < items.length; at += paired ? 2 : 1) {
    const [key, value] = [items[at]!, items[at + 1]!];
    if (!paired) yield () => write(key);
    else if (shape === 'lookup') yield () => `[${write(key)}, ${write(value)}]`;
    else yield () => `${write(key)}: ${write(value)}`;
  }
  for (const [name, value, role] of fields) {
    if (role === 'property') continue;
    const label =
      isPlainName(name) || role === 'setting' || name.endsWith('()') ? name : JSON.stringify(name);
    yield () => `${label}${brackets ? ': ' : '='}${write(value)}`;
  }
}

/** At most `limit` characters of each, from a little before where they part. */
export function fromFirstDifference(
  texts: Both<string>,
  limit: number,
  quote: (text: string) => string,
): Both<string> {
  let at = 0;
  while (at < texts.old.length && texts.old[at] === texts.new[at]) at++;
  const from = at > limit / 2 ? at - 40 : 0;
  const excerpt = (text: string): string =>
    (from > 0 ? '…' : '') +
    quote(text.slice(from, from + limit)) +
    (text.length > from + limit ? '…' : '');
  return { old: excerpt(texts.old), new: excerpt(texts.new) };
}
