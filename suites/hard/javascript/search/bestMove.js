let state = 0;
let leaves = 0;

function search(depth, alpha, beta) {
  if (depth === 0) {
    leaves++;
    state = (state * 75 + 74) % 65537;
    return (state % 41) - 20;
  }
  for (let move = 0; move < 3 && alpha < beta; move++) {
    alpha = Math.max(alpha, 0 - search(depth - 1, 0 - beta, 0 - alpha));
  }
  return alpha;
}

/** Searches a game with pruning, from each of several openings. */
export function bestMove(start, openings, depth) {
  state = start;
  leaves = 0;
  let total = 0;
  for (let opening = 0; opening < openings; opening++) {
    total += search(depth, -99, 99);
  }
  return [total, leaves];
}
