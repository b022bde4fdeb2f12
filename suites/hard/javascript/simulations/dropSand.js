/** A cell with four grains gives one to each neighbour. Grains fall off the edges. */
export function dropSand(start, side, grains) {
  const cells = [...start];
  let topples = 0;
  let lost = 0;
  for (let grain = 0; grain < grains; grain++) {
    const pending = [(grain + topples + lost) % cells.length];
    while (pending.length > 0) {
      const at = pending.pop();
      if (at < 0 || at >= cells.length) {
        lost++;
      } else if (++cells[at] === 4) {
        cells[at] = 0;
        topples++;
        const column = at % side;
        pending.push(at - side, at + side);
        pending.push(column > 0 ? at - 1 : -1, column < side - 1 ? at + 1 : -1);
      }
    }
  }
  return [topples, lost];
}
