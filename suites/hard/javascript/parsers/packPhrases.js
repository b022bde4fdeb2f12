/** Cuts a text into phrases that each extend a known one. A full dictionary is emptied. */
export function packPhrases(state, length, capacity) {
  const known = new Set();
  let phrase = '';
  let phrases = 0;
  let longest = '';
  for (let read = 0; read < length; read++) {
    state = (state * 75 + 74) % 65537;
    phrase += 'aaabbc'[state % 6];
    if (known.has(phrase)) {
      continue;
    }
    phrases++;
    if (phrase.length >= longest.length) {
      longest = phrase;
    }
    if (known.size === capacity) {
      known.clear();
    } else {
      known.add(phrase);
    }
    phrase = '';
  }
  return [phrases, longest];
}
