/** CoCoNUT's figures for traces that were predicted and recorded elsewhere. */
import { InputError } from '../core/errors';
import { abbreviate } from '../core/format';
import { accuracyOf, BUCKET_NAMES, bucketOf, taskMean } from './figures/accuracy';
import { shareOfCalls, total, type Estimate } from './figures/bootstrap';
import { gestalt, sameSteps, withoutRepeats } from './figures/gestalt';
import { readRecords, RecordFault, textField, type Fields } from './records';

/** What `score --json` prints. */
export interface Score {
  format: 1;
  accHard: number;
  accMean: number;
  /** Over steps, not over the characters of a list's text as in the paper's script. */
  gestalt: number;
  intervals: Record<'accHard' | 'accMean' | 'gestalt', Estimate>;
  calls: number;
  tasks: number;
  /** Answers that are not a list of numbers. Each is scored as wrong. */
  unreadable: number;
  byLength: { name: string; calls: number; accuracy: Estimate | null }[];
}

interface Scored {
  task: string;
  model: string | undefined;
  sample: number;
  steps: number;
  readable: boolean;
  matches: boolean;
  gestalt: number;
}

const TASK_COLUMNS = ['humanevalid', 'task', 'taskid', 'name', 'id'];

function lineList(value: unknown): number[] | null {
  if (Array.isArray(value)) {
    // Some tools write every number of a JSON file as text.
    const items = value.map((item: unknown) =>
      typeof item === 'string' && /^\d+$/.test(item) ? Number(item) : item,
    );
    return items.every(Number.isFinite) ? (items as number[]) : null;
  }
  const inside = typeof value === 'string' ? /^\[([^\]]*)\]$/.exec(value.trim())?.[1] : undefined;
  if (inside === undefined) return null;
  const items = inside.trim() === '' ? [] : inside.trim().replace(/,$/, '').split(',');
  return items.every((item) => /^-?\d+(\.\d+)?$/.test(item.trim())) ? items.map(Number) : null;
}

function scored(fields: Fields): Scored {
  const task = TASK_COLUMNS.map((name) => textField(fields, name)).find(Boolean);
  if (task === undefined) throw new RecordFault('names no task');
  if (fields.actual === undefined) throw new RecordFault('has no actual trace');
  const recorded = lineList(fields.actual);
  if (recorded === null) {
    const shown = abbreviate(JSON.stringify(fields.actual), 40);
    throw new RecordFault(`has ${shown} as its actual trace, which is not a list of numbers`);
  }
  const [predicted, actual] = [lineList(fields.predicted), withoutRepeats(recorded)];
  return {
    task: task.trim(),
    model: textField(fields, 'model')?.trim(),
    sample: 0,
    steps: actual.length,
    readable: predicted !== null,
    matches: predicted !== null && sameSteps(predicted, actual),
    gestalt: predicted === null ? 0 : gestalt(predicted, actual),
  };
}

function ofOneModel(rows: Scored[], file: string, wanted: string | undefined): Scored[] {
  const models = [...new Set(rows.flatMap(({ model }) => model ?? []))];
  if (wanted === undefined && models.length <= 1) return rows;
  if (wanted !== undefined && models.includes(wanted))
    return rows.filter(({ model }) => model === wanted);
  if (models.length === 0)
    throw new InputError('bad-option', `${file} has no Model column.`, 'Leave out --model.');
  throw new InputError(
    'bad-option',
    `${file} holds the answers of ${abbreviate(models.join(', '), 200)}.`,
    'Pick one with --model.',
  );
}

/** `model` picks the rows of one model, in a file that has several. */
export function scoreFile(file: string, model?: string): Score {
  let predictions = 0;
  const advice =
    'Give CSV or JSON Lines with the columns Task (or HumanEval_ID), Predicted and Actual, each trace like [2, 3, 4].';
  const rows = readRecords(file, {
    what: 'results file',
    headers: [['predicted', 'actual']],
    advice,
    read(fields) {
      if ('predicted' in fields) predictions++;
      return scored(fields);
    },
  });
  if (predictions === 0)
    throw new InputError('bad-file', `${file} holds no predicted trace.`, advice);
  const calls = ofOneModel(rows, file, model);
  const matches = (call: Scored): boolean => call.matches;
  const { accHard, accMean } = accuracyOf(calls, matches);
  const ratio = taskMean(calls, (call) => call.gestalt)!;
  return {
    format: 1,
    accHard: accHard!.value,
    accMean: accMean!.value,
    gestalt: ratio.value,
    intervals: { accHard: accHard!, accMean: accMean!, gestalt: ratio },
    calls: calls.length,
    tasks: new Set(calls.map(({ task }) => task)).size,
    unreadable: total(calls, ({ readable }) => !readable),
    byLength: BUCKET_NAMES.map((name) => {
      const own = calls.filter(({ steps }) => bucketOf(steps) === name);
      return { name, calls: own.length, accuracy: shareOfCalls(own, matches) };
    }),
  };
}
