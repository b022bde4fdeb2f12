import type { Source } from '../../../core/outline';

/** Lines and characters count from 0 here, as in an editor's edits. */
export interface Position {
  line: number;
  character: number;
}

export interface Edit {
  range: { start: Position; end: Position };
  text: string;
}

const isBefore = (a: Position, b: Position): boolean =>
  a.line < b.line || (a.line === b.line && a.character < b.character);

/**
 * Where the lines of a source that ran are now. Each is followed through the edits by its first
 * character, because comparing texts cannot tell which of two equal lines is the one that ran.
 */
export class Anchors {
  private readonly lines: string[];
  private anchors: (Position | null)[] = [];

  constructor(
    private readonly source: Source,
    text: string,
  ) {
    this.lines = source.text.split('\n');
    this.locateIn(text);
  }

  /** For a text whose edits were not seen: only a function that is whole and unique is found. */
  locateIn(text: string): void {
    const at = (index: number, line: number): Position => ({
      line,
      character: Math.max(0, this.lines[index]!.search(/\S/)),
    });
    const same = text === this.source.text;
    this.anchors = this.lines.map((_, index) => (same ? at(index, index) : null));
    if (same) return;
    const [before, after] = [`\n${this.source.text}\n`, `\n${text}\n`];
    for (const { startLine, endLine } of this.source.outline.functions) {
      if (this.anchors[startLine - 1] !== null || endLine > this.lines.length) continue;
      const whole = `\n${this.lines.slice(startLine - 1, endLine).join('\n')}\n`;
      const offset = after.indexOf(whole);
      const isUnique = (within: string): boolean =>
        within.indexOf(whole) === within.lastIndexOf(whole);
      if (offset < 0 || !isUnique(before) || !isUnique(after)) continue;
      const shift = after.slice(0, offset).split('\n').length - startLine;
      for (let index = startLine - 1; index < endLine; index++) {
        this.anchors[index] = at(index, index + shift);
      }
    }
  }

  apply({ range: { start, end }, text }: Edit): void {
    const inserted = text.split(/\r\n|\r|\n/);
    const lastLine = start.line + inserted.length - 1;
    const lastCharacter = (inserted.length === 1 ? start.character : 0) + inserted.at(-1)!.length;
    this.anchors = this.anchors.map((anchor) => {
      if (anchor === null || isBefore(anchor, start)) return anchor;
      if (isBefore(anchor, end)) return null;
      const along = anchor.line === end.line ? lastCharacter - end.character : 0;
      return { line: anchor.line + lastLine - end.line, character: anchor.character + along };
    });
  }

  /** Where a line is now, both from 1. Null if it is gone or no longer reads as it did. */
  lineNow(line: number, textAt: (line: number) => string | undefined): number | null {
    const anchor = this.anchors[line - 1];
    if (!anchor) return null;
    const unchanged = textAt(anchor.line + 1)?.trimEnd() === this.lines[line - 1]?.trimEnd();
    return unchanged ? anchor.line + 1 : null;
  }
}
