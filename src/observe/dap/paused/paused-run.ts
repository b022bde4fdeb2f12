import type { Argument, Trace } from '../../../core/actual';
import { MEASUREMENTS } from '../../../core/vocabulary';
import { newRun, nothingMeasured } from '../../../core/new-run';
import { poseQuestion } from '../../../core/question';
import type { Run } from '../../../core/run';
import { machineKind } from '../../observation';
import { hitsOf } from '../watch';
import type { Stepped } from './step-frame';

const NOT_MEASURED = 'a debug session gives only the trace';

export interface PausedFacts {
  root: string;
  language: string;
  /** The debug session's type, such as `lldb-dap`. */
  debugger: string;
  /** Those that the user agreed to send. */
  variables: Argument[];
  /** The names of the others. */
  withheld?: string[];
  ask: number;
}

/** A run from the steps of the user's own debug session, ready for an asker. */
export function pausedRun({ source, steps, whole, cause }: Stepped, facts: PausedFacts): Run {
  const { root, language, variables, withheld = [], ask } = facts;
  const trace: Trace = {
    lines: steps,
    steps: steps.length,
    truncated: !whole,
    threads: [],
    projectSteps: steps.length,
    path: { places: steps, depths: steps.map(() => 1), entries: [] },
    threadPaths: [],
    hits: hitsOf(steps),
    recorder: 'debugger',
    partial: !whole,
  };
  const noCall = { call: null, setup: null, test: null, testSource: null, stdin: null };
  const name = source.outline.functions[0]?.name ?? null;
  const unmeasured = [...MEASUREMENTS, 'allocation'].filter((figure) => figure !== 'trace');
  const notes = {
    'debugger-stops': `The trace follows the debugger's own stops from line ${steps[0]}, and steps over every call.`,
    'debugger-stopped-early': cause && `The trace ends early. ${cause}`,
    'values-withheld':
      withheld.length > 0 &&
      `The model was not given ${withheld.join(', ')}, and could not have known what depends on that.`,
  };
  const run: Run = {
    ...newRun(
      { file: source.file, root, language, ...noCall, function: name, withheld },
      {
        version: `${language} under ${facts.debugger}`,
        executable: '',
        machine: machineKind(),
        memoryMeaning: '',
        memoryFloorBytes: 0,
      },
      source,
    ),
    actual: {
      ...nothingMeasured(),
      trace,
      arguments: variables,
      notMeasured: Object.fromEntries(unmeasured.map((figure) => [figure, NOT_MEASURED])),
    },
    notes: Object.entries(notes).flatMap(([code, text]) => (text ? { code, text } : [])),
  };
  return { ...run, question: poseQuestion(run, 'function', ask) };
}
