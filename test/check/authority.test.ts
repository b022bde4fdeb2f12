import path from 'node:path';
import { expect, test } from 'vitest';
import { chatServer } from '../support/chat-server';
import { foretrace } from '../support/cli';
import { workspace } from '../support/workspace';
import { checked, codes, judged, returns, runtimes } from './support';

const CROSS_CHECKED = { only: ['trace'], crossCheck: true } as const;

/** Each behaves otherwise in the pass that it names, as code that inspects itself may. */
const IN_PASS = {
  'a.py': `
    import json, os
    def now_in(name):
        with open(os.environ['FORETRACE_PROBE'].split(os.pathsep)[0]) as request:
            return json.load(request)['pass'] == name
    def fails_in(name):
        if now_in(name):
            int('spoiled')
        return sum(range(400_000))
    def spins_in(name):
        while now_in(name):
            pass
        return 7
  `,
};

test('a traced run that ends otherwise loses its trace, and the outcome is the untouched one', async () => {
  const run = await checked(IN_PASS, "fails_in('trace')", { only: ['trace', 'time'] });
  expect(run.actual).toMatchObject({ outcome: { value: '79999800000' }, trace: null });
  expect(run.actual.notMeasured.trace).toContain('raised ValueError');
  expect(run.actual.seconds).toBeGreaterThan(0);
  const right = judged(run, { trace: [6, 8], ...returns('79999800000') });
  expect(right.scores).toMatchObject({ traceExact: null, outcomeCorrect: true });
  expect(right.unjudged).toEqual({ trace: run.actual.notMeasured.trace });
  expect(judged(run, returns('1')).scores.outcomeCorrect).toBe(false);
});

test.each(['memory', 'allocation'] as const)(
  'a %s pass that ends otherwise loses only its own figure',
  async (pass) => {
    const { actual } = await checked(IN_PASS, `fails_in('${pass}')`);
    expect(actual.outcome).toMatchObject({ kind: 'returned' });
    expect(Object.keys(actual.notMeasured)).toEqual([pass]);
    expect(actual.notMeasured[pass]).toContain('raised ValueError');
    expect(pass === 'memory' ? actual.peakBytes : actual.allocLines).toBeNull();
  },
);

test('a tracer that is too slow keeps its steps so far, and is no timeout of the call', async () => {
  const run = await checked(IN_PASS, "spins_in('trace')", { ...CROSS_CHECKED, timeoutSeconds: 1 });
  expect(run.actual).toMatchObject({ outcome: { value: '7' }, trace: { partial: true } });
  expect(run.question).toMatchObject({ cut: true });
  expect(codes(run)).toEqual(['trace-unfinished']);
});

test('a file that only loads untouched still gives its outcome', async () => {
  const files = { 'a.py': `${IN_PASS['a.py']}  fails_in('trace')\n` };
  const run = await checked(files, 'spins_in(0)', CROSS_CHECKED);
  expect(run.actual).toMatchObject({ outcome: { value: '7' }, trace: null });
  expect(run.actual.notMeasured.trace).toContain('does not import');
});

test('a single traced run says that it was not cross-checked, if it looks wrong', async () => {
  const once = async (call: string) => codes(await checked(IN_PASS, call, { only: ['trace'] }));
  expect(await once("fails_in('trace')")).toEqual(['not-cross-checked']);
  expect(await once("fails_in('none')")).toEqual([]);
});

test("the program's own exception is its outcome, and its trace is judged", async () => {
  const run = await checked({ 'a.py': 'def f():\n    return int("x")\n' }, 'f()', CROSS_CHECKED);
  expect(run.actual.outcome).toMatchObject({ exception: 'ValueError' });
  expect(codes(run)).toEqual([]);
  expect(judged(run, { trace: [2] }).scores.traceExact).toBe(true);
});

test.each([
  ['a mistake in the call', ['--call', 'f(nosuch)']],
  ['a function that is never called', ['--call', 'f(1)', '--function', 'g']],
  ['a call with no step', ['--call', 'len([f])']],
  ['a test that never enters the file', ['--test', 'test_a.py::test_other']],
])('no model is asked about %s, and the exit code is 0', async (_, flags) => {
  const server = await chatServer('{"trace": [2]}');
  const root = workspace({
    'a.py': 'def f(x):\n    return x\ndef g():\n    return 1\n',
    'test_a.py': 'def test_other():\n    assert 1\n',
    'reply.txt': '{"trace": [2]}',
  });
  const { code, stdout } = await foretrace([
    ...['check', path.join(root, 'a.py'), ...flags, '--python', runtimes.python, '--json'],
    ...['--model', 'm', '--base-url', server.baseUrl, '--prediction', path.join(root, 'reply.txt')],
    ...['--only', 'trace,time'],
  ]);
  expect([code, server.requests.length]).toEqual([0, 0]);
  const { predictions } = JSON.parse(stdout);
  expect(predictions).toHaveLength(2);
  for (const { unjudged, scores } of predictions) {
    expect(Object.keys(unjudged)).toContain('trace');
    expect(new Set(Object.values(scores))).toEqual(new Set([null]));
  }
});
