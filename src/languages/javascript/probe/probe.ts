import { readFileSync } from 'node:fs';
import type { InputError } from '../../../core/errors';
import type { CommonMessages, Pass, ProbeRequest } from '../../protocol';
import { catchInterruptions } from './attempt';
import { Channel } from './channel';
import type { Variant } from './compile/job';
import { LoadedProject } from './load/project';
import { newCounters, type Recipe } from './load/sources';
import type { Listener } from './runtime';
import { blockOnOutput, replaceStdin } from './streams';
import { hookThreads } from './threads';
import type { Meter } from './meter';
import { watchPending } from './watch/pending';
import { lookForEffects, startWatching } from './watch/start';
import { Watchdog } from './watchdog';

/**
 * A pass is a file `passes/NAME.entry.ts`, which Foretrace starts by that name. It calls one of:
 *
 * - `servePass<NAME>`, to do as it likes: `openProject(probe).load()` gives the target file's scope,
 *   `scope.prepare(setup, call)` a call, `attempt(call)` its ending, and `outcomeOf` that as text.
 * - `measure<NAME>`, to be told when the request's call or test begins and ends.
 */
export interface Probe<P extends Pass = Pass> {
  request: ProbeRequest<P>;
  channel: Channel;
  watchdog: Watchdog;
  /** Lets the next call read the program's standard input from its start. */
  rewindStdin(): void;
}

export const readRequest = <P extends Pass>(file: string): ProbeRequest<P> =>
  JSON.parse(readFileSync(file, 'utf8')) as ProbeRequest<P>;

export function failureOf(error: unknown): CommonMessages['failed'] {
  // By its fields, because each bundle and thread has an `InputError` of its own.
  const { code, problem, nextStep = '', stack } = Object(error) as Partial<InputError>;
  if (code !== undefined && problem !== undefined) return { code, problem, nextStep };
  return {
    code: 'probe-failed',
    problem: `Foretrace's JavaScript probe failed: ${stack ?? String(error)}`,
    nextStep: 'Please report this, with the code that was run.',
  };
}

/** Sends `runtime` first, and last `done`, or `failed` if `pass` throws. It must send `started` itself. */
export function servePass<P extends Pass>(pass: (probe: Probe<P>) => Promise<void>): void {
  const request = readRequest<P>(process.argv[2]!);
  const channel = new Channel(request);
  const watchdog = new Watchdog(request.dir);
  // The program sees no arguments, and its children do not inherit the probe's flags.
  process.argv.length = 2;
  process.execArgv.length = 0;
  channel.send({
    type: 'runtime',
    version: `Node.js ${process.versions.node}`,
    executable: process.execPath,
  });
  blockOnOutput();
  catchInterruptions();
  startWatching(request);
  const waitForPending = request.watch ? watchPending(channel) : undefined;
  pass({ request, channel, watchdog, rewindStdin: replaceStdin(request) }).then(
    async () => {
      await waitForPending?.();
      lookForEffects();
      channel.close();
    },
    (error: unknown) => channel.close(failureOf(error)),
  );
}

/** The project, with nothing added to its code unless a variant is given, and a listener for it. */
export function openProject(
  { request }: Probe,
  variant: Variant = 'plain',
  listener: Listener = {},
): LoadedProject {
  const recipe: Recipe = { request, variant, watch: null, test: null, counters: newCounters() };
  hookThreads(recipe);
  return new LoadedProject(recipe, listener).hookLoaders();
}

export interface MeterContext<P extends Pass> extends Probe<P> {
  /** Shared by all threads, and indexed by `COUNTER`. */
  counters: Int32Array;
}

export type MakeMeter<P extends Pass> = (context: MeterContext<P>) => Meter;
