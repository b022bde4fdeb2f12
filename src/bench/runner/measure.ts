import { availableParallelism } from 'node:os';
import path from 'node:path';
import { beginWith, isCell } from '../../core/cells';
import { isAboutTheCall, orNothing } from '../../core/errors';
import { loadingIn } from '../../core/invocation';
import type { Run } from '../../core/run';
import type { Shake } from '../../core/variant';
import {
  projectOptionsIn,
  readSource,
  rootOf,
  type ProjectOptions,
  type TargetSpec,
} from '../../languages/target';
import { realPath } from '../../host/files';
import { readNotebook } from '../../languages/python/notebook/format';
import { buildPrompt } from '../../predict/prompt';
import { check } from '../../check/check';
import { mayRepeat, type ConfirmRepeat } from '../../observe/repeats';
import { Scheduler } from '../../observe/scheduler';
import { shake } from '../../check/shake';
import { digestOf } from '../../host/digest';
import type { Folder, Truth } from '../folder/folder';
import { FILES } from '../folder/plan';
import type { Case } from '../suite/case';
import { specOfCase } from './case-spec';
import { eachAtMost } from './each';
import type { Watching } from '../../core/progress';

export interface MeasureOptions extends Watching, ProjectOptions {
  /** What the cases' files are relative to. */
  dir: string;
  /** How many passes may run at once. */
  jobs?: number;
  confirmRepeat?: ConfirmRepeat;
}

/** Measures each case that the folder does not have, or that has changed since. */
export async function measureCases(
  cases: readonly Case[],
  folder: Folder,
  {
    dir,
    jobs = availableParallelism(),
    signal,
    onProgress,
    confirmRepeat,
    ...project
  }: MeasureOptions,
): Promise<void> {
  const { measuring, shakes } = folder.plan;
  const scheduler = new Scheduler();
  const surroundings = { ...projectOptionsIn(project), dir, scratch: folder.path(FILES.scratch) };
  let done = 0;
  await eachAtMost(cases, jobs, signal, async (each, signal) => {
    const fingerprint = digestOf([each, measuring, { ...project.runtimes, ...loadingIn(project) }]);
    const spec = (): TargetSpec => specOfCase(each, surroundings);
    let truth = folder.truth(each.id);
    if (truth?.fingerprint !== fingerprint || !(await isCurrent(truth.run, each, spec))) {
      const options = {
        ...measuring,
        signal,
        confirmRepeat,
        schedule: scheduler.forCase(),
        explain: false,
        crossCheck: true,
      };
      truth = truthOf(each, null, fingerprint, await orProblem(check(spec(), [], options)));
      // What a no left unmeasured is measured the next time.
      if (truth.run && !(await mayRepeat(truth.run, 1, confirmRepeat))) truth.fingerprint = '';
      folder.putTruth(each.id, null, truth);
    }
    const { run, question } = truth;
    for (const kind of run ? shakes : []) {
      if (folder.truth(each.id, kind)?.fingerprint === question) continue;
      if (!(await mayRepeat(run!, 1, confirmRepeat))) break;
      const { timeoutSeconds, maxMemoryBytes } = measuring;
      const limits = { spec: spec(), timeoutSeconds, maxMemoryBytes, signal };
      const shaken = await scheduler.take('shared', () => shake(run!, kind, each.id, limits));
      const found = 'run' in shaken ? shaken.run : shaken.skipped;
      folder.putTruth(each.id, kind, truthOf(each, kind, question, found));
    }
    done++;
    onProgress?.({ doing: 'Measuring', done, total: cases.length });
  });
}

/** The run, or why the case gives none. A fault of this machine's is no fact about the case. */
export async function orProblem(checking: Promise<Run>): Promise<Run | string> {
  try {
    return await checking;
  } catch (error) {
    if (isAboutTheCall(error)) return error.message;
    throw error;
  }
}

function truthOf(
  each: Case,
  variant: Shake | null,
  fingerprint: string,
  found: Run | string,
): Truth {
  const run = typeof found === 'string' ? null : found;
  const task = each.task ?? defaultTask(each, run);
  return {
    fingerprint,
    question: digestOf([each.id, variant, run && buildPrompt(run, 'direct').text]),
    task,
    family: each.family ?? task,
    topic: each.topic ?? null,
    problem: typeof found === 'string' ? found : null,
    run,
  };
}

function defaultTask(each: Case, run: Run | null): string {
  if (each.test !== undefined && each.function === undefined) return each.test;
  const where = each.file ?? digestOf(each.source).slice(0, 8);
  return `${where}::${run?.target.function ?? each.id}`;
}

/** Whether the files that ran still read the same. A case that failed or crashed is always tried again. */
async function isCurrent(run: Run | null, each: Case, spec: () => TargetSpec): Promise<boolean> {
  if (run === null || run.actual.outcome?.kind === 'crashed') return false;
  if (each.file === undefined) return true;
  const root = orNothing(() => rootOf(realPath(spec().file), spec()));
  if (root === undefined) return false;
  if (run.target.cells) {
    const { cells = [] } = orNothing(() => readNotebook(spec().file)) ?? {};
    const hasGrown = each.cell === undefined && cells.length > run.target.cells.length;
    if (hasGrown || !beginWith(cells, run.target.cells)) return false;
  }
  const same = run.sources
    .filter(({ file }) => !isCell(file))
    .map(({ file, text }) =>
      readSource(path.join(root, file)).then(
        (now) => now === text,
        () => false,
      ),
    );
  return (await Promise.all(same)).every(Boolean);
}
