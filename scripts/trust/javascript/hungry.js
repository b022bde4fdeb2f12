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

function mergeSort(items) {
  if (items.length < 2) return items;
  const left = mergeSort(items.slice(0, items.length >> 1));
  const right = mergeSort(items.slice(items.length >> 1));
  const merged = [];
  for (let [i, j] = [0, 0]; i < left.length || j < right.length;) {
    merged.push(j === right.length || left[i] <= right[j] ? left[i++] : right[j++]);
  }
  return merged;
}

function flood(size) {
  const seen = new Set(['0,0']);
  const queue = [[0, 0]];
  for (const [x, y] of queue) {
    for (const next of [
      [x + 1, y],
      [x, y + 1],
    ]) {
      const key = next.join();
      if (Math.max(...next) >= size || seen.has(key)) continue;
      seen.add(key);
      queue.push(next);
    }
  }
  return seen.size;
}

function logLines(lines) {
  const byPath = {};
  for (const line of lines) {
    const { groups } = /^(?<method>\w+) (?<url>\S+) (?<status>\d+)$/.exec(line);
    const [route] = groups.url.split('?');
    (byPath[route] ??= []).push(Number(groups.status));
  }
  return Object.keys(byPath).length;
}

function reducer(count) {
  let state = { done: 0, items: [] };
  for (let id = 0; id < count; id++) {
    const items = [...state.items.slice(-200), { id }];
    state = { ...state, done: state.done + 1, items };
  }
  return state.done;
}

function factorial(last) {
  const digits = [];
  let product = 1n;
  for (let n = 1; n <= last; n++) {
    product *= BigInt(n);
    if (n % 1000 === 0) digits.push(product.toString(16));
  }
  return digits.length;
}

module.exports = {
  ...{ tree, countWords, table, lateSpike, batches },
  ...{ mergeSort, flood, logLines, reducer, factorial },
};
