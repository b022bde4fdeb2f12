import * as z from 'zod';
import {
  Argument,
  ChanceSource,
  Condition,
  Effect,
  Frame,
  MemoryCurve,
  Note,
  Outcome,
  Sampled,
  Unseen,
} from '../core/actual';
import { ERROR_CODES, type ErrorCode } from '../core/errors';
import { Source } from '../core/outline';
import { Recording } from '../core/recording';
import { SCOPES } from '../core/vocabulary';
import { Trial, TrialRequest } from './trial';

/** A file, relative to the root with forward slashes, and a line. */
const FileLine = z.tuple([z.string(), z.number()]);
const atLine = { file: z.string(), line: z.number() };

/**
 * What an event means. `enter` starts a frame, `resume` continues a suspended one, and `leave`
 * ends or suspends one. `enter-step` is `enter` and then `step`. `task` comes before the events
 * of each task that another thread begins with none of the project's frames running.
 */
export const SiteKind = z.enum(['step', 'enter', 'enter-step', 'resume', 'leave', 'task']);
export type SiteKind = z.infer<typeof SiteKind>;

/** Seconds that the calling thread waited for a processor and ran, and that all threads ran. */
export const ProcessorUse = z.object({ waited: z.number(), ran: z.number(), cpu: z.number() });
export type ProcessorUse = z.infer<typeof ProcessorUse>;

/** The target function (else the one that the call names) was first entered. The last counts. */
const entered = z.object({ function: z.string(), arguments: z.array(Argument) });

/**
 * If the target was handed over: the lines of the tasks' outermost functions. A task of another
 * thread that begins in one of those functions then stands for the calling thread.
 */
const tasks = z.array(FileLine).optional();

/** The messages that any pass may send, by their `type`. */
export const COMMON_MESSAGES = {
  runtime: z.object({ version: z.string(), executable: z.string() }),
  /** The file, the set-up, the call's syntax or the test is at fault. Nothing follows. */
  failed: z.object({
    code: z.enum(Object.keys(ERROR_CODES) as ErrorCode[]),
    problem: z.string(),
    nextStep: z.string(),
    /** What the request's `prepare` would have to be for the file to run. */
    prepare: z.string().optional(),
  }),
  /** The probe has spent another second on compiling, which the deadline for loading leaves out. */
  compiling: z.object({}),
  /** The project cannot be loaded afresh in this process, so each first call needs a new one. */
  loadsOnce: z.object({}),
  /** Imports and set-up are done, and the call begins. Each begins the deadline anew. */
  started: z.object({}),
  /** How the first call ended; with a test and a `function`, that function's. The last counts. */
  outcome: z.object({ outcome: Outcome }),
  /** The text of the test, with its fixtures. */
  test: z.object({ source: z.string() }),
  /** The target file, and each other file that the pass names. */
  source: Source,
  /** With `watch`: a file of the project is being loaded, whether or not it takes a step. */
  loaded: z.object({ file: z.string() }),
  note: Note,
  /** The probe's own additions caused the ending, or very likely did. `reason` says how. */
  spoiled: z.object({ reason: z.string() }),
  /** With `watch`. Each is sent before it happens, and only once. */
  effect: Effect,
  /**
   * With `watch`: the program first drew on this source, at that line of the project. With no line,
   * it was before the call, or the place is not known.
   */
  chance: z.object({ source: ChanceSource, at: FileLine.nullable() }),
  /**
   * With `watch`: the pass's own work is done, and the probe waits briefly for what the program
   * left pending, such as timers and threads. Only `effect`, `settled` and `done` may follow.
   */
  waiting: z.object({}),
  /** All of that work has ended. */
  settled: z.object({}),
  /** The last message, with how often the entry ran. */
  done: z.object({ calls: z.number() }),
};

/** For a pass whose exact method can be far slower than the call. */
const Budget = z.object({
  /** The call's own wall time, if it is known. */
  seconds: z.number().nullable(),
  /** The call should take no longer than this in the pass. To keep within it, the probe samples. */
  budgetSeconds: z.number(),
  /** For the memory pass: leave the program's code as it is, and do without `peakAt`. */
  plain: z.boolean().optional(),
});

/** `other`: not a number, text or the like, or too long to write out. */
const VisitedValue = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('scalar'), text: z.string() }),
  z.object({ kind: z.enum(['unbound', 'other']) }),
]);
export type VisitedValue = z.infer<typeof VisitedValue>;

/** Roughly a call's steps in each scope. Without it, calls must be traced to choose among them. */
const LinesRun = z.record(z.enum(SCOPES), z.number()).nullish();

const ANY_ENTRY = ['call', 'test', 'script'] as const;

/** Every pass: the kinds of entry that it runs, its options, and its own messages by their `type`. */
export const PASSES = {
  /**
   * Appends each thread's events to `events-N.bin` in `dir`, as 32-bit little-endian numbers of
   * sites; the calling thread is 0. Site 0 is never used, so a file may be made long in advance and
   * a 0 ends its events. Coming back to a statement is no event. A probe may stop writing a scope's
   * steps once `maxSteps` of them are written (first the project's, then the target file's, then
   * the target function's), and must then send `hits`. Frames are left out whole or not at all.
   */
  trace: {
    entries: ANY_ENTRY,
    options: z.object({ maxSteps: z.number() }),
    sends: {
      /** The sites numbered from `first`, each a line and a kind. Sent before their events. */
      sites: z.object({
        file: z.string(),
        first: z.number(),
        sites: z.array(z.tuple([z.number(), SiteKind])),
      }),
      entered,
      /**
       * While on, events are held in memory for speed, so a crash may lose the last of them. With
       * `after`, that begins only once the calling thread has written so many.
       */
      buffering: z.object({ on: z.boolean(), after: z.number().optional() }),
      unseen: Unseen,
      /**
       * More of the order in which tasks began (a thread's number) and ended (its negative).
       * Without it, a target counts as handed over only if a single thread ran it.
       */
      taskOrder: z.object({ threads: z.array(z.number()) }),
      /** A thread's total for each site so far, with the events not written. The last counts. */
      hits: z.object({ thread: z.number(), hits: z.array(z.tuple([z.number(), z.number()])) }),
      /** How long the call took with the tracer attached, for `npm run bench`. */
      traceTime: z.object({ seconds: z.number() }),
    },
  },

  /** Runs the call untouched. The last `time` counts, so send one early. */
  time: {
    entries: ANY_ENTRY,
    options: z.object({
      /** The call is repeated for about this long. With 0, one first call is timed. */
      budgetSeconds: z.number(),
      /** Lets the test runner rewrite assertions as it usually does, which is slow to load. */
      ownAssertions: z.boolean().optional(),
    }),
    sends: {
      time: z.object({
        /** Seconds for calls from fresh project state, and for warm ones. */
        first: z.array(z.number()),
        steady: z.array(z.number()),
        /** For each of `first`, where the system tells. `steady` has its waiting taken off already. */
        use: z.array(ProcessorUse).optional(),
        /** Seconds that one fixed piece of work took, right after each of the earliest of `first`. */
        yardsticks: z.array(z.number()).optional(),
        /** A repeat in this process would not be fresh, so `first` has only one time. */
        newProcess: z.boolean(),
        /** How far the process grew in the very first call, and its size before, if that is known. */
        grew: z.object({ bytes: z.number(), fromBytes: z.number() }).nullish(),
      }),
    },
  },

  memory: {
    entries: ANY_ENTRY,
    options: Budget,
    sends: {
      /** `residentBytes`: how far the process that ran the call, `pid`, grew. Null if not known. */
      memory: z.object({
        peakBytes: z.number(),
        residentBytes: z.number().nullable(),
        pid: z.number(),
        curve: MemoryCurve.optional(),
        sampled: Sampled.optional(),
      }),
    },
  },

  /**
   * Follows the resident memory of the process that runs the call, `pid`, with no allocator traced.
   * Foretrace watches its children from outside meanwhile.
   */
  resident: {
    entries: ANY_ENTRY,
    /** What the `memory` pass found. */
    options: z.object({ peakBytes: z.number() }),
    sends: {
      resident: z.object({
        pid: z.number(),
        /** Its size as the call began. */
        baseBytes: z.number(),
        /**
         * From the call's start to its end: the milliseconds since 1970, the highest rise since
         * the sample before, and the statement that was running.
         */
        samples: z.array(z.tuple([z.number(), z.number(), FileLine.nullable()])).min(1),
        /** Of the highest rise: what the call did not hold, and what more it may not have held. */
        garbageBytes: z.number(),
        slackBytes: z.number(),
        /** What one child process held at least, if the system tells. */
        childBytes: z.number(),
      }),
    },
  },

  /** A short call may be repeated, from fresh state, for more samples. */
  profile: {
    entries: ANY_ENTRY,
    options: z.object({
      /** The call's wall time, if it was measured. */
      seconds: z.number().nullable(),
      /** A few samples will do. */
      rough: z.boolean().optional(),
      /** Sample as on a system that has no timer signals, and no clock for each thread. */
      withoutSignals: z.boolean().optional(),
    }),
    sends: {
      /** Each statement's own seconds in one call, and the whole call's. */
      profile: z.object({
        seconds: z.number(),
        /** How many samples all of this rests on. */
        samples: z.number().optional(),
        /** `waited` is the part of a line's seconds in which nothing was computed. */
        lines: z.array(z.object({ ...atLine, seconds: z.number(), waited: z.number().optional() })),
        /** Each stack lists indexes into `frames`, the outermost first. */
        stacks: z
          .object({
            frames: z.array(Frame),
            stacks: z.array(z.object({ frames: z.array(z.number()), seconds: z.number() })),
          })
          .optional(),
      }),
    },
  },

  allocation: {
    entries: ANY_ENTRY,
    options: Budget,
    sends: {
      allocation: z.object({
        lines: z.array(z.object({ ...atLine, bytes: z.number() })),
        sampled: Sampled.optional(),
      }),
    },
  },

  /** Explains the tests among the calling thread's first `steps` steps in the scope. */
  conditions: {
    entries: ANY_ENTRY,
    options: z.object({
      scope: z.enum(SCOPES),
      /** The target function's lines. */
      from: z.number(),
      to: z.number(),
      steps: z.number(),
      tasks,
    }),
    /** `steps` are those that this pass took, to be checked against the trace. */
    sends: { conditions: z.object({ steps: z.array(FileLine), conditions: z.array(Condition) }) },
  },

  /**
   * Counts the steps on a few lines, and reads variables just before some of them. Each line begins
   * with a loop, or with a function's first statement. No other code is changed.
   */
  checkpoints: {
    entries: ANY_ENTRY,
    options: z.object({
      /** A name may be a field, as in `self.count`. `visits` count from 1, and ascend. */
      lines: z.array(
        z.object({ ...atLine, names: z.array(z.string()), visits: z.array(z.number()) }),
      ),
    }),
    sends: {
      /** For each of the lines: all its visits, to be checked against the trace, and those read. */
      checkpoints: z.object({
        lines: z.array(
          z.object({
            visits: z.number(),
            taken: z.array(z.object({ visit: z.number(), values: z.array(VisitedValue) })),
          }),
        ),
      }),
    },
  },

  /** Records the variables at the calling thread's first `steps` steps in the project. */
  values: {
    entries: ANY_ENTRY,
    options: z.object({
      steps: z.number(),
      /** Also at `windowSteps` steps from each of these visits on. `visits` count from 1. */
      windows: z.array(z.object({ ...atLine, visits: z.array(z.number()) })).optional(),
      windowSteps: z.number().optional(),
      tasks,
    }),
    /** Places in the recording number their sources by `files`. */
    sends: { values: z.object({ files: z.array(z.string()), recording: Recording }) },
  },

  /**
   * Loads the project and runs inputs of its own. It sends `started` before each input and again
   * before reading its values, then a `trial`. Random numbers start from one seed for each.
   */
  behaviour: {
    entries: [],
    options: z.object({
      inputs: z.array(TrialRequest),
      /** Expressions to evaluate last, with the call's value as `result`. */
      observe: z.array(z.string()),
      /** Whose lines to report, relative to the root. Each that loads is sent as a `source`. */
      files: z.array(z.string()),
      /** No further input begins after this long. */
      budgetSeconds: z.number(),
      /**
       * For finding a call that works. Loading is guarded too. A trial's `lines` and `seconds` are
       * its call's alone, and its only value is `result`, as a short text. Its time and the budget
       * leave out waiting for a processor, so that a busy machine does not make a call look large.
       */
      seeking: z.boolean().optional(),
      /** Random numbers are left as they would be outside Foretrace. */
      unseeded: z.boolean().optional(),
    }),
    sends: { trial: Trial },
  },

  /**
   * Times the call in turn with another process, which has the other version. Turn N begins when
   * `turnFile` is N bytes long, and ends by appending a byte to it.
   */
  turns: {
    entries: ['call'],
    options: z.object({
      turnFile: z.string(),
      /** This process's turns. `ready` does nothing; `first` loads the project anew for each call. */
      turns: z.array(z.tuple([z.number(), z.enum(['ready', 'first', 'steady'])])),
      /** A turn repeats a short call for about this long. */
      sliceSeconds: z.number(),
    }),
    sends: {
      /**
       * Sent after `started` and each timed turn. Time that the system shows was spent waiting for
       * a processor is left out. The first `first` turn is the process's very first call alone.
       */
      turn: z.object({
        mode: z.enum(['first', 'steady']),
        seconds: z.number(),
        /** How long this process took to load the project the first time. */
        loadSeconds: z.number(),
      }),
    },
  },

  /**
   * Finds the calls that a test makes. A probe that sends `at` runs more than the entry: all the
   * tests of its file, and of as many of `files` as it likes.
   */
  extract: {
    entries: ['test'],
    options: z.object({
      /** More test files of the same folder, relative to the root. */
      files: z.array(z.string()),
      /** The tests that an earlier process began. */
      skip: z.array(z.string()),
      /** No further test begins after this long. */
      seconds: z.number(),
      /** After an `effect`, no other file may be loaded or tested, so that the effect has one owner. */
      stopAtEffect: z.boolean(),
      /**
       * Runs only these tests, as their files declare them, and tells of each of their cases that
       * reaches this function. `line` is its `startLine`.
       */
      only: z.object({ tests: z.array(z.string()), ...atLine, function: z.string() }).optional(),
    }),
    sends: {
      /**
       * A call that a test made, written so that it can be made again on its own. A call that may
       * have touched the world, or a stand-in for it, is never sent: it needs its test around it.
       */
      call: z.object({
        file: z.string(),
        function: z.string(),
        call: z.string(),
        setup: z.string(),
        lines: LinesRun,
      }),
      /** A test entered this function. */
      reached: z.object({
        file: z.string(),
        function: z.string(),
        test: z.string(),
        lines: LinesRun,
      }),
      tested: z.object({ test: z.string(), seconds: z.number(), passed: z.boolean() }),
      /** This file is about to load, or its test to begin. Null: what the files share is ending. */
      at: z.object({ file: z.string().nullable(), test: z.string().optional() }),
      /** The file has no more tests to run. */
      finished: z.object({ file: z.string(), problem: z.string().optional() }),
    },
  },

  /** Runs the call unchanged under the language's own debugger: see `DebugAdapter`. */
  debuggee: {
    entries: ANY_ENTRY,
    /** Where the adapter waits, as its event said, and the folder that has a copy of it. */
    options: z.object({ address: z.unknown(), folder: z.string().optional() }),
    sends: {
      entered,
      /** Sent before each pause, after the new `source`s. */
      pausing: z.object({
        pid: z.number(),
        /** The functions that may be the target, each with how surely: 0 is the surest. */
        ranks: z.array(z.tuple([z.string(), z.number()])),
      }),
    },
  },
} as const;
