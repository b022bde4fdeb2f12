/** Bad input or set-up: something that the user can mend. The CLI exits with 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';

  constructor(
    /** What is wrong, as a sentence. */
    readonly problem: string,
    /** What to do about it, as a sentence. */
    readonly nextStep: string,
  ) {
    super(`${problem} ${nextStep}`);
  }
}

/** This machine let Foretrace down, as with a full disk. It says nothing about the call. */
export class MachineError extends InputError {
  override readonly name = 'MachineError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
