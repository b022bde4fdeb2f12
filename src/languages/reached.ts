/** Follows what a piece of code names, through a project's files. */

const MOST = { hops: 3, parts: 30 };

/** `starts`, and then what they lead to, the nearest first. `keyOf` tells one part from another. */
export function reachedFrom<Part>(
  starts: readonly Part[],
  namedBy: (part: Part) => Part[],
  keyOf: (part: Part) => unknown,
): Part[] {
  const reached = new Map(starts.map((part) => [keyOf(part), { part, hops: 0 }]));
  for (const { part, hops } of reached.values()) {
    if (hops === MOST.hops || reached.size >= MOST.parts) break;
    for (const next of namedBy(part))
      if (!reached.has(keyOf(next))) reached.set(keyOf(next), { part: next, hops: hops + 1 });
  }
  return [...reached.values()].slice(0, MOST.parts).map(({ part }) => part);
}
