/** Reads Jupyter's file format. Of a cell it takes the code and the tags, and never an output. */
import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { cellNumber, fileHolding } from '../../../core/cells';
import { InputError, orNothing } from '../../../core/errors';
import { abbreviate } from '../../../core/format';
import { decodeText, readUserFile } from '../../../host/files';
import { cellFrom, type ReadCell } from './cell';

/** Pictures make a notebook large. The longest string that Node can hold is a little over this. */
const MOST_BYTES = 500_000_000;

const Text = z.union([z.string(), z.array(z.string())]);
const word = z.string().optional().catch(undefined);
const Cells = z.array(
  z.object({
    cell_type: z.string(),
    source: Text.optional(),
    /** In place of `source`, up to format 3. */
    input: Text.optional(),
    metadata: z.object({ tags: z.array(z.string()) }).catch({ tags: [] }),
  }),
);
const Stored = z.object({
  cells: Cells.optional(),
  worksheets: z.array(z.object({ cells: Cells })).optional(),
  metadata: z
    .object({
      kernelspec: z.object({ name: word, language: word }).optional(),
      language_info: z.object({ name: word }).optional(),
    })
    .catch({}),
});

export interface Notebook {
  /** Its code cells. */
  cells: ReadCell[];
  /** The name of its kernel. */
  kernel?: string;
}

/** `name` is for the error. */
export function parseNotebook(text: string, name: string): Notebook {
  const data = orNothing((): unknown => JSON.parse(text.replace(/^\uFEFF/, '')));
  const stored = Stored.safeParse(data).data;
  const cells = stored?.cells ?? stored?.worksheets?.flatMap((sheet) => sheet.cells);
  if (stored === undefined || cells === undefined) {
    const why = data === undefined ? 'it is not whole JSON' : 'it has no list of cells';
    throw new InputError(
      data === undefined ? 'bad-json' : 'bad-file',
      `${name} is damaged, or is not a notebook: ${text.trim() === '' ? 'it is empty' : why}.`,
      'Get the file again, or save it from Jupyter or VS Code.',
    );
  }
  const { kernelspec, language_info: info } = stored.metadata;
  const language = kernelspec?.language || info?.name || 'python';
  if (!/^i?python/i.test(language)) {
    throw new InputError(
      'unsupported',
      `${name} is a notebook in ${abbreviate(language, 40)}, and Foretrace runs only those in Python.`,
      'If its code is Python, choose a Python kernel for it and save it.',
    );
  }
  return {
    kernel: kernelspec?.name,
    cells: cells
      .filter(({ cell_type: type }) => type === 'code')
      .map(({ source, input, metadata }) =>
        cellFrom([source ?? input ?? ''].flat().join(''), metadata.tags),
      ),
  };
}

/** Guessing the encoding of many megabytes is slow, and Jupyter writes only UTF-8. */
export const decodeNotebook = (bytes: Buffer): string =>
  isUtf8(bytes) ? bytes.toString() : decodeText(bytes);

export const readNotebookText = (file: string): string =>
  decodeNotebook(readUserFile(file, 'notebook', MOST_BYTES));

export const readNotebook = (file: string): Notebook => parseNotebook(readNotebookText(file), file);

export function readCell(file: string): string {
  const cell = readNotebook(fileHolding(file)).cells[cellNumber(file)! - 1];
  if (cell) return cell.text;
  throw new InputError(
    'not-found',
    `${file} does not exist.`,
    'Count only the code cells, from 1.',
  );
}
