import { TOP_LEVEL } from '../../../core/code-map';
import { abbreviate } from '../../../core/format';
import type { Source } from '../../../core/outline';
import { printable } from '../../../core/printable';
import { lineOf, sourceOf, type Place } from '../../../core/step';

/** Deep recursion stops moving right here, and each call says its depth instead. */
const DEEPEST = 16;
const LONGEST_CODE = 160;

export const indentAt = (depth: number): string =>
  '    '.repeat(Math.max(0, Math.min(depth, DEEPEST) - 1));

interface Row {
  text: string;
  /** The function that holds the line, with its file if that is not the target's. */
  owner: string;
}

/** The lines of a listing, in the form that syntaxes/trace.tmLanguage.json colours. */
export class Rows {
  private readonly rows = new Map<Place, Row>();
  private readonly lines: string[][] = [];

  constructor(private readonly sources: readonly Source[]) {}

  step(place: Place, depth: number): string {
    return `${indentAt(depth)}  ${this.at(place).text}`;
  }

  call(place: Place, depth: number, resumed = false): string {
    const notes = `${resumed ? ' (resumed)' : ''}${depth > DEEPEST ? ` (depth ${depth})` : ''}`;
    return `${indentAt(depth)}→ ${this.ownerOf(place)}${notes}`;
  }

  ownerOf(place: Place): string {
    return this.at(place).owner;
  }

  private at(place: Place): Row {
    const row = this.rows.get(place) ?? this.describe(sourceOf(place), lineOf(place));
    this.rows.set(place, row);
    return row;
  }

  private describe(index: number, line: number): Row {
    const source = this.sources[index];
    const lines = (this.lines[index] ??= source?.text.split('\n') ?? []);
    const { functions = [], statements = [] } = source?.outline ?? {};
    const statement = statements.find((item) => item.line === line && item.owner !== null);
    const owner = statement
      ? functions[statement.owner!]
      : functions.findLast((item) => item.startLine <= line && line <= item.endLine);
    let nesting = 0;
    // An `elif` hangs from its `if` in the outline, but stands level with it in the code.
    for (let at = statement; at?.parent != null && nesting < DEEPEST; at = statements[at.parent]) {
      if (at.kind !== 'elif' && at.kind !== 'except') nesting++;
      else if (at.parent >= statements.indexOf(at)) break;
    }
    const written = lines[line - 1];
    const code = written === undefined ? '(no such line)' : abbreviate(written, LONGEST_CODE);
    const number = String(line).padEnd(String(lines.length).length);
    const file = index === 0 ? '' : ` in ${source?.file ?? 'an unknown file'}`;
    return {
      text: printable(`${number} │ ${'  '.repeat(nesting)}${code}`).trimEnd(),
      owner: printable(abbreviate(`${owner?.name ?? TOP_LEVEL}${file}`, LONGEST_CODE)),
    };
  }
}
