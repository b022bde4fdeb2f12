/** What each code means. Programs may rely on a code, while a message's words can change. */
export const ERROR_CODES = {
  'bad-option': 'An option, flag or setting is not valid, or does not go with another',
  'not-found': 'A file, function, test, case or commit does not exist',
  'cannot-read': 'A file or repository cannot be read',
  'cannot-write': 'A file cannot be written',
  'already-exists': 'Writing would replace a file',
  'too-large': 'An input is past a limit',
  'bad-json': 'A file is empty, or is not whole JSON',
  'bad-file': 'A file is damaged, or is of another kind',
  'newer-format': 'A file comes from a later release',
  'in-use': 'Another job is using the folder or debug session',
  unsupported: 'Foretrace cannot run this kind of file, test or request',
  'missing-tool': 'An interpreter, test runner, debugger or git is missing or does not work',
  'does-not-load': 'The file, the set-up or the test failed before the call began',
  'needs-script': 'The file reads arguments or input as it loads, so it runs only as a script',
  'bad-call': 'The call does not parse, or raised before any project code ran',
  'call-failed': 'A call that had to end well did not',
  'nothing-to-run': 'No call, test or change was found',
  'no-workload': 'A review was given no call or test, and found none that runs the change',
  'cannot-place': 'Pasted or suggested code cannot be put into the file as it is written',
  'not-in-run': 'The run lacks the trace, prediction or value that this needs',
  'not-ready': 'Something else has to be opened, started or finished first',
  'out-of-date': 'The code or the result on show has changed meanwhile',
  'debugger-failed': 'The debugger did not do what was asked',
  'probe-failed': "Foretrace's own code in the program's process failed",
  'bad-model': "A model's name, file or address cannot be used",
  'bad-key': 'An API key is missing or malformed',
  'not-downloaded': 'The local model or its runtime was not downloaded',
  'bad-reply': 'A model gave no reply that can be used',
  'temporary-folder': 'The temporary folder is full or missing. This says nothing about the call',
};
export type ErrorCode = keyof typeof ERROR_CODES;

/** Code that would let a file run, if it ran before the file is imported. */
export interface Offer {
  file: string;
  prepare: string;
}

/** Bad input or set-up: something that the user can mend. The CLI exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(
    readonly code: ErrorCode,
    /** What is wrong, as a sentence. */
    readonly problem: string,
    /** What to do about it, as a sentence. */
    readonly nextStep = '',
    readonly offer?: Offer,
  ) {
    super(`${problem} ${nextStep}`.trimEnd());
  }
}

/** What `attempt` gives, or undefined if it throws. */
export function orNothing<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether the error is about the call or its project, and not about this machine. */
export const isAboutTheCall = (error: unknown): error is InputError =>
  error instanceof InputError && error.code !== 'temporary-folder';
