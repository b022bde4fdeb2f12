import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { CodeMap, isLoop } from '../../src/core/code-map';
import { judge } from '../../src/core/judge';
import { answerFrom, NOTHING_PREDICTED } from '../../src/core/answer';
import type { Predicted } from '../../src/core/prediction';
import type { Run } from '../../src/core/run';
import { check, type CheckOptions } from '../../src/check/check';

/** Traces a call in source text that is on no disk. */
export function traced(
  source: string,
  call: string,
  options: CheckOptions & { name?: string; setup?: string } = {},
) {
  const file = path.join(__dirname, options.name ?? 'subject.py');
  const spec = { file, root: __dirname, call, setup: options.setup, overrides: { [file]: source } };
  return check(spec, [], { only: ['trace'], ...options });
}

export function judged(run: Run, fields: Predicted['trace'] | Partial<Predicted>) {
  const predicted = {
    ...NOTHING_PREDICTED,
    ...(Array.isArray(fields) ? { trace: fields } : fields),
  };
  return judge(run, answerFrom({ model: 'test', origin: 'supplied', predicted }));
}

export function settraceLines(python: string, file: string, setup: string, call: string): number[] {
  const script = path.join(__dirname, '../fixtures/score/settrace.py');
  const printed = execFileSync(python, ['-B', script, file, setup, call], {
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  return JSON.parse(printed.trim().split('\n').at(-1)!);
}

/** Every trace that is a whole run's but for one flipped branch, or one pass or call added or dropped. */
export function* spoiledTraces(run: Run): Generator<{ what: string; trace: number[] }> {
  const { places, depths, entries } = run.actual.trace!.path;
  const code = new CodeMap(run.sources);
  const endOf = (from: number, goesOn: (at: number) => boolean) => {
    let to = from + 1;
    while (to < places.length && goesOn(to)) to++;
    return to;
  };
  const both = (what: string, from: number, to: number) => [
    { what: `${what} dropped at ${from}`, trace: places.toSpliced(from, to - from) },
    {
      what: `${what} added at ${from}`,
      trace: places.toSpliced(from, 0, ...places.slice(from, to)),
    },
  ];
  const isEntry = new Set(entries);
  for (const [at, place] of places.entries()) {
    const depth = depths[at];
    const inFrame = (to: number) => depths[to] === depth && !isEntry.has(to);
    if (isEntry.has(at)) {
      const to = endOf(at, (next) => depths[next] > depth || inFrame(next));
      // A second call of a function that is one comprehension reads just like a second round of it.
      const ambiguous = places.slice(at, to).every((step) => code.statements(step)[0].inline);
      yield* both('call', at, to).slice(0, ambiguous ? 1 : 2);
    }
    const [test] = code.statements(place);
    if (code.statements(place).length > 1 || !(isLoop(test) || test.kind === 'if')) continue;
    const first = endOf(at, (next) => depths[next] > depth);
    const inBlock = (to: number) => inFrame(to) && code.inFirstBlock(place, test, places[to]);
    const to = inBlock(first)
      ? endOf(first, (next) => depths[next] > depth || inBlock(next))
      : first;
    if (isLoop(test)) {
      if (to > first && places[to] === place) yield* both('pass', at, to);
    } else {
      const taken = to > first;
      const other = code.children(place, test).find(({ arm }) => (arm === 'else') === taken);
      const leave = endOf(
        first - 1,
        (next) => depths[next] > depth || (inFrame(next) && code.within(place, test, places[next])),
      );
      yield {
        what: `branch flipped at ${at}`,
        trace: places.toSpliced(first, leave - first, ...(other ? [other.line] : [])),
      };
    }
  }
}
