/** What every language must do, for each pass that it declares. */
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { onePass } from '../../scripts/tools/one-pass';
import { check, type CheckOptions } from '../../src/check/check';
import { withRecording } from '../../src/check/record';
import { KEEP } from '../../src/languages/inputs';
import type { Language } from '../../src/languages/language';
import { PASSES } from '../../src/languages/passes';
import type { Pass } from '../../src/languages/protocol';
import { LANGUAGES } from '../../src/languages/registry';
import { resolveProject, type TargetSpec } from '../../src/languages/target';
import { runPass } from '../../src/observe/pass';
import { dedent, workspace } from '../support/workspace';
import { SAMPLES, type Samples } from './samples';

/** One language's samples, and ways to run them. */
class Subject {
  constructor(
    readonly language: Language,
    readonly samples: Samples,
  ) {}

  lineOf(name: string): number {
    const lines = dedent(this.samples.program).split('\n');
    return lines.findIndex((line) => line.endsWith(`@${name}`)) + 1;
  }

  /** A new copy of the project, with `text` as its target file. */
  spec(entry: Partial<TargetSpec> = {}, text = this.samples.program) {
    const { file, test, runtime } = this.samples;
    const root = workspace({ [file]: text, [test.file]: test.text });
    const runtimes = { [this.language.id]: runtime() };
    return { file: path.join(root, file), root, runtimes, ...entry };
  }

  async trace(entry: Partial<TargetSpec>, options: CheckOptions = {}, text?: string) {
    return (await check(this.spec(entry, text), [], { only: ['trace'], ...options })).actual;
  }
}

type Case = (subject: Subject) => Promise<void>;

const largest = <Line>(lines: Line[], cost: (line: Line) => number): Line =>
  lines.reduce((best, line) => (cost(line) > cost(best) ? line : best));

/** `options` would have the pass repeat so short a call. */
const runsOnce = (
  pass: 'time' | 'memory' | 'resident' | 'profile' | 'allocation',
  options: object,
) => ({
  'with `once`, the set-up and the call run once, and the figure is sent': async (s: Subject) => {
    const spec = s.spec({ setup: 'log("s")', call: 'log("c")' });
    const { sent } = await onePass(spec, pass, options, { once: true });
    expect(readFileSync(path.join(spec.root, 'log.txt'), 'utf8')).toBe('sc');
    expect([sent.done, sent[pass].length > 0]).toEqual([[{ calls: 1 }], true]);
  },
});

const countsRepeats = (pass: 'time' | 'profile', options: object) => ({
  'it says how often it repeated the call': async (s: Subject) => {
    const spec = s.spec({ setup: 'log("s")', call: 'log("c")' });
    const [{ calls }] = (await onePass(spec, pass, options)).sent.done;
    expect(calls).toBeGreaterThan(1);
    expect(readFileSync(path.join(spec.root, 'log.txt'), 'utf8')).toBe('sc'.repeat(calls));
  },
});

const CASES: Record<Pass, Record<string, Case>> = {
  trace: {
    'the example that a model is shown is true': async (s) => {
      const { source, call, trace, value } = s.language.convention.example;
      const actual = await s.trace({ call }, {}, source);
      expect(actual).toMatchObject({ trace: { lines: trace }, outcome: { value } });
    },
    'the text in `overrides` runs in place of the file, with its arguments': async (s) => {
      const spec = s.spec({ call: 'sign(-2)' }, '(');
      const overrides = { [spec.file]: dedent(s.samples.program) };
      const { actual } = await check({ ...spec, overrides }, [], { only: ['trace'] });
      expect(actual.trace!.lines).toEqual([s.lineOf('test'), s.lineOf('negative')]);
      expect(actual.arguments).toEqual([{ name: 'x', value: '-2', cut: false }]);
    },
    'an exception is the outcome, by its class and message': async (s) => {
      const { outcome } = await s.trace({ call: 'fail()' });
      expect(outcome).toEqual({ kind: 'raised', exception: 'Odd', message: 'no' });
    },
    'a crash is the outcome, and keeps its step': async (s) => {
      const actual = await s.trace({ call: 'crash()' });
      expect(actual).toMatchObject({ outcome: { kind: 'crashed' }, trace: { steps: 1 } });
    },
    'an endless loop times out with its first steps, and goes on counting': async (s) => {
      const options = { maxSteps: 3, timeoutSeconds: 1 };
      const { outcome, trace } = await s.trace({ call: 'spin()' }, options);
      const lines = ['loop', 'body', 'loop'].map((name) => s.lineOf(name));
      expect([outcome!.kind, trace]).toMatchObject(['timeout', { lines, truncated: true }]);
      expect(trace!.steps).toBeGreaterThan(100_000);
    },
    'the call reads the given input, and only its own output is kept': async (s) => {
      const { output } = await s.trace({ setup: 'echo()', call: 'echo()', stdin: '' });
      const given = await s.trace({ call: 'echo()', stdin: 'é 2' });
      expect([output!.stdout, given.output!.stdout]).toEqual(['\n', 'é 2\n']);
    },
    'a flood of output is cut': async (s) => {
      const { output } = await s.trace({ call: 'flood()' });
      expect([output!.cut, output!.stdout.slice(0, 3)]).toEqual([true, 'xxx']);
    },
    'a watched pass reports side effects and chance': async (s) => {
      const spec = s.spec({ setup: 'log("s")', call: 'coin()' });
      const { sent } = await onePass(spec, 'trace', { maxSteps: 10 }, { watch: true });
      expect(sent.effect).toEqual([{ kind: 'write', what: 'log.txt' }]);
      expect(sent.chance).toEqual([{ source: 'random', at: [s.samples.file, s.lineOf('draws')] }]);
    },
    "in a test, a function's first call is traced": async (s) => {
      const { trace, outcome } = await s.trace({ test: s.samples.test.id, function: 'sign' });
      expect(trace!.lines).toEqual([s.lineOf('test'), s.lineOf('negative')]);
      expect(outcome).toMatchObject({ kind: 'returned', value: '-1', test: 'passed' });
    },
    'each reason why the call cannot begin has its code': async (s) => {
      const codeOf = (entry: Partial<TargetSpec>, text?: string) =>
        s.trace(entry, {}, text).then(null, (error) => error.code);
      expect({
        unparsedCall: await codeOf({ call: 'sign(' }),
        unknownTest: await codeOf({ test: s.samples.test.unknownId }),
        failingSetup: await codeOf({ setup: 'fail()', call: 'sign(1)' }),
        unparsedFile: await codeOf({ call: '1' }, '('),
        missingImport: await codeOf({ call: '1' }, s.samples.missingImport),
      }).toEqual({
        unparsedCall: 'bad-call',
        unknownTest: 'not-found',
        failingSetup: 'does-not-load',
        unparsedFile: 'does-not-load',
        missingImport: 'does-not-load',
      });
    },
  },

  time: {
    'the call is timed in seconds': async (s) => {
      const result = await onePass(s.spec({ call: 'work()' }), 'time', { budgetSeconds: 0 });
      const [seconds] = result.sent.time.at(-1)!.first;
      expect(seconds).toBeGreaterThan(0.005);
      expect(seconds).toBeLessThan(result.passSeconds);
    },
    ...runsOnce('time', { budgetSeconds: 0.2 }),
    ...countsRepeats('time', { budgetSeconds: 0.2 }),
  },

  memory: {
    'the peak is what the call held': async (s) => {
      const { sent } = await onePass(s.spec({ call: 'hold()' }), 'memory', {
        seconds: null,
        budgetSeconds: 1.5,
      });
      expect(sent.memory.at(-1)!.peakBytes / 20e6).toBeCloseTo(1, 1);
    },
    ...runsOnce('memory', { seconds: null, budgetSeconds: 1.5 }),
  },

  resident: {
    'the samples run from the start of the call to its end, in order': async (s) => {
      const began = Date.now();
      const { sent } = await onePass(s.spec({ call: 'work()' }), 'resident', { peakBytes: 0 });
      const { samples, baseBytes } = sent.resident.at(-1)!;
      const moments = [began, ...samples.map(([moment]) => moment), Date.now()];
      expect(moments).toEqual(moments.toSorted((a, b) => a - b));
      expect(baseBytes).toBeGreaterThan(1e6);
    },
    ...runsOnce('resident', { peakBytes: 0 }),
  },

  profile: {
    'the time goes to the line that computes': async (s) => {
      const { sent } = await onePass(s.spec({ call: 'work()' }), 'profile', { seconds: 0.05 });
      const top = largest(sent.profile.at(-1)!.lines, ({ seconds }) => seconds);
      expect(top).toMatchObject({ file: s.samples.file, line: s.lineOf('hot') });
    },
    ...runsOnce('profile', { seconds: 0.001 }),
    ...countsRepeats('profile', { seconds: 0.001 }),
  },

  allocation: {
    'the bytes go to the line that allocates them': async (s) => {
      const { sent } = await onePass(s.spec({ call: 'hold()' }), 'allocation', {
        seconds: null,
        budgetSeconds: 1.5,
      });
      const { line, bytes } = largest(sent.allocation.at(-1)!.lines, ({ bytes }) => bytes);
      expect([line, bytes / 20e6]).toEqual([s.lineOf('allocates'), expect.closeTo(1, 1)]);
    },
    ...runsOnce('allocation', { seconds: null, budgetSeconds: 1.5 }),
  },

  conditions: {
    'a test is explained by its clause and operands': async (s) => {
      const { conditions } = await s.trace({ call: 'sign(-2)' }, { explain: true });
      expect(conditions).toEqual([{ step: 0, result: true, clause: 'x < 0', values: '-2 < 0' }]);
    },
  },

  checkpoints: {
    "a line's visits in the call are counted, and variables are read before those wanted": async (
      s,
    ) => {
      const names = ['total', 'seen', 'late'];
      const lines = [{ file: s.samples.file, line: s.lineOf('tally'), names, visits: [4, 6, 7] }];
      const spec = s.spec({ setup: 'tally(2)', call: 'tally(5)' });
      const at = (visit: number, text: string) => ({
        visit,
        values: [{ kind: 'scalar', text }, { kind: 'other' }, { kind: 'unbound' }],
      });
      expect((await onePass(spec, 'checkpoints', { lines })).sent.checkpoints).toEqual([
        { lines: [{ visits: 6, taken: [at(4, '3'), at(6, '10')] }] },
      ]);
    },
    "in a test, a function's first step is a visit": async (s) => {
      const lines = [{ file: s.samples.file, line: s.lineOf('test'), names: ['x'], visits: [1] }];
      const spec = s.spec({ test: s.samples.test.id, function: 'sign' });
      expect((await onePass(spec, 'checkpoints', { lines })).sent.checkpoints).toEqual([
        { lines: [{ visits: 1, taken: [{ visit: 1, values: [{ kind: 'scalar', text: '-2' }] }] }] },
      ]);
    },
  },

  values: {
    "the variables are recorded along the trace's steps": async (s) => {
      const spec = s.spec({ call: 'sign(-2)' });
      const run = await withRecording(await check(spec, [], { only: ['trace'] }), spec);
      const { places, changes, names, values } = run.recording!;
      const [step, , name, value] = changes;
      expect(places).toEqual(run.actual.trace!.path.places);
      expect([step, names[name], values[value - 1].text]).toEqual([0, 'x', '-2']);
    },
    'an endless loop is left once the steps wanted are recorded': async (s) => {
      const { ended, sent } = await onePass(s.spec({ call: 'spin()' }), 'values', { steps: 3 });
      expect([ended, sent.values.at(-1)!.recording.places.length]).toEqual(['done', 3]);
    },
  },

  behaviour: {
    'each input gives a trial, and a guarded one may not write': async (s) => {
      const inputs = ['sign(-2)', 'fail()', 'log("c")', 'spin()'].map((call) => ({
        ...{ setup: '', call: `${KEEP}(0, ${call})`, variables: [] },
        ...{ fresh: false, guarded: true, seconds: call === 'spin()' ? 0.1 : 20 },
      }));
      const { file } = s.samples;
      const options = { inputs, observe: [], files: [file], budgetSeconds: 60 };
      const request = { pass: 'behaviour', entry: null, options } as const;
      const { sent } = await runPass(await resolveProject(s.spec()), request, {
        timeoutSeconds: 30,
      });
      expect(sent.trial).toMatchObject([
        { ending: 'returned', lines: { [file]: [s.lineOf('test'), s.lineOf('negative')] } },
        { ending: 'raised', exception: 'Odd' },
        { ending: 'blocked' },
        { ending: 'timeout' },
      ]);
    },
    'with no input, it loads the project and sends its source': async (s) => {
      const options = { inputs: [], observe: [], files: [s.samples.file], budgetSeconds: 0 };
      const request = { pass: 'behaviour', entry: null, options } as const;
      const { sent } = await runPass(await resolveProject(s.spec()), request, {
        timeoutSeconds: 30,
      });
      expect(sent).toMatchObject({ source: [{ file: s.samples.file }], done: [{ calls: 0 }] });
    },
  },

  turns: {
    'each turn is timed, and passed on': async (s) => {
      const spec = s.spec({ setup: 'log("s")', call: 'log("c")' });
      const turnFile = path.join(spec.root, 'turns');
      writeFileSync(turnFile, '');
      const turns = [...(['ready', 'first', 'steady'] as const).entries()];
      const { sent } = await onePass(spec, 'turns', { turnFile, turns, sliceSeconds: 0.002 });
      expect(sent.turn.map(({ mode, seconds }) => seconds > 0 && mode)).toEqual([
        'first',
        'steady',
      ]);
      expect(readFileSync(turnFile)).toHaveLength(3);
      const log = readFileSync(path.join(spec.root, 'log.txt'), 'utf8');
      expect(log).toBe('sc'.repeat(sent.done[0].calls));
    },
  },

  extract: {
    'a test is run, and the function that it reaches is named': async (s) => {
      const { file, id } = s.samples.test;
      const spec = s.spec({ test: id });
      const options = { files: [], skip: [], seconds: 60, stopAtEffect: false };
      const target = { ...spec, file: path.join(spec.root, file) };
      const { sent } = await onePass(target, 'extract', options);
      expect(sent.tested).toMatchObject([{ test: id, passed: true }]);
      expect(sent.reached).toMatchObject([{ file: s.samples.file, function: 'sign', test: id }]);
    },
  },

  debuggee: {
    "the language's debugger stops at the trace's steps": async (s) => {
      const { trace } = await s.trace({ call: 'sign(-2)' }, { recorder: 'dap' });
      const lines = [s.lineOf('test'), s.lineOf('negative')];
      expect(trace).toMatchObject({ recorder: 'dap', lines });
    },
  },
};

test('every pass has cases', () => {
  expect(Object.keys(CASES).sort()).toEqual(Object.keys(PASSES).sort());
});

describe.each(LANGUAGES)('$name', (language) => {
  const samples = SAMPLES[language.id];

  test('it has samples', () => {
    expect(samples, 'Add them to test/languages/samples.ts').toBeDefined();
  });

  describe.each(language.passes)('%s', (pass) => {
    for (const [name, run] of Object.entries(CASES[pass]))
      test.runIf(samples)(name, () => run(new Subject(language, samples!)));
  });
});
