import * as z from 'zod';

/** A trial is one input run in one version, by the `behaviour` pass. */

export const TrialRequest = z.object({
  setup: z.string(),
  /** `KEEP(0, …)` is around the whole of it, and `KEEP(1, …)` and up around its operands. */
  call: z.string(),
  /** The set-up's variables, to be read after the call. */
  variables: z.array(z.string()),
  /** Load the project anew first. Otherwise earlier inputs' state is still there. */
  fresh: z.boolean(),
  /** Nobody has seen this input, so it may not write files, start programs or connect. */
  guarded: z.boolean(),
  /** It runs in an empty temporary folder, where even a guarded input may write. */
  elsewhere: z.boolean().optional(),
  /** Report the classes of its result, variables and operands. */
  describes: z.boolean().optional(),
  /** For its set-up and call together. */
  seconds: z.number(),
});
export type TrialRequest = z.infer<typeof TrialRequest>;

/**
 * A number is an index into `nodes`. A string is a value with no parts, as the language spells
 * it, after a `~` if it is compared with a tolerance. One in `<…>` could not be looked into;
 * `<raises NAME>` stands for a value whose reading raised that exception.
 */
export type Value = string | number;
const isValue = (value: unknown): boolean => typeof value === 'string' || typeof value === 'number';
const Value = z.custom<Value>(isValue);

/**
 * `compared`: private, but the object's own equality reads it. `setting`: how a container is set
 * up, such as `maxlen` or `dtype.name`; it is compared only if both versions have it.
 */
const Role = z.enum(['public', 'property', 'private', 'compared', 'setting']);

export const ValueNode = z.object({
  type: z.string(),
  /** Whether sharing it can be noticed. */
  mutable: z.boolean(),
  /** A `map` has keys and values in turn; a `lookup` is one that is read with `.get(key)`. */
  shape: z.enum(['list', 'set', 'map', 'ordered-map', 'lookup']).optional(),
  items: z.custom<Value[]>((items) => Array.isArray(items) && items.every(isValue)).optional(),
  /** What follows its name to give a list of its items, if indexing it does not give them. */
  via: z.string().optional(),
  /** How far its floats may differ, relative to their size, if they have under 64 bits. */
  rounding: z.number().optional(),
  fields: z.array(z.tuple([z.string(), Value, Role])).optional(),
  /** Conditions that are true of it, with `{0}` in its place. */
  traits: z.array(z.string()).optional(),
  /** Conditions on it and on another node, `{1}`, and whether each is true. */
  relations: z.array(z.tuple([z.string(), z.number(), z.boolean()])).optional(),
  /** What its own `repr` or `toString` says. */
  text: z.string().optional(),
  /** What stands around its parts in a literal, if it has one. */
  brackets: z.tuple([z.string(), z.string()]).optional(),
});
export type ValueNode = z.infer<typeof ValueNode>;

/** A file that an input changed, with its `text`, or else a `summary` in words. */
const WrittenFile = z.object({
  name: z.string(),
  text: z.string().optional(),
  summary: z.string().optional(),
  /** It was only added to, and its content here is what was added. */
  appended: z.boolean().optional(),
  hadContent: z.boolean().optional(),
});
export type WrittenFile = z.infer<typeof WrittenFile>;

/** One of the project's classes. */
const OwnClass = z.object({
  name: z.string(),
  /** The public ones that need no `await`, with the parameters that a call must give. */
  methods: z.array(z.object({ name: z.string(), parameters: z.array(z.string()) })),
  /** The public ones that have been loaded, each with a statement that imports it. */
  subclasses: z.array(z.object({ name: z.string(), imports: z.string() })).default([]),
});
export type OwnClass = z.infer<typeof OwnClass>;

const Lines = z.record(z.string(), z.array(z.number())).default({});

/** What one input did in one version. */
export const Trial = z.object({
  /** `blocked`: a guarded input tried what it may not. `invalid`: the text or set-up failed. */
  ending: z.enum(['returned', 'raised', 'timeout', 'crashed', 'blocked', 'invalid']),
  exception: z.string().default(''),
  message: z.string().default(''),
  /** The project's own code raised the exception, and not the language or a library. */
  deliberate: z.boolean().default(false),
  /** What it was blocked for is a change to a file. */
  triedToWrite: z.boolean().default(false),
  result: Value.optional(),
  /** A Python call gave something that had to be awaited. */
  awaited: z.boolean().default(false),
  /** What was still to run when the call returned, such as `a timer`. */
  pending: z.string().default(''),
  files: z.array(WrittenFile).default([]),
  /** The call gave a generator or an iterator, and `result` is the list of its items. */
  lazy: z.boolean().default(false),
  /** The call gave a finite iterator, such as a `map`. Other passes read only a generator's items. */
  drawn: z.boolean().default(false),
  /** The result can be changed, and is the very object that the input before this one returned. */
  reused: z.boolean().default(false),
  operands: z.array(z.tuple([z.number(), Value])).default([]),
  variables: z.array(z.tuple([z.string(), Value])).default([]),
  observed: z.array(z.tuple([z.string(), Value])).default([]),
  nodes: z.array(ValueNode).default([]),
  classes: z.array(OwnClass).default([]),
  /** There were too many values or files to read them all. */
  cut: z.boolean().default(false),
  stdout: z.string().default(''),
  stderr: z.string().default(''),
  /** Of the set-up and the call, roughly. */
  seconds: z.number().default(0),
  /** By file, the lines of the statements that ran. */
  lines: Lines,
  /** The same, for loading the project just before this input. */
  loadLines: Lines,
});
export type Trial = z.infer<typeof Trial>;
/** As a probe sends it, with the defaults left out. */
export type TrialReport = z.input<typeof Trial>;
