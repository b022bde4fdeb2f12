import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onePass } from '../../scripts/tools/one-pass';
import { interpreter, measure, project, UNTIL_COUNTED, VERSIONS } from './calls';
import { expectedSteps, PRELUDE, programs, write } from './generated-programs';

const COUNT = Number(process.env.FORETRACE_PROGRAMS ?? 80);

/** Many programs in one file and one call, since a process for each would be slow. */
function batch(version: string, count: number) {
  const lines = [...PRELUDE];
  const cases = fc.sample(programs(version !== '3.9'), count).flatMap((program, index) => {
    const from = lines.length;
    write(program, `p${index}`, lines);
    const steps = expectedSteps(program);
    const call = `play(p${index}_main, [${program.flips.map(Number)}])`;
    const listing = lines.slice(from).map((line, at) => `${from + at + 1} ${line}`);
    return steps ? [{ call, steps, listing: [call, ...listing].join('\n') }] : [];
  });
  return { cases, source: lines.join('\n'), call: `[${cases.map(({ call }) => call)}]` };
}

test.each(VERSIONS)('generated programs take the steps of a reference, on %s', async (python) => {
  const { cases, source, call } = batch(python, COUNT);
  const run = await measure(source, call, { python });
  const { places, depths } = run.actual.trace!.path;
  const traces = places
    .map((line, index) => `${line}@${depths[index]}`)
    .join(' ')
    .split(/ (?=10@1 )/);
  cases.forEach(({ steps, listing }, index) =>
    expect(traces[index], listing).toBe(steps.join(' ')),
  );
  expect(cases.length).toBeGreaterThan(COUNT * 0.9);
});

test.each(VERSIONS)('the other passes take the same steps as the trace, on %s', async (python) => {
  const { cases, source, call } = batch(python, 12);
  const lines = cases.flatMap(({ steps }) => steps.map((step) => parseInt(step)));
  const runtimes = { python: interpreter(python) };
  const target = { file: project(source).file, call, runtimes };
  const options = { scope: 'project', from: 0, to: 0, steps: lines.length, seconds: 1 };
  const run = (pass: string) => onePass(target, pass, options);

  const conditions = (await run('conditions')).sent.conditions.at(-1)!;
  expect(conditions.steps.map(([, line]) => line)).toEqual(lines);
  expect((await run('values')).sent.values.at(-1)!.recording.places).toEqual(lines);
  const allocated = (await run('allocation')).sent.allocation.at(-1)!.lines;
  expect(lines).toEqual(expect.arrayContaining(allocated.map(({ line }) => line)));
});

test.each(VERSIONS)(
  'hits with a tiny limit on steps equal hits with none, on %s',
  async (python) => {
    const { source, call } = batch(python, COUNT / 4);
    const filler = source.split('\n').length + 1;
    const hitsOf = async (twice: string, maxSteps?: number) => {
      const options = { python, maxSteps, setup: UNTIL_COUNTED };
      const { trace } = (await measure(`${source}\ndef filler(): pass`, twice, options)).actual;
      expect(trace!.truncated).toBe(maxSteps !== undefined);
      return trace!.hits.filter(({ place }) => place !== filler);
    };
    // The first round's events are counted in bulk, and the second is counted where it runs.
    const counted = `until_counted(filler, filler), ${call}, until_counted(play), ${call}`;
    expect(await hitsOf(counted, 3)).toEqual(await hitsOf(`${call}, ${call}`));
  },
);
