import { Scanner } from '../../core/scanner';

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", '“': '”', '‘': '’' };
const EXCERPT_CHARS = 200;
const ELISION = /\.\.\.|…|and so on|\betc\b|omitted|truncated|\d more\b|repeat.{0,40}\d+ times/i;

/**
 * Reads JSON as models write it: with comments, any quotes, and an end that may be missing. It
 * only moves forward, so that reading takes linear time, and it never fills in what is not there.
 */
export class Cursor extends Scanner {
  /** Set when a skipped comment stands for something left out. */
  passedElision = false;

  get char(): string {
    return this.text.charAt(this.at);
  }

  sees(sticky: RegExp): boolean {
    sticky.lastIndex = this.at;
    return sticky.test(this.text);
  }

  /** Skips white space and comments, and gives the next character. */
  next(): string {
    for (;;) {
      this.take(/\s*/y);
      const comment = this.take(/(?:\/\/|#)[^\n]*|\/\*[^]*?(?:\*\/|$)/y);
      if (comment === null) return this.char;
      if (ELISION.test(comment[0])) this.passedElision = true;
    }
  }

  /** The start of the value at `from`, to show to the user. */
  excerpt(from: number): string {
    const text = this.text.slice(from, from + EXCERPT_CHARS).trimStart();
    const source = new Cursor(text).source();
    return (
      source && /^["'[{]/.test(source) ? source : text.split(/,\s*"\w+":|\}\s*$|```/)[0]!
    ).trim();
  }

  /** Moves past `char` if it comes next. */
  skip(char: string): boolean {
    const found = this.next() === char;
    if (found) this.at++;
    return found;
  }

  get atString(): boolean {
    return this.char in CLOSING_QUOTES;
  }

  /** The string that starts here. Null if its line ends first, unless it may span lines. */
  string(spansLines = false): string | null {
    const quote = CLOSING_QUOTES[this.char];
    const start = ++this.at;
    for (; this.at < this.text.length && (spansLines || this.char !== '\n'); this.at++) {
      if (this.char === '\\') this.at++;
      else if (this.char === quote) return unescaped(this.text.slice(start, this.at++), quote);
    }
    return null;
  }

  /** The source of the value that starts here, or null if it does not end. */
  source(): string | null {
    const start = this.at;
    let depth = 0;
    while (this.at < this.text.length && !this.sees(/```/y)) {
      const { char } = this;
      if (depth === 0 && /[,}\])\n#]/.test(char)) break;
      if (depth === 0 && this.sees(/ \/[/*]/y)) break;
      if (this.atString) {
        if (this.string() === null) return null;
        continue;
      }
      if ('{[('.includes(char)) depth++;
      else if ('}])'.includes(char)) depth--;
      this.at++;
    }
    const ended = depth === 0 && this.at < this.text.length;
    return (ended && this.text.slice(start, this.at).trim()) || null;
  }

  /** A string's content or another value's source. Null unless the value is plainly whole. */
  scalar(spansLines = false): { text: string; quoted: boolean } | null {
    this.next();
    const quoted = this.atString;
    const text = quoted ? this.string(spansLines) : this.source();
    // Anything else after a string means that it held a quote which was not escaped.
    if (text === null || (quoted && !this.sees(AFTER_STRING))) return null;
    return { text, quoted };
  }

  /** The members of the flat object that starts here, up to the first that is not whole. */
  members(spansLines = false): Members {
    const values: Members['values'] = new Map();
    this.at++;
    while (!this.skip('}')) {
      const key = this.take(/["'“‘]?(\w+)["'”’]?\s*:/y)?.[1];
      const value = key === undefined ? null : this.scalar(spansLines);
      if (key === undefined || value === null) return { values, closed: false };
      values.set(key.toLowerCase().replaceAll('_', ''), value);
      this.skip(',');
    }
    return { values, closed: true };
  }
}

export interface Members {
  values: Map<string, { text: string; quoted: boolean }>;
  closed: boolean;
}

const AFTER_STRING =
  /[ \t]*(?:[}\r\n#]|\/[/*]|$|,\s*(?:$|[}#/]|["'“‘]?\w[\w -]{0,40}(?:["'”’]?\s*:|["'”’]?$)|["'“]$))/y;

/** An escape that JSON lacks, such as Python's `\x00`, belongs to the value and stays. */
function unescaped(text: string, quote: string): string {
  return text.replace(/\\(u[\da-fA-F]{4}|[^])/g, (whole, escape: string) => {
    if (escape.length > 1) return String.fromCharCode(parseInt(escape.slice(1), 16));
    return ESCAPES[escape] ?? (`\\/${quote}`.includes(escape) ? escape : whole);
  });
}
