/** Runs first in each of the program's worker threads. */
import { existsSync, realpathSync } from 'node:fs';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { Channel } from './channel';
import { LoadedProject } from './load/project';
import { COUNTER } from './load/sources';
import { tellOfThread } from './resources/garbage';
import { threadListener } from './resources/thread-profiles';
import { hookThreads, THREAD_KEY, type ThreadData } from './threads';
import { newEventBuffer } from './trace/event-buffer';
import { EventLog } from './trace/event-log';
import { UnseenWatch } from './trace/unseen';
import { startWatching } from './watch/start';

function start({ recipe, events }: ThreadData): void {
  // Node runs this file in the thread of its module hooks too, which must find nothing to do.
  setEnvironmentData(THREAD_KEY, undefined);
  startWatching(recipe.request);
  if (events === null) {
    hookThreads(recipe);
    const { pass, dir } = recipe.request;
    new LoadedProject(recipe, pass === 'profile' ? threadListener(dir) : {}).hookLoaders(true);
    return;
  }
  const { counters, request } = recipe;
  const channel = new Channel(request);
  const log = new EventLog(events, channel);
  new UnseenWatch(channel, counters).watchThread();
  const isMain = (file: string): boolean => {
    const main = process.argv[1] ?? '';
    return existsSync(main) && realpathSync.native(main) === file;
  };
  hookThreads(recipe, () =>
    newEventBuffer(request.dir, Atomics.add(counters, COUNTER.threads, 1) + 1, events.maxSteps),
  );
  new LoadedProject(
    recipe,
    {
      // A pool that the set-up made is already running when the call begins.
      step: (site) => Atomics.load(counters, COUNTER.running) && log.record(site),
      loaded: (unit) => log.add(unit),
      importing: (active) => log.setRecording(!active),
    },
    isMain,
  ).hookLoaders(true);
  log.setRecording(true);
  process.on('exit', () => log.finish());
}

const data = getEnvironmentData(THREAD_KEY) as ThreadData | undefined;
if (data) tellOfThread(() => start(data));
