import type { Note } from '../../core/actual';
import { InputError } from '../../core/errors';
import { placeOfStep } from '../../core/step';
import type { DebugAdapter } from '../../languages/debug-adapter';
import { measuresTopLevel } from '../../languages/project';
import type { Observation } from '../observation';
import type { PassResult } from '../pass';
import { targetFunctionName } from '../trace';
import type { Tracer } from '../tracer';
import { Debuggee } from './debuggee';
import { Follower } from './follow';

const MOST_NAMED_LINES = 8;

/** Traces the steps asked by a real debugger's stops, with none of the probe's instrumenting. */
export const traceWithDap: Tracer = async (observation, wanted) => {
  const { language, cells } = observation.project;
  if (cells) {
    const problem = "A debugger cannot stop in a notebook's cells, which are not files.";
    throw new InputError('unsupported', problem, 'Record with the probe (--recorder probe).');
  }
  const adapter = await language.debugAdapter?.();
  if (adapter === undefined) {
    throw new InputError(
      'unsupported',
      `Foretrace has no debugger to record ${language.name} through.`,
      'Record with the probe (--recorder probe), or pause in your own debug session and use Predict from here.',
    );
  }
  await traceThrough(adapter, observation, wanted);
  // Time under a debugger says nothing about the call's own.
  return null;
};

export async function traceThrough(
  adapter: DebugAdapter,
  observation: Observation,
  wanted: Parameters<Tracer>[1] & { patienceSeconds?: number },
): Promise<void> {
  const { project, entry, passes } = observation;
  const { timeoutSeconds, options } = passes;
  options.signal?.throwIfAborted();
  const debuggee = new Debuggee(project, entry, adapter, { ...options, ...wanted, timeoutSeconds });
  const own = observation.run.sources[0]!;
  const call = { root: project.root, own, topLevel: measuresTopLevel(entry), ...wanted };
  const follower = new Follower(debuggee, adapter, call, options.onProgress);
  let result: PassResult<'debuggee'>;
  try {
    await follower.follow();
    result = await debuggee.result();
  } finally {
    await debuggee.close();
  }

  // A debugger that lets go of the program leaves it to run on unwatched.
  if (follower.inCall && result.ended === 'done') {
    throw new InputError(
      'debugger-failed',
      `The debug adapter, ${adapter.name}, lost the program before the call ended.`,
      'Check that the call starts no debugger or tracer of its own, or record with the probe (--recorder probe).',
    );
  }
  const { trace, sources } = follower.watch.finish(!follower.gaveUp, wanted.maxSteps);
  sources[0] = follower.own;
  const name = targetFunctionName(follower.own, follower.watch.target?.name ?? entry.function);
  observation.takeIn(result);
  const { target, runtime } = observation.run;
  observation.change({ sources, target: { ...target, function: name } });
  const undercounted = follower.doubtfulLines().flatMap((line) => placeOfStep(line, sources) ?? []);
  observation.measured({
    trace: { ...trace, ...(undercounted.length > 0 && { undercounted }) },
    arguments: result.sent.entered.at(-1)?.arguments ?? null,
    outcome:
      debuggee.timedOut && follower.inCall
        ? { kind: 'timeout', seconds: timeoutSeconds }
        : result.outcome,
    output: result.output,
  });
  for (const note of notesOn(follower, adapter, runtime.version)) observation.note(note);
  if (entry.function !== null && follower.watch.target === undefined) {
    observation.note({ code: 'function-not-entered', text: `${name} was never called.` });
  }
}

/** Where the debugger's stops cannot give the convention exactly. */
function notesOn(follower: Follower, adapter: DebugAdapter, version: string): Note[] {
  const lines = follower.doubtfulLines();
  const named = lines.slice(0, MOST_NAMED_LINES).join(', ');
  const texts = {
    'debugger-inexact-lines':
      lines.length > 0 &&
      `A debugger only knows lines, so it may miscount a block that shares its header's line, or a statement that two tasks are in at once: ${named}${lines.length > MOST_NAMED_LINES ? ', …' : ''}. A prediction that lists such a line more often is not marked wrong.`,
    'debugger-blind-spots': adapter.blindSpots(version),
    'debugger-threads':
      follower.sawThreads && 'The call started other threads. Only the calling one was recorded.',
    'debugger-gave-up':
      follower.gaveUp &&
      'Recording ended early, because the debugger kept stopping in code that takes no steps.',
  };
  return Object.entries(texts).flatMap(([code, text]) => (text ? { code, text } : []));
}
