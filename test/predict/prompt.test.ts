import { describe, expect, it } from 'vitest';
import { nothingMeasured } from '../../src/core/new-run';
import type { Run } from '../../src/core/run';
import { NOT_ASKED } from '../../src/core/vocabulary';
import { LANGUAGES } from '../../src/languages/registry';
import { buildPrompt } from '../../src/predict/prompt';
import { readReply } from '../../src/predict/reply';
import { searchRun, traced } from './sample-run';

const promptOf = (run: Run) => buildPrompt(run, 'direct').text;

describe('a prompt', () => {
  it('has the numbered code, the call, the runtime and the most steps', async () => {
    const run = await searchRun();
    const { text, warnings } = buildPrompt(run, 'direct');
    for (const part of [
      '1| def find(items, wanted):\n2|     for index',
      'find([1, 3], 3)',
      run.runtime.version,
      run.runtime.machine,
      'Stop after 200 steps',
    ]) {
      expect(text).toContain(part);
    }
    expect(text).not.toContain(run.target.root);
    expect(text, 'the arguments only repeat the call').not.toContain('wanted = 3');
    expect(warnings).toEqual([]);
    expect(buildPrompt(run, 'cot').text).toContain('step by step');
  });

  it.each(LANGUAGES)(
    'has a worked $name example that reads as a right answer',
    async (language) => {
      const run = await searchRun();
      const text = promptOf({ ...run, target: { ...run.target, language: language.id } });
      const { trace, value } = language.convention.example;
      expect(readReply(text).predicted).toMatchObject({ trace, outcome: { value } });
    },
  );

  it('is the same for two runs that differ only in steps, results and figures', async () => {
    const files = {
      'main.py': `
        import os, a, b
        def go():
            if os.environ.get("FORETRACE_TEST_FLIP"):
                return [a.f(), b.f(), a.f()]
            print(b.f() / a.f())
      `,
      'a.py': 'def f():\n    return 0\n',
      'b.py': 'def f():\n    return 1\n',
    };
    const one = await traced(files, { call: 'go()' });
    process.env.FORETRACE_TEST_FLIP = '1';
    const other = await traced(files, { call: 'go()' }, { explain: true });
    delete process.env.FORETRACE_TEST_FLIP;
    expect([one.actual.outcome?.kind, other.actual.outcome?.kind]).toEqual(['raised', 'returned']);
    expect(one.question!.steps).not.toEqual(other.question!.steps);
    expect(promptOf(one)).toBe(promptOf(other));
    expect(promptOf(one)).toContain('"path:line"');
  });

  it('is the same with all that was measured taken away', async () => {
    const run = await searchRun();
    const blank = { steps: [], cut: true, scopeSteps: 0, pathIndexes: [], threads: [[1]] };
    const { arguments: given, notMeasured } = run.actual;
    const actual = { ...nothingMeasured(), arguments: given, notMeasured };
    expect(promptOf({ ...run, actual, question: { ...run.question!, ...blank } })).toBe(
      promptOf(run),
    );
  });

  it('asks for what the user wants measured, even if that then fails', async () => {
    const run = await searchRun();
    const fieldsWith = (notMeasured: Run['actual']['notMeasured'], question = run.question) =>
      [
        ...promptOf({ ...run, question, actual: { ...run.actual, notMeasured } }).matchAll(
          /^- "(\w+)"/gm,
        ),
      ].map(([, field]) => field);
    const all = fieldsWith({});
    expect(all).toEqual(expect.arrayContaining(['trace', 'peakBytes', 'seconds', 'allocLines']));
    expect(fieldsWith({ time: 'it took too long', profile: 'too short' })).toEqual(all);
    expect(fieldsWith({ memory: NOT_ASKED })).toEqual(all.filter((each) => each !== 'peakBytes'));
    expect(fieldsWith({ memory: NOT_ASKED, profile: NOT_ASKED }, null)).toEqual([
      'outcome',
      'seconds',
      'confidence',
    ]);
  });

  it('has only the rules that bear on its code', async () => {
    const text = promptOf(await searchRun());
    expect(text).toContain("A loop's header");
    expect(text).not.toMatch(/`except`|await`|`finally|Comprehensions|thread alone|calling thread/);
  });

  it('has no example beside much code', async () => {
    const code = { 'm.py': `def f():\n${'    x = "padding padding padding"\n'.repeat(200)}` };
    const text = promptOf(await traced(code, { call: 'f()' }));
    expect(text).toContain('A step is a statement starting');
    expect(text).not.toContain('An example');
  });

  it('names the scope, and keeps code with a fence in it fenced', async () => {
    const code = { 'm.py': 'def f():\n    return g("```")\ndef g(s):\n    return s\n' };
    const text = promptOf(await traced(code, { call: 'f()' }, { scope: 'function', ask: 7 }));
    expect(text).toMatch(/only the steps in the text of f,.* Stop after 7 /);
    expect(text).toContain('m.py:\n````\n1| def f():');
  });

  it('says when an input was cut, to the model and to the user', async () => {
    const setup = `s = "${'x'.repeat(9000)}"`;
    const run = await traced({ 'm.py': 'def f(s):\n    return 1\n' }, { setup, call: 'f(s)' });
    const { text, warnings } = buildPrompt(run, 'direct');
    expect(text).toMatch(/\(the rest is cut\)[^]*s = 'x+.*\(cut\)/);
    expect(warnings).toEqual([
      'The prompt had to cut the set-up and the value of s, so the model could not have known all of the input.',
    ]);
  });

  it("for a debugger's stops, in any language, asks only for the trace from the paused line", async () => {
    const run = await searchRun();
    const text = promptOf({
      ...run,
      target: { ...run.target, language: 'go', call: null },
      actual: {
        ...run.actual,
        trace: { ...run.actual.trace!, recorder: 'debugger', lines: [3, 4] },
      },
    });
    expect(text).toMatch(/this go code[^]*debugger's own stops[^]*before line 3 of[^]*wanted = 3/);
    expect(text).toContain('only the stops in this call of find');
    expect(text).not.toMatch(/outcome|peakBytes|An example/);
  });
});
