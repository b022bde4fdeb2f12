import { expect, test } from 'vitest';
import type { Recording } from '../../src/core/recording';
import { onePass } from '../../scripts/tools/one-pass';
import { interpreter, project, VERSIONS } from './calls';

async function record(source: string, call: string, steps: number, version?: string) {
  const runtimes = { python: interpreter(version) };
  const target = { file: project(source).file, call, runtimes };
  const result = await onePass(target, 'values', { steps });
  return { ...result.sent.values.at(-1)!.recording, outcome: result.outcome };
}

/** A frame's variables just before a step, as `name=text`. */
function variables(recording: Recording, step: number, frame = recording.stepFrames[step]) {
  const { changes, names, values } = recording;
  const found = new Map<string, string | undefined>();
  for (let at = 0; changes[at] <= step; at += 4) {
    if (changes[at + 1] === frame)
      found.set(names[changes[at + 2]], values[changes[at + 3] - 1]?.text);
  }
  return [...found].flatMap(([name, text]) => (text ? `${name}=${text}` : [])).join(' ');
}

test.each(VERSIONS)('a change in place is seen, by callers too, on %s', async (version) => {
  const source = `
    def main():
        grid = {'rows': [[1]]}
        grow(grid['rows'][0])
        del grid
        print('done')
    def grow(row):
        row.append(2)
        return row`;
  const recording = await record(source, 'main()', 6, version);
  expect(recording.places).toEqual([2, 3, 7, 8, 4, 5]);
  expect(recording.places.map((_, step) => variables(recording, step))).toEqual([
    '',
    "grid={'rows': [[1]]}",
    'row=[1]',
    'row=[1, 2]',
    "grid={'rows': [[1, 2]]}",
    '',
  ]);
  expect(variables(recording, 3, 0)).toBe("grid={'rows': [[1, 2]]}");
  expect(recording.frames[1]).toEqual({ name: 'grow', caller: 0, calledFrom: 3 });
  expect(recording.output).toEqual([{ step: 6, stream: 'stdout', text: 'done\n' }]);
});

test.each(VERSIONS)(
  'recording keeps no object alive, and runs no getter, on %s',
  async (version) => {
    const source = `
    log = []
    class Tracked:
        __slots__ = ('me', 'size')
        def __del__(self): log.append('gone')
        def __getattr__(self, name): log.append(name)
        def __repr__(self): log.append('repr')
    def main():
        item = Tracked(); item.size = 1
        shown = [item]
        del item, shown; log.append('after')
        return log`;
    const recording = await record(source, 'main()', 100, version);
    expect(recording.outcome).toMatchObject({ value: "['gone', 'after']" });
    expect(variables(recording, 2)).toBe('item=Tracked(size=1) shown=[Tracked(size=1)]');
  },
);

test('large, deep and circular values are bounded', async () => {
  const source = 'def main(many, text, loop):\n    return 1';
  const call = "main(list(range(10**6)), 'x' * 10**6, (a := [], a.append(a))[0])";
  const { values, changes } = await record(source, call, 1);
  const [many, text, loop] = [3, 7, 11].map((at) => values[changes[at] - 1]);
  expect([many.children!.length, many.more, text.text.length]).toEqual([100, 999_900, 1000]);
  expect(loop.text).toBe('[[…]]');
});

test('100,000 steps of a sort stay compact, and an endless loop is left', async () => {
  const source = `
    def main(items):
        while True:
            for at in range(len(items) - 1):
                items[at], items[at + 1] = items[at + 1], items[at] + 1`;
  const recording = await record(source, 'main(list(range(100)))', 100_000);
  expect(recording.places.length).toBe(100_000);
  expect(JSON.stringify(recording).length).toBeLessThan(25_000_000);
  expect(variables(recording, 99_999)).toMatch(/^items=\[\d+, /);
});
