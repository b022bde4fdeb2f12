/** Each code cell of a notebook is a source of its own, with a name such as `sales.ipynb#cell3`. */

const CELL = /(?<=\.ipynb)#cell([1-9]\d*)$/i;

/** `number` counts the code cells from 1. */
export const cellFile = (notebook: string, number: number): string => `${notebook}#cell${number}`;

/** Undefined for any other file. */
export const cellNumber = (file: string): number | undefined =>
  Number(CELL.exec(file)?.[1]) || undefined;

export const isCell = (file: string): boolean => CELL.test(file);

/** For a stable sort: other files first, and then the cells in their order. */
export const byCell = (a: string, b: string): number => (cellNumber(a) ?? 0) - (cellNumber(b) ?? 0);

/** The file on disk: a cell's notebook, or else the file itself. */
export const fileHolding = (file: string): string => file.replace(CELL, '');

/** Whether it is a notebook, or a cell of one. */
export const isOfNotebook = (file: string): boolean => /\.ipynb$/i.test(fileHolding(file));

export interface Cell {
  /** Its Python, line for line. What only IPython can run has become a comment. */
  text: string;
  /** The notebook expects it to fail, so the next cell runs even then. */
  mayRaise?: boolean;
}

/** The cells that a run took, each with its name. Empty if it was not in a notebook. */
export const cellsOf = (target: { file: string; cells?: Cell[] }): (Cell & { file: string })[] =>
  (target.cells ?? []).map((cell, index) => ({
    ...cell,
    file: cellFile(fileHolding(target.file), index + 1),
  }));

/** The cells that ran before a run's call or cell, as one text. Empty outside a notebook. */
export const setupCells = ({ cells = [], script }: { cells?: Cell[]; script?: boolean }): string =>
  (script ? cells.slice(0, -1) : cells)
    .map(({ text }, index) => `# Cell ${index + 1}\n${text}`)
    .join('\n\n');

/** Whether a notebook's cells still begin with those that ran. */
export const beginWith = (now: readonly Cell[], ran: readonly Cell[]): boolean =>
  ran.every(({ text, mayRaise }, at) => now[at]?.text === text && !now[at].mayRaise === !mayRaise);
