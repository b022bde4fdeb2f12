// Calls for scripts/trust/javascript-allocation.ts.

function tree(depth) {
  if (depth === 0) return { left: null, right: null };
  const left = tree(depth - 1);
  return [left, tree(depth - 1), depth];
}

function countWords(count) {
  const counts = new Map();
  for (let at = 0; at < count; at++) {
    const word = `word-${(at * 7919) % 50_021}`;
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts.size;
}

function table(rows) {
  let text = '';
  for (let row = 0; row < rows; row++) {
    const cells = [row, row * row, row % 7].map((value) => String(value).padStart(12));
    text += `${cells.join(',')}\n`;
  }
  return text.length;
}

function lateSpike(count) {
  let total = 0;
  for (let at = 0; at < count; at++) {
    total += [at, total].slice(1).length;
    total += ' '.repeat(at === count - 500 ? 5e6 : 0).split('').length;
  }
  return total;
}

async function batches(count) {
  function* records() {
    for (let id = 0; id < count; id++) yield { id, tags: [id % 3, id % 5] };
  }
  let batch = [];
  let bytes = 0;
  for (const record of records()) {
    if (batch.push(record) < 25_000) continue;
    bytes += Buffer.from(JSON.stringify(await batch)).length;
    batch = [];
  }
  return bytes;
}

module.exports = { tree, countWords, table, lateSpike, batches };
