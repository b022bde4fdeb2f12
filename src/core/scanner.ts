/** A position in a text, which sticky or global patterns move forward. */
export class Scanner {
  constructor(
    readonly text: string,
    public at = 0,
  ) {}

  /** Moves past the pattern's match, if it has one. */
  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }
}
