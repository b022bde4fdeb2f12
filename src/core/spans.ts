/** Offsets into a text. `to` is just past the end. */
export interface Span {
  from: number;
  to: number;
}

export interface Edit extends Span {
  text: string;
}

export const overlap = (a: Span, b: Span): boolean => a.from < b.to && a.to > b.from;

/** Of two edits that overlap, the one that starts first is made, or else the one listed first. */
export function edited(text: string, edits: readonly Edit[]): string {
  let [result, at] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.from - b.from)) {
    if (edit.from < at) continue;
    result += text.slice(at, edit.from) + edit.text;
    at = edit.to;
  }
  return result + text.slice(at);
}
