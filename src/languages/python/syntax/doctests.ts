import type { SyntaxNode } from '@lezer/common';
import type { Example } from '../../language';
import { childrenOf, ParsedFile } from './tree';

/** One `>>>` with its continuation lines. */
interface Entry {
  source: string;
  /** The expression to measure, if it has one. */
  call: string | null;
  /** The names in that expression. */
  names: Set<string>;
  raises: boolean;
}

const ESCAPES: Record<string, string> = {
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  n: '\n',
  t: '\t',
};

export function docstringOf(file: ParsedFile, block: SyntaxNode | null): string {
  const first = childrenOf(block).find(({ name }) => name !== ':' && name !== 'Comment');
  const literal = first?.name === 'ExpressionStatement' ? first.getChild('String') : null;
  const text = literal ? file.textOf(literal).replace(/\r\n?/g, '\n') : '';
  const [, prefix = '', , body = ''] = /^(\w*)("""|'''|"|')(.*)\2$/s.exec(text) ?? [];
  if (/r/i.test(prefix)) return body;
  return body.replace(/\\(.)/gs, (whole, letter: string) => ESCAPES[letter] ?? whole);
}

function measuredPart(parsed: ParsedFile): SyntaxNode | null {
  const [statement, ...more] = childrenOf(parsed.top).filter(({ name }) => name !== 'Comment');
  if (more.length > 0 || !/^(Expression|Assign|Print)Statement$/.test(statement?.name ?? '')) {
    return null;
  }
  const parts = childrenOf(statement!).filter(({ name }) => name !== 'Comment');
  const values = parts.slice(parts.findLastIndex(({ name }) => name === 'AssignOp') + 1);
  const [value] = values;
  if (value === undefined || values.length > 1) return null;
  if (value.name !== 'CallExpression' || parsed.textOf(value.firstChild!) !== 'print') return value;
  const printed = childrenOf(value.getChild('ArgList'));
  return printed.length === 3 ? printed[1]! : value;
}

function entriesOf(docstring: string): Entry[] {
  const pattern = /^[ \t]*>>>(?: |$)(.*(?:\n[ \t]*\.\.\.(?: .*)?$)*)(?=(\n\s*Traceback\b)?)/gm;
  return [...docstring.matchAll(pattern)].flatMap(([, lines = '', traceback]) => {
    const source = lines.replace(/\n[ \t]*\.\.\. ?/g, '\n').trimEnd();
    if (source === '' || /#\s*doctest:.*\+SKIP/.test(source)) return [];
    const parsed = new ParsedFile(source);
    const part = measuredPart(parsed);
    const names = part ? parsed.namesIn(part) : new Set<string>();
    return [{ source, call: part && parsed.textOf(part), names, raises: traceback !== undefined }];
  });
}

/** Finds the calls of a name in docstrings, each of which it parses at most once. */
export class Doctests {
  private readonly entries = new Map<number, Entry[]>();

  constructor(private readonly file: ParsedFile) {}

  /** `block` is a body, or the whole file. With no `name`, every expression counts. */
  examples(block: SyntaxNode | null, name: string | null): Example[] {
    if (block === null) return [];
    if (!this.entries.has(block.from)) {
      this.entries.set(block.from, entriesOf(docstringOf(this.file, block)));
    }
    const entries = this.entries.get(block.from)!;
    return entries.flatMap(({ call, names }, index) => {
      if (call === null || (name !== null && !names.has(name))) return [];
      const earlier = entries.slice(0, index).filter(({ raises }) => !raises);
      return [{ setup: earlier.map(({ source }) => source).join('\n'), call }];
    });
  }
}
