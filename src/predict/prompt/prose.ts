/** Tells a file's code from its documentation. */
import { isCell } from '../../core/cells';
import type { Source } from '../../core/outline';

/** `prose`: blank, a comment or a docstring. `quoted`: it begins inside a string. */
export type LineKind = 'code' | 'quoted' | 'prose';

export const isPython = (file: string): boolean => /\.pyw?$/.test(file) || isCell(file);

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const PYTHON = {
  comment: /^\s*(#|$)/,
  block: /^\s*[rRuU]?("""|''')/,
  token: new RegExp(`("""|''')|${STRING}|#.*`, 'g'),
};
const SCRIPT = {
  comment: /^\s*(\/\/|$)/,
  block: /^\s*(\/\*)/,
  token: new RegExp(
    String.raw`(\x60|/\*)|${STRING}|//.*|(?<=[=(,:[!&|?>+] ?|return )/(?:\[(?:[^\]\\]|\\.)*\]|[^/\\[]|\\.)+/`,
    'g',
  ),
};
/** Past this a line is data or minified code, and is not searched for the start of a string. */
const SCANNED_CHARS = 5_000;

/** The offset after what closes `opening`, or -1. */
function closed(line: string, opening: string, from: number): number {
  const closing = opening === '/*' ? '*/' : opening;
  for (let at = from; at < line.length; at++) {
    if (line.startsWith(closing, at)) return at + closing.length;
    if (line[at] === '\\' && opening !== '/*') at++;
  }
  return -1;
}

/** What ends a line after its code. One with a lone quote stays, lest it be the end of a string. */
function isComment(line: string, at: number): boolean {
  const rest = line.slice(at);
  const isPaired = (quote: string): boolean => rest.split(quote).length % 2 === 1;
  return (
    /\s/.test(line[at - 1] ?? '') &&
    /^(#|\/\/|\/\*((?!\*\/).)*\*\/\s*$)/.test(rest) &&
    [...'\'"`'].every(isPaired)
  );
}

export interface ScannedLine {
  kind: LineKind;
  /** Without a comment at its end. */
  code: string;
  /** It ends inside a string or a comment. */
  isOpen: boolean;
}

/** A line on which the outline has a statement is always code. */
export function scanned({ file, outline }: Source, lines: readonly string[]): ScannedLine[] {
  const { comment, block, token } = isPython(file) ? PYTHON : SCRIPT;
  const starts = new Set(outline.statements.map(({ line }) => line));
  let [open, inProse, previous] = [undefined as string | undefined, false, ''];
  return lines.map((line, index) => {
    const prose: ScannedLine = { kind: 'prose', code: line, isOpen: false };
    let [kind, at, code]: [LineKind, number, string] = [open ? 'quoted' : 'code', 0, line];
    if (starts.has(index + 1)) [kind, open, inProse] = ['code', undefined, false];
    else if (open === undefined) {
      if (comment.test(line)) return prose;
      const found = block.exec(line);
      const isOperand = isPython(file) && /[([{,=+%\\]\s*(#.*)?$/.test(previous);
      if (found && !isOperand) [open, inProse, at] = [found[1], true, found[0].length];
    }
    if (inProse) {
      at = closed(line, open!, at);
      if (at < 0) return prose;
      [open, inProse] = [undefined, false];
      if (comment.test(line.slice(at))) return prose;
    }
    previous = line;
    while (at >= 0) {
      if (open !== undefined) {
        at = closed(line, open, at);
        if (at >= 0) open = undefined;
      } else {
        token.lastIndex = at;
        const found = line.length > SCANNED_CHARS ? null : token.exec(line);
        if (found && isComment(line, found.index)) code = line.slice(0, found.index).trimEnd();
        [open, at] = [found?.[1], found ? token.lastIndex : -1];
      }
    }
    return { kind, code, isOpen: open !== undefined };
  });
}

export const kindsOf = (source: Source, lines: readonly string[]): LineKind[] =>
  scanned(source, lines).map(({ kind }) => kind);
