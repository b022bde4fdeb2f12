import * as vscode from 'vscode';
import { messageOf } from '../../core/errors';
import type { Action } from '../../document/blocks';
import type { History } from '../../results/history';
import type { FileKind, ResultKind } from '../../results/kind';

/** A result in a viewer. */
export interface Opened<Result> {
  result: Result;
  uri: vscode.Uri;
  /** Takes the viewer out of the first column, where code has just opened over it. */
  moveAside: () => Promise<void>;
}

/** What a feature adds to the viewer of its results. */
export interface Controls {
  /** Buttons for the page. */
  actions?: Action[];
  /** What the page posts. It is unchecked, so parse it. Errors are shown to the user. */
  receive: (message: unknown) => unknown;
}

type MakeControls<Result> = (opened: Opened<Result>) => Promise<Controls>;

/** This workspace's history of results, and what features add to their viewers. */
export class Results implements vscode.Disposable {
  readonly changed = new vscode.EventEmitter<void>();
  private readonly controls = new Map<string, MakeControls<unknown>>();

  constructor(
    private readonly extension: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async history(): Promise<History> {
    const { History } = await import('../../results/history');
    const { workspaceStorage } = await import('../storage');
    return new History(workspaceStorage(this.extension));
  }

  /** Adds a result to the Runs view, and gives its file. */
  async keep<Result>(kind: FileKind<Result>, result: Result): Promise<string> {
    const file = (await this.history()).keep(kind, result);
    this.changed.fire();
    return file;
  }

  /** For a result that is on screen, which a history that cannot be written must not cost. */
  async tryToKeep<Result>(kind: FileKind<Result>, result: Result): Promise<void> {
    await this.keep(kind, result).catch((error: unknown) =>
      this.log.warn(`The ${kind.name} was not added to the history. ${messageOf(error)}`),
    );
  }

  /** It takes the kind's name, so that activation need not load the kind. */
  addControls<Result>(name: string, make: MakeControls<Result>): void {
    this.controls.set(name, make as MakeControls<unknown>);
  }

  controlsFor({ name }: ResultKind, opened: Opened<unknown>): Promise<Controls> | undefined {
    return this.controls.get(name)?.(opened);
  }

  dispose(): void {
    this.changed.dispose();
  }
}
