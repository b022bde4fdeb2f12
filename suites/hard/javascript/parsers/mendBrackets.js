/** Parses brackets, and recovers from a wrong one by closing at most two others. */
export function mendBrackets(state, length) {
  const open = [];
  let matched = 0;
  let inserted = 0;
  let skipped = 0;
  for (let read = 0; read < length; read++) {
    state = (state * 75 + 74) % 65537;
    const kind = state % 3;
    if (state % 7 < 3 && open.length < 8) {
      open.push(kind);
      continue;
    }
    let depth = open.length - 1;
    while (depth >= 0 && open[depth] !== kind) {
      depth--;
    }
    if (depth < 0 || open.length - depth > 3) {
      skipped++;
    } else {
      inserted += open.length - depth - 1;
      open.length = depth;
      matched++;
    }
  }
  return [matched, inserted, skipped];
}
