import type { Variable } from '../core/variant';
import type { DebugAdapter } from './debug-adapter';
import type { ReadExpression } from './expressions';
import type { Datum, InputSyntax } from './inputs';
import type { ProjectFiles, Variables } from './project';
import type { Pass, ProbeCommand, ProbeRequest } from './protocol';
import type { Signature } from './signature';
import type { Tokens } from './tokens';

/** A call from a function's documentation. The lines before it become its set-up. */
export interface Example {
  setup: string;
  call: string;
}

/** A function that a lens can sit on. Lines count from 1. */
export interface FoundFunction {
  /** As in the outline: `Parser.parse`. */
  name: string;
  line: number;
  startLine: number;
  endLine: number;
  /** A call to edit, such as `Parser(text).parse(strict)`. Null for a function inside another. */
  template: string | null;
  /** How `--test` names it, if it is a test itself. */
  test: string | null;
  examples: Example[];
}

/** What makes a file a script. */
export interface FoundScript {
  /** Its guard, or else the first line. */
  line: number;
  /** Its work stands under a test for being the main program, so it can be imported too. */
  guarded: boolean;
}

/** A test whose text suggests that it reaches a function. */
export interface FoundTest {
  /** For `--test`, relative to the project's root. */
  id: string;
  file: string;
  line: number;
}

/** A call in a test, or what a benchmark times, written to run at the top of another file. */
export interface Usage {
  /** The statements that come before it, without those that check a result. */
  before: string[];
  call: string;
  isBenchmark: boolean;
}

/** Reading source code. It needs no interpreter, runs nothing, and survives half-typed code. */
export interface Syntax {
  findFunctions(text: string, file: string): FoundFunction[];
  /** Null for a library, which only defines things. */
  findScript(text: string, file: string): FoundScript | null;
  /** What a function of `project.file` takes. Null if no call can be written for it. */
  findSignature(project: ProjectFiles, found: FoundFunction): Signature | null;
  /**
   * The texts, patterns and numbers in these functions of `project.file`, and then those in the
   * constants and functions that they use. A pattern is given as its text.
   */
  findReached(project: ProjectFiles, names: readonly string[]): Datum[];
  /** What can be renamed without changing what the code does. */
  findVariables(text: string, file: string): Variable[];
  /** For a review: which code changed. Null if the text cannot be read at all. */
  findTokens(text: string, file: string): Tokens | null;
  /** What uses functions with these last names in `file`, for `target`. Both are from the root. */
  findUsages(
    text: string,
    where: { file: string; target: string },
    names: ReadonlySet<string>,
  ): Usage[];
  /** Whether it is whole code, with nothing half-typed. */
  parses(text: string, file: string): boolean;
  /** For a review: the inputs in a call. */
  inputs: InputSyntax;
  /** The likeliest first. `file` is absolute; without `name`, all the project's tests. */
  findTests(
    where: { root: string; file?: string; name?: string },
    signal?: AbortSignal,
  ): Promise<FoundTest[]>;
}

/** For a prompt. One with a pattern is said only if the code that is shown matches it. */
export type Sentence = string | readonly [when: RegExp, text: string];

/** All that the rest of Foretrace knows about a language. Keep its imports light. */
export interface Language {
  /** As in `target.language`. */
  id: string;
  name: string;
  /** With the dot. */
  extensions: readonly string[];
  /** VS Code's language identifiers. */
  editorIds: readonly string[];
  /** How a user chooses its runtime: the flag `--NAME` and the setting `foretrace.NAMEPath`. */
  runtimeOption: { name: string; help: string };
  lineComment: string;
  /** A line of set-up that gives a name a value: `n = 100`. */
  declare(name: string, value: string): string;
  /** The trace convention for a model, and a program with a call and its trace under it. */
  convention: {
    rules: readonly Sentence[];
    /** What else holds for a script's steps, and the exception that stands for an exit code. */
    script: { rules: readonly Sentence[]; exit: string };
    /** How constructors and callbacks are named among the hot functions. */
    names: readonly Sentence[];
    /** What the runtime hands out without allocating. */
    reuse?: string;
    /** With a test and a generator: whether what the test does between its items is measured. */
    countsBetweenItems: boolean;
    example: { source: string; call: string; trace: number[]; value: string };
  };
  memory: {
    meaning: string;
    floorBytes: number;
    /** Its probe follows each block, in rewritten code. That is exact, and worth a longer wait. */
    followsBlocks?: boolean;
  };
  /** As in a run's `runtime`. */
  compiling?: { seconds: number; bytes: number };
  /** The order of its sets changes with a seed, which `ProbeRequest.variation` picks. */
  seedsHashes?: boolean;
  /**
   * The text of a source file as its runtime reads it, with no BOM and with `\n` line endings.
   * Rejects with `InputError` for bytes that the runtime refuses; `name` is for that message.
   */
  decode(bytes: Uint8Array, name: string): Promise<string>;
  /** The project's root for a file with no project marker above it. */
  looseRoot(file: string): string;
  /** The executable to run the project with; `chosen` is the user's. Throws `InputError`. */
  findRuntime(where: { root: string; file: string; chosen?: string }): Promise<string>;
  /** The file of variables that is read from the project's root, when the user names none. */
  envFile?: string;
  /** The variables that its runtime needs besides `given`, which are those of `envFile`. */
  activate?(
    where: { executable: string; root: string; envFile?: string },
    given: Variables,
  ): Promise<Variables>;
  /** What its probe can do. A figure whose pass is not here is reported as not measured. */
  passes: readonly ['trace', ...Pass[]];
  /** `env` is what the process gets before the command's own variables are laid over it. */
  probeCommand(
    executable: string,
    requestFile: string,
    request: ProbeRequest,
    env: Variables,
  ): ProbeCommand;
  /** For `--recorder dap`. It goes with the `debuggee` pass. */
  debugAdapter?(): Promise<DebugAdapter>;
  /** For watches and conditions in a replay. Without it, they can only name a variable. */
  expressions?(): Promise<ReadExpression>;
  /** Loaded on first use, because parsers are large. */
  syntax(): Promise<Syntax>;
}
