import type * as z from 'zod';
import type { COMMON_MESSAGES, PASSES } from './passes';
import type { Entry, ProjectFiles } from './project';

/**
 * How Foretrace talks to a probe, in any language. One process runs one pass, in the project's
 * root or a script's `cwd`. It reads a `ProbeRequest` from a JSON file, and appends `ProbeMessage`s
 * as JSON Lines to `report.jsonl` in `dir`. Files work alike on every system, and outlive a crash.
 *
 * The probe's stdin is a pipe that Foretrace holds open and never writes to. Its end means that
 * Foretrace is gone: the probe then removes `dir` and kills its own process tree. On Windows, where
 * a waiting read blocks others, it watches its parent process. The program must see
 * `request.stdin` as its input.
 *
 * The types here all come from the table in passes.ts.
 */

type Table = typeof PASSES;
export type Pass = keyof Table;
type Inferred<Schemas> = { [Type in keyof Schemas]: z.infer<Schemas[Type]> };

export type OptionsOf<P extends Pass> = { [Each in Pass]: z.infer<Table[Each]['options']> }[P];

/** Null for a pass that runs no entry. */
export type EntryOf<P extends Pass> = {
  [Each in Pass]: Table[Each]['entries'] extends readonly []
    ? null
    : Extract<Entry, { kind: Table[Each]['entries'][number] }>;
}[P];

/** The passes that can run any entry. */
export type EntryPass = { [P in Pass]: Entry extends EntryOf<P> ? P : never }[Pass];

/** The fields of each message, by its type: those of any pass, and those of one. */
export type CommonMessages = Inferred<typeof COMMON_MESSAGES>;
export type MessagesOf<P extends Pass> = Inferred<Table[P]['sends']>;

type Written<Schemas> = {
  [Type in keyof Schemas]: { type: Type } & (z.input<Schemas[Type]> extends Record<string, never>
    ? unknown
    : z.input<Schemas[Type]>);
}[keyof Schemas];
/** A message as a probe writes it. */
export type ProbeMessage =
  Written<typeof COMMON_MESSAGES> | { [P in Pass]: Written<Table[P]['sends']> }[Pass];

export interface PassRequest<P extends Pass = Pass> {
  pass: P;
  entry: EntryOf<P>;
  options: OptionsOf<P>;
  /** Report `effect`s and `chance`. The time of a watched pass is no figure. */
  watch?: boolean;
  /** The call must run once in this process, even where a repeat would give a better figure. */
  once?: boolean;
  /**
   * A watched pass saw no side effect. Without any, a script is stopped when the call of its
   * `function` ends. With some it runs on, so that it leaves nothing half done.
   */
  harmless?: boolean;
  /**
   * Above 0, the pass looks for what chance decides: the probe moves what the program cannot
   * control, such as the date, by an amount that differs for each number.
   */
  variation?: number;
}

export interface ProbeRequest<P extends Pass = Pass>
  extends Required<PassRequest<P>>, ProjectFiles {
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
}

/** How to start a probe. `env` is laid over Foretrace's own environment, less its keys. */
export interface ProbeCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
}
