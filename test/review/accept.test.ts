import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/core/random';
import { acceptDifferences, acceptedFor } from '../../src/review/behaviour/accepted-file';
import { identify, matcherOf } from '../../src/review/behaviour/identity';
import { ordersOnPurpose } from '../../src/review/behaviour/key-order';
import { reviewSummary } from '../../src/review/report/summary';
import { headline } from '../../src/review/report/words';
import { review } from '../../src/review/review';
import { workspace } from '../support/workspace';
import { reviewOf } from './support';

test('an accepted difference hides no other, and the review then goes on to measure', async () => {
  const text = (field: string, last: number) =>
    `class Row:\n    def __init__(self, n): self.n = n${field}\ndef rows(): return [Row(n) for n in [*range(500), ${last}]]\n`;
  const root = workspace({ 'a.py': text('', 1) });
  const spec = { file: path.join(root, 'a.py'), calls: [{ call: 'rows()' }], searchInputs: 0 };
  const accept = ['Row.cache: added'];
  const newText = text('; self.cache = None', 2);

  const first = await review({ ...spec, newText, accept: [...accept, 'mistyped'] }, { only: [] });
  const id = 'rows: result[500].n: 1 -> 2 for rows()';
  expect(first.behaviour.finding?.differences).toMatchObject([{ id, pattern: 'rows: result*' }]);
  expect(reviewSummary(first)).toContain(`--accept '${id}'`);
  expect(first.notes.find(({ code }) => code === 'accept-unused')?.text).toContain('mistyped');

  const file = acceptDifferences(first, { reason: 'It was off by one.' });
  acceptDifferences(first);
  expect(JSON.parse(readFileSync(file, 'utf8')).accepted).toEqual([
    { file: 'a.py', difference: id, reason: 'It was off by one.' },
  ]);
  const second = await review({ ...spec, newText, accept }, { only: ['memory'] });
  expect(second.behaviour.finding).toBeNull();
  expect(second.behaviour.accepted?.map(({ by }) => by)).toEqual([...accept, id]);
  expect(second.cases[0].peakBytes.new).toBeGreaterThan(0);
  expect(headline(second)).toContain('; but behaviour changed in 2 accepted ways');
});

test("accepting one line of a script's output shows the next that differs", async () => {
  const { behaviour } = await reviewOf('py', 'print("a\\nb")', 'print("x\\ny")', {
    script: true,
    accept: ['old.py: stdout, line 1: "a" -> "x"'],
  });
  expect(behaviour.finding?.differences[0].id).toBe('old.py: stdout, line 2: "b" -> "y"');
});

test('an identity accepts itself and no other, whatever its texts hold', () => {
  const random = seededRandom(Number(process.env.FORETRACE_SEED ?? 1));
  const PIECES = ['*', '\\', '.', '[', '(', '$', '\n', ' ', 'a', 'é', 'x'.repeat(70)];
  const text = (): string =>
    Array.from({ length: 3 }, () => PIECES[Math.floor(random() * PIECES.length)]).join('');
  const olds = [...new Set(Array.from({ length: 80 }, text))];
  const named = olds.map((old) =>
    identify({ scope: 'input', root: 'result', place: 'result', how: [old, '0'] }, 'f', {
      setup: '',
      call: 'f([0] * 2)',
    }),
  );
  for (const { id, pattern } of named) {
    expect(id).toMatch(/^.{1,200}$/);
    expect(named.map((one) => one.id!).filter(matcherOf(id!))).toEqual([id]);
    expect(matcherOf(pattern!)(id!)).toBe(true);
  }
});

const FILE = readFileSync(path.join(__dirname, '../fixtures/formats/accepted-1.json'), 'utf8');

test.each([
  ['as it was written', FILE],
  ['with a BOM and CRLF', `\uFEFF${FILE.replaceAll('\n', '\r\n')}`],
  ['with Windows paths', FILE.replace('classes/', '.\\\\classes\\\\')],
])('the committed file gives the entries for one file, %s', (_, content) => {
  const root = workspace({ '.foretrace/accepted.json': content });
  const counts = ['classes/range.js', 'other.js'].map((file) => acceptedFor(root, file).length);
  expect(counts).toEqual([2, 1]);
});

test.each([
  ['{"format": 1, "accepted": [],}', /no trailing comma/],
  ['{"format": 1, "accepted": [{"id": "a"}]}', /each entry has a "difference"/],
  ['{"format": 2}', /Update Foretrace/],
])('the committed file %s is refused', (content, said) => {
  expect(() => acceptedFor(workspace({ '.foretrace/accepted.json': content }), 'a')).toThrow(said);
});

test.each([
  [true, 'return dict(sorted(counts.items(), key=lambda kv: -kv[1]))'],
  [true, 'return {k: d[k]\n        for k in sorted(d)}'],
  [true, 'return dict(Counter(words).most_common(3))'],
  [true, 'return dict.fromkeys(sorted(words))'],
  [true, 'pairs = list(d.items())\npairs.sort()\nreturn dict(pairs)'],
  [true, 'names = sorted(d)\nfor at, name in enumerate(names): out[name] = at'],
  [true, '"""Counts, in first-seen order."""'],
  [true, 'return new Map([...counts].sort((a, b) => b[1] - a[1]));'],
  [true, 'return Object.fromEntries(\n  Object.entries(o)\n    .sort(byValue),\n);'],
  [true, 'Object.keys(o).sort().forEach((key) => { out[key] = o[key]; });'],
  [false, 'return {k: sorted(v) for k, v in groups.items()}'],
  [false, 'return dict((k, sorted(v)) for k, v in groups.items())'],
  [
    false,
    'for w in words:\n    key = tuple(sorted(w))\n    if key in groups: groups[key].append(w)',
  ],
  [false, 'for order in orders: out[order.id] = "dict(sorted(x))"  # in order to count'],
  [false, 'return Object.fromEntries(pairs.map(([k, v]) => [k, v.sort()]));'],
])('it is %s that this orders keys on purpose: %j', (wanted, text) => {
  expect(ordersOnPurpose(text)).toBe(wanted);
});
