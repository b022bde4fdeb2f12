function rollsOf(face, rolls) {
  let seed = 7;
  let hits = 0;
  for (let roll = 0; roll < rolls; roll++) {
    seed = (seed * 1103515245 + 12345) % 2 ** 31;
    if ((seed % 6) + 1 === face) {
      hits += 1;
    }
  }
  return hits;
}
