import { Session } from 'node:inspector/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockCounts } from '../../scripts/trust/javascript-coverage';
import { plain, traced, VARIANTS } from './in-process';

/** Random programs that always end, with one statement on each line. */
function programs({ throws }: { throws: boolean }): fc.Arbitrary<string[]> {
  const condition = fc.constantFrom(
    'n % 2',
    'n % 3 === 0',
    'n > 9 && odd(n)',
    '!(n & 4) || n < 0',
    'true',
  );
  const block = (depth: number, loops: number): fc.Arbitrary<string[]> =>
    fc.array(statement(depth, loops), { minLength: 1, maxLength: 3 }).map((parts) => parts.flat());

  function statement(depth: number, loops: number): fc.Arbitrary<string[]> {
    const jumps = Array.from({ length: loops }, (_, at) => [
      `break l${at};`,
      `continue l${at};`,
    ]).flat();
    const exits = [
      'return n;',
      ...jumps,
      ...(loops ? ['break;', 'continue;'] : []),
      ...(throws ? ['throw n;'] : []),
    ];
    const simple = fc.oneof(
      fc
        .constantFrom(
          'n += 1;',
          'n = (n * 7) % 31;',
          'log.push(odd(n));',
          'n += [...pair(n)].length;',
        )
        .map((line) => [line]),
      fc.tuple(condition, fc.constantFrom(...exits)).map(([when, exit]) => [`if (${when})`, exit]),
    );
    if (depth === 0) return simple;
    const [inner, body, apart] = [
      block(depth - 1, loops),
      block(depth - 1, loops + 1),
      block(depth - 1, 0),
    ];
    const [label, i] = [`l${loops}:`, `i${depth}`];
    const header = fc.constantFrom(
      `${label} for (let ${i} = 0; ${i} < 2; ${i}++) {`,
      `${label} for (const ${i} of pair(n)) {`,
      `${label} for (const ${i} in 'ab') {`,
      `${label} while (fuel-- > 0) {`,
    );
    return fc.oneof(
      simple,
      fc.tuple(header, body).map(([head, lines]) => [head, ...lines, '}']),
      body.map((lines) => [`${label} do {`, ...lines, '} while (fuel-- > 0);']),
      fc
        .tuple(condition, inner, condition, inner, inner)
        .map(([a, first, b, second, third]) => [
          `if (${a}) {`,
          ...first,
          `} else if (${b}) {`,
          ...second,
          '} else {',
          ...third,
          '}',
        ]),
      fc
        .tuple(inner, inner, inner)
        .map(([a, b, c]) => [
          'switch (n % 3) {',
          'case 0:',
          ...a,
          'default:',
          ...b,
          'break;',
          'case 1:',
          ...c,
          '}',
        ]),
      fc
        .tuple(inner, inner, inner)
        .map(([a, b, c]) => ['try {', ...a, '} catch {', ...b, '} finally {', ...c, '}']),
      apart.map((lines) => ['[1, 2].forEach(() => {', ...lines, '});']),
    );
  }
  const start = [
    'let n = 1, fuel = 4, log = [];',
    'const odd = (x) =>',
    'x % 2;',
    'function* pair(x) {',
    'yield x;',
    'yield x + 1;',
    '}',
    'function f() {',
  ];
  return block(3, 0).map((lines) => [...start, ...lines, '}']);
}

const CALL = '[f(), n, log]';

test("hit counts equal V8's own block counts", async () => {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  let [number, compared] = [0, 0];
  await fc.assert(
    fc.asyncProperty(programs({ throws: false }), async (lines) => {
      const [text, url] = [lines.join('\n'), `generated-${number++}.js`];
      await plain(text, CALL, url);
      const { result } = await session.post('Profiler.takePreciseCoverage');
      const counted = blockCounts(
        text,
        url,
        result.find((script) => script.url === url)!.functions,
      );
      const steps = (await traced(text, CALL)).lines;
      compared += counted.length;
      expect(
        counted.map(({ line }) => ({ line, count: steps.filter((step) => step === line).length })),
      ).toEqual(counted);
    }),
    { numRuns: 60 },
  );
  session.disconnect();
  expect(compared).toBeGreaterThan(1000);
});

test('no variant changes how a program ends, and every frame is closed', () =>
  fc.assert(
    fc.asyncProperty(
      programs({ throws: true }),
      fc.constantFrom(...VARIANTS),
      async (lines, variant) => {
        const text = lines.join('\n');
        expect(await traced(text, CALL, variant)).toMatchObject({
          ending: await plain(text, CALL),
          unbalanced: 0,
        });
      },
    ),
    { numRuns: 80 },
  ));

test('joining lines merges just the consecutive steps of one frame that are not loop tests', () =>
  fc.assert(
    fc.asyncProperty(
      programs({ throws: true }),
      fc.infiniteStream(fc.boolean()),
      async (lines, joins) => {
        // The generator keeps its lines, because a resumed call cannot be told from a new one here.
        const ends = lines.map((_line, at) => (at > 6 && joins.next().value ? ' ' : '\n'));
        const lineAfterJoining = (line: number): number =>
          1 + ends.slice(0, line - 1).filter((end) => end === '\n').length;
        const apart = await traced(lines.join('\n'), CALL);
        const lastOfFrame = new Map<number, number>();
        const expected = apart.lines.flatMap((line, at) => {
          const [frame, now] = [apart.frames[at]!, lineAfterJoining(line)];
          const merges =
            lastOfFrame.get(frame) === now && !/\b(for|while)\b/.test(lines[line - 1]!);
          lastOfFrame.set(frame, now);
          return merges ? [] : now;
        });
        expect(
          (await traced(lines.map((line, at) => line + ends[at]).join(''), CALL)).lines,
        ).toEqual(expected);
      },
    ),
    { numRuns: 80 },
  ));

test("a script's top level takes the steps that a function's body would, in every variant", () =>
  fc.assert(
    fc.asyncProperty(
      programs({ throws: true }),
      fc.constantFrom(...VARIANTS),
      async (lines, variant) => {
        const script = lines.with(lines.indexOf('function f() {'), '').slice(0, -1).join('\n');
        const called = await traced(lines.join('\n'), 'f()');
        const { ending } = called;
        expect(await traced(script, null, variant)).toMatchObject({ ending, unbalanced: 0 });
        expect((await traced(script, null)).lines).toEqual([1, 2, ...called.lines]);
      },
    ),
    { numRuns: 40 },
  ));
