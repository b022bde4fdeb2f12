/** Reads text from a chat, the clipboard or a selection as code. */
import { InputError } from '../../core/errors';
import { withPlainLineEndings } from '../../host/files';
import type { Syntax } from '../../languages/language';

const FENCED = /^([ \t]*)(`{3,}|~{3,})[ \t]*([^\s`]*).*\n([^]*?)^\1\2/gm;
const CODE_TAG = /^(py(thon)?3?|[cm]?[jt]sx?|javascript|typescript|node)\b/;
const LOOKS_LIKE_CODE =
  /^[ \t]*((import|from|def|class|function|const|let|var|export|async|for|while)\b|[\w$.[\]]+ = |[\w$#]+\(.*\{$)/m;
/** JSON, and a session at an interpreter's prompt. */
const DATA = /^\s*(\{\s*"|>>> )/;
const STRING_OR_COMMENT =
  /("""|'''|`)(?:\\[^]|(?!\1)[^\\])*\1|(["'])(?:\\[^]|(?!\2)[^\\\n])*\2|(?:#(?!\w)|\/\/).*|\/\*[^]*?\*\//g;
const BEFORE_DOCSTRING = /:[ \t]*(#.*)?\n\s*[ru]?$/i;

/** The fenced blocks of a reply that hold code, in order. Others hold commands, output or JSON. */
export function codeBlocksIn(text: string): { code: string; whole: string }[] {
  const blocks = [...text.matchAll(FENCED)].map(([whole, indent, , tag, code]) => ({
    tag: tag!.toLowerCase(),
    code: code!.replace(new RegExp(`^${indent}`, 'gm'), ''),
    whole,
  }));
  const rest = blocks.filter(({ tag, code }) => tag !== 'json' && !DATA.test(code));
  return rest.filter(({ tag, code }) =>
    tag ? CODE_TAG.test(tag) : rest.length === 1 || LOOKS_LIKE_CODE.test(code),
  );
}

export const marginOf = (code: string): string => /^[ \t]*/.exec(code)![0];

/** With `indent` in place of its first line's margin. What is inside a string stays as it is. */
export function indented(code: string, indent: string): string {
  const text = code.replace(/^\s*\n/, '').trimEnd();
  const own = marginOf(text);
  const strings = [...text.matchAll(STRING_OR_COMMENT)].filter(
    ({ 0: found, index }) =>
      /^["'`].*\n/.test(found) &&
      !BEFORE_DOCSTRING.test(text.slice(Math.max(0, index - 200), index)),
  );
  return text.replace(/^.+/gm, (line, at: number) => {
    if (strings.some(({ 0: found, index }) => index < at && at < index + found.length)) return line;
    if (line.trim() === '') return '';
    return line.startsWith(own) ? indent + line.slice(own.length) : line;
  });
}

/** Pasted text as code: the inside of its fences if it has any, at the left margin. */
export function plainCodeOf(pasted: string): string {
  const text = withPlainLineEndings(pasted).replace(/^\uFEFF/, '');
  const blocks = codeBlocksIn(text);
  return (blocks.length > 0 ? blocks.map(({ code }) => code) : [text])
    .map((code) => indented(code, ''))
    .join('\n\n');
}

export interface Named {
  file: string;
  text: string;
}

export const WHOLE_FUNCTIONS = 'Give whole functions, with nothing but code around them.';

/** `problem` continues "The new code…". */
export function refuse(problem: string, nextStep: string): never {
  throw new InputError('cannot-place', `The new code ${problem}.`, nextStep);
}

/** Whether a file that parsed would no longer. */
export const breaks = ({ text, file }: Named, after: string, syntax: Syntax): boolean =>
  !syntax.parses(after, file) && syntax.parses(text, file);

/** A new text that does not parse would only read as a change in behaviour. */
export function requireParses(before: Named, after: string, syntax: Syntax): void {
  if (breaks(before, after, syntax)) refuse('does not parse in its place', WHOLE_FUNCTIONS);
}
