import path from 'node:path';
import { expect, test } from 'vitest';
import { onePass } from '../../scripts/tools/one-pass';
import { project, run, runtimes } from './running';

test('each test is explained by the clause that decided it, with the values that the program computed', async () => {
  const source = `
    let calls = 0;
    const ratio = () => ++calls / 5;
    async function f(word, cutoff) {
      if (word && ratio() >= cutoff) return;
      while (!(calls > 1 || word.length < 0)) ratio();
      switch (typeof word) {
        case 'number':
        case 'string':
          if (!(await word)) return;
      }
    }`;
  const { actual, question } = await run({ 'a.js': source }, "f('ab', 0.6)", { explain: true });
  expect(
    actual.conditions!.map(({ step, result, clause, values }) => [
      question!.steps[step],
      result,
      clause,
      values,
    ]),
  ).toEqual([
    [4, false, 'ratio() >= cutoff', '0.2 >= 0.6'],
    [5, true, 'word.length < 0', '2 < 0'],
    [5, false, 'calls > 1', '2 > 1'],
    [7, false, "typeof word === 'number'", "'string' === 'number'"],
    [8, true, "typeof word === 'string'", "'string' === 'string'"],
    [9, false, '!(await word)', "!'ab'"],
  ]);
});

test('the last step that is asked is explained, though its test takes many more', async () => {
  const source =
    'function f() {\n  if (count(1000) > 5) for (;;);\n}\nfunction count(n) {\n  while (n) n--;\n  return n;\n}';
  const { actual } = await run({ 'a.js': source }, 'f()', { explain: true, ask: 1, scope: 'file' });
  expect(actual.conditions).toEqual([
    { step: 0, result: false, clause: 'count(1000) > 5', values: '0 > 5' },
  ]);
});

test("the values pass has each frame's variables as they were before each step", async () => {
  const root = project({
    'a.ts': `
      import { push } from './b';
      let total = 0;
      function f(items: number[]) {
        for (const item of [7]) {
          push(items, item);
        }
        console.log('done');
        const last = { get never() { return total++; } };
        return last;
      }`,
    'b.ts': 'export const push = (to: number[], x: number) => to.push(x);',
  });
  const target = { file: path.join(root, 'a.ts'), call: 'f([1])', runtimes };
  const result = await onePass(target, 'values', { steps: 100 });
  const { files, recording } = result.sent.values.at(-1)!;
  const { changes, names, values } = recording;
  const told = Array.from({ length: changes.length / 4 }, (_, at) =>
    changes.slice(4 * at, 4 * at + 4),
  ).map(
    ([step, frame, name, value]) =>
      `${step} ${recording.frames[frame!]!.name} ${names[name!]}=${values[value! - 1]?.text ?? ''}`,
  );
  expect(files).toEqual(['a.ts', 'b.ts']);
  expect(recording.places).toEqual([4, 5, 10_000_001, 4, 7, 8, 9]);
  expect(recording.frames[2]).toEqual({ name: 'push', caller: 0, calledFrom: 5 });
  expect(told).toEqual([
    '0 f items=[1]',
    '0 f total=0',
    '0  total=0',
    '1 f item=7',
    '2 push to=[1]',
    '2 push x=7',
    '3 f items=[1, 7]',
    '4 f item=',
    '6 f last={never: [Getter]}',
  ]);
  const list = values.find(({ text }) => text === '[1, 7]')!;
  expect(list.children!.map(([name, at]) => [name, values[at]!.text])).toEqual([
    ['0', '1'],
    ['1', '7'],
  ]);
  expect(recording.output).toEqual([{ step: 5, stream: 'stdout', text: 'done\n' }]);
});
