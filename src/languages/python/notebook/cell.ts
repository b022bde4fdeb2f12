/** A code cell as Jupyter keeps it, and as Foretrace runs it. */
import type { Cell } from '../../../core/cells';
import { withPlainLineEndings } from '../../../host/files';
import { pythonIn, type Magic } from './magics';

/** The tags that Jupyter's own tools obey when they run a notebook. */
const [SKIP, MAY_RAISE] = ['skip-execution', 'raises-exception'];

export type ReadCell = Cell & { magics: Magic[] };

export function cellFrom(source: string, tags: unknown): ReadCell {
  const has = (tag: string): boolean => Array.isArray(tags) && tags.includes(tag);
  if (has(SKIP)) {
    const name = `a cell tagged ${SKIP}`;
    return { text: `# skipped: ${name}`, magics: [{ name, line: 1, unwrapped: false }] };
  }
  return { ...pythonIn(withPlainLineEndings(source)), ...(has(MAY_RAISE) && { mayRaise: true }) };
}

/** The text of a notebook with just these code cells, for `overrides`. */
export function notebookText(
  cells: readonly (Cell & { tags?: unknown })[],
  metadata: unknown = {},
): string {
  return JSON.stringify({
    metadata,
    cells: cells.map(({ text, mayRaise, tags = mayRaise ? [MAY_RAISE] : [] }) => ({
      cell_type: 'code',
      source: text,
      metadata: { tags },
    })),
  });
}
