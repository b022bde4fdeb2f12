import * as z from 'zod';

/** The two passes that a review adds to each probe. Both report through `result` messages. */

/** The call may hand a value to this function, with a number; it is returned unchanged. */
export const KEEP = '__foretrace_keep__';

export interface TrialRequest {
  setup: string;
  /** `KEEP(0, …)` is around the whole of it, and `KEEP(1, …)` and up around its operands. */
  call: string;
  /** The set-up's variables, to be read after the call. */
  variables: string[];
  /** Load the project anew first. Otherwise earlier inputs' state is still there. */
  fresh: boolean;
  /** Nobody has seen this input, so it may not write files, start programs or connect. */
  guarded: boolean;
  /** For its set-up and call together. */
  seconds: number;
}

/**
 * `behaviour` sends `started` before each input and again before reading its values, then a
 * `Trial`. Random numbers start from one seed for each. It sends a `source` for each of `files`
 * that is loaded.
 */
export interface BehaviourOptions {
  inputs: TrialRequest[];
  /** Expressions to evaluate last, with the call's value as `result`. */
  observe: string[];
  /** Whose lines to report, relative to the root. */
  files: string[];
  /** No further input begins after this long. */
  budgetSeconds: number;
}

/**
 * A number is an index into `nodes`. A string is a value with no parts, as the language spells
 * it, after a `~` if it is compared with a tolerance. One in `<…>` could not be looked into.
 */
export type Value = string | number;
const isValue = (value: unknown): boolean => typeof value === 'string' || typeof value === 'number';
const Value = z.custom<Value>(isValue);

export const ValueNode = z.object({
  type: z.string(),
  /** Whether sharing it can be noticed. */
  mutable: z.boolean(),
  /** A `map` has keys and values in turn; a `lookup` is one that is read with `.get(key)`. */
  shape: z.enum(['list', 'set', 'map', 'ordered-map', 'lookup']).optional(),
  items: z.custom<Value[]>((items) => Array.isArray(items) && items.every(isValue)).optional(),
  /** `compared`: private, but the object's own equality reads it. */
  fields: z
    .array(z.tuple([z.string(), Value, z.enum(['public', 'property', 'private', 'compared'])]))
    .optional(),
  /** What its own `repr` or `toString` says. */
  text: z.string().optional(),
  /** What stands around its parts in a literal, if it has one. */
  brackets: z.tuple([z.string(), z.string()]).optional(),
});
export type ValueNode = z.infer<typeof ValueNode>;

const Lines = z.record(z.string(), z.array(z.number())).default({});

/** What one input did in one version. */
export const Trial = z.object({
  /** `blocked`: a guarded input tried what it may not. `invalid`: the text or set-up failed. */
  ending: z.enum(['returned', 'raised', 'timeout', 'crashed', 'blocked', 'invalid']),
  exception: z.string().default(''),
  message: z.string().default(''),
  result: Value.optional(),
  /** The call gave a generator or an iterator, and `result` is the list of its items. */
  lazy: z.boolean().default(false),
  /** It is an iterator that ends, and of a kind that the other passes would leave undrained. */
  drawn: z.boolean().default(false),
  /** The result can be changed, and is the very object that the input before this one returned. */
  reused: z.boolean().default(false),
  operands: z.array(z.tuple([z.number(), Value])).default([]),
  variables: z.array(z.tuple([z.string(), Value])).default([]),
  observed: z.array(z.tuple([z.string(), Value])).default([]),
  nodes: z.array(ValueNode).default([]),
  /** There were too many values to read them all. */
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

/**
 * `turns` times the request's call in turn with another process, which has the other version.
 * Turn N begins when the file `turnFile` is N bytes long, and ends by appending a byte to it.
 */
export interface TurnsOptions {
  turnFile: string;
  /** This process's turns. `ready` does nothing; `first` loads the project anew for each call. */
  turns: [number, 'ready' | 'first' | 'steady'][];
  /** A turn repeats a short call for about this long. */
  sliceSeconds: number;
}

/**
 * Sent after `started` and each timed turn. Time that the system shows was spent waiting for a
 * processor is left out. The first `first` turn is the process's very first call alone.
 */
export const Turn = z.object({
  mode: z.enum(['first', 'steady']),
  seconds: z.number(),
  /** How long this process took to load the project the first time. */
  loadSeconds: z.number(),
  /** How often this process has run the call so far. */
  calls: z.number(),
});
export type Turn = z.infer<typeof Turn>;
