/** The places in an event buffer's `state`. In a file with no imports, the bundler writes them as numbers. */

/** How many events the file holds, or -1 while the buffer does not continue it. */
export const WRITTEN = 0;
/** Stands for the one thread that may use the file and the tally's totals, or is 0. */
export const HOLDER = 1;
/** How many events the buffer holds, and how many it may hold before they are written. */
export const HELD = 2;
export const MOST = 3;
