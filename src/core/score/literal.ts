/**
 * Reads values as Python, JavaScript and JSON spell them. It is one lenient grammar, because
 * models mix the three, and because a saved run is judged with no interpreter at hand.
 */

import { Scanner } from '../scanner';
import { constructed } from './constructed';
import type { Call, Literal } from './literal-types';

const MOST_NESTED = 200;
const REAL = String.raw`(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:e[+-]?\d+)?`;
const COMPLEX = new RegExp(String.raw`(?:([+-]?${REAL})\s*(?=[+-]))?([+-]?)\s*(${REAL})j`, 'iy');
const INTEGER = /([+-]?)(0x[\da-f_]+|0o[0-7_]+|0b[01_]+|\d[\d_]*)n?(?![\w.])/iy;
const FLOAT = new RegExp(`[+-]?${REAL}`, 'iy');
const NOT_FINITE = /([+-]?)(?:(?:math|np|Number)\.)?(inf(?:inity)?|nan)\b/iy;
const QUOTE = /([bru]{0,2})('''|"""|['"`])/iy;
const NAME = /(?:new\s+)?([\p{L}_$][\p{L}\p{N}_$.]*)/uy;
const MEMBER = /<[\p{L}\p{N}_.]+\.([\p{L}\p{N}_|]+):/uy;
const MORE_FLAGS = /\|\s*(?:[\p{L}\p{N}_]+\.)*([\p{L}\p{N}_]+)/uy;
/** A `defaultdict`'s first argument, where that is no literal. */
const FACTORY = /(?:<[^{}]{1,200}?>|lambda:[^{,]{1,200}?|lambda: ?\{\})\s*,/y;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|u\{[\da-fA-F]+\}|[0-7]{1,3}|[^])/g;
const ESCAPED: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  b: '\b',
  f: '\f',
  v: '\v',
  a: '\x07',
  '\n': '',
};

class NotALiteral extends Error {}

/** Null if the text is not one whole value. `language` is known for a value that a program made. */
export function parseLiteral(text: string, language?: string): Literal | null {
  try {
    return new Reader(text, language === 'javascript').whole();
  } catch (error) {
    if (error instanceof NotALiteral) return null;
    throw error;
  }
}

class Reader extends Scanner {
  /** `rounds`: a whole number past 2⁵³ is a float whose last digits mean nothing, unless it ends in n. */
  constructor(
    text: string,
    private readonly rounds: boolean,
  ) {
    super(text);
  }

  whole(): Literal {
    const items = [this.value(0)];
    const tuple = this.sees(',');
    while (this.skip(',') && !this.ended()) items.push(this.value(0));
    if (!this.ended()) throw new NotALiteral();
    return tuple ? { kind: 'tuple', items } : items[0]!;
  }

  private value(depth: number): Literal {
    if (depth > MOST_NESTED) throw new NotALiteral();
    if (this.skip('[')) return { kind: 'list', items: this.items(']', depth).items };
    if (this.skip('{')) return this.braces(depth);
    if (this.sees('<')) return this.member(depth);
    if (this.skip('(')) {
      const { items, commas } = this.items(')', depth);
      return items.length === 1 && commas === 0 ? items[0]! : { kind: 'tuple', items };
    }
    return this.number() ?? this.quoted() ?? this.named(depth);
  }

  private member(depth: number): Literal {
    const names = this.match(MEMBER)?.[1];
    if (names === undefined) throw new NotALiteral();
    const holds = this.skip('?') ? null : this.value(depth + 1);
    if (!this.skip('>')) throw new NotALiteral();
    return { kind: 'member', name: names.split('|').sort().join('|'), holds };
  }

  private items(close: string, depth: number) {
    const [items, names]: [Literal[], (string | null)[]] = [[], []];
    let commas = 0;
    while (!this.skip(close)) {
      if (items.length > commas) throw new NotALiteral();
      names.push(this.match(/([\p{L}_][\p{L}\p{N}_]*) ?=(?!>)/uy)?.[1] ?? null);
      items.push(this.value(depth + 1));
      if (this.skip(',')) commas++;
    }
    return { items, names, commas };
  }

  private braces(depth: number): Literal {
    const [items, entries]: [Literal[], [Literal, Literal][]] = [[], []];
    while (!this.skip('}')) {
      const key = this.value(depth + 1);
      if (this.skip(':') || this.skip('=>')) {
        const bare = key.kind === 'call' && key.items.length === 0;
        entries.push([bare ? { kind: 'text', value: key.name } : key, this.value(depth + 1)]);
      } else items.push(key);
      if (!this.skip(',') && !this.sees('}')) throw new NotALiteral();
    }
    if (items.length > 0 && entries.length > 0) throw new NotALiteral();
    return items.length > 0 ? { kind: 'set', items } : { kind: 'map', entries };
  }

  private number(): Literal | undefined {
    const real = (digits: string): number => Number(digits.replaceAll('_', ''));
    let found = this.match(COMPLEX);
    if (found)
      return { kind: 'complex', parts: [real(found[1] ?? '0'), real(found[2]! + found[3]!)] };
    if ((found = this.match(INTEGER))) {
      const digits = found[2]!.replaceAll('_', '');
      if (/^0[xob]$/i.test(digits)) throw new NotALiteral();
      const value = BigInt(digits) * (found[1] === '-' ? -1n : 1n);
      const rounded =
        this.rounds && !found[0].endsWith('n') && !Number.isSafeInteger(Number(value));
      return rounded ? { kind: 'float', value: Number(value) } : { kind: 'integer', value };
    }
    if ((found = this.match(FLOAT))) return { kind: 'float', value: real(found[0]) };
    if (!(found = this.match(NOT_FINITE))) return undefined;
    return { kind: 'float', value: /nan/i.test(found[2]!) ? NaN : Number(`${found[1]}Infinity`) };
  }

  private quoted(): Literal | undefined {
    const [, prefix = '', quote] = this.match(QUOTE) ?? [];
    if (quote === undefined) return undefined;
    const from = this.at;
    while (!this.text.startsWith(quote, this.at)) {
      if (this.at >= this.text.length) throw new NotALiteral();
      this.at += this.text[this.at] === '\\' ? 2 : 1;
    }
    const body = this.text.slice(from, this.at);
    this.at += quote.length;
    const value = /r/i.test(prefix) ? body : body.replace(ESCAPE, unescape);
    return { kind: /b/i.test(prefix) ? 'bytes' : 'text', value };
  }

  private named(depth: number): Literal {
    const name = this.match(NAME)?.[1];
    if (name === undefined) throw new NotALiteral();
    if (/^(true|false)$/i.test(name)) return { kind: 'boolean', value: /true/i.test(name) };
    if (/^(None|null|undefined)$/.test(name)) return { kind: 'nothing' };
    const flags = [name.split('.').at(-1)!];
    for (let more; name.includes('.') && (more = this.match(MORE_FLAGS));) flags.push(more[1]!);
    if (flags.length > 1) return { kind: 'member', name: flags.sort().join('|'), holds: null };

    const call: Call = {
      kind: 'call',
      name: name === 'Buffer.from' ? 'Buffer' : flags[0]!,
      items: [],
    };
    if (this.skip('(')) {
      if (call.name === 'defaultdict') this.match(FACTORY);
      const { items, names } = this.items(')', depth);
      Object.assign(call, { items }, names.some(Boolean) && { names });
    }
    // As Node prints them: `Set(2) { 1, 2 }`, `Uint8Array(2) [ 1, 2 ]`.
    if (!this.sees('{') && !this.sees('[')) return constructed(call, parseLiteral);
    return constructed(
      { kind: 'call', name: call.name, items: [this.value(depth + 1)], printed: true },
      parseLiteral,
    );
  }

  private ended(): boolean {
    return this.match(/$/y) !== null;
  }

  private sees(token: string): boolean {
    while (/\s/.test(this.text[this.at] ?? '')) this.at++;
    return this.text.startsWith(token, this.at);
  }

  private skip(token: string): boolean {
    const seen = this.sees(token);
    if (seen) this.at += token.length;
    return seen;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    this.sees('');
    return this.take(pattern);
  }
}

function unescape(whole: string, code: string): string {
  if (/^[0-7]/.test(code)) return String.fromCharCode(parseInt(code, 8));
  if (code.length === 1) return ESCAPED[code] ?? (/\w/.test(code) ? whole : code);
  const point = parseInt(code.slice(1).replace('{', ''), 16);
  return point <= 0x10ffff ? String.fromCodePoint(point) : whole;
}
