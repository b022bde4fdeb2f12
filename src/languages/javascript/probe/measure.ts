import type { CallEntry } from '../../project';
import type { EntryPass, Pass, ProbeRequest } from '../../protocol';
import { attempt, type Ending } from './attempt';
import type { Variant, Watch } from './compile/job';
import { browserNeeded } from './load/failures';
import { LoadedProject, type Scope } from './load/project';
import { newCounters, snippetFor, type Recipe } from './load/sources';
import { shieldedMeter, type Meter } from './meter';
import { failureOf, servePass, type MakeMeter, type Probe } from './probe';
import { joinVitestWorker, measureTest } from './runners/measure-test';
import { VITEST_WORKER } from './runners/vitest';
import { measureScript } from './script/measure-script';
import { reportIfSpoiled } from './spoiled';
import { hookThreads } from './threads';
import { outcomeOf } from './values/describe';
import { watchedMeter } from './watch/start';

type MeasuredPass = EntryPass | 'extract';

/** Makes a pass that runs the request's entry, with `variant` added to the project's code. */
export function measure<P extends MeasuredPass>(
  variant: Variant,
  makePlainMeter: MakeMeter<P>,
): void {
  const makeMeter: MakeMeter<P> = (context) =>
    watchedMeter(context.request, shieldedMeter(makePlainMeter(context)));
  if (process.env[VITEST_WORKER] !== undefined) return joinVitestWorker(variant, makeMeter);
  servePass<P>((probe) => {
    const { entry }: ProbeRequest<MeasuredPass> = probe.request;
    if (entry.kind === 'script') return measureScript(probe, entry, variant, makeMeter);
    return entry.kind === 'call'
      ? measureCall(probe, entry, variant, makeMeter)
      : measureTest(probe, entry, variant, makeMeter);
  });
}

async function measureCall<P extends Pass>(
  probe: Probe<P>,
  { call, setup, function: named }: CallEntry,
  variant: Variant,
  makeMeter: MakeMeter<P>,
): Promise<void> {
  const { request, channel } = probe;
  const counters = newCounters();
  const meter = makeMeter({ ...probe, counters });
  const { names } = snippetFor(request, setup, call);
  const watch: Watch = {
    names: named === null ? names : [named],
    exact: named !== null,
    whole: false,
  };
  const recipe: Recipe = {
    request,
    variant,
    watch: meter.entered ? watch : null,
    test: null,
    counters,
  };
  hookThreads(recipe, meter.threadEvents);
  const project = new LoadedProject(recipe, meter).hookLoaders();
  const { members } = project.runtime;
  members.entered = (...entry: Parameters<Required<Meter>['entered']>): void => {
    members.watching = false;
    meter.entered!(...entry);
  };

  const conclude = (ending: Ending): void => {
    const browser = ending.kind === 'raised' && browserNeeded(ending.error);
    if (browser) channel.close(failureOf(browser));
    channel.mark();
    reportIfSpoiled(channel, ending);
    channel.send({ type: 'outcome', outcome: outcomeOf(ending) });
  };
  /** After `process.exit` or an uncaught error, none of the program may go on. */
  const endIfFatal = (ending: Ending): void => {
    if (ending.kind !== 'raised' || !ending.fatal) return;
    meter.report();
    channel.close();
  };

  let scope: Scope = await project.load();
  const first = await scope.prepare(setup, call);
  if (meter.timed) probe.watchdog.waitUntilQuiet();
  channel.send({ type: 'started' });
  channel.mark();
  members.watching = meter.entered !== undefined;
  await attempt(
    first,
    () => meter.begin(),
    (ending) => {
      meter.end(ending);
      conclude(ending);
      endIfFatal(ending);
    },
  );

  const again = async (fresh: boolean): Promise<boolean> => {
    if (request.once) return false;
    // Each repeat has the whole timeout to itself.
    if (fresh) channel.send({ type: 'started' });
    try {
      probe.rewindStdin();
      if (fresh) scope = await project.load();
      const end = (ending: Ending): void => {
        meter.end(ending);
        endIfFatal(ending);
      };
      const prepared = await scope.prepare(setup, call);
      channel.calls++;
      await attempt(prepared, () => meter.begin(), end);
      return true;
    } catch {
      return false;
    }
  };
  await meter.repeat?.({ fresh: () => again(true), warm: () => again(false) });
  meter.report();
}
