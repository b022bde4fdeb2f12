/** Sites are numbered over all threads and loads. Pages that are never touched take no memory. */
export const MOST_SITES = 1 << 22;
const CREDIT = 2 ** 30 - 1;

/**
 * A thread's hits once its trace is long, in memory that other threads can read. A site whose
 * events are not wanted has credit, and each hit spends one: whole numbers are the quickest to count.
 */
export interface Tally {
  credit: Int32Array;
  /** Each site's hits and its credit together. */
  totals: Float64Array;
  /** How many sites there are, which is 0 until counting begins; and the sum of the hits last sent. */
  extent: Float64Array;
}

export const [SITES, SENT] = [0, 1];

export const newTally = (): Tally => ({
  credit: new Int32Array(new SharedArrayBuffer(4 * MOST_SITES)),
  totals: new Float64Array(new SharedArrayBuffer(8 * MOST_SITES)),
  extent: new Float64Array(new SharedArrayBuffer(16)),
});

/** Makes a site only count its hits, or report them as events again. */
export function setCounting({ credit, totals }: Tally, site: number, counting: boolean): void {
  const given = counting ? CREDIT : 0;
  totals[site]! += given - credit[site]!;
  credit[site] = given;
}

/** Null if there are none since the last time. */
export function newHits({ credit, totals, extent }: Tally): [number, number][] | null {
  const found: [number, number][] = [];
  let sum = 0;
  for (let site = 1; site < extent[SITES]!; site++) {
    const hits = totals[site]! - credit[site]!;
    if (hits > 0) found[found.length] = [site, hits];
    sum += hits;
  }
  if (sum === extent[SENT]) return null;
  extent[SENT] = sum;
  return found;
}
