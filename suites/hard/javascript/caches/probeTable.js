/** Adds each key that is absent and removes each that is present, with linear probing. */
export function probeTable(state, operations, size) {
  const slots = new Array(size).fill(-1);
  let probes = 0;
  let moved = 0;
  for (let done = 0; done < operations; done++) {
    state = (state * 75 + 74) % 65537;
    const key = (state % (size - 1)) ** 2;
    let at = key % size;
    while (slots[at] !== -1 && slots[at] !== key) {
      at = (at + 1) % size;
      probes++;
    }
    if (slots[at] === -1) {
      slots[at] = key;
      continue;
    }
    slots[at] = -1;
    for (let next = (at + 1) % size; slots[next] !== -1; next = (next + 1) % size) {
      if ((next - (slots[next] % size) + size) % size >= (next - at + size) % size) {
        slots[at] = slots[next];
        slots[next] = -1;
        at = next;
        moved++;
      }
    }
  }
  return [probes, moved];
}
