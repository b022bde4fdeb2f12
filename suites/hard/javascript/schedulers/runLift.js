/** A lift keeps its direction while anyone waits that way. */
export function runLift(state, ticks, floors) {
  const waiting = new Array(floors).fill(0);
  let floor = 0;
  let direction = 1;
  let served = 0;
  let turns = 0;
  for (let tick = 0; tick < ticks; tick++) {
    state = (state * 75 + 74) % 65537;
    if (state % 5 < 2) {
      waiting[state % floors]++;
    }
    if (waiting[floor] > 0) {
      waiting[floor]--;
      served++;
      continue;
    }
    let ahead = floor + direction;
    while (waiting[ahead] === 0) {
      ahead += direction;
    }
    if (ahead < 0 || ahead === floors) {
      direction = -direction;
      turns++;
    } else {
      floor += direction;
    }
  }
  return [floor, served, turns];
}
