import { now } from '../clock';

// Taken now, because the program may replace them.
const [parse, min] = [JSON.parse.bind(JSON), Math.min.bind(Math)];
/** Native code reads this, so no compiler's warming up changes the time. */
const TEXT = `${' '.repeat(100_000)}0`;

function fixedWork(): number {
  const began = now();
  parse(TEXT);
  return (now() - began) / 1000;
}

/** Seconds for a fixed piece of work, now. Three tries are seldom all interrupted. */
export const yardstick = (): number => min(fixedWork(), fixedWork(), fixedWork());
