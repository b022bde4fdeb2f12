import type { Draw, Value } from './draw';

export type Arguments = (draw: Draw, size: number) => Value[];

const { ceil, log2, min, sqrt } = Math;

/** Mostly balanced, so that the check gets past the first few brackets. */
function brackets(d: Draw, n: number): string {
  const pair = (inner = ''): string => d.pick(`(${inner})`, `[${inner}]`);
  const text = d.tree(ceil(n / 2), pair, (left, right) => d.pick(left + right, pair(left) + right));
  const at = d.int(0, text.length * 2);
  return text.slice(0, at) + text.slice(at + 1);
}

function expression(d: Draw, leaves: number, operators: string, order: 'prefix' | 'postfix') {
  return d.tree(
    leaves,
    () => [String(d.int(0, 9))],
    (left, right) => {
      const operator = d.pick(...operators);
      return order === 'prefix' ? [operator, ...left, ...right] : [...left, ...right, operator];
    },
  );
}

/**
 * How to call each built-in program, by its file's name in kebab case. A program that exists in
 * several languages gets the same arguments in each. Work grows about linearly with the size.
 */
export const ARGUMENTS: Record<string, Arguments> = {
  // Branching
  'compare-versions': (d) => [d.ints(3, 0, 2), d.ints(3, 0, 2)],
  'days-in-month': (d) => [
    d.pick(d.int(1600, 2400), d.int(16, 24) * 100),
    d.pick(2, 2, d.int(1, 12)),
  ],
  'income-tax': (d) => [d.int(5, 160) * 1000, d.int(0, 3)],
  ordinal: (d) => [d.int(0, 40) * 10 + d.int(0, 4)],
  overlap: (d) => [d.sorted(2, 0, 30), d.sorted(2, 0, 30)],
  'password-faults': (d, n) => [d.word(n + 2, d.pick('abcde', 'abXY12', '0123'))],
  permissions: (d) => [d.pick('owner', 'editor', 'reader', d.word(5))],
  'read-setting': (d) => [
    d.pick('', ' ', '0.0', 'on', d.word(3), `${d.int(1, 99)}`, `${d.int(1, 99)}.5`),
  ],
  'shipping-cost': (d) => [d.int(50, 3500), d.pick('local', 'national', 'overseas'), d.int(5, 120)],
  'tennis-score': (d) => d.ints(2, 0, 5),
  'triangle-kind': (d) => d.ints(3, 2, 9),
  turnstile: (d, n) => [d.picks(n, 'coin', 'push')],

  // Loops
  'best-stretch': (d, n) => [d.ints(n, -9, 12)],
  'binary-search': (d, n) => [d.sorted(2 * n, 0, 4 * n), d.int(0, 4 * n)],
  'find-all': (d, n) => [d.word(n + 1, 'ab'), d.word(2, 'ab')],
  'first-fit': (d, n) => [d.ints(n, 1, 9), d.int(9, 12)],
  'hop-counts': (d, n) => [d.graph(n)],
  'insertion-sort': (d, n) => [d.ints(n, 0, 50)],
  'is-balanced': (d, n) => [brackets(d, n)],
  'longest-unique': (d, n) => [d.word(n, 'abcd')],
  'merge-intervals': (d, n) => [d.ints(n, 0, 5 * n).map((from) => [from, from + d.int(1, 5)])],
  'prime-factors': (d, n) => [d.int(2 * n * n, 12 * n * n)],
  'run-lengths': (d, n) => [d.word(n, 'aab')],
  'to-base': (d, n) => [d.int(0, 3 ** min(n + 1, 30)), d.pick(2, 3, 8, 16)],

  // Recursion
  'best-margin': (d, n) => [d.ints(1 + ceil(log2(n)), 1, 20)],
  'build-order': (d, n) => [d.graph(n)],
  'collatz-length': (d, n) => [d.int(2, 99), n],
  'count-climbs': (d, n) => [n, [d.int(1, 2), d.int(3, 4)]],
  evaluate: (d, n) => [expression(d, n, '+-*', 'prefix')],
  flatten: (d, n) => [
    d.tree<Value>(
      n,
      () => d.int(0, 99),
      (left, right) => d.pick([left, right], [left, right].flat()),
    ),
  ],
  gcd: (d, n) => d.ints(2, 1, 3 ** min(n + 1, 30)),
  'matches-glob': (d, n) => [d.word(1 + ceil(log2(n)), 'a?**'), d.word(n, 'aab')],
  'merge-sort': (d, n) => [d.ints(n, 0, 50)],
  'power-mod': (d, n) => [d.int(2, 9), d.int(0, 2 ** min(n, 30)), d.int(11, 97)],
  'quick-select': (d, n) => [d.ints(n + 1, 0, 50), d.int(0, n)],
  'subset-sum': (d, n) => [d.ints(1 + ceil(log2(n)), 1, 9), d.int(1, 14)],

  // Objects
  approvers: (d, n) => [d.ints(n, 5, 60)],
  'cache-misses': (d, n) => [d.ints(n, 1, 4), d.int(2, 3)],
  'count-groups': (d, n) => [n + 2, d.list(n, () => d.ints(2, 0, n + 1))],
  'edit-text': (d, n) => [d.word(n, 'abc<<')],
  'final-balance': (d, n) => [d.pick('credit', 'plain'), d.ints(n, -12, 8)],
  'format-label': (d, n) => [d.pick('banner', 'badge'), d.word(n + d.int(0, 4))],
  'last-readings': (d, n) => [d.ints(n, 0, 99), d.int(2, 4)],
  'longest-lap': (d, n) => [d.ints(n, 30, 150)],
  'thermostat-log': (d, n) => [d.ints(n, -9, 9)],
  'ticket-price': (d) => [d.pick('standard', 'evening', 'premiere'), d.int(4, 30)],
  'total-area': (d, n) => [d.picks(n, 'square', 'triangle', 'frame'), d.ints(n, 1, 6)],
  'tree-height': (d, n) => [d.ints(n, 0, 30)],
  'watch-readings': (d, n) => [d.ints(n, 0, 20), d.int(8, 16)],

  // Concurrency
  'callback-order': (d, n) => [d.picks(n, 'immediate', 'microtask', 'now')],
  'count-vowels': (d, n) => [d.list(min(n, 3), () => d.word(d.int(1, n + 1)))],
  'deposit-all': (d, n) => [d.ints(n, 1, 20)],
  'digit-sums': (d, n) => [d.ints(n, 1, 200)],
  'download-for': (d, n) => [d.int(1, n), d.int(1, n + 2)],
  'fastest-mirror': (d, n) => [d.ints(n, 0, 4)],
  interleave: (d, n) => d.ints(2, ceil(n / 3), n),
  'queue-total': (d, n) => [d.ints(n, 1, 20), d.int(1, 3)],
  'read-until': (d, n) => [d.ints(n, 1, 9), d.int(2 * n, 7 * n)],
  'round-robin': (d, n) => [d.ints(n, 1, 7), d.int(3, 4)],
  'shared-requests': (d, n) => [d.ints(n, 1, 3)],
  'split-maximum': (d, n) => [d.ints(n, 1, 50)],
  'worker-pool': (d, n) => [d.ints(n, 0, 3)],

  // Exceptions
  'apply-batches': (d, n) => [d.int(0, 6), d.list(n, () => d.ints(d.int(1, 2), -7, 5))],
  'cell-text': (d, n) => [d.list(n, () => d.ints(2, 0, 99)), d.int(0, n + 1), d.int(-2, 2)],
  'check-ages': (d, n) => [d.list(n, () => d.pick(d.int(-2, 30), d.int(10, 130)))],
  'fetch-with-retry': (d, n) => [[...d.ints(n - 1, 500, 504), d.pick(200, 403, 503)]],
  'message-sizes': (d, n) => [
    d.list(n, () => d.pick('null', '{}', `[${d.int(0, 9)},]`, `[${d.ints(2, 0, 9).join()}]`)),
  ],
  'open-all': (d, n) => [d.ints(n, 1, 9), d.int(2 * n, 7 * n)],
  'process-jobs': (d, n) => [d.picks(n, 'run', 'run', 'skip', 'skip', 'fail', 'fail', 'stop')],
  'ratio-at': (d, n) => [d.ints(n + 1, 0, 4), d.pick(d.int(0, n), d.int(n, n + 3))],
  'read-records': (d, n) => [d.ints(n + 1, 0, 3)],
  'save-draft': (d) => [d.word(d.int(2, 8)), d.pick('wait', 'background')],
  'stack-machine': (d, n) => [expression(d, n, '++/', 'postfix').slice(d.int(0, 1))],
  'sum-fields': (d, n) => [
    d.list(n, () => d.pick(`${d.int(-9, 99)}`, ` ${d.int(0, 9)}`, '1_0', '2.5', '')),
  ],
  'write-fields': (d, n) => [d.picks(n + 1, 'name', 'name', 'age', 'age', 'seal', 'freeze')],

  // Memory
  'blank-grid': (d, n) => [d.about(2000 * n)],
  'checksum-blocks': (d, n) => [d.about(10 * n), d.about(200_000)],
  'count-large': (d, n) => [d.about(15_000 * n), d.int(50, 250)],
  'doubled-text': (d, n) => [d.word(d.int(3, 8)), 18 + ceil(log2(n))],
  'edit-distance': (d, n) => [d.word(5), d.word(6), d.about(10 * sqrt(n))],
  'frame-brightness': (d, n) => [d.about(4 * n), d.about(300_000)],
  'make-lookups': (d, n) => [d.about(6 * n), d.about(100_000)],
  'median-residue': (d, n) => [d.about(10_000 * n), d.pick(d.int(50, 250), d.int(5000, 9000))],
  'packet-headers': (d, n) => [d.about(8 * n), d.about(250_000)],
  'smallest-suffix': (d, n) => [d.word(6), d.about(300 * sqrt(n))],
  snapshots: (d, n) => [d.about(8 * n), d.about(40_000)],
  spread: (d, n) => [d.about(10_000 * n), d.int(3, 97)],
  'sum-of-squares': (d, n) => [d.about(8000 * n)],

  // Time
  'count-primes': (d, n) => [d.about(300_000 * n)],
  'count-shared': (d, n) => [d.about(1400 * sqrt(n)), d.pick(3, 5, 7)],
  'count-visits': (d, n) => [d.about(5 * n), d.about(600)],
  fibonacci: (d, n) => [d.int(17, 19) + ceil(log2(n))],
  'index-by-name': (d, n) => [d.about(150 * sqrt(n))],
  'is-word-list': (d, n) => [d.int(15, 16) + ceil(log2(n)), d.pick('!', '.', '?', ',', ' b')],
  'join-rows': (d, n) => [d.about(300 * sqrt(n)), d.int(10, 20)],
  'last-digits': (d, n) => [d.pick(3, 7, 11, 13), d.about(40_000 * sqrt(n))],
  'newest-first': (d, n) => [d.about(5000 * sqrt(n))],
  'power-digits': (d, n) => [d.pick(3, 7, 11, 13), d.about(20_000 * sqrt(n))],
  'running-median': (d, n) => [d.about(200 * sqrt(n)), d.int(7, 60)],
  'sort-then-add': (d, n) => [d.about(8000 * n), d.about(3000 * n)],
};
