/** Two versions of a notebook, as pairs of cells. */
import { diffArrays } from 'diff';
import { cellNumber, fileHolding } from '../../core/cells';
import { InputError } from '../../core/errors';
import { relativeTo } from '../../host/files';
import type { Project, TargetSpec } from '../../languages/target';
import { onBothSides, type Both, type Side } from '../format';
import type { ReviewSpec } from '../spec';
import { changedFunctions } from './changes';
import type { FilePair, Versions } from './types';

/** What decides which of a notebook's cells run, and which is under review. */
export type Aim = Pick<TargetSpec, 'cell' | 'call' | 'setup' | 'function'>;

/** A cell's name on each side that has it. */
type Paired = Both<string | undefined>;

/** With a cell and nothing else to run, the review is of that whole cell. */
export function forNotebook(spec: ReviewSpec): ReviewSpec {
  const { cell, calls, tests, args } = spec;
  const script = cell !== undefined && !calls?.length && (spec.script || !spec.function);
  if (!tests?.length && !args?.length && (script || !spec.script))
    return script ? { ...spec, script, function: undefined, cwd: undefined } : spec;
  throw new InputError(
    'bad-option',
    'Notebooks are compared by calls, or else by one whole cell.',
    'Give calls (--call EXPR), or only a cell (--cell N).',
  );
}

/** In order. Between two cells that are unchanged, the others pair up from the top. */
function pairedCells(projects: Both<Project>): Paired[] {
  const files = onBothSides((side) => projects[side].cells!.map(({ file }) => file));
  const texts = onBothSides((side) => files[side].map((file) => projects[side].overrides[file]!));
  const pairs: Paired[] = [];
  const take = (old: number, next: number): void => {
    const taken = { old: files.old.splice(0, old), new: files.new.splice(0, next) };
    for (let at = 0; at < Math.max(old, next); at++)
      pairs.push(onBothSides((side) => taken[side][at]));
  };
  let gone = 0;
  for (const { added, removed, count } of diffArrays(texts.old, texts.new)) {
    if (!removed) take(gone, added ? count : 0);
    if (!removed && !added) take(count, count);
    gone = removed ? count : 0;
  }
  take(gone, 0);
  return pairs;
}

/**
 * Opens both versions. A cell's number counts in the one that the user `named`, since the other
 * may have gained or lost cells above it.
 */
export async function openBoth(
  open: Both<(aim: Aim) => Promise<Project>>,
  named: Side,
  aim: Aim,
): Promise<Both<Project>> {
  const other = named === 'old' ? 'new' : 'old';
  const own = await open[named](aim);
  let { cell } = aim;
  if (cell !== undefined) {
    const pairs = pairedCells({ old: await open.old({}), new: await open.new({}) });
    const upTo = pairs.slice(
      0,
      pairs.findIndex((pair) => pair[named] === own.cells!.at(-1)!.file) + 1,
    );
    const match = (aim.call ? upTo.findLast((pair) => pair[other]) : upTo.at(-1))?.[other];
    if (match === undefined) {
      const problem = `The other version has no cell in the place of cell ${cell}.`;
      throw new InputError('not-found', problem, 'Name a cell that both have.');
    }
    cell = cellNumber(match);
  }
  // With two interpreters, or a value that only one of them hid, the code would not be all that differs.
  const { executable, environment } = own;
  const second = { ...(await open[other]({ ...aim, cell })), executable, environment };
  return onBothSides((side) => (side === named ? own : second));
}

/**
 * Puts the cells that changed among the pairs. Unless something has chosen the cell under review
 * (`isAimed`), that is the first in which a function changed, or else the first that did.
 */
export async function withCells(versions: Versions, isAimed: boolean): Promise<Versions> {
  const { projects } = versions;
  const syntax = await projects.old.language.syntax();
  // A cell that only one side has stands beside an empty text, under the notebook's name.
  const pairOf = (cells: Paired): FilePair => ({
    file: onBothSides((side) =>
      relativeTo(projects[side].root, cells[side] ?? fileHolding(projects[side].file)),
    ),
    text: onBothSides((side) => projects[side].overrides[cells[side] ?? ''] ?? ''),
  });
  const differs = (cells: Paired): boolean => new Set(Object.values(pairOf(cells).text)).size > 1;
  const changed = pairedCells(projects).filter(differs);
  const edited = isAimed ? [] : changed.filter((cells) => cells.old && cells.new);
  const first =
    edited.find((cells) => changedFunctions(pairOf(cells), syntax).length > 0) ??
    edited[0] ??
    onBothSides((side) => projects[side].file);
  const others = changed
    .map((cells) => onBothSides((side) => (cells[side] === first[side] ? undefined : cells[side])))
    .filter(differs);
  return {
    ...versions,
    projects: onBothSides((side) => ({ ...projects[side], file: first[side]! })),
    pairs: [...[first, ...others].map(pairOf), ...versions.pairs.slice(1)],
    notes: [...versions.notes, ...(projects.new.notes ?? [])],
  };
}
