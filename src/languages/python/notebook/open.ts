/** From a notebook and what the user wants of it to the cells that run. */
import path from 'node:path';
import type { Note } from '../../../core/actual';
import { cellFile, cellNumber, fileHolding } from '../../../core/cells';
import { InputError } from '../../../core/errors';
import { abbreviate, plural } from '../../../core/format';
import type { Invocation } from '../../../core/invocation';
import { groupBy } from '../../../core/lists';
import { isScript } from '../../../core/script';
import type { Code } from '../../project';
import type { ReadCell } from './cell';
import { parseNotebook, readNotebook } from './format';
import { isGenericKernel, pythonOfKernel } from './kernel';
import { pythonIn } from './magics';

interface Wanted extends Invocation {
  file: string;
  function?: string;
  runtimes?: Record<string, string | undefined>;
}

const MOST_NAMED = 6;

/**
 * `file` is the real path of the notebook, or of the cell that is to be the target. `overrides` may
 * have the text of the whole notebook, and of single cells.
 */
export async function openNotebook(
  file: string,
  wanted: Wanted,
  overrides: Record<string, string>,
): Promise<Code> {
  const [notebook, name] = [fileHolding(file), fileHolding(wanted.file)];
  const { [notebook]: unsaved, ...others } = overrides;
  const stored = unsaved === undefined ? readNotebook(name) : parseNotebook(unsaved, name);
  const all = stored.cells.map((cell, index) => {
    const given = overrides[cellFile(notebook, index + 1)];
    return given === undefined ? cell : { ...cell, ...pythonIn(given) };
  });
  const { target, last } = await chooseCells(all, wanted, path.basename(name));
  const cells = all
    .slice(0, last)
    .map((cell, at) => ({ ...cell, file: cellFile(notebook, at + 1) }));

  const kernel = wanted.runtimes?.python || isGenericKernel(stored.kernel) ? '' : stored.kernel;
  const runtime = kernel ? pythonOfKernel(kernel) : undefined;
  const notes = [setupNote(isScript(wanted) ? last - 1 : last), ...magicNotes(cells)];
  if (kernel && !runtime) {
    const text = `No Python was found for the notebook's kernel, ${abbreviate(kernel, 60)}, so the project's interpreter ran it.`;
    notes.push({ code: 'kernel-not-found', text });
  }
  return {
    file: cellFile(notebook, target),
    overrides: { ...others, ...Object.fromEntries(cells.map((cell) => [cell.file, cell.text])) },
    cells: cells.map(({ file, mayRaise }) => ({ file, ...(mayRaise && { mayRaise }) })),
    runtime,
    notes,
  };
}

/** The target cell, and the last that runs. */
async function chooseCells(
  cells: ReadCell[],
  wanted: Wanted,
  notebook: string,
): Promise<{ target: number; last: number }> {
  const { file, cell, call, setup, function: name } = wanted;
  const named = cellNumber(file);
  const highest = Math.max(cell ?? 1, named ?? 1);
  if (highest > cells.length) {
    throw new InputError(
      'not-found',
      `${notebook} has ${plural(cells.length, 'code cell')}, so there is no cell ${highest}.`,
      'Count only the code cells, from 1.',
    );
  }
  if (cell !== undefined && cell < highest) {
    const problem = `Cell ${named} would not run, since cell ${cell} is the last.`;
    throw new InputError('bad-option', problem, `Name cell ${named}, or a later one.`);
  }
  const last = cell ?? named ?? cells.length;
  if (isScript(wanted)) requireCode(cells[last - 1]!, last);
  if (!call && !name) return { target: last, last };

  const { cellCalledBy, cellDefining, lastCellNeeded } = await import('./choose');
  const texts = cells.map(({ text }) => text);
  if (named !== undefined) {
    return { target: named, last: cell ?? lastCellNeeded(texts, named, call || name!, setup) };
  }
  const running = texts.slice(0, last);
  const target = name ? cellDefining(running, name) : (cellCalledBy(running, call!, setup) ?? last);
  if (target !== undefined) return { target, last };
  const later = cellDefining(texts, name!);
  throw new InputError(
    'not-found',
    `${notebook} has no function called ${name}${later ? ` up to cell ${last}` : ''}.`,
    later ? `Cell ${later} has one.` : 'Check the name.',
  );
}

function requireCode({ text, magics }: ReadCell, number: number): void {
  if (/^\s*[^\s#]/m.test(text)) return;
  const skipped = magics.find(({ unwrapped }) => !unwrapped);
  throw new InputError(
    'nothing-to-run',
    `Cell ${number} has no Python to run${skipped ? `, since ${skipped.name} is skipped` : ''}.`,
    skipped ? 'Put the code in a plain cell, and run that.' : 'Count only the code cells, from 1.',
  );
}

function setupNote(count: number): Note {
  const where = "in a process of Foretrace's own, and not in your kernel";
  const text =
    count === 0
      ? `The cell ran ${where}.`
      : `${count === 1 ? 'Cell 1' : `Cells 1 to ${count}`} ran as set-up for each pass, ${where}.`;
  return { code: 'notebook', text };
}

function magicNotes(cells: ReadCell[]): Note[] {
  const all = cells.flatMap(({ magics }, at) =>
    magics.map((magic) => ({ ...magic, cell: at + 1 })),
  );
  const listed = (unwrapped: boolean): string => {
    const some = all.filter((magic) => magic.unwrapped === unwrapped);
    const parts = [...groupBy(some, ({ name }) => name)].map(([name, [first, ...more]]) => {
      const others = more.length > 0 ? `, and ${more.length} more` : '';
      return `${name} (cell ${first!.cell}, line ${first!.line}${others})`;
    });
    const rest = parts.splice(MOST_NAMED).length;
    return new Intl.ListFormat('en').format(rest > 0 ? [...parts, plural(rest, 'other')] : parts);
  };
  const [skipped, unwrapped] = [listed(false), listed(true)];
  const sentences = [
    skipped && `Magics and shell lines do not run. Skipped: ${skipped}.`,
    unwrapped && `The code in ${unwrapped} ran as plain Python.`,
  ].filter(Boolean);
  return sentences.length > 0 ? [{ code: 'magics-skipped', text: sentences.join(' ') }] : [];
}
