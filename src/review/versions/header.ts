/** What must stay at the top of a source file, above any code that is added. */
import { Scanner } from '../../core/scanner';

const COMMENT = /(?:#|\/\/).*|\/\*[^]*?\*\//y;
/** A docstring, or a directive such as 'use strict'. */
const LONE_STRING =
  /[ru]?("""|'''|"|')(?:\\[^]|(?!\1)[^\\])*\1(?=[ \t]*(?:[;#\n]|\/[/*]|$))[ \t]*;?/iy;
export const FUTURE_IMPORT = /^from\s+__future__\s+import\s*(?:\([^)]*\)|(?:\\\n|[^\n#;])*)/m;
const STATEMENTS = [LONE_STRING, new RegExp(FUTURE_IMPORT.source.slice(1), 'y')];

const LICENCE = /copyright|©|licen[cs]e|SPDX-/i;
/** A comment that speaks of the whole file, though it may stand right above a function. */
const PRAGMA =
  /^(#!|\/\/\/|\/\*!|# \/\/\/)|coding[:=]|-\*-|\bvim?:|@(ts-(no)?check|(no)?flow|jsx\w*|file\w*|module|format|generated|\w+-environment)\b|^\W+((eslint(-disable|-env)?|globals?|jshint)(\s|\*)|(pylint|mypy|pyright|ruff|flake8|isort|cython):|type: *ignore)/;

/** The offset just past the header, or 0 if there is none. */
export function headerEnd(text: string): number {
  const scanner = new Scanner(text);
  const take = (pattern: RegExp): string | undefined => scanner.take(pattern)?.[0];
  let [end, inLicence] = [0, false];
  for (;;) {
    const before = scanner.at;
    const gap = take(/\s*/y)!;
    // Only the comments that touch the first statement can be about it.
    if (/\n\s*\n/.test(gap)) [end, inLicence] = [before, false];
    const comment = take(COMMENT);
    if (comment === undefined) {
      if (!STATEMENTS.some(take)) return end;
      [end, inLicence] = [scanner.at, false];
      continue;
    }
    const isBlock = comment.startsWith('/*');
    const isLicence: boolean = LICENCE.test(comment) || (inLicence && !isBlock);
    const trails = before > 0 && end === before && !gap.includes('\n');
    if (isLicence || trails || PRAGMA.test(comment)) end = scanner.at;
    inLicence = isLicence && !isBlock;
  }
}
