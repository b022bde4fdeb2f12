import { expect, test } from 'vitest';
import { checked, codes, judged, returns } from './support';

const CROSS_CHECKED = { only: ['trace'], crossCheck: true } as const;
const ONCE = { only: ['trace'] } as const;

const PYTHON = {
  'a.py': `
    import datetime, random, time
    def vowels(words):
        n = 0
        for word in set(words):
            if word[0] in 'aeiou':
                n += 1
        return n
    def die():
        sides = 10 ** 9
        return random.randrange(sides)
    def seeded():
        if random.Random(1).random() < 2:
            return 1
        return 0
    def stamped():
        began = time.time()
        if began > 0:
            return 1
        return 0
    def year():
        return datetime.date.today().year
  `,
};
const VOWELS = "vowels(['ash', 'elm', 'oak', 'fir', 'yew', 'box'])";
/** The trace if the set gave the words in this order: `v` begins with a vowel. */
const inOrder = (order: string) => [
  3,
  ...[...order].flatMap((c) => (c === 'v' ? [4, 5, 6] : [4, 5])),
  4,
  7,
];

test.each([CROSS_CHECKED, ONCE])(
  'hash order excuses the path after it alone, with %o',
  async (options) => {
    const run = await checked(PYTHON, VOWELS, options);
    for (const order of ['vvvccc', 'cccvvv']) {
      const { scores, unjudged, judgement } = judged(run, {
        trace: inOrder(order),
        ...returns('3'),
      });
      expect(scores.traceExact).not.toBe(false);
      if (scores.traceExact === null) expect(unjudged?.trace).toContain('hash order');
      expect(judgement?.trace?.divergence).toBeNull();
      expect(scores.outcomeCorrect).toBe(true);
    }
    const early = judged(run, { trace: inOrder('vvvvvv').slice(1) });
    expect(early.scores.traceExact).toBe(false);
    expect(early.judgement?.trace?.lines.map(({ verdict }) => verdict)).toEqual([
      'not-predicted',
      ...Array(4).fill('not-judged'),
    ]);
  },
);

test('a result that hash order does not change is still judged', async () => {
  const run = await checked(PYTHON, VOWELS, CROSS_CHECKED);
  expect(judged(run, returns('4')).scores.outcomeCorrect).toBe(false);
});

test.each([
  [PYTHON, 'die()', [9, 10], CROSS_CHECKED],
  [PYTHON, 'die()', [9, 10], ONCE],
  [
    { 'a.js': 'function die() {\n  const n = 1e9;\n  return Math.random() * n;\n}\n' },
    'die()',
    [2, 3],
    CROSS_CHECKED,
  ],
])(
  'a random result is not judged, but the way to it is (%#)',
  async (files, call, trace, options) => {
    const run = await checked(files, call, options);
    const guess = judged(run, { trace, ...returns('4') });
    expect(guess.scores).toMatchObject({ traceExact: true, outcomeCorrect: null });
    expect(guess.unjudged).toEqual({ outcome: expect.stringContaining('unseeded randomness') });
    const wrong = judged(run, {
      trace: [...trace, trace[0]!],
      outcome: { kind: 'raised', exception: 'E' },
    });
    expect(wrong.scores).toMatchObject({ traceExact: false, outcomeCorrect: false });
  },
);

test('the date is chance too, though it is the same in every run today', async () => {
  const run = await checked(PYTHON, 'year()', CROSS_CHECKED);
  expect(run.actual.outcome).toMatchObject({ value: String(new Date().getFullYear()) });
  expect(judged(run, returns('2024')).unjudged?.outcome).toContain('the clock');
});

test.each([
  ['seeded()', [12, 14]],
  ['stamped()', [16, 17, 19]],
])('a wrong answer to %s does not hide behind chance', async (call, trace) => {
  const run = await checked(PYTHON, call, CROSS_CHECKED);
  const { scores, unjudged } = judged(run, { trace, ...returns('0') });
  expect(scores).toMatchObject({ traceExact: false, outcomeCorrect: false });
  expect([unjudged, codes(run)]).toEqual([{}, []]);
});

const PARTS = {
  'a.py': `
    import random, uuid
    def record():
        total = 2 + 3
        rare = random.random() < 1e-9
        return {"id": str(uuid.uuid4()), "total": total, "rare": rare}
    def words():
        s = {"a", "b", "c", "d"}
        return list(s)
    def die():
        return random.randrange(10 ** 9)
    def branch():
        if random.random() < 1e-9:
            return None
        return random.random()
    def picked():
        return random.random() if random.random() > 1e-9 else None
  `,
};
const STAMPED = { 'a.js': 'function f() {\n  return { at: Date.now(), total: 2 + 3 };\n}\n' };

test.each([
  [
    'record()',
    PARTS,
    ["{'id': 'x', 'total': 9, 'rare': False}", "{'id': 'x', 'total': 5}", '5'],
    ["{'id': 'x', 'total': 5, 'rare': False}", "{'id': 'x', 'total': 5, 'rare': True}"],
  ],
  ['f()', STAMPED, ['{at: 1, total: 9}'], ['{at: 1, total: 5}', '{"total": 5, "at": 1}']],
  ['words()', PARTS, ["['x']"], ["['d', 'a', 'c', 'b']"]],
  ['die()', PARTS, ["'banana'"], ['4', '4.0']],
  ['branch()', PARTS, [], ['None']],
  ['picked()', PARTS, [], ['None']],
])('only a result of %s that chance cannot give is wrong', async (call, files, wrong, possible) => {
  const run = await checked(files, call, CROSS_CHECKED);
  const score = (value: string) => judged(run, returns(value)).scores.outcomeCorrect;
  expect(wrong.map(score)).toEqual(wrong.map(() => false));
  expect(possible.map(score)).toEqual(possible.map(() => null));
});
