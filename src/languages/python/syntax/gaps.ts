/** Python that is valid, and that the parser takes for a mistake. */
const GAPS: [RegExp, string][] = [
  [/\byield(?=[ \t]*([\n#;)]|$))/g, 'False'],
  [/(?<=(?<![\w.])\d+)\.(?![\w.])/g, '0'],
  [/,(?= = )/g, ' '],
];

/** The parser takes the bracket in `with (a / b).open()` for a list of items, and loses the block's end. */
export const withPlainWiths = (text: string): string =>
  text.replace(/\bwith (?=\((?:[^()\n]|\([^()\n]*\))*\)\.)/g, 'with-');

/** A text of the same length and the same statements, for the parser to read in its place. */
export const withoutGaps = (text: string): string =>
  GAPS.reduce((mended, [gap, filler]) => mended.replace(gap, filler), withPlainWiths(text));
