/** A long call with the same lines in both languages, and a scripted reply that drifts deep in it. */

const totalAt = (visit: number): number =>
  Array.from({ length: visit - 1 }, (_, i) => (i % 3 ? i % 10 : -1)).reduce((a, b) => a + b, 0);

/** Its checkpoints are `total` at line 3, which has 30,001 visits. */
export const DIGITS = {
  py: `def tally(n):
    total = 0
    for i in range(n):
        if i % 3:
            total += digit(i)
        else:
            total -= 1

    return total

def digit(i):
    return i % 10
`,
  js: `export function tally(n) {
  let total = 0;
  for (let i = 0; i < n; i++) {
    if (i % 3)
      total += digit(i);
    else
      total -= 1;
  }
  return total;
}
function digit(i) {
  return i % 10;
}
`,
  call: 'tally(30000)',
  totalAt,
};

/** Its first 200 steps are right. Its values go wrong from visit 10,000, and two counts are off. */
export function driftingReply(more: object = {}): string {
  const passes = Array.from({ length: 70 }, (_, i) => [3, 4, i % 3 ? 5 : 7]);
  const values = [totalAt(10), totalAt(100), totalAt(1_000), 26_000, 80_500];
  return JSON.stringify({
    trace: [2, ...passes.flat()].slice(0, 200),
    counts: { 2: 1, 3: 30_001, 4: 30_000, 5: 19_000, 7: 3_000, 9: 1 },
    checkpoints: Object.fromEntries(values.map((value, at) => ['abcde'[at], String(value)])),
    outcome: { kind: 'returned', value: '80500' },
    confidence: { trace: 0.99, counts: 0.3, checkpoints: 0.5, outcome: 0.9 },
    ...more,
  });
}
