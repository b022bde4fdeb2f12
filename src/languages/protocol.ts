import * as z from 'zod';
import { Argument, ChanceSource, Condition, Effect, Note, Outcome, Unseen } from '../core/actual';
import { Source } from '../core/outline';
import { Recording } from '../core/recording';
import type { Scope } from '../core/vocabulary';
import type { Target } from './target';

/**
 * How Foretrace talks to a probe, in any language. One process runs one pass, in the project's
 * root. It reads a `ProbeRequest` from a JSON file, and appends `ProbeMessage`s as JSON Lines to
 * `report.jsonl` in `dir`. Files work alike on every system, and outlive a crash.
 *
 * The probe's stdin is a pipe that Foretrace holds open and never writes to. Its end means that
 * Foretrace is gone: the probe then removes `dir` and kills its own process tree. On Windows, where
 * a waiting read blocks others, it watches its parent process. The program must see
 * `request.stdin` as its input.
 */

export interface ProbeRequest extends Omit<Target, 'language' | 'executable' | 'stdin'> {
  /** `trace`, `conditions`, `time`, `memory`, `profile`, `allocation`, `values`, … */
  pass: string;
  /** An empty folder for this process alone. */
  dir: string;
  /** A folder that may keep instrumented code between passes and runs. It may not exist yet. */
  cacheDir: string;
  stdin: string;
  /**
   * The probe writes this to both output streams, flushed, as the call begins and as it ends,
   * so that the output of imports and set-up is told apart. Only the first call needs it.
   */
  marker: string;
  /** The process is killed this long after `started`; what it has written by then counts. */
  timeoutSeconds: number;
  /** Report `effect`s and `chance`. Only the first pass does, and its time is no figure. */
  watch: boolean;
  /** The call must run once in this process, even where a repeat would give a better figure. */
  once: boolean;
  /**
   * Above 0, the pass looks for what chance decides: the probe moves what the program cannot
   * control, such as the date, by an amount that differs for each number.
   */
  variation: number;
  /** What only this pass needs: one of the `…Options` below. */
  options: unknown;
}

/**
 * `trace` appends each thread's events to `events-N.bin` in `dir`, as 32-bit little-endian
 * numbers of sites; the calling thread is 0. Site 0 is never used, so a file may be made long in
 * advance and a 0 ends its events. Coming back to a statement is no event. A probe may stop writing
 * a scope's steps once `maxSteps` of them are written (first the project's, then the target file's,
 * then the target function's), and must then send `hits`. Frames are left out whole or not at all.
 */
export interface TraceOptions {
  maxSteps: number;
}

/** For a pass that follows the trace's path again. */
export interface PathOptions {
  /**
   * If the target was handed over: the lines of the tasks' outermost functions. A task of another
   * thread that begins in one of those functions then stands for the calling thread.
   */
  tasks?: [file: string, line: number][];
}

/** `conditions` reports on the calling thread's first `steps` steps in the scope. */
export interface ConditionsOptions extends PathOptions {
  scope: Scope;
  /** The target function's lines. */
  from: number;
  to: number;
  steps: number;
}

/** `time` repeats the call for about this long; with 0 it times one first call only. */
export interface TimeOptions {
  budgetSeconds: number;
  /** Lets the test runner rewrite assertions as it usually does, which is slow to load. */
  ownAssertions?: boolean;
}

/** `profile` and `allocation`. A short call may be repeated, from fresh state, for more samples. */
export interface ProfileOptions {
  /** The call's wall time, if it was measured. */
  seconds: number | null;
}

/** `values` records the variables at the calling thread's first `steps` steps in the project. */
export interface ValuesOptions extends PathOptions {
  steps: number;
}

/**
 * What an event means. `enter` starts a frame, `resume` continues a suspended one, and `leave`
 * ends or suspends one. `enter-step` is `enter` and then `step`. `task` comes before the events
 * of each task that another thread begins with none of the project's frames running: see `turns`.
 */
export const SiteKind = z.enum(['step', 'enter', 'enter-step', 'resume', 'leave', 'task']);
export type SiteKind = z.infer<typeof SiteKind>;

/** Seconds that the calling thread waited for a processor and ran, and that all threads ran. */
export const ProcessorUse = z.object({ waited: z.number(), ran: z.number(), cpu: z.number() });
export type ProcessorUse = z.infer<typeof ProcessorUse>;

/** A file, relative to the root with forward slashes, and a line. */
const FileLine = z.tuple([z.string(), z.number()]);
const atLine = { file: z.string(), line: z.number() };

const message = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

export const ProbeMessage = z.discriminatedUnion('type', [
  // From every pass.
  message('runtime', { version: z.string(), executable: z.string() }),
  /** The file, the set-up, the call's syntax or the test is at fault. Nothing follows. */
  message('failed', { problem: z.string(), nextStep: z.string() }),
  /** Imports and set-up are done, and the call begins. */
  message('started', {}),
  /** How the first call ended; with `test` and `function`, that function's. The last one counts. */
  message('outcome', { outcome: Outcome }),
  message('note', Note.shape),
  /** The probe's own additions caused the ending, or very likely did. `reason` says how. */
  message('spoiled', { reason: z.string() }),
  /** The last message, with how often the call ran if not once. The process can be killed now. */
  message('done', { calls: z.number().optional() }),
  /** With `watch`. Each is sent before it happens, and only once. */
  message('effect', Effect.shape),
  /**
   * With `watch`: the program first drew on this source, at that line of the project. With no line,
   * it was before the call, or the place is not known.
   */
  message('chance', { source: ChanceSource, at: FileLine.nullable() }),
  /** From `trace`, `profile` and `allocation`: the target file, and each other that they name. */
  message('source', Source.shape),

  // From `trace`.
  /** The sites numbered from `first`, each a line and a kind. Sent before their events. */
  message('sites', {
    file: z.string(),
    first: z.number(),
    sites: z.array(z.tuple([z.number(), SiteKind])),
  }),
  /** The target function (else the one that the call names) was first entered. The last counts. */
  message('entered', { function: z.string(), arguments: z.array(Argument) }),
  /** While on, events are held in memory for speed, so a crash may lose the last of them. */
  message('buffering', { on: z.boolean() }),
  message('unseen', Unseen.shape),
  /**
   * More of the order in which tasks began (a thread's number) and ended (its negative). Without
   * it, a target counts as handed over only if a single thread ran it.
   */
  message('turns', { threads: z.array(z.number()) }),
  message('test', { source: z.string() }),
  /** A thread's total for each site so far, with the events not written. The last one counts. */
  message('hits', { thread: z.number(), hits: z.array(z.tuple([z.number(), z.number()])) }),

  /** `steps` are those that this pass took, to be checked against the trace. */
  message('conditions', { steps: z.array(FileLine), conditions: z.array(Condition) }),
  /**
   * Seconds for calls from fresh project state, and for warm ones. With `newProcess`, a repeat
   * in this process would not be fresh, so `first` has one time and more need new processes.
   * The last one counts, so send one early.
   */
  message('time', {
    first: z.array(z.number()),
    /** For each of `first`, where the system tells. `steady` has its waiting taken off already. */
    use: z.array(ProcessorUse).optional(),
    steady: z.array(z.number()),
    newProcess: z.boolean(),
  }),
  /** `residentBytes`: how far the process that ran the call, `pid`, grew. Null if not known. */
  message('memory', {
    peakBytes: z.number(),
    residentBytes: z.number().nullable(),
    pid: z.number(),
  }),
  /** Each statement's own seconds in one call, and the whole call's. */
  message('profile', {
    seconds: z.number(),
    lines: z.array(z.object({ ...atLine, seconds: z.number() })),
  }),
  message('allocation', { lines: z.array(z.object({ ...atLine, bytes: z.number() })) }),
  /** Places in it number their sources by `files`. */
  message('values', { files: z.array(z.string()), recording: Recording }),
  /** From a pass with a schema of its own, which its caller checks. */
  message('result', { value: z.unknown() }),
]);
export type ProbeMessage = z.infer<typeof ProbeMessage>;
export type MessageOf<Type extends ProbeMessage['type']> = Extract<ProbeMessage, { type: Type }>;
