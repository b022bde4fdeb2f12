/** Counts and checkpoints on real runs, in both languages. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { judgeTruth, trueReply } from '../../src/bench/true-answer';
import { withRecording } from '../../src/check/record';
import { summaryLine } from '../../src/check/report/summary';
import { judge } from '../../src/core/judge';
import { seededRandom } from '../../src/core/random';
import { Run } from '../../src/core/run';
import { suppliedAsker } from '../../src/predict/asker';
import { predict } from '../../src/predict/predict';
import { buildPrompt } from '../../src/predict/prompt';
import { checked, judged, runtimes } from './support';

const TWO_RUNS = { only: ['trace'], checkpoints: true } as const;
const random = seededRandom(Number(process.env.FORETRACE_SEED ?? 1));
const between = (low: number, high: number): number => low + Math.floor(random() * (high - low));

const PROGRAMS: Record<string, [source: string, names: string[]]> = {
  'nested.py': [
    `
    def main(n, k):
        total, best = 0, -1
        for row in range(n):
            for x in digits(row * k):
                try:
                    if x == 3:
                        continue
                    if x == 7:
                        break
                finally:
                    total += 1
                best = max(best, (total *
                                  x) % 11)
            else:
                total -= 2
        return total
    def digits(n):
        while n:
            yield n % 10
            n //= 10
    `,
    ['total', 'best', 'row'],
  ],
  'recursive.py': [
    `
    def main(n, k):
        return walk(n % 4 + 8, k, 'a')
    def walk(depth, k, tag):
        if depth <= 0:
            return 1
        return walk(depth - 1, k, tag + 'l') + walk(depth - 2, k, 'r')
    `,
    ['depth', 'tag'],
  ],
  'waits.py': [
    `
    async def items(n):
        for i in range(n): yield i
    async def main(n, k):
        level = 0.5
        async for item in items(n):
            if item % 3: continue
            level = level * 0.9 + item / k
        left = n
        while left > 0: left -= 3
        return level
    `,
    ['level', 'left'],
  ],
  'nested.js': [
    `
    function main(n, k) {
      let total = 0, odd = false;
      rows: for (let row = 0; row < n; row++) {
        for (const x of [row % k, 2, row % 5]) {
          const inner = x * row;
          if (inner % 7 === 0) continue rows;
          if (inner % 5 === 0) continue;
          total += inner;
          odd = total % 2 === 1;
        }
      }
      return total;
    }
    `,
    ['total', 'odd', 'row'],
  ],
  'recursive.ts': [
    `
    export const main = (n: number, k: number): number => walk((n % 4) + 9, k);
    const walk = (depth: number, k: number): number => depth < 2 ? k : walk(depth - 1, k) + walk(depth - 2, k);
    `,
    ['depth'],
  ],
  'tested-last.js': [
    `
    function main(n, k) {
      let hash = 1n;
      do {
        hash = (hash * 31n + BigInt(k)) % 1009n;
      } while (--n > 0);
      for (;;) {
        if (++k > 40) break;
      }
      return hash;
    }
    `,
    ['hash', 'n', 'k'],
  ],
};

/** What the debugger's recording has for a variable just before a step. */
function recorded({ recording }: Run, step: number, name: string): string {
  const { changes, names, values, stepFrames } = recording!;
  let found = 0;
  for (let at = 0; at < changes.length && changes[at] <= step; at += 4) {
    if (changes[at + 1] === stepFrames[step] && names[changes[at + 2]] === name)
      found = changes[at + 3];
  }
  return values[found - 1].text;
}

test.each(Object.entries(PROGRAMS))(
  'in %s, the true answer is right, and none with one count or value changed',
  async (file, [source, names]) => {
    const call = `main(${between(120, 400)}, ${between(3, 19)})`;
    const first = await checked({ [file]: source }, call, { ...TWO_RUNS, scope: 'file' });
    const spec = { file: path.join(first.target.root, file), call, runtimes };
    const run = Run.parse(JSON.parse(JSON.stringify(await withRecording(first, spec))));
    const asked = run.question!.checkpoints!;
    expect(new Set(asked.map(({ name }) => name))).toEqual(new Set(names));

    const measured = run.actual.checkpoints!;
    expect(measured.filter(({ state }) => state === 'unread')).toEqual([]);
    measured.forEach(({ value, step }, at) => {
      if (step === null) return;
      expect(run.actual.trace!.path.places[step]).toBe(asked[at].line);
      expect(value).toBe(recorded(run, step, asked[at].name));
    });

    const truth = trueReply(run);
    const right = judge(run, await predict(suppliedAsker(JSON.stringify(truth), 'a'), run));
    expect(right.scores).toMatchObject({
      countsExact: true,
      countsLogError: 0,
      checkpointsRight: 1,
    });
    expect([right.unjudged, right.judgement!.contradictions]).toEqual([{}, undefined]);
    expect(summaryLine(run, right)).toContain('✓ Right: counts, checkpoints');

    const shown = { shown: right.shown };
    for (const [line, count] of Object.entries(truth.counts!)) {
      const counts = {
        ...truth.counts,
        [line]: count + between(1, 9) * 2 + count * 2 * between(0, 2),
      };
      const wrong = judge(run, { ...judgeTruth(run, { counts }), ...shown });
      expect(wrong.scores.countsExact).toBe(false);
      expect(
        wrong.judgement!.counts.lines.filter(({ verdict }) => verdict !== 'right'),
      ).toMatchObject([{ line: Number(line) }]);
    }
    for (const [id, value] of Object.entries(truth.checkpoints!)) {
      for (const other of value === null ? ['0'] : [null, '-123.25']) {
        const checkpoints = { ...truth.checkpoints, [id]: other };
        const { scores } = judge(run, { ...judgeTruth(run, { checkpoints }), ...shown });
        expect(scores.checkpointsRight).toBeLessThan(1);
        expect(scores.checkpointsRight).toBeGreaterThan(0);
      }
    }
  },
);

const SUM = `
  import random
  def main(n, mark=None):
      if mark:
          open('log.txt', 'a').write(mark)
      total = 0
      for i in range(n):
          total += i
      return total
`;

test('a short call and a long one are asked the same, and a single run leaves the values unmeasured', async () => {
  const [short, long] = await Promise.all(
    ['main(2)', 'main(5000)'].map((call) =>
      checked({ 'a.py': SUM }, call, { only: ['trace'], scope: 'file' }),
    ),
  );
  const asked = (run: Run) =>
    buildPrompt(run, 'direct').text.replace(/^[^]*## Your answer|Now predict.*/g, '');
  expect(asked(short)).toBe(asked(long));
  expect(asked(short)).toMatch(/"counts"[^]*`total` at line 6[^]*"confidence"/);
  const prediction = judged(long, { checkpoints: { a: '36' } });
  expect(summaryLine(long, prediction)).toBe('checkpoints not measured');
  expect(prediction.scores.checkpointsRight).toBeNull();
});

test('the run that records checkpoints needs consent, and is counted in the question', async () => {
  const asked: number[] = [];
  const run = await checked({ 'a.py': SUM }, 'main(20, "x")', {
    ...TWO_RUNS,
    confirmRepeat: (_, mostRuns) => Promise.resolve(asked.push(mostRuns) < 0),
  });
  expect([asked, readFileSync(path.join(run.target.root, 'log.txt'), 'utf8')]).toEqual([[1], 'x']);
  expect(judged(run, { checkpoints: { a: '36' } }).unjudged?.checkpoints).toContain('side effects');
});

test("reading a variable runs none of the program's code, and an object is not judged", async () => {
  const source = `
    class Loud(int):
        def __repr__(self): raise SystemExit
        def __add__(self, other): return Loud(int(self) + other) if self < 50 else Box()
    class Box:
        def __add__(self, other): return self
        def __repr__(self): raise SystemExit
    def main(total):
        for i in range(200):
            total += 1
        return 1
  `;
  const run = await checked({ 'a.py': source }, 'main(Loud(0))', TWO_RUNS);
  expect(run.actual.checkpoints!.map(({ value, state }) => value ?? state)).toEqual([
    '9',
    'unread',
    'unreached',
    'unreached',
    'unread',
  ]);
  expect(judged(run, { checkpoints: { a: '9', b: '99' } }).scores.checkpointsRight).toBe(1);
});

test.each([
  [
    'a.py',
    `
    class Reader:
        def __init__(self): self.at = 0
        def advance(self): self.at += 2
        @property
        def level(self): return 0
        @level.setter
        def level(self, value): pass
        def read(self):
            for _ in range(20):
                self.advance()
                self.level += 1
    def main(): Reader().read()
    `,
  ],
  [
    'a.js',
    `
    class Reader {
      at = 0;
      advance() { this.at += 2; }
      get level() { return 0; }
      set level(value) {}
      read() {
        for (const _ of Array(20)) {
          this.advance();
          this.level += 1;
        }
      }
    }
    function main() { new Reader().read(); }
    `,
  ],
])(
  'in %s, a field is read from code that the target calls, but not through a getter',
  async (file, source) => {
    const { question, actual } = await checked({ [file]: source }, 'main()', TWO_RUNS);
    const last = question!.checkpoints!.flatMap(({ name, visit }, at) =>
      visit === 'last' ? [[name.split('.')[1], actual.checkpoints![at].value]] : [],
    );
    expect(Object.fromEntries(last)).toEqual({ at: '40', level: null });
  },
);

describe('chance that comes in after the steps asked', () => {
  test('excuses the counts and values that it decides, and no others', async () => {
    const source = `
      import random
      def main():
          steady = lucky = 0
          for i in range(2000):
              steady += i
              if i > 500 and random.random() < 0.5:
                  lucky += random.random()
          return steady
    `;
    const run = await checked({ 'a.py': source }, 'main()', { only: ['trace'], crossCheck: true });
    const { counts, checkpoints } = trueReply(run);
    const idOf = (name: string) =>
      run.question!.checkpoints!.find((each) => each.name === name && each.visit === 1000)!.id;
    const guessed = judged(run, {
      counts: { ...counts, 7: 2 },
      checkpoints: { ...checkpoints, [idOf('lucky')]: '-1' },
    });
    expect(Object.values(guessed.unjudged!)).toEqual(
      Array(2).fill(expect.stringContaining('unseeded randomness')),
    );

    // A machine that is too busy to repeat the call leaves all of them in doubt.
    if (run.actual.chance?.lines)
      expect(judged(run, { counts: { ...counts, 5: 1500 } }).scores.countsExact).toBe(false);
    if (run.actual.checkpoints!.some(({ chance }) => !chance))
      expect(
        judged(run, { checkpoints: { ...checkpoints, [idOf('steady')]: '1' } }).judgement!
          .checkpoints.verdict,
      ).toBe('wrong');
  });
});
