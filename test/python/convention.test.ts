import { describe, expect, test } from 'vitest';
import { linesOf, measure, stepsOf, valueOf, VERSIONS } from './calls';

describe.each(VERSIONS)('on %s', (python) => {
  test('definitions are steps, and declarations, strings and lambdas are not', async () => {
    const source = `
      def mark(thing):
          return thing
      def outer():
          """A docstring."""
          global seen
          size: int
          "a bare string"
          ...
          @mark
          @mark
          def inner(): return 1
          class Local:
              "Its docstring."
              size = inner(); more = inner()
          key = lambda n: mark(n)
          import math
          return key(Local.__doc__)`;
    const run = await measure(source, 'outer()', { python });
    expect(linesOf(run)).toEqual([8, 11, 2, 2, 12, 14, 11, 11, 15, 16, 17, 2]);
    expect(valueOf(run)).toBe("'Its docstring.'");
  });

  test('a generator that is thrown into, closed or delegated to keeps its depth', async () => {
    const source = `
      import contextlib
      def leaf():
          try:
              yield 1
          except KeyError:
              yield 2
          finally:
              pass
      def relay():
          yield from leaf()
      @contextlib.contextmanager
      def quiet():
          try: yield
          except ValueError: pass
      def main():
          items = relay(); next(items); items.close()
          items = leaf(); next(items); items.throw(KeyError); del items
          with quiet():
              raise ValueError
          return 1`;
    const { path } = (await measure(source, 'main()', { python })).actual.trace!;
    const steps = path.places.map((line, at) => `${line}@${path.depths[at]}`).join(' ');
    // Python closes the inner generator first, with the outer one still suspended.
    expect(steps).toBe(
      '16@1 10@2 3@3 4@3 5@2 8@2 17@1 3@2 4@2 5@2 6@2 8@2 18@1 13@2 19@1 14@2 20@1',
    );
  });

  test('tasks are recorded in the order in which they ran, and results are awaited', async () => {
    const source = `
      import asyncio
      async def count(n):
          for i in range(n):
              await asyncio.sleep(0)
              yield i
      async def total(n):
          found = []
          async for i in count(n):
              try: continue
              finally: found.append(i)
          return found`;
    const run = await measure(source, 'asyncio.gather(total(1), total(0))', { python });
    expect(linesOf(run)).toEqual([7, 8, 3, 4, 7, 8, 3, 11, 5, 9, 10, 8, 3, 11]);
    expect(run.actual.trace!.path.depths).toEqual([1, 1, 2, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2, 1]);
    expect(valueOf(run)).toBe('[[0], []]');
    expect(valueOf(await measure(source, 'count(3)', { python }))).toBe('[0, 1, 2]');
    expect(valueOf(await measure(source, 'await total(2) + [5]', { python }))).toBe('[0, 1, 5]');
  });

  test('each thread has its own sequence', async () => {
    const source = `
      import threading

      def work(n):
          for i in range(n):
              pass
      def main():
          threads = [threading.Thread(target=work, args=(n,)) for n in (20000, 20001)]
          [thread.start() for thread in threads]
          work(1)
          [thread.join() for thread in threads]`;
    const { trace } = (await measure(source, 'main()', { python })).actual;
    expect(trace!.lines).toEqual([7, 8, 9, 4, 5, 4, 10]);
    const loop = (n: number) => `${'4,5,'.repeat(n)}4`;
    expect(trace!.threads.map(String).sort()).toEqual([loop(20000), loop(20001)]);
  });

  test('the program sees its own names, positions, docstrings and futures', async () => {
    const source = `
      """The module's."""
      from __future__ import annotations
      import sys, traceback
      def look(a: Missing):
          """The function's."""
          b = 1
          try:
              (a +
               b)
          except TypeError as error:
              line = error.__traceback__.tb_lineno
          names = [name for name in globals() if not name.startswith('__')]
          return sorted(locals()), names, line, look.__doc__, __doc__, look.__annotations__`;
    expect(valueOf(await measure(source, 'look(None)', { python }))).toBe(
      `(['a', 'b', 'line', 'names'], ['annotations', 'sys', 'traceback', 'look'], 8, "The function's.", "The module's.", {'a': 'Missing'})`,
    );
  });

  test('recursion goes exactly as deep as in a plain script, in every pass', async () => {
    const source = `
      import sys
      def down(n):
          try:
              return down(n + 1)
          except RecursionError:
              return n
      def both():
          sys.setrecursionlimit(120)
          return down(1), sys.getrecursionlimit()`;
    const options = { python, only: ['trace', 'time'], explain: true, ask: 5000 } as const;
    for (const [call, value] of [
      ['down(1)', '999'],
      ['both()', '(118, 120)'],
    ]) {
      const run = await measure(source, call, options);
      expect([valueOf(run), run.notes]).toEqual([value, []]);
    }
  });
});

test('the set-up and imports take no steps, even during the call', async () => {
  const files = {
    'subject.py': `
      def main():
          import late
          return late.double(2)`,
    'late.py': `
      def double(n):
          return 2 * n
      TABLE = [double(n) for n in range(3)]`,
  };
  const run = await measure(files, 'main()', { setup: 'def unused(): pass\nunused()' });
  expect(stepsOf(run)).toEqual([2, 3, 'late.py:2']);
});

test('each case that is tried is a step, at its keyword', async () => {
  const source = `
    def kind(point):
        match point:
            case (
                0,
                0,
            ):
                return 'origin'
            case (x, _) if x > 5: return 'far'
            case _:
                return 'near'`;
  expect(linesOf(await measure(source, 'kind((1, 1))', { python: '3.15' }))).toEqual([
    2, 3, 8, 9, 10,
  ]);
});

test('the target is the function that the call names, not the first that runs', async () => {
  const source = `
    class Parser:
        def __init__(self, text):
            self.text = text
        def parse(self, *flags, strict=False):
            return self.text`;
  const run = await measure(source, "str(Parser('a').parse(1))");
  expect(run.target.function).toBe('Parser.parse');
  expect(run.actual.arguments!.map(({ name, value }) => `${name}=${value}`)).toEqual([
    "self=Parser(text='a')",
    'flags=(1,)',
    'strict=False',
  ]);
  expect((await measure(source, "Parser('a')")).target.function).toBe('Parser.__init__');
});

test('past the limit, hits go on counting and each scope still has its first steps', async () => {
  const files = {
    'subject.py': `
      import other
      def main():
          other.spin(150_000, len)
          other.spin(150_000, near)
          return 1
      def near(text):
          return 0`,
    'other.py': `
      def spin(n, then):
          for i in range(n):
              then('')`,
  };
  const run = await measure(files, 'main()', { maxSteps: 10 });
  const trace = run.actual.trace!;
  expect(trace).toMatchObject({ steps: 150_003, projectSteps: 750_005, truncated: true });
  expect(trace.lines).toEqual([3, 4, 7, 7, 7, 7, 7, 7, 7, 7]);
  expect([trace.path.places.at(-1), trace.path.depths.at(-1)]).toEqual([5, 1]);
});

test('the outline has every statement, clause and function', async () => {
  const source = `
    @staticmethod
    def shape(
        xs,
    ):  # comment: here
        if (xs and
            len(xs)
        ):
            ys = sorted(xs, key=lambda x: -x)
        elif xs is None: keep = (x for x in xs)
        # else
        else:
            if xs: yield sum(map(lambda x: x, xs))
        try: pass
        except E: pass
        finally:
            def inner(): return [x for x in xs]`;
  const { statements, clauses, functions } = (await measure(source, '1')).sources[0].outline;
  const rows = statements.map((s) =>
    [s.kind, `${s.startLine}-${s.line}-${s.headerEnd}-${s.endLine}`, s.parent, s.arm, s.inline]
      .concat(s.calls, s.suspends ? 'suspends' : [])
      .filter((part) => part != null)
      .join(' '),
  );
  expect(rows).toEqual([
    'definition 1-2-4-16',
    'if 5-5-7-12 len',
    'simple 8-8-8-8 1 now sorted',
    'elif 9-9-9-12 1 else',
    'simple 9-9-9-9 3 later',
    'if 12-12-12-12 3 else',
    'simple 12-12-12-12 5 now sum map suspends',
    'try 13-13-13-16',
    'simple 13-13-13-13 7',
    'except 14-14-14-14 7',
    'simple 14-14-14-14 9',
    'definition 16-16-16-16 7 finally',
    'return 16-16-16-16 now',
  ]);
  expect(clauses).toEqual([
    { kind: 'else', line: 11, endLine: 12 },
    { kind: 'finally', line: 15, endLine: 16 },
  ]);
  expect(functions.map(({ name, parent }) => [name, parent])).toEqual([
    ['shape', null],
    ['shape.inner', 0],
  ]);
});
