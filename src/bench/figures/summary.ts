import { setImmediate as breathe } from 'node:timers/promises';
import { guessFromStructure } from '../../core/baseline';
import { InputError } from '../../core/errors';
import { judge } from '../../core/judge';
import { answerFrom } from '../../core/answer';
import type { Prediction } from '../../core/prediction';
import type { Run } from '../../core/run';
import type { Shake } from '../../core/variant';
import { nameAmong } from '../folder/contestants';
import type { Folder, Truth } from '../folder/folder';
import type { Plan } from '../folder/plan';
import type { Watching } from '../../core/progress';
import { factsOf, resultOf, type CaseFacts, type Result } from './result';
import { modelFiguresOf, type ModelFigures } from './model-figures';

/** What `bench --json` prints, and summary.json holds. */
export interface Summary {
  format: 1;
  suite: string;
  /** The cases of this run, failed ones included, and of the whole suite. */
  cases: number;
  suiteCases: number;
  /** Cases that could not be run. No model is judged on them. */
  failedCases: number;
  failures: { id: string; problem: string }[];
  /** Cases that never reached their target. No model is asked about them. */
  unreached: { id: string; reason: string }[];
  tasks: number;
  samples: number;
  measuring: Plan['measuring'];
  runtimes: string[];
  /** In the order given, with `baseline` last. */
  models: ModelFigures[];
}

/** A case, or a variant of it, with every answer judged. */
export interface JudgedCase {
  facts: CaseFacts;
  variant: Shake | null;
  /** Its `predictions` are those of `answers` that exist, in order. */
  run: Run;
  /** `row` is an index into `Summary.models`. */
  answers: { row: number; result: Result; prediction: Prediction | undefined }[];
}

export const rowsOf = ({ contestants }: Plan): Pick<ModelFigures, 'model' | 'prompt'>[] => [
  ...contestants.map((each) => ({ model: nameAmong(each, contestants), prompt: each.prompt })),
  { model: 'baseline', prompt: null },
];

/** Scores are never stored, so a folder is always judged by the rules of the release that reads it. */
function judgeCase(
  folder: Folder,
  truth: Truth & { run: Run },
  facts: CaseFacts,
  variant: Shake | null,
): JudgedCase {
  const { run } = truth;
  const { contestants } = folder.plan;
  const guess = answerFrom({
    model: 'baseline',
    origin: 'baseline',
    predicted: guessFromStructure(run),
  });
  const given = [
    ...folder.slots(facts.id, truth.question).map((slot) => ({
      row: contestants.indexOf(slot.contestant),
      sample: slot.sample,
      answer: folder.answer(slot),
    })),
    { row: contestants.length, sample: 0, answer: guess },
  ];
  const answers = given.map(({ row, sample, answer }) => {
    const prediction = answer && judge(run, answer);
    return { row, prediction, result: resultOf(run, prediction, { facts, sample, variant }) };
  });
  const predictions = answers.flatMap(({ prediction }) => prediction ?? []);
  return { facts, variant, run: { ...run, predictions }, answers };
}

export function judgeCaseNamed(folder: Folder, id: string, variant: Shake | null): JudgedCase {
  const truth = folder.truth(id, variant);
  if (truth === undefined) {
    throw new InputError(
      'not-found',
      `${folder.dir} has no case called ${id}.`,
      'Take an id from results.csv.',
    );
  }
  const { run, problem } = truth;
  if (run === null)
    throw new InputError('call-failed', `${id} could not be measured.`, problem ?? '');
  return judgeCase(folder, { ...truth, run }, factsOf(run, { id, ...truth }), variant);
}

const BREATHE_EVERY = 50;

/** Reads the folder one case at a time, and shows each to `visit`. */
export async function summarise(
  folder: Folder,
  visit: (judged: JudgedCase) => void = () => {},
  { signal, onProgress }: Watching = {},
): Promise<Summary> {
  const { plan } = folder;
  const rows = rowsOf(plan);
  const results = rows.map((): Result[] => []);
  const failures: Summary['failures'] = [];
  const unreached: Summary['unreached'] = [];
  const [tasks, runtimes] = [new Set<string>(), new Set<string>()];
  for (const [done, [, id]] of plan.cases.entries()) {
    if (done % BREATHE_EVERY === 0) {
      onProgress?.({ doing: 'Scoring', done, total: plan.cases.length });
      await breathe(undefined, { signal });
    }
    const truth = folder.truth(id);
    if (!truth?.run) {
      failures.push({
        id,
        problem:
          truth?.problem ??
          'The run stopped before this case was measured, or its record is damaged.',
      });
      continue;
    }
    const facts = factsOf(truth.run, { id, ...truth });
    if (facts.unreached !== null) unreached.push({ id, reason: facts.unreached });
    tasks.add(facts.task);
    runtimes.add(`${truth.run.runtime.version} on ${truth.run.runtime.machine}`);
    for (const variant of [null, ...plan.shakes]) {
      const own = variant === null ? truth : folder.truth(id, variant);
      if (!own?.run || (variant !== null && own.fingerprint !== truth.question)) continue;
      const judged = judgeCase(folder, { ...own, run: own.run }, facts, variant);
      for (const { row, result } of judged.answers) results[row]!.push(result);
      visit(judged);
    }
  }
  return {
    format: 1,
    suite: plan.suite.name,
    cases: plan.cases.length,
    suiteCases: plan.suite.cases,
    failedCases: failures.length,
    failures,
    unreached,
    tasks: tasks.size,
    samples: plan.samples,
    measuring: plan.measuring,
    runtimes: [...runtimes].sort(),
    models: rows.map((who, row) =>
      modelFiguresOf(who, results[row]!, who.prompt === null ? null : results.at(-1)!),
    ),
  };
}
