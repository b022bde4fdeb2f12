import * as vscode from 'vscode';
import { InputError, messageOf } from '../core/errors';
import { acceptImports, SUPPLY } from './imports';
import { withoutLinks } from './plain-text';
import { setContext } from './ui';

export interface Task {
  /** Aborts on Cancel, and when the window closes. */
  signal: AbortSignal;
  onProgress: (status: string) => void;
}

/** An error whose next step is a button. */
export class MendableError extends InputError {
  constructor(
    { code, problem }: InputError,
    nextStep: string,
    readonly button: string,
    readonly mend: () => Promise<void>,
  ) {
    super(code, problem, nextStep);
  }
}

/** Gives an offer of imports its button. `again` does once more what failed. */
export function offeringImports(
  error: unknown,
  again?: (prepare: string) => Promise<void>,
): unknown {
  if (!(error instanceof InputError) || !error.offer) return error;
  const { offer } = error;
  const button = again ? 'Supply it and run' : 'Supply it from now on';
  return new MendableError(error, SUPPLY, button, async () => {
    acceptImports(offer);
    await again?.(offer.prepare);
  });
}

export const needsScript = (error: unknown): error is InputError =>
  error instanceof InputError && error.code === 'needs-script';

/** Runs what the user waits for, and tells them when it fails. */
export class Work implements vscode.Disposable {
  private readonly running = new Set<AbortController>();

  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** Shows progress with a Cancel button. Undefined if it was cancelled, or failed and said so. */
  async run<Result>(
    title: string,
    task: (task: Task) => Promise<Result>,
    controller = new AbortController(),
  ): Promise<Result | undefined> {
    try {
      return await this.withProgress(title, task, controller);
    } catch (error) {
      if (controller.signal.aborted) this.log.info(`Cancelled: ${title}`);
      else this.showError(error);
      return undefined;
    }
  }

  /** As `run`, for a caller that deals with failure itself. */
  async withProgress<Result>(
    title: string,
    task: (task: Task) => Promise<Result>,
    controller = new AbortController(),
  ): Promise<Result> {
    const location = vscode.ProgressLocation.Notification;
    this.running.add(controller);
    void setContext({ isWorking: true });
    try {
      return await vscode.window.withProgress(
        { title: withoutLinks(title), location, cancellable: true },
        (progress, token) => {
          token.onCancellationRequested(() => controller.abort());
          const onProgress = (status: string): void =>
            progress.report({ message: withoutLinks(status) });
          return task({ signal: controller.signal, onProgress });
        },
      );
    } finally {
      this.running.delete(controller);
      void setContext({ isWorking: this.running.size > 0 });
    }
  }

  /** For work that is too short for progress. Undefined if it failed and said so. */
  async guard<Result>(task: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      return await task();
    } catch (error) {
      this.showError(error);
      return undefined;
    }
  }

  /** A string or an `InputError` is shown as it is. Anything else is a fault of Foretrace's. */
  showError(given: unknown): void {
    const error = offeringImports(given);
    const mendable = error instanceof MendableError ? error : undefined;
    if (!mendable && needsScript(error))
      return this.showError(`${error.problem} Choose “Through the script…” in the list of calls.`);
    const expected = error instanceof InputError || typeof error === 'string';
    this.log.error(error instanceof Error && !expected ? error : messageOf(error));
    const message = expected ? messageOf(error) : `Foretrace failed: ${messageOf(error)}`;
    void vscode.window
      .showErrorMessage(withoutLinks(message), mendable?.button ?? 'Show log')
      .then((choice) => choice && (mendable ? this.guard(mendable.mend) : this.log.show()));
  }

  cancelAll(): void {
    for (const controller of this.running) controller.abort();
  }

  dispose(): void {
    this.cancelAll();
  }
}
