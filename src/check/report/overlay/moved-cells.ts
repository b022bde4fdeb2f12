import type { Cell } from '../../../core/cells';

/**
 * For each cell that ran, its index among a notebook's cells now, or -1. `known` has the ids of
 * those that were found before. The others are found by their text, where that leaves no doubt.
 */
export function findCells(
  ran: readonly Cell[],
  now: readonly (Cell & { id: string })[],
  known?: readonly (string | undefined)[],
): number[] {
  const indexes = new Map(now.map(({ id }, index) => [id, index]));
  const found = ran.map((_, at) => indexes.get(known?.[at] ?? '') ?? -1);
  const take = (choose: (text: string, at: number) => number): void =>
    ran.forEach(({ text }, at) => {
      const index = found[at] === -1 ? choose(text, at) : -1;
      if (index >= 0 && !found.includes(index)) found[at] = index;
    });
  const onlyWith = (text: string, cells: readonly Cell[]): number => {
    const index = cells.findIndex((cell) => cell.text === text);
    return index === cells.findLastIndex((cell) => cell.text === text) ? index : -1;
  };
  const isUnmoved = (at: number): boolean =>
    found.slice(0, at).every((index, own) => index === own);

  take((text, at) => (now[at]?.text === text && isUnmoved(at) ? at : -1));
  take((text) => (onlyWith(text, ran) < 0 ? -1 : onlyWith(text, now)));
  // An edit that was made before the cells were first looked for.
  if (known === undefined) take((_, at) => (at < now.length && isUnmoved(at) ? at : -1));
  return found;
}
