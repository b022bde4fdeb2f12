import threads, { type WorkerOptions } from 'node:worker_threads';
import { bundlePath } from './bundles';
import type { Recipe } from './load/sources';
import { followThread, profilingFlags } from './resources/thread-profiles';
import type { EventBuffer } from './trace/event-buffer';

export const THREAD_KEY = 'foretrace';

/** What `thread.entry.ts` finds under `THREAD_KEY`. */
export interface ThreadData {
  recipe: Recipe;
  /** Where its steps go, if they are recorded. */
  events: EventBuffer | null;
}

/** Makes the program's worker threads load the project as this thread does. */
export function hookThreads(recipe: Recipe, newEvents?: () => EventBuffer): void {
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, options]: [string, WorkerOptions?], newTarget) {
      const profiled = recipe.request.pass === 'profile';
      const variant = profiled ? recipe.variant : 'plain';
      const data: ThreadData = newEvents
        ? { recipe, events: newEvents() }
        : { recipe: { ...recipe, variant, watch: null }, events: null };
      const execArgv = [...(options?.execArgv ?? []), '--require', bundlePath('thread')];
      if (profiled) execArgv.push(...profilingFlags(recipe.request.dir));
      // A thread gets a copy of this data as it is made.
      threads.setEnvironmentData(THREAD_KEY, data);
      try {
        const worker = Reflect.construct(
          Worker,
          [file, { ...options, execArgv }],
          newTarget,
        ) as threads.Worker;
        if (profiled) followThread(worker);
        return worker;
      } finally {
        threads.setEnvironmentData(THREAD_KEY, undefined);
      }
    },
  });
}
