import Module from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError } from '../../../../core/errors';
import { wholeName } from '../../../../core/scope';
import type { ScriptEntry } from '../../../project';
import type { Pass } from '../../../protocol';
import { ProcessExit, type Ending } from '../attempt';
import type { Variant } from '../compile/job';
import { firstCallOf, watchFirstCall } from '../first-call';
import { browserNeeded, couldNotRun, missingModule } from '../load/failures';
import { LoadedProject, ONLY_REQUIRE_CAN } from '../load/project';
import { newCounters, type Recipe } from '../load/sources';
import { failureOf, type MakeMeter, type Probe } from '../probe';
import { reportIfSpoiled } from '../spoiled';
import { hookThreads } from '../threads';
import { outcomeOf } from '../values/describe';
import { isHarmless, lookForEffects } from '../watch/start';
import { atProcessEnd } from './process-end';
import { readAhead, type Ahead } from './read-ahead';

// Taken now, because a program may replace them.
const { Promise, setImmediate } = globalThis;
const nextTick = process.nextTick.bind(process);

/** Makes the file ready to run, as CommonJS if it can be that. Throws `InputError`. */
function open(project: LoadedProject): Ahead['main'] {
  const { request } = project.recipe;
  try {
    let ahead = readAhead(project.sources, 'entry');
    if (ahead.needsImport) ahead = readAhead(project.sources, 'import');
    if (ahead.imports) project.hookImports();
    return ahead.main;
  } catch (error) {
    throw couldNotRun(`${path.basename(request.file)} could not be loaded`, error, request);
  }
}

const isSuccess = (ending: Ending): boolean =>
  ending.kind === 'raised' && ending.error instanceof ProcessExit && ending.error.message === '0';

function requireAsMain(file: string): void {
  const main = Object.assign(new Module('.'), { path: path.dirname(file), parent: null });
  require.cache[file] = process.mainModule = main;
  (main as Module & { load(file: string): void }).load(file);
}

/** Runs the target file as Node runs its main program. The process ends with it. */
export async function measureScript<P extends Pass>(
  probe: Probe<P>,
  { args, setup, function: named }: ScriptEntry,
  variant: Variant,
  makeMeter: MakeMeter<P>,
): Promise<never> {
  const { request, channel } = probe;
  const name = path.basename(request.file);
  const counters = newCounters();
  const meter = makeMeter({ ...probe, counters });
  const recipe: Recipe = { request, variant, watch: firstCallOf(named), test: null, counters };
  hookThreads(recipe, meter.threadEvents);
  const project = new LoadedProject(recipe, meter).hookLoaders();
  const { members } = project.runtime;
  process.argv.splice(1, Infinity, request.file, ...args);
  process.mainModule = undefined;
  await project.prepare();
  if (setup !== null) await project.runAhead(setup, 'set-up');
  const { format, facts, outline } = open(project);
  if (named !== null) wholeName(outline.functions, named, name);

  let state: 'loading' | 'running' | 'measuring' | 'over' = 'loading';
  const begin = (): void => {
    channel.mark();
    state = 'measuring';
    meter.begin();
  };
  const end = (ending: Ending): void => {
    if (state !== 'measuring') return;
    state = 'over';
    meter.end(ending);
    const error = ending.kind === 'raised' ? ending.error : null;
    if (browserNeeded(error) || missingModule(error) !== undefined)
      channel.close(failureOf(couldNotRun(`${name} could not run`, error, request)));
    channel.mark();
    reportIfSpoiled(channel, ending);
    channel.send({ type: 'outcome', outcome: outcomeOf(ending) });
    meter.report();
    if (named !== null && isHarmless(request)) channel.close();
  };
  watchFirstCall(members, meter, begin, end);
  members.mainBegins = (): void => {
    if (state !== 'loading') return;
    state = 'running';
    if (meter.timed) probe.watchdog.waitUntilQuiet();
    channel.send({ type: 'started' });
    if (named === null) begin();
    else members.watching = true;
  };

  let waiting = false;
  atProcessEnd(
    () => waiting || (named !== null && state === 'measuring'),
    (last) => {
      const ending: Ending = isSuccess(last) ? { kind: 'returned', value: undefined } : last;
      // A function that ends the process has not returned.
      end(named === null ? ending : last);
      lookForEffects();
      if (state === 'over') return channel.close();
      const [what, nextStep] =
        state === 'loading'
          ? [`${name} could not be loaded`, undefined]
          : [
              `${name} ended before it called ${named}`,
              'Give it arguments or input that lead there.',
            ];
      const failure =
        ending.kind === 'raised'
          ? couldNotRun(what, ending.error, request, { nextStep })
          : new InputError('not-found', `${what}.`, nextStep);
      return channel.close(failureOf(failure));
    },
  );

  const leaveTop = (): void => {
    waiting = false;
    (members.topEnds as () => void)();
  };
  const runRequired = (): void => {
    try {
      requireAsMain(request.file);
    } finally {
      leaveTop();
    }
  };
  const runImported = async (): Promise<void> => {
    try {
      waiting = true;
      await import(pathToFileURL(request.file).href);
    } catch (error) {
      const isUnlinked = state === 'loading' && ONLY_REQUIRE_CAN.test(String(error));
      if (isUnlinked && facts.compiled) setImmediate(runRequired);
      else
        nextTick(() => {
          throw error;
        });
    } finally {
      leaveTop();
    }
  };
  // Outside any promise, so that its errors are uncaught and its queues run in Node's order.
  setImmediate(format === 'module' ? () => void runImported() : runRequired);
  return new Promise(() => {});
}
