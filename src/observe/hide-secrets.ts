/** Keeps the values of a project's variables out of all that a pass reports. */
import { escapeForPattern } from '../core/words';
import type { Note } from '../core/actual';

/** The fields of a probe's messages that can hold a value of the program's, alone or in lists. */
const HOLDERS = new Set(
  `value values data text message problem reason what source stdout stderr call setup
  result items fields children operands variables observed`.split(/\s+/),
);
/** A shorter one is hidden only as a whole word, and a shorter part of one is not hidden. */
const LONG = 8;

/** The value, its lines and the password in it, each also as a string literal spells it. */
function spellingsOf(value: string): string[] {
  const lines = value.split('\n').filter((line) => line.trim().length >= LONG);
  const password = /:\/\/[^\s:/@]*:([^\s/]{4,})@/.exec(value)?.slice(1) ?? [];
  return [value, ...lines, ...password].flatMap((text) => {
    const escaped = JSON.stringify(text).slice(1, -1);
    const single = escaped.replaceAll('\\"', '"');
    return [text, escaped, single, single.replaceAll("'", "\\'")];
  });
}

export class Hider {
  /** The variables whose values have turned up. */
  private readonly seen = new Set<string>();
  private readonly names: Map<string, string>;
  private readonly pattern: RegExp;

  constructor(secrets: Record<string, string>) {
    const pairs = Object.entries(secrets).flatMap(([name, value]) =>
      spellingsOf(value).map((spelling) => [spelling, name] as const),
    );
    this.names = new Map(pairs.sort(([a], [b]) => b.length - a.length));
    const patterns = [...this.names.keys()].map((text) =>
      text.length < LONG
        ? `(?<![A-Za-z\\d])${escapeForPattern(text)}(?![A-Za-z\\d])`
        : escapeForPattern(text),
    );
    this.pattern = new RegExp(patterns.join('|'), 'g');
  }

  /** `isCut`: its end is missing, which may be the end of a secret. */
  text(text: string, isCut = false): string {
    if (this.names.size === 0) return text;
    const hidden = text.replace(this.pattern, (found) => this.placeholder(found));
    const parts = hidden.split('…');
    return parts
      .map((part, at) => (isCut || at < parts.length - 1 ? this.withoutStart(part) : part))
      .join('…');
  }

  /** A value with a placeholder in it counts as cut, so that no prediction is judged against it. */
  within<Found>(found: Found): Found {
    return this.names.size === 0 ? found : (this.walk(found, false, false) as Found);
  }

  notes(): Note[] {
    if (this.seen.size === 0) return [];
    const names = [...this.seen].map((name) => `<$${name}>`).join(', ');
    const text = `Values from the file of variables are hidden, as ${names}. A result that holds one is not scored.`;
    return [{ code: 'variables-hidden', text }];
  }

  private placeholder(spelling: string): string {
    const name = this.names.get(spelling)!;
    this.seen.add(name);
    return `<$${name}>`;
  }

  private withoutStart(text: string): string {
    for (const spelling of this.names.keys()) {
      const at = text.indexOf(spelling.slice(0, LONG), text.length - spelling.length);
      if (at >= 0 && spelling.length > LONG && spelling.startsWith(text.slice(at)))
        return text.slice(0, at) + this.placeholder(spelling);
    }
    return text;
  }

  private walk(node: unknown, isHeld: boolean, isCut: boolean): unknown {
    if (typeof node === 'string') return isHeld ? this.text(node, isCut) : node;
    if (Array.isArray(node)) return node.map((item) => this.walk(item, isHeld, isCut));
    if (typeof node !== 'object' || node === null) return node;
    const fields = node as Record<string, unknown>;
    const entries = Object.entries(fields).map(
      ([key, value]) => [key, this.walk(value, HOLDERS.has(key), fields.cut === true)] as const,
    );
    const isChanged = entries.some(
      ([key, value]) => typeof value === 'string' && value !== fields[key],
    );
    if (isChanged && fields.kind === 'scalar') return { kind: 'other' };
    return { ...Object.fromEntries(entries), ...(isChanged && 'cut' in fields && { cut: true }) };
  }
}
