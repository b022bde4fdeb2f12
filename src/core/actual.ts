import * as z from 'zod';
import { WholeNumbers } from './schemas';
import { MEASUREMENTS, SCOPES } from './vocabulary';

/** What really happened. Whatever was not measured is null, never 0. */

const test = z.enum(['passed', 'failed', 'error']).optional();

export const Outcome = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('returned'),
    /** The language's literal for built-in data; else a text for display only. */
    value: z.string(),
    /** Whether it is all data, which a prediction can be compared with. */
    literal: z.boolean(),
    /** The same value by its parts, where `value` is how its class shows it. */
    data: z.string().optional(),
    cut: z.boolean(),
    test,
  }),
  z.object({ kind: z.literal('raised'), exception: z.string(), message: z.string(), test }),
  z.object({ kind: z.literal('timeout'), seconds: z.number(), test }),
  z.object({ kind: z.literal('crashed'), message: z.string(), test }),
]);
export type Outcome = z.infer<typeof Outcome>;

/** One thread's steps through the whole project. */
export const Path = z
  .object({
    /** Each a `Place`. */
    places: WholeNumbers,
    /** For each step, how many of the project's frames were running: 1 in the called function. */
    depths: WholeNumbers,
    /** The indexes, ascending, of the steps that are the first of a call. */
    entries: WholeNumbers,
  })
  .refine((path) => path.places.length === path.depths.length, 'expected a depth for each step');
export type Path = z.infer<typeof Path>;

/** Project code that ran during the call, or may have, with no steps recorded. */
export const Unseen = z.object({
  /** Relative to the root. It need not be one of the run's sources. */
  file: z.string(),
  /** The function and its lines. Both are null when it is the whole file. */
  function: z.string().nullable(),
  lines: z.tuple([z.number(), z.number()]).nullable(),
  /** Continues "It has no steps, because …". */
  reason: z.string(),
});
export type Unseen = z.infer<typeof Unseen>;

export const Trace = z.object({
  /** The calling thread's steps in the target file, up to the limit. */
  lines: WholeNumbers,
  /** How many of those there were, kept or not. */
  steps: z.number(),
  truncated: z.boolean(),
  /** As `lines`, for each other thread that took a step in the target file. */
  threads: z.array(WholeNumbers),
  /** The calling thread's steps in the whole project, kept or not. */
  projectSteps: z.number(),
  /**
   * The calling thread's kept steps. Once the limit is reached, it goes on with the target file's
   * alone, and then the target function's, so that each scope has its first steps with no gap.
   */
  path: Path,
  /** As `path`, for each other thread that took a step. */
  threadPaths: z.array(Path),
  /** Each line that ran: how often on the calling thread, and on all others. */
  hits: z.array(z.object({ place: z.number(), hits: z.number(), threadHits: z.number() })),
  /** `debugger`: a debug session's own stops, which need not follow the convention. */
  recorder: z.enum(['probe', 'dap', 'debugger']),
  /** The places whose steps a debugger may have undercounted. More of them in a row are forgiven. */
  undercounted: WholeNumbers.optional(),
  /** Recording was stopped while the call went on, so the counts are only those seen. */
  partial: z.boolean(),
  /** With `partial`: these are the first steps of a call that was still running. */
  running: z.boolean().optional(),
  /** With `partial`: the widest scope whose steps were all seen nonetheless. */
  wholeScope: z.enum(SCOPES).optional(),
  unseen: z.array(Unseen).optional(),
  /** The call handed the target to another thread, whose steps stand for the calling thread's. */
  handedOver: z.boolean().optional(),
});
export type Trace = z.infer<typeof Trace>;

/** How a test came out, from the values that the program itself computed. */
export const Condition = z.object({
  /** Index into `question.steps`. */
  step: z.number(),
  result: z.boolean(),
  /** The source of the clause that decided it: `s.ratio() >= cutoff`. */
  clause: z.string(),
  /** That clause with its operands' values: `0.4 >= 0.6`. */
  values: z.string(),
});
export type Condition = z.infer<typeof Condition>;

const cost = {
  /** Its own time, with the libraries that it calls but not the project's other functions. */
  seconds: z.number().nullable(),
  /** Allocated, whether or not freed again. */
  bytes: z.number().nullable(),
};

export const HotLine = z.object({
  file: z.string(),
  line: z.number(),
  hits: z.number().nullable(),
  ...cost,
});
export type HotLine = z.infer<typeof HotLine>;

export const HotFunction = z.object({
  file: z.string(),
  name: z.string(),
  line: z.number(),
  ...cost,
});
export type HotFunction = z.infer<typeof HotFunction>;

/** A function on a sampled stack. */
export const Frame = z.object({
  /** A `group` is a heading, such as "(other threads)", or stands for frames that are left out. */
  kind: z.enum(['project', 'library', 'group']),
  name: z.string(),
  /** The project's are as in `HotFunction`. A library's file is absolute, or else no path at all. */
  file: z.string(),
  line: z.number(),
});
export type Frame = z.infer<typeof Frame>;

/**
 * Where the time went, by stack. A function that calls itself is one node. A node's seconds are
 * in `hotFunctions` under the nearest of the project's functions, at it or above it.
 */
export const CallTree = z
  .object({
    frames: z.array(Frame),
    /** Each comes after its parent. Its seconds are without those of its children. */
    nodes: z.array(
      z.object({ parent: z.number().nullable(), frame: z.number(), seconds: z.number().min(0) }),
    ),
  })
  .refine(
    ({ frames, nodes }) =>
      nodes.every(
        ({ parent, frame }, at) =>
          frame in frames && (parent === null || (parent in nodes && parent < at)),
      ),
    'expected each node to have a frame, and to follow its parent',
  );
export type CallTree = z.infer<typeof CallTree>;

export const Argument = z.object({ name: z.string(), value: z.string(), cut: z.boolean() });
export type Argument = z.infer<typeof Argument>;

export const Output = z.object({ stdout: z.string(), stderr: z.string(), cut: z.boolean() });
export type Output = z.infer<typeof Output>;

/** Something that the reader must know to read the run rightly. */
export const Note = z.object({
  /** Stable, for programs: `not-deterministic`, `native-memory`, `child-process`, … */
  code: z.string(),
  text: z.string(),
});
export type Note = z.infer<typeof Note>;

/** Something that the program did outside its own process and the temporary folders. */
export const Effect = z.object({
  kind: z.enum(['write', 'program', 'connection']),
  /** The file, the program's name, or the address. */
  what: z.string(),
});
export type Effect = z.infer<typeof Effect>;

export const ChanceSource = z.enum(['random', 'clock', 'hash-order', 'threads']);
export type ChanceSource = z.infer<typeof ChanceSource>;

/** What could go otherwise if the same call were run again. */
export const Chance = z.object({
  /** Empty when runs differed for no cause that a probe noticed. */
  sources: z.array(ChanceSource),
  /** The first step that chance decides, as an index into `question.steps`. Null if none. */
  step: z.number().nullable(),
  /** Whether it decides the other threads' steps, and the outcome. */
  threads: z.boolean(),
  outcome: z.boolean(),
  /** It also decides whether the call returns or raises. */
  ending: z.boolean().optional(),
  /** Present if a script's runs printed different things: the first such line, from 1. */
  printed: z.number().optional(),
  /** Present if the call was traced several times: the places whose counts differed. */
  lines: z.array(z.number()).optional(),
  /** Present when it decides the result, but not the result's type. */
  steady: z
    .object({
      /** Only the order of the items varies. */
      items: z.boolean().optional(),
      /** The keys are always these. True for each whose value is always the same. */
      fields: z.record(z.string(), z.boolean()).optional(),
    })
    .optional(),
  /** Runs were seen to differ. Otherwise the call ran once, and only drew on these sources. */
  seen: z.boolean(),
});
export type Chance = z.infer<typeof Chance>;

/** What one of `question.checkpoints` came to. */
export const MeasuredCheckpoint = z.object({
  id: z.string(),
  /** `unreached`: the visit never comes. `unread`: nothing can be compared, and `reason` says why. */
  state: z.enum(['value', 'unreached', 'unread']),
  /** The language's literal. Null unless the state is `value`. */
  value: z.string().nullable(),
  /** Continues "Not judged, because …". */
  reason: z.string().optional(),
  /** The visit's number, for the last one too. Null if it never comes or is not known. */
  visit: z.number().nullable(),
  /** The visit's index in `trace.path`. Null if it is not among the kept steps. */
  step: z.number().nullable(),
  /** Present if another run gave, or could give, something else. */
  chance: Chance.pick({ sources: true, seen: true }).optional(),
});
export type MeasuredCheckpoint = z.infer<typeof MeasuredCheckpoint>;

/** Present when other programs kept the machine's processors busy. */
export const Busy = z.object({
  /** While the call was timed: an idle machine would give a time within these bounds. `least` is 0 when the wait could not be taken off. */
  time: z.object({ waitedSeconds: z.number(), least: z.number(), most: z.number() }).optional(),
  /** While its hot spots were sampled. */
  profile: z.boolean().optional(),
});
export type Busy = z.infer<typeof Busy>;

/** Memory over the call's time. */
export const MemoryCurve = z.object({
  /**
   * At most a few hundred, in order. Each has the share of the call that had passed, from 0 to 1,
   * and the most bytes held since the point before. The highest is the peak.
   */
  points: z.array(z.tuple([z.number(), z.number()])),
  /** The project's statement that was running at the peak, if that is known. */
  peakAt: z.object({ file: z.string(), line: z.number() }).nullable(),
});
export type MemoryCurve = z.infer<typeof MemoryCurve>;

/** More of `processPeakBytes`, from the pass that follows resident memory. */
export const ProcessMemory = z.object({
  /**
   * The call holds at least and at most this. What lies between may be the start of threads and
   * child processes, garbage, or what allocators keep. `mostBytes` is null if a child may have been missed.
   */
  leastBytes: z.number(),
  mostBytes: z.number().nullable(),
  curve: MemoryCurve,
  /** The statements during which it rose most, and by how much. */
  lines: z.array(z.object({ file: z.string(), line: z.number(), bytes: z.number() })),
});
export type ProcessMemory = z.infer<typeof ProcessMemory>;

/** A figure that was estimated from samples. */
export const Sampled = z.object({
  /** How far it may be off: 0.1 is 10% of the peak, of the time, or of all the bytes allocated. */
  error: z.number(),
});
export type Sampled = z.infer<typeof Sampled>;

export const Actual = z.object({
  /** Null when the call was not followed to its end. */
  outcome: Outcome.nullable(),
  output: Output.nullable(),
  trace: Trace.nullable(),
  /** The target function's arguments when it was first entered. */
  arguments: z.array(Argument).nullable(),
  conditions: z.array(Condition).nullable(),
  /** In the order of `question.checkpoints`. Absent if that has none. */
  checkpoints: z.array(MeasuredCheckpoint).nullable().optional(),
  peakBytes: z.number().nullable(),
  /** How far the resident memory of the process and its children rose during the call. */
  processPeakBytes: z.number().nullable().optional(),
  processMemory: ProcessMemory.optional(),
  /** What `peakBytes` counts, over time. */
  memoryCurve: MemoryCurve.optional(),
  sampled: z
    .object({ memory: Sampled, profile: Sampled, allocation: Sampled })
    .partial()
    .optional(),
  seconds: z.number().nullable(),
  steadySeconds: z.number().nullable(),
  /** Present if the processor ran slower than it can: an estimate of `seconds` at its best. */
  fullSpeedSeconds: z.number().optional(),
  /** How `seconds` was found: it is the median of `repeats`, with these quartiles. */
  timing: z
    .object({
      method: z.enum(['same-process', 'new-process']),
      repeats: z.number(),
      low: z.number(),
      high: z.number(),
    })
    .nullable(),
  hotLines: z.array(HotLine).nullable(),
  hotFunctions: z.array(HotFunction).nullable(),
  callTree: CallTree.optional(),
  allocLines: z.array(HotLine).nullable(),
  allocFunctions: z.array(HotFunction).nullable(),
  /** The first few, from loading, the set-up and the call. Absent if there were none. */
  effects: z.array(Effect).optional(),
  chance: Chance.optional(),
  busy: Busy.optional(),
  /** Why a figure is null, in a few words. A figure with no reason yet is still being measured. */
  notMeasured: z.partialRecord(
    z.enum([...MEASUREMENTS, 'allocation', 'checkpoints', 'outcome']),
    z.string(),
  ),
});
export type Actual = z.infer<typeof Actual>;
