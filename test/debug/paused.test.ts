import { execFileSync } from 'node:child_process';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { compileForDebugging, gdbPath } from '../../scripts/tools/gdb';
import { devPython } from '../../scripts/tools/python';
import { judge } from '../../src/core/judge';
import { answerFrom, NOTHING_PREDICTED } from '../../src/core/answer';
import type { Run } from '../../src/core/run';
import { AdapterClient } from '../../src/observe/dap/client';
import { nextEvent, nextHalt, stackOf } from '../../src/observe/dap/link';
import { layoutOutline, shortName } from '../../src/observe/dap/paused/layout';
import { pausedRun } from '../../src/observe/dap/paused/paused-run';
import { stepFrame, type Paused } from '../../src/observe/dap/paused/step-frame';
import { variablesOf } from '../../src/observe/dap/paused/variables';
import { verdictLine } from '../../src/check/report/overlay/lens';
import { SAVED_RUN } from '../../src/check/run-file';
import { parseStored } from '../../src/results/stored';
import { dedent, workspace } from '../support/workspace';
import { COLLATZ } from './collatz';

const OPTIONS = { ask: 200, timeoutSeconds: 60 };

/** gdb, paused at the first of these lines that runs. */
async function gdbAt(...lines: number[]) {
  const file = path.join(workspace({ 'collatz.cpp': COLLATZ }), 'collatz.cpp');
  const program = compileForDebugging(file);
  const command = { command: gdbPath(), args: ['-q', '-nx', '-i', 'dap'], env: {} };
  const link = new AdapterClient(command, { name: 'gdb', patienceSeconds: 60 });
  onTestFinished(() => link.close());
  await link.request('initialize', { adapterID: 'gdb' });
  const breakAt = (...at: number[]) =>
    link.request('setBreakpoints', {
      source: { path: file },
      breakpoints: at.map((line) => ({ line })),
    });
  await breakAt(...lines);
  const halt = nextHalt(link);
  void link.send('launch', { program });
  await link.request('configurationDone');
  await halt;
  const here = async (): Promise<Paused> => ({
    ...{ link, threadId: 1, stack: await stackOf(link, 1) },
    ...{ file: 'collatz.cpp', text: COLLATZ, language: 'cpp' },
  });
  const where = async () => (await stackOf(link, 1)).map(({ name, line }) => `${name}:${line}`);
  return { here, where, breakAt, link };
}

const judged = (run: Run, trace: number[]) =>
  judge(
    run,
    answerFrom({ model: 'm', origin: 'supplied', predicted: { ...NOTHING_PREDICTED, trace } }),
  );
const exact = (run: Run, trace: number[]) => judged(run, trace).scores.traceExact;

describe('a session paused in C++', () => {
  test('is stepped as far as its last step, and notation is forgiven', async () => {
    const gdb = await gdbAt(8);
    await gdb.breakAt();
    const paused = await gdb.here();
    const variables = await variablesOf(paused);
    expect(Object.fromEntries(variables.map(({ name, value }) => [name, value]))).toMatchObject({
      ...{ n: '4', steps: '0', seen: '[7, 8, 9]', range: '{low: 0, high: 9}' },
    });
    const stepped = await stepFrame(paused, OPTIONS);
    const steps = [8, 10, 11, 16, 8, 10, 11, 16, 8, 18];
    expect(stepped).toMatchObject({ steps, whole: true, cause: undefined });
    expect(await gdb.where()).toEqual(['collatz:18', 'main:21']);

    const facts = { root: '/', language: 'cpp', debugger: 'gdb', variables, ask: 200 };
    const run = parseStored(JSON.stringify(pausedRun(stepped, facts)), 'saved', SAVED_RUN);
    expect(run.actual).toMatchObject({ peakBytes: null, hotLines: null, outcome: null });
    expect(exact(run, steps)).toBe(true);
    expect(exact(run, [8, 9, 10, 11, 12, 11, 15, 16, 17, 8, 10, 12, 16, 18, 19])).toBe(true);
    expect(exact(run, [8, 10, 13, 14, 16, 8, 10, 11, 16, 8, 18])).toBe(false);
    expect(exact(run, [8, 10, 11, 16, 8, 18])).toBe(false);
  });

  test('stops at the steps asked, at a breakpoint and on Cancel, and stays paused', async () => {
    const gdb = await gdbAt(6);
    expect(await stepFrame(await gdb.here(), { ...OPTIONS, ask: 3 })).toMatchObject({
      steps: [6, 7, 8],
      whole: false,
    });
    await gdb.breakAt(3);
    expect(await stepFrame(await gdb.here(), OPTIONS)).toMatchObject({
      steps: [8, 10, 11],
      cause: 'The debugger stopped early (breakpoint).',
    });
    await gdb.breakAt(23);
    const halt = nextHalt(gdb.link);
    await gdb.link.request('continue', { threadId: 1 });
    await halt;
    const cancelled = await stepFrame(await gdb.here(), {
      ...OPTIONS,
      signal: AbortSignal.timeout(1500),
    });
    expect(cancelled).toMatchObject({
      steps: [23],
      whole: false,
      cause: 'Stepping was cancelled.',
    });
    expect((await gdb.where()).at(-1)).toBe('main:23');
  });
});

test('a session paused in Python is followed across await, and outlives its exception', async () => {
  const text = dedent(`
    import asyncio
    LIMIT, UNUSED = 3, 4
    async def f(n):
        total = LIMIT
        await asyncio.sleep(0.001)
        if n > 0:
            total += await f(n - 1)
        return total
    def each(xs):
        for x in xs:
            print(x)
    asyncio.run(f(1))
    each([1])
    each(None)
    print('never')
  `);
  const [python, file] = [devPython(), path.join(workspace({ 'a.py': text }), 'a.py')];
  const command = { command: python, args: ['-m', 'debugpy.adapter'], env: {} };
  const link = new AdapterClient(command, { name: 'debugpy', patienceSeconds: 60 });
  onTestFinished(() => link.close());
  await link.request('initialize', { adapterID: 'debugpy', supportsVariableType: true });
  const ready = nextEvent(link, 'initialized');
  void link.send('launch', { program: file, python, console: 'internalConsole' });
  await ready;
  const breakAt = (...lines: number[]) =>
    link.request('setBreakpoints', {
      source: { path: file },
      breakpoints: lines.map((line) => ({ line })),
    });
  const runTo = async (line: number, request: string): Promise<Paused> => {
    await breakAt(line);
    const halt = nextHalt(link);
    await link.request(request, { threadId: 1 });
    await halt;
    await breakAt();
    const exceptions = { offered: ['uncaught'], chosen: { filters: [] } };
    const stack = await stackOf(link, 1);
    return { link, exceptions, threadId: 1, stack, file: 'a.py', text, language: 'python' };
  };

  const inF = await runTo(4, 'configurationDone');
  expect((await variablesOf(inF)).map(({ name }) => name)).toEqual(['n', 'LIMIT']);
  expect(await stepFrame(inF, OPTIONS)).toMatchObject({ steps: [4, 5, 6, 7, 8], whole: true });
  // Its caller has more to do, so it may run off its end.
  const inEach = await runTo(10, 'continue');
  expect(await stepFrame(inEach, OPTIONS)).toMatchObject({ steps: [10, 11, 10], whole: true });
  const atTop = { ...inEach, stack: await stackOf(link, 1) };
  expect(await stepFrame(atTop, OPTIONS)).toMatchObject({
    whole: false,
    cause: 'The debugger stopped early (exception).',
  });
  expect((await stackOf(link, 1))[0]).toMatchObject({ name: 'each', line: 10 });
});

describe('with a scripted debugger', () => {
  /** Stops on each line in turn, and then ends. */
  function scripted(text: string, language: string, name: string, lines: number[]): Paused {
    const listeners = new Set<Parameters<Paused['link']['onEvent']>[0]>();
    const stack = () => [{ id: 1, name, line: lines[0]!, column: 1 }];
    const link: Paused['link'] = {
      onEvent: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
      async request<Body>(command: string) {
        if (command === 'next') lines.shift();
        const event = { seq: 0, type: 'event', event: lines.length ? 'stopped' : 'terminated' };
        if (command === 'next')
          [...listeners].forEach((tell) => tell({ ...event, body: { reason: 'step' } }));
        return { stackFrames: stack() } as Body;
      },
    };
    return { link, threadId: 1, stack: stack(), file: 'a', text, language };
  }

  test.each([
    ['python', 'f', 'def f():\n    g()\n    yield 1\n    g()\n', [2, 3, 4], [2, 3]],
    ['python', 'f', 'def f():\n    try:\n        g()\n    except E:\n        h()\n', [3], [3]],
    ['python', 'f', 'def f():\n    if a: return\n    g()\n', [2], [2]],
    ['python', '<module>', 'a = 1\nif a:\n    b = 2\n', [1, 2, 3], [1, 2]],
    ['go', 'main.main', 'func main() {\n\tf()\n\tos.Exit(1)\n\tg()\n}\n', [2, 3], [2, 3]],
  ])(
    'the step that could end a %s program is not taken',
    async (language, name, text, lines, steps) => {
      const stepped = await stepFrame(scripted(text, language, name, lines), OPTIONS);
      expect(stepped).toMatchObject({
        steps,
        cause: 'One more step could have ended the program.',
      });
    },
  );

  test.each([
    ['cpp', 'main', 'int main() {\n  f();\n  return 0;\n}\n', [2, 3]],
    ['cpp', 'main', 'int main() {\n  if (a)\n    throw 1;\n  f();\n}\n', [2, 3]],
    ['python', '<module>', 'if a:\n    b = 2\nelse:\n    b = 3\n    c = 4\n', [1, 4, 5]],
    ['python', 'f', 'def f():\n    while True:\n        g()\n        break\n', [3, 4]],
    ['python', 'f', 'def f():\n try:\n  return 1\n finally:\n  g()\n  h()\n k()\n', [3, 5, 6]],
    [
      'javascript',
      'f',
      'function f() {\n try {\n  return 1;\n } finally {\n  g();\n }\n}\n',
      [3, 5],
    ],
    ['python', 'f', 'def f():\n    with a:\n        g()\n', [2, 3, 2]],
  ])('the last step of a %s frame is seen, and not taken', async (language, name, text, steps) => {
    const stepped = await stepFrame(scripted(text, language, name, [...steps]), OPTIONS);
    expect(stepped).toMatchObject({ steps, whole: true, cause: undefined });
  });

  test('no generated Python function is stepped off its end, or called whole too soon', async () => {
    const block = (depth: number, inLoop: boolean): fc.Arbitrary<string> => {
      const simple = fc.constantFrom(
        ...[
          'g()',
          'g()',
          'return 1',
          'return g()',
          'if c(): return',
          'try:\n  raise E\nexcept E:\n  g()',
        ],
        ...(inLoop ? ['break', 'continue'] : []),
      );
      if (depth === 0) return simple;
      const under = (...headers: string[]) =>
        fc
          .tuple(
            ...headers.map((header, at) =>
              block(depth - 1, inLoop || (!at && /^[fw]\w+ [xc]/.test(header))),
            ),
          )
          .map((bodies) =>
            bodies.map((body, at) => `${headers[at]}:\n${body.replace(/^/gm, '  ')}`).join('\n'),
          );
      const statement = fc.oneof(
        simple,
        ...[
          under('if c()'),
          under('if c()', 'elif c()'),
          under('if c()', 'else'),
          under('with n()'),
        ],
        ...[under('for x in "ab"'), under('for x in "ab"', 'else'), under('while c()')],
        ...[under('try', 'except E'), under('try', 'finally')],
      );
      return fc.array(statement, { minLength: 1, maxLength: 2 }).map((all) => all.join('\n'));
    };
    const texts = fc
      .sample(block(2, false), 400)
      .map((body) => `def f():\n${body.replace(/^/gm, '  ')}\n`);
    const tracer = dedent(`
      import contextlib, json, random, sys
      random.seed(1)
      def lines_of(text):
          lines, scope = [], dict(g=int, c=lambda: random.random() < 0.5, n=contextlib.nullcontext, E=KeyError)
          def hook(frame, event, _):
              if event == 'line' and frame.f_code.co_name == 'f': lines.append(frame.f_lineno)
              return hook
          exec(text, scope)
          sys.settrace(hook); scope['f'](); sys.settrace(None)
          return lines
      json.dump([lines_of(text) for text in json.load(sys.stdin)], sys.stdout)
    `);
    const printed = execFileSync(devPython(), ['-W', 'ignore', '-c', tracer], {
      input: JSON.stringify(texts),
    });
    let wholes = 0;
    for (const [at, lines] of (JSON.parse(String(printed)) as number[][]).entries()) {
      const text = texts[at]!;
      const { whole } = await stepFrame(scripted(text, 'python', 'f', lines), OPTIONS);
      expect(lines, text).not.toEqual([]);
      // Leaving a `with` stops on its line again.
      const unseen = lines.slice(1).filter((line) => !/^ *with/.test(text.split('\n')[line - 1]!));
      if (whole) expect(unseen, text).toEqual([]);
      wholes += Number(whole);
    }
    expect(wholes).toBeGreaterThan(texts.length / 4);
  });

  test('steps that were cut short can show a mistake, but never full marks', async () => {
    const text = 'a = 1\nb = 2\nfor x in b:\n    a += x\n';
    const stepped = await stepFrame(scripted(text, 'python', '<module>', [1, 2, 3]), OPTIONS);
    const run = pausedRun(stepped, {
      root: '/',
      language: 'python',
      debugger: 'd',
      variables: [],
      ask: 9,
    });
    expect(judged(run, [1, 2, 3, 4, 3])).toMatchObject({
      scores: { traceExact: null },
      unjudged: { trace: 'stepping stopped after 3 steps, before the end' },
    });
    expect(verdictLine(run, judged(run, [1, 2, 3]))).toMatch(/^[^✓]*not judged[^✓]*$/i);
    expect(exact(run, [1, 3, 4])).toBe(false);
  });

  test('a program that ends by itself keeps its steps', async () => {
    const paused = scripted('int main() {\n  f();\n  g();\n  h();\n}\n', 'c', 'main', [2, 3]);
    expect(await stepFrame(paused, OPTIONS)).toMatchObject({
      steps: [2, 3],
      cause: expect.stringContaining('ended'),
    });
  });
});

describe('the outline from layout', () => {
  const sketch = (text: string, language: string, name: string, line: number) => {
    const { functions, statements } = layoutOutline(dedent(text), language, name, [line]);
    const parts = statements.map(
      (it) => `${it.line}${it.headerEnd > it.line ? `-${it.headerEnd}` : ''} ${it.kind}`,
    );
    return [functions.map((it) => `${it.name} ${it.line}-${it.endLine}`).join(), ...parts];
  };

  test('of Java, with a long signature, a switch and a declaration', () => {
    const text = `
      class A {
        int other() { return 1; }
        int pick(int a,
                 String b) {
          int n;
          switch (a) { // {
            case 1:
              n = b.indexOf("}")
                  + 1;
              break;
          }
          if (a > 1) n = 0;
          else if (a < 0) throw new Error();
          return n;
        }
      }
    `;
    expect(sketch(text, 'java', 'A.pick(int,String)', 10)).toEqual([
      ...['pick 3-15', '8-9 simple', '10 break', '12 if', '13 elif', '14 return'],
    ]);
  });

  test('of Go, paused on its header', () => {
    const text =
      '\nfunc (s *Set) Sum() int {\n\tfor _, v := range s.v {\n\t\tn++\n\t}\n\treturn n\n}\nfunc g() {}';
    expect(sketch(text, 'go', 'main.(*Set).Sum', 1)).toEqual([
      'Sum 1-6',
      '1 simple',
      '2 loop',
      '3 simple',
      '5 return',
    ]);
  });

  test('leaves out a line that the debugger went straight over, but not one that it jumped', () => {
    const text =
      'func f() {\n a := T{\n  x: 1,\n }\n const k = 2\n if a {\n  b++\n }\n switch {\n case a:\n  b++\n case b:\n  c++\n }\n}';
    const { statements } = layoutOutline(text, 'go', 'main.f', [2, 3, 6, 13]);
    expect(statements.map(({ line }) => line)).toEqual([2, 6, 7, 11, 13]);
  });

  test('of Python, where // is code and a docstring is not', () => {
    const text = `
      def f(n):
          """Halves (
      it."""
          with lock:
              n = (n // 2  # )
                   + 1)
          return n
      f(1)
    `;
    expect(sketch(text, 'python', 'f', 5)).toEqual(['f 1-7', '4 simple', '5-6 simple', '7 return']);
  });

  test.each([
    'ns::Parser<std::map<int, int>>::parse(char const*) const',
    'a.out`parse(int)',
    'app.exe!Parser.parse(int n) Line 4',
  ])('names %s parse', (name) => expect(shortName(name)).toBe('parse'));

  test('fits any text, and always has the paused line', () => {
    const piece = fc.constantFrom(
      'f(',
      ')',
      '{',
      '}',
      '\n',
      '\n  ',
      '\n    ',
      'if ',
      'else',
      '"',
      '`',
      '/*',
      '*/',
      'x;',
      ':',
      ',',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40 }), fc.nat(), (pieces, at) => {
        const text = pieces.join('');
        const line = 1 + (at % text.split('\n').length);
        const source = { file: 'a', text, outline: layoutOutline(text, 'c', 'f', [line]) };
        const facts = { root: '/', language: 'c', debugger: 'gdb', variables: [], ask: 9 };
        const run = pausedRun({ source, steps: [line], whole: true }, facts);
        expect(exact(parseStored(JSON.stringify(run), 'saved', SAVED_RUN), [line])).toBe(true);
        expect(run.question?.steps).toEqual([line]);
      }),
      { numRuns: 500 },
    );
  });
});
