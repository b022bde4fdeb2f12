import { classHighlighter, highlightCode } from '@lezer/highlight';
import { parser as javascript } from '@lezer/javascript';
import { parser as python } from '@lezer/python';
import { isCell } from '../../core/cells';
import { splitLines } from '../../core/format';
import { h, type Child } from './dom';

/** A longer file would take a noticeable time to parse, so it is shown plain. */
const MOST_CHARS = 300_000;
const MOST_LINE_CHARS = 2_000;

type Token = [text: string, classes: string];

function parserFor(file: string): typeof python | undefined {
  if (/\.py[iw]?$/i.test(file) || isCell(file)) return python;
  if (/\.[cm]?jsx?$/i.test(file)) return javascript.configure({ dialect: 'jsx' });
  if (/\.[cm]?ts$/i.test(file)) return javascript.configure({ dialect: 'ts' });
  return /\.tsx$/i.test(file) ? javascript.configure({ dialect: 'ts jsx' }) : undefined;
}

/** A file's lines, with the colours of its language. */
export class Code {
  readonly lines: string[];
  private tokens: Token[][] | undefined;

  private constructor(
    private readonly file: string,
    private readonly text: string,
  ) {
    this.lines = splitLines(text);
  }

  private static readonly known = new Map<string, Code>();

  /** Parses each text once, however often the page is redrawn. */
  static of(file: string, text: string): Code {
    const key = `${file}\n${text}`;
    if (!Code.known.has(key)) Code.known.set(key, new Code(file, text));
    return Code.known.get(key)!;
  }

  private tokenize(): Token[][] {
    const parser = this.text.length > MOST_CHARS ? undefined : parserFor(this.file);
    if (parser === undefined) return [];
    const lines: Token[][] = [[]];
    highlightCode(
      this.text,
      parser.parse(this.text),
      classHighlighter,
      (text, classes) => lines.at(-1)!.push([text, classes]),
      () => lines.push([]),
    );
    return lines;
  }

  /** A style that keeps a wrapped line to the right of its own indentation. */
  hanging(number: number): Record<string, string> {
    const [spaces] = /^[ \t]*/.exec(this.lines[number - 1] ?? '')!;
    const indent = `${Math.min(spaces.replaceAll('\t', '    ').length, 20) + 2}ch`;
    return { 'padding-left': indent, 'text-indent': `-${indent}` };
  }

  line(number: number): Child {
    const text = this.lines[number - 1] ?? '';
    if (text.length > MOST_LINE_CHARS) return `${text.slice(0, MOST_LINE_CHARS)}…`;
    const tokens = (this.tokens ??= this.tokenize())[number - 1];
    return (
      tokens?.map(([part, classes]) => (classes ? h('span', { class: classes }, part) : part)) ??
      text
    );
  }
}

/** Looks a view's sources up by name. */
export function codeFinder(
  sources: readonly { file: string; text: string }[],
): (file: string) => Code {
  const found = new Map<string, Code>();
  return (file) => {
    if (!found.has(file))
      found.set(file, Code.of(file, sources.find((source) => source.file === file)?.text ?? ''));
    return found.get(file)!;
  };
}
