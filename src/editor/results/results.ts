import * as vscode from 'vscode';
import { messageOf } from '../../core/errors';
import type { History } from '../../results/history';
import type { FileKind } from '../../results/kind';

/** This workspace's history of results. */
export class Results implements vscode.Disposable {
  readonly changed = new vscode.EventEmitter<void>();
  /** By a document's address, the row of the Runs view that it is a part of. */
  readonly rowsShown = new Map<string, string | undefined>();
  readonly rowsShownChanged = new vscode.EventEmitter<void>();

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

  /** While this document is in front, that row is selected. */
  showAs(uri: vscode.Uri, entryId: string | undefined): void {
    this.rowsShown.set(String(uri), entryId);
    this.rowsShownChanged.fire();
  }

  dispose(): void {
    this.changed.dispose();
    this.rowsShownChanged.dispose();
  }
}
