import type { Measurement } from '../core/vocabulary';
import type { ProjectOptions } from '../languages/target';
import type { RunOptions } from '../observe/pass-runner';
import type { Asker } from '../predict/asker';
import type { ConfirmSend } from './model/outgoing';
import type { Sizes } from '../core/sizes';

/** Where the two versions come from. Exactly one of `ref`, `newFile` and `newText` is set. */
export interface VersionsSpec extends ProjectOptions {
  /** With `ref` it is the new version; else it is the original. */
  file: string;
  /** The original is the project as it is in this git commit. */
  ref?: string;
  /** If it is outside the original's project, it runs in the original's place. */
  newFile?: string;
  /** The whole text that is to replace the file's. */
  newText?: string;
  /** What to call `newText`, such as `suggestion`. */
  newLabel?: string;
  /** Unsaved buffers, by path. */
  overrides?: Record<string, string>;
}

export interface ReviewSpec extends VersionsSpec {
  /** With no calls and no tests, the changed functions' saved calls are used, or else some are found. */
  calls?: { call: string; setup?: string }[];
  tests?: string[];
  /** In place of calls and tests, both versions run as the main program, with `args`. */
  script?: boolean;
  args?: string[];
  /** The script's working folder, from the root. */
  cwd?: string;
  /** In a notebook, the last cell to run, as it counts in `file`. Alone, it is what is compared. */
  cell?: number;
  /** The function under review, besides those that changed. In a test or a script, only its first call is timed. */
  function?: string;
  stdin?: string;
  /** Each call is run with this variable at each of these values. */
  sizes?: Sizes;
  ignoreFields?: string[];
  /** Differences to go on past, by identity, besides those in `.foretrace/accepted.json`. `*` is any text. */
  accept?: string[];
  /** Expressions to compare after each call, whose value is `result`. */
  observe?: string[];
  /** Relative, for floats. */
  tolerance?: number;
  seed?: number;
  /** How many variations to try. With 0, only the calls, examples and tests are compared. */
  searchInputs?: number;
  /** False keeps the project's tests from being found and run. */
  findTests?: boolean;
  /** Seconds for timing, which ends sooner once the answer is clear. */
  budget?: number;
}

export interface ReviewOptions extends RunOptions {
  /** Each is asked for its claim before anything is timed. */
  askers?: readonly Asker[];
  confirmSend?: ConfirmSend;
  /** Behaviour is always compared. */
  only?: readonly Measurement[];
}

export const SEARCH_INPUTS = 1000;
