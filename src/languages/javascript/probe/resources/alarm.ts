/** The cells that a `Pace` shares with the instrumented code and with the watchdog. */

/** The running statement's site. */
export const AT = 0;
/** How many more steps need no look. */
export const LEFT = 1;
/** Lowered at each tick, and set to 0 at each look. */
export const ALARM = 2;
export const TICKING = 3;

const TICK_MS = 0.2;
/** The thread's other work gets a turn this often. */
const SPELL_MS = 100;

/** Runs in the watchdog. To fill much memory takes time, so a tick falls within any step that does. */
export function tick(cells: Int32Array): void {
  for (const until = performance.now() + SPELL_MS; performance.now() < until;) {
    if (Atomics.wait(cells, TICKING, 1, TICK_MS) === 'not-equal') return;
    Atomics.sub(cells, ALARM, 1);
  }
  setImmediate(tick, cells);
}
