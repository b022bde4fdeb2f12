import * as z from 'zod';
import { Actual, Note } from './actual';
import { Invocation } from './invocation';
import { Source } from './outline';
import { Prediction } from './prediction';
import { Recording } from './recording';
import { StepSchema } from './schemas';
import { RUN_FORMAT, SCOPES } from './vocabulary';

/** What a run is about. Exactly one of `call`, `test` and `script` is set, except in a debugger. */
export const RunTarget = z.object({
  ...Invocation.shape,
  /** Relative to `root`, with forward slashes. */
  file: z.string(),
  /** The project's root on the machine that made the run. */
  root: z.string(),
  /** The user named the root. */
  rootGiven: z.boolean().optional(),
  /** The call used the project's own databases, and not ones made for it. */
  realDatabase: z.boolean().optional(),
  language: z.string(),
  call: z.string().nullable(),
  setup: z.string().nullable(),
  test: z.string().nullable(),
  /** The text of the test, with its fixtures. */
  testSource: z.string().nullable(),
  stdin: z.string().nullable(),
  /** The target function, by its name in the outline. Null if the call entered none. */
  function: z.string().nullable(),
  /** All of the test was measured, not only the target function's first call in it. */
  wholeTest: z.boolean().optional(),
  /** The files that a script's arguments name, as it found them. A text that no prompt may hold is null. */
  inputFiles: z.array(z.object({ name: z.string(), text: z.string().nullable() })).optional(),
  /** The other files whose text in the call was not that on disk, such as unsaved buffers. */
  unsaved: z.array(z.string()).optional(),
  /** In a notebook: its code cells up to `cell`, as they ran. `file` names one of them. */
  cells: z.array(z.object({ text: z.string(), mayRaise: z.boolean().optional() })).optional(),
  /** In a debugger: the variables that the user chose not to send. */
  withheld: z.array(z.string()).optional(),
});
export type RunTarget = z.infer<typeof RunTarget>;

/** The function to name in order to make the same call again. Naming one narrows a test. */
export const functionToName = (target: RunTarget): string | undefined =>
  target.wholeTest ? undefined : (target.function ?? undefined);

export const Runtime = z.object({
  /** Such as `CPython 3.12.1`. */
  version: z.string(),
  executable: z.string(),
  /** Such as `Linux x64, 8 cores`. */
  machine: z.string(),
  /** What the peak memory counts and how sharp it is, for the user and the model. */
  memoryMeaning: z.string(),
  /** Memory is not judged when both sides are under this. */
  memoryFloorBytes: z.number(),
  /** What compiling code during the call can add to one line, in a runtime that does so. */
  compiling: z.object({ seconds: z.number(), bytes: z.number() }).optional(),
});
export type Runtime = z.infer<typeof Runtime>;

/** A variable's value just before one visit to a line. A visit is a step on that line. */
export const Checkpoint = z.object({
  id: z.string(),
  line: StepSchema,
  /** Counted from 1 through the whole call. */
  visit: z.union([z.number(), z.literal('last')]),
  /** A variable, or a field of one: `self.count`. */
  name: z.string(),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

/** The part of the trace that a model is asked for. */
export const Question = z.object({
  scope: z.enum(SCOPES),
  steps: z.array(StepSchema),
  /** The scope has more steps than these. */
  cut: z.boolean(),
  /** The most steps that could be asked. The prompt names this, never the true length. */
  ask: z.number(),
  /** How many steps the scope has. */
  scopeSteps: z.number(),
  /** For each of `steps`, its index in `trace.path`. */
  pathIndexes: z.array(z.number()),
  /** The other threads' steps in the scope, each cut at `ask`. */
  threads: z.array(z.array(StepSchema)),
  /** Chosen from the code alone. Absent from runs that 0.1.0 saved. */
  checkpoints: z.array(Checkpoint).optional(),
});
export type Question = z.infer<typeof Question>;

/** What `--json` prints and an `.ftrace` file holds. It needs no interpreter and no model. */
export const Run = z.object({
  format: z.literal(RUN_FORMAT),
  id: z.string(),
  createdAt: z.string(),
  target: RunTarget,
  runtime: Runtime,
  /** The target file first, then every project file that took a step or holds a hot spot. */
  sources: z.array(Source).min(1),
  /** By file, a digest of each other project file that the call loaded, and of a script's input. */
  loaded: z.record(z.string(), z.string()).optional(),
  actual: Actual,
  /** Null when no trace was recorded. */
  question: Question.nullable(),
  predictions: z.array(Prediction),
  notes: z.array(Note),
  /** Present once the run has been debugged. */
  recording: Recording.optional(),
  /** In the editor's history: it came from a file, so its call is a stranger's code. */
  imported: z.boolean().optional(),
});
export type Run = z.infer<typeof Run>;
