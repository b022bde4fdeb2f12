import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { rankHotSpots } from '../../src/core/hot-spots';
import { judge } from '../../src/core/judge';
import { answerFrom, NOTHING_PREDICTED } from '../../src/core/answer';
import type { Answer, Predicted } from '../../src/core/prediction';
import type { Run } from '../../src/core/run';
import type { LineMark } from '../../src/check/report/overlay/marks';
import { check, type CheckOptions } from '../../src/check/check';
import { dedent } from '../support/workspace';

/** Really traces a call in the first file. Unlike `workspace`, it works outside a test too. */
export async function traced(
  files: Record<string, string>,
  call: string,
  options: CheckOptions = {},
): Promise<Run> {
  const root = mkdtempSync(path.join(tmpdir(), 'foretrace-test-'));
  try {
    for (const [name, text] of Object.entries({ ...files, 'pyproject.toml': '' })) {
      writeFileSync(path.join(root, name), dedent(text));
    }
    const file = path.join(root, Object.keys(files)[0]!);
    return await check({ file, call }, [], { only: ['trace'], ...options });
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** The notes after a line's code. */
export const notesOf = ({ after }: LineMark): string => after.map(({ text }) => text).join('  ');

export const withActual = (run: Run, actual: Partial<Run['actual']>): Run => ({
  ...run,
  actual: { ...run.actual, ...actual },
});

/** Set figures for a run of TOTAL, so that no test waits on a clock. */
export function withFigures(run: Run): Run {
  const costs = (byLine: Record<number, number>) =>
    Object.entries(byLine).map(([line, cost]) => ({
      file: run.target.file,
      line: Number(line),
      cost,
    }));
  const seconds = costs({ 7: 0.06, 10: 0.03, 3: 0.01 });
  return withActual(run, {
    peakBytes: 3_800_000,
    seconds: 0.1,
    steadySeconds: 0.09,
    checkpoints: undefined,
    notMeasured: {},
    ...rankHotSpots(
      { seconds, bytes: costs({ 10: 3_000_000, 7: 1_000_000 }) },
      run.sources,
      run.actual.trace,
    ),
  });
}

/** For a run of TOTAL: chance decides the result, and the path from the second test of line 4 on. */
export const withChance = (run: Run, step = 6): Run =>
  withActual(run, {
    chance: { sources: ['random'], step, threads: false, outcome: true, seen: true },
  });

/** With `withFigures`: the process grew by far more than the peak, perhaps only for its children's start. */
export const withNativeMemory = (run: Run): Run => ({
  ...withActual(run, {
    processPeakBytes: 100e6,
    processMemory: {
      leastBytes: 0,
      mostBytes: 100e6,
      curve: { points: [], peakAt: null },
      lines: [],
    },
  }),
  notes: [{ code: 'memory-left-out', text: 'The process grew by more.' }],
});

/** It is right until chance decides, and then goes the other way. */
export const UNLUCKY: Partial<Predicted> = {
  trace: [2, 3, 4, 5, 3, 4, 5, 3, 8],
  outcome: { kind: 'returned', value: '0' },
};

export function withAnswer(
  run: Run,
  predicted: Partial<Predicted> | null,
  fields: Partial<Answer> = {},
): Run {
  const answer = answerFrom({
    model: 'reply.json',
    origin: 'supplied',
    predicted: predicted && { ...NOTHING_PREDICTED, ...predicted },
    ...fields,
  });
  return { ...run, predictions: [...run.predictions, judge(run, answer)] };
}

/** It takes line 4 to be false for -1, and is wrong about the memory and the hot line. */
export const MISTAKEN: Partial<Predicted> = {
  trace: [1, 2, 3, 4, 7, 10, 3, 4, 7, 10, 3, 8],
  outcome: { kind: 'returned', value: '8' },
  peakBytes: 100_000,
  hotLines: [3, 7, 99],
};

export const HOSTILE =
  '</script><img src=x onerror=alert(1)><!-- \x1b[2J\x1b]0;title\x07\r\u009b\u202e ``` `|` \\| [a](http://a.test) ![b](b.png) </details> *c* @someone\n# d';

/** A run with HOSTILE in every text that a user, a program or a model controls. */
export function hostile(plain: Run): Run {
  const file = `${HOSTILE.replace('\n', '')}.py`;
  const oneLine = HOSTILE.replace('\n', ' ');
  const source = plain.sources[0]!;
  const run = withActual(
    withFigures({
      ...plain,
      target: { ...plain.target, file, call: HOSTILE, setup: HOSTILE, stdin: HOSTILE },
      runtime: { ...plain.runtime, version: HOSTILE, machine: HOSTILE, memoryMeaning: HOSTILE },
      sources: [{ ...source, file, text: source.text.replaceAll('\n', ` # ${oneLine}\n`) }],
      notes: [{ code: 'note', text: HOSTILE }],
    }),
    {
      outcome: { kind: 'raised', exception: HOSTILE, message: HOSTILE },
      output: { stdout: HOSTILE, stderr: HOSTILE, cut: true },
      arguments: [{ name: HOSTILE, value: HOSTILE, cut: false }],
      conditions: [1, 2].map((step) => ({
        step,
        result: true,
        clause: HOSTILE,
        values: `${HOSTILE}!`,
      })),
      seconds: null,
      notMeasured: { time: HOSTILE },
    },
  );
  const texts = {
    model: HOSTILE,
    prompt: HOSTILE,
    promptStyle: HOSTILE,
    reply: HOSTILE,
    reasoning: HOSTILE,
    warnings: [HOSTILE],
  };
  const answered = withAnswer(
    run,
    {
      trace: [2, 3, 4, 7, HOSTILE, 8],
      threads: [[HOSTILE]],
      outcome: { kind: 'returned', value: HOSTILE },
      peakBytes: 1e300,
      seconds: 0,
      hotLines: [HOSTILE, 7],
      hotFunctions: [HOSTILE, '__proto__'],
    },
    texts,
  );
  return withAnswer(answered, null, { ...texts, error: HOSTILE, errorKind: 'unreadable' });
}
