import path from 'node:path';
import { judge } from '../../src/core/judge';
import { answerFrom, NOTHING_PREDICTED } from '../../src/core/answer';
import { poseQuestion } from '../../src/core/question';
import type { Run } from '../../src/core/run';
import { runDocument } from '../../src/check/report/document';
import { renderTerminal } from '../../src/document/terminal';
import { check } from '../../src/check/check';
import { devPython } from '../tools/python';
import type { BenchRow } from './row';
import { medianSeconds } from './timing';

/** The asked steps lie all along the trace, which is the most work for the scorer. */
const SOURCE = `def outer(n):
    for _ in range(99):
        inner(n)
def inner(n):
    for _ in range(n):
        pass
`;

function trace(steps: number): Promise<Run> {
  const file = path.resolve('examples/scored.py');
  const spec = { file, call: `outer(${Math.floor(steps / 200)})`, overrides: { [file]: SOURCE } };
  return check({ ...spec, runtimes: { python: devPython() } }, [], { only: ['trace'] });
}

export async function bench(): Promise<BenchRow[]> {
  const run = await trace(1_000_000);
  const json = JSON.stringify(run.actual.trace!.lines);
  const predicted = {
    ...NOTHING_PREDICTED,
    trace: [...run.question!.steps.toSpliced(20, 3), 2, 3, 3, 2],
  };
  const answer = answerFrom({ model: 'benchmark', origin: 'supplied', predicted });
  const whole = (steps: number) => async (): Promise<string> => {
    const traced = await trace(steps);
    return renderTerminal(runDocument({ ...traced, predictions: [judge(traced, answer)] }), {
      colour: false,
      width: 100,
    });
  };
  const times = await medianSeconds(
    {
      parse: (): unknown => JSON.parse(json),
      score: () => judge({ ...run, question: poseQuestion(run, 'auto', 200) }, answer),
      tenth: whole(100_000),
      whole: whole(1_000_000),
    },
    7,
  );
  return [
    {
      work: 'Scoring 200 predicted steps against a million',
      ours: times.score,
      peer: 'Parsing that trace as JSON',
      theirs: times.parse,
      unit: 'seconds',
      goal: 5,
    },
    {
      work: 'Tracing, scoring and listing a million steps',
      ours: times.whole,
      peer: 'The same for a tenth of them',
      theirs: times.tenth,
      unit: 'seconds',
      goal: 12,
    },
  ];
}
