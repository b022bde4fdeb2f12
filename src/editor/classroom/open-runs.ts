import { RUN } from '../../check/kind';
import { messageOf } from '../../core/errors';
import type { Run } from '../../core/run';
import { History, type Kept } from '../../results/history';
import type { FileKind } from '../../results/kind';
import type { EditorContext } from '../context';
import { workspaceStorage } from '../storage';

/** Several windows may each have one open. The limit clears away what a crash left behind. */
const KIND: FileKind<Run> = { ...RUN, plural: 'classroom', mostKept: 5 };

/** Holds a panel's run across a reload, apart from the Runs view, where it would give the answer. */
export class OpenRuns {
  private readonly history: History;
  private kept: Kept | undefined;

  constructor(private readonly context: EditorContext) {
    this.history = new History(workspaceStorage(context.extension));
  }

  /** A full disk must not cost the quiz. */
  keep(run: Run): void {
    try {
      const file = this.history.keep(KIND, run);
      this.kept = { kind: KIND, id: run.id, file, modified: Date.now() };
    } catch (error) {
      this.context.log.warn(`This page will not outlast a reload. ${messageOf(error)}`);
    }
  }

  async drop(): Promise<void> {
    if (this.kept) await this.history.remove(this.kept);
  }

  read(id: string): Run | undefined {
    return this.history.read(KIND, id);
  }
}
