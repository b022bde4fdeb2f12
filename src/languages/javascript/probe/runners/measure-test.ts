import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isMainThread } from 'node:worker_threads';
import type { Outcome } from '../../../../core/actual';
import { InputError } from '../../../../core/errors';
import { relativeTo } from '../../../../host/files';
import type { TestEntry } from '../../../project';
import type { Pass, ProbeRequest } from '../../../protocol';
import { EVERY_TEST } from '../../source/test-ids';
import { Channel } from '../channel';
import type { Variant } from '../compile/job';
import { firstCallOf } from '../first-call';
import { couldNotRun } from '../load/failures';
import { LoadedProject } from '../load/project';
import { COUNTER, newCounters, Sources, type Recipe } from '../load/sources';
import { failureOf, readRequest, type MakeMeter, type Probe } from '../probe';
import { reportIfSpoiled } from '../spoiled';
import { blockOnOutput } from '../streams';
import { hookThreads } from '../threads';
import { outcomeOf } from '../values/describe';
import { Watchdog } from '../watchdog';
import { chooseRunner, locateTest } from './choose';
import { wasCutShort, watchEveryTest } from './every-test';
import { runJest } from './jest';
import { runMocha } from './mocha';
import { runNodeTest } from './node-test';
import { isAssertion, type ChosenTest, type Runner, type Verdict } from './runner';
import { commandFor, testHome, type RunnerName } from './test-script';
import { measuredFile, watchTest, type Measured } from './test-watch';
import { runnerVersion, untriedNote } from './versions';
import { runVitest, VITEST_IMPORTS, VITEST_WORKER } from './vitest';

const RUNNERS: Record<RunnerName, Runner> = {
  'node:test': runNodeTest,
  vitest: runVitest,
  jest: runJest,
  mocha: runMocha,
};
/** Vitest's main process numbers the sites that it compiles, so the worker's own threads start here. */
const WORKER_SITES = 2_000_000;

function planTest(
  request: ProbeRequest,
  entry: TestEntry,
  variant: Variant,
): { recipe: Recipe; test: ChosenTest; runner: RunnerName; source: string } {
  const { file, ...located } = locateTest(entry.test, request);
  const title = request.pass === 'extract' ? EVERY_TEST : located.title;
  const recipe: Recipe = {
    request,
    variant,
    watch: firstCallOf(entry.function),
    test: { file, title },
    counters: newCounters(),
  };
  const sources = new Sources(recipe);
  try {
    const found = sources.compiled(file, 'runner').test!;
    const test = { file, title, declared: found.title, picksRow: !found.title.endsWith(title) };
    return {
      recipe,
      test,
      runner: chooseRunner(file, sources.text(file), request.root),
      source: found.source,
    };
  } catch (error) {
    throw couldNotRun(`${path.basename(file)} could not be loaded`, error, request);
  }
}

function attach<P extends Pass>(
  probe: Probe<P>,
  recipe: Recipe,
  test: ChosenTest,
  makeMeter: MakeMeter<P>,
): LoadedProject {
  const meter = makeMeter({ ...probe, counters: recipe.counters });
  hookThreads(recipe, meter.threadEvents);
  const project = new LoadedProject(recipe, meter);
  const watch = test.title === EVERY_TEST ? watchEveryTest : watchTest;
  watch(probe, meter, test, project.runtime.members);
  return project;
}

/** A test may never import the target file, and the run needs its outline all the same. */
function sendTarget(channel: Channel, sources: Sources): void {
  const { root, file } = channel.request;
  try {
    const { outline } = sources.compiled(file, 'runner');
    channel.send({
      type: 'source',
      file: relativeTo(root, file),
      text: sources.text(file),
      outline,
    });
  } catch (error) {
    throw couldNotRun(`${path.basename(file)} could not be loaded`, error, channel.request);
  }
}

function outcomeOfTest(verdict: NonNullable<Verdict>, measured: Measured | null): Outcome {
  if (verdict.passed) {
    return {
      ...(measured?.outcome ?? outcomeOf({ kind: 'returned', value: undefined })),
      test: 'passed',
    };
  }
  const test = isAssertion(verdict.error) ? 'failed' : 'error';
  const explains = measured !== null && (measured.ofFunction || measured.outcome.kind === 'raised');
  return {
    ...(explains ? measured.outcome : outcomeOf({ kind: 'raised', error: verdict.error })),
    test,
  };
}

/** Runs the request's test under the project's own runner. */
export async function measureTest<P extends Pass>(
  probe: Probe<P>,
  entry: TestEntry,
  variant: Variant,
  makeMeter: MakeMeter<P>,
): Promise<void> {
  const { request, channel } = probe;
  const whole = request.pass === 'extract' && relativeTo(request.root, request.file);
  if (whole) channel.send({ type: 'at', file: whole });
  const { recipe, test, runner, source } = planTest(request, entry, variant);
  const project =
    runner === 'vitest' ? new LoadedProject(recipe) : attach(probe, recipe, test, makeMeter);
  channel.send({ type: 'test', source });
  if (request.pass === 'trace') {
    sendTarget(channel, project.sources);
    const note = runner !== 'node:test' && untriedNote(runner, runnerVersion(runner, test.file));
    if (note) channel.send(note);
  }
  process.chdir(testHome(request.root));
  Object.assign(process.env, commandFor(request.root, runner).env);
  // Vitest's tests run in another process, and a Jest test in a sandbox.
  if (runner === 'node:test' || runner === 'mocha') await project.prepare();
  const verdict = await RUNNERS[runner](test, project);
  if (whole) {
    if (!wasCutShort(request.dir)) channel.send({ type: 'finished', file: whole });
    return;
  }
  if (verdict === null) {
    throw new InputError(
      'not-found',
      `${runner} did not run the test "${test.title}".`,
      `Check that it is not skipped, and that the runner's configuration includes ${path.basename(test.file)}.`,
    );
  }
  const file = measuredFile(request.dir);
  const measured = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Measured) : null;
  if (verdict.passed && measured === null) {
    throw new InputError(
      'unsupported',
      `${runner} ran the test "${test.title}" where Foretrace could not see it.`,
      'Give a call in place of the test.',
    );
  }
  if (!verdict.passed) reportIfSpoiled(channel, { kind: 'raised', error: verdict.error });
  channel.send({ type: 'outcome', outcome: outcomeOfTest(verdict, measured) });
}

/** The pass's part in Vitest's worker process, where the test's code runs. */
export function joinVitestWorker<P extends Pass>(variant: Variant, makeMeter: MakeMeter<P>): void {
  // Whatever the test starts inherits the flag that loads this file, and must be left alone.
  const requestFile = process.env[VITEST_WORKER]!;
  if (!isMainThread || requestFile === '') return;
  process.env[VITEST_WORKER] = '';
  const request = readRequest<P>(requestFile);
  const { entry }: ProbeRequest = request;
  if (entry?.kind !== 'test') return;
  try {
    writeFileSync(path.join(request.dir, 'worker'), '', { flag: 'wx' });
  } catch (error) {
    // Vitest starts a spare worker once the first has run the test.
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return;
    throw error;
  }
  const { recipe, test } = planTest(request, entry, variant);
  recipe.counters[COUNTER.sites] = WORKER_SITES;
  blockOnOutput();
  const probe: Probe<P> = {
    request,
    channel: new Channel(request),
    watchdog: new Watchdog(null),
    rewindStdin() {},
  };
  // Vitest leaves some of the project's files to Node.
  const project = attach(probe, recipe, test, makeMeter).hookLoaders(VITEST_IMPORTS in process.env);
  project.runtime.members.prepare = () =>
    project.prepare().catch((error: unknown) => probe.channel.close(failureOf(error)));
}
