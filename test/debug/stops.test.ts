import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { StopReader } from '../../src/observe/dap/stops';
import { check } from '../../src/check/check';
import { workspace } from '../support/workspace';

/** The stops that breakpoints on every line and function would give, with no debugger to wait for. */
const STOPS = `
import json, sys
namespace, stops = {}, []
exec(compile(open(sys.argv[1]).read(), "program", "exec"), namespace)
def trace(frame, event, argument):
    code = frame.f_code
    called = event == "call" and not code.co_flags & 0x2A0 and code.co_flags & 1
    if code.co_filename == "program" and code.co_name[0] != "<" and (event == "line" or called):
        frames = []
        while frame:
            if frame.f_code.co_filename == "program":
                frames.insert(0, {"name": frame.f_code.co_name, "place": frame.f_lineno})
            frame = frame.f_back
        stops.append({"frames": frames, "called": bool(called)})
    return trace
sys.settrace(trace)
namespace["f"]()
sys.settrace(None)
print(json.dumps(stops))
`;

test.each(
  Object.entries({
    'statements over several lines': `
      def g(x): return x
      def f():
          total = (
              g(1) +
              g(2)
          )
          while (
              total > 1
          ):
              total -= g(
                  1)
          return [g(n)
                  for n in range(2)]
    `,
    'coming back to with, finally and class': `
      import contextlib
      def f():
          for n in range(3):
              with contextlib.suppress(KeyError):
                  try:
                      if n == 1:
                          continue
                      {}[n]
                  except ValueError:
                      n = 0
                  finally:
                      n += 1
          @staticmethod
          class Local:
              size = 1
          with contextlib.nullcontext():
              return n
    `,
    'calls in a row, recursion and loops that begin a function': `
      def spin(n):
          while n:
              n -= 1
      def down(n):
          return n and down(n - 1)
      def f():
          list(map(spin, [1, 0, 1]))
          down(2), down(0)
          while True:
              while True:
                  break
              return
    `,
    'generators and tasks': `
      import asyncio
      def numbers(n):
          for i in range(n):
              yield i
      def twice():
          yield from numbers(2)
          yield 5
      async def task(n):
          await asyncio.sleep(0)
          return n
      async def both():
          return await asyncio.gather(task(1), task(2))
      def f():
          for n in twice():
              n += 1
          asyncio.run(both())
    `,
  }),
)('a debugger’s stops give the probe’s steps for %s', async (_, source) => {
  const file = path.join(workspace({ 'a.py': source }), 'a.py');
  const run = await check({ file, call: 'f()' }, [], { only: ['trace'] });
  const stops = JSON.parse(String(execFileSync(run.runtime.executable, ['-c', STOPS, file])));
  const reader = new StopReader(run.sources);
  const steps = (stops as Parameters<StopReader['read']>[0][]).flatMap((stop) => reader.read(stop));
  expect({
    places: steps.map(({ place }) => place),
    depths: steps.map(({ depth }) => depth),
    entries: steps.flatMap(({ entry }, at) => (entry ? at : [])),
  }).toEqual(run.actual.trace!.path);
  expect([...reader.doubtful]).toEqual([]);
});
