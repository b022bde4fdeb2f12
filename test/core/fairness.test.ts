import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { systemPython } from '../../scripts/tools/python';
import { dedent, workspace } from '../support/workspace';
import { judged, settraceLines, spoiledTraces, traced } from './scoring';

function library(name: string): string {
  const file = execFileSync(systemPython(), ['-c', `import ${name}; print(${name}.__file__)`], {
    encoding: 'utf8',
  });
  return readFileSync(file.trim(), 'utf8');
}

const AWKWARD = dedent(`
  import asyncio, contextlib, functools
  double = lambda x: 2 * x
  @contextlib.contextmanager
  def quiet():
      try:
          yield
      except KeyError:
          pass
  def pairs(xs):
      for x in xs:
          yield (
              x,
              double(x),
          )
  def guarded(x):
      try:
          with quiet():
              if x:
                  return {}[x]
          return 1
      finally:
          x = None
  async def nap(n):
      for i in range(n):
          await asyncio.sleep(0)
      return n
  async def naps():
      return await asyncio.gather(nap(1), nap(2))
  def hook():
      """For subclasses."""
  def main():
      hook()
      later = (a + b for a, b in pairs([1, 2]))
      @functools.lru_cache(
          maxsize=None)
      def inner(n):
          return n
      class Local:
          size = inner(1)
      if (guarded(0) and
              guarded(1)):
          total = sum(later)
      return [
          inner(n)
          for n in range(total)
          if n % 4 == 0
      ], asyncio.run(naps())
`);

test.each([
  ['textwrap', "fill('The quick brown fox -- jumps over a well-known dog.', 12, max_lines=3)"],
  ['textwrap', "indent(dedent('  a\\n    b\\n\\n  c'), '> ')"],
  ['difflib', "list(unified_diff(['a\\n', 'b\\n', 'c\\n'], ['a\\n', 'x\\n', 'c\\n']))"],
  ['difflib', "get_close_matches('appel', ['ape', 'apple', 'peach'])"],
  ['difflib', "list(ndiff(['one\\n', 'three\\n'], ['ore\\n', 'tree\\n']))"],
  ['awkward code', 'main()'],
])("in %s, CPython's own lines for %s are exact, and no spoiled trace is", async (name, call) => {
  const source = name === 'awkward code' ? AWKWARD : library(name);
  const file = path.join(workspace({ 'subject.py': Buffer.from(source) }), 'subject.py');
  const lines = settraceLines(systemPython(), file, '', call);
  const run = await traced(source, call, { scope: 'file', ask: 5000 });
  expect(run.question!.cut).toBe(false);
  expect(judged(run, lines).judgement!.trace!.divergence).toBeNull();

  const spoiled = [...spoiledTraces(run)];
  expect(spoiled.length).toBeGreaterThan(10);
  const sample = spoiled.filter((_, at) => at % Math.ceil(spoiled.length / 150) === 0);
  expect(
    sample.filter(({ trace }) => judged(run, trace).scores.traceExact).map(({ what }) => what),
  ).toEqual([]);

  const short = await traced(source, call, { ask: 30 });
  expect(judged(short, lines).scores.traceExact).toBe(true);
});

test('any list at all gets an alignment that holds each real step once, in order', async () => {
  const run = await traced(AWKWARD, 'main()');
  const truth = run.question!.steps as number[];
  const edit = fc.tuple(
    fc.nat(truth.length),
    fc.nat(3),
    fc.array(fc.integer({ min: -1, max: 50 }), { maxLength: 4 }),
  );
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 6 }), fc.boolean(), (edits, traceCut) => {
      const trace = edits.reduce(
        (list, [at, gone, added]) => list.toSpliced(at, gone, ...added),
        truth,
      );
      const { scores, judgement } = judged(run, { trace, traceCut });
      const { alignment, divergence, lines } = judgement!.trace!;
      expect(alignment.flatMap(({ actual }) => actual ?? [])).toEqual([...truth.keys()]);
      const listed = alignment.flatMap(({ predicted }) => predicted ?? []);
      expect(listed).toEqual([...new Set(listed)].sort((a, b) => a - b));
      expect(scores.traceExact === false).toBe(divergence !== null);
      expect(scores.traceSimilarity).toBeLessThanOrEqual(1);
      if (scores.traceExact === false) expect(scores.traceSimilarity).toBeLessThan(1);
      if (scores.traceExact) expect(lines.every(({ verdict }) => verdict === 'agrees')).toBe(true);
    }),
    { numRuns: 500 },
  );
});
