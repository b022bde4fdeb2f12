import type * as vscode from 'vscode';
import { abbreviate } from '../../core/format';
import { verdictLine } from '../../check/report/overlay/lens';
import { headerOf } from '../../core/scope';
import { staleText } from '../../results/stale';
import { actionsAt } from '../actions';
import { withWhom } from '../check/again';
import type { EditorContext } from '../context';
import { placementsOf } from '../overlay/placements';
import { withoutIcons } from '../plain-text';
import { lensAt } from '../ui';

let watching: vscode.Disposable | undefined;

/** The current run's summary and actions, above its function. */
export function summaryLenses(
  context: EditorContext,
  document: vscode.TextDocument,
  changed: vscode.EventEmitter<void>,
): vscode.CodeLens[] {
  const placements = placementsOf(context);
  // An edit in another file makes this one's summary stale too.
  watching ??= placements.onDidChange(() => changed.fire());
  const { shown } = context.current;
  const placement = placements.of(document);
  if (!shown || placement?.source.file !== shown.run.target.file) return [];
  const { run, prediction, waiting, running } = shown;
  const line = placement.lineNow(headerOf(run)?.startLine ?? 1);
  if (line === null) return [];

  const lenses: vscode.CodeLens[] = [];
  const add = (title: string, command: string, tooltip?: string, ...args: unknown[]): void =>
    void lenses.push(lensAt(line, { title, command, tooltip, arguments: args }));
  if (placement.stale) {
    const title = `$(refresh) Stale: run again ${withoutIcons(withWhom(shown))}`;
    add(title, 'foretrace.rerun', staleText(shown.changed));
  }
  add(withoutIcons(verdictLine(run, prediction)), 'foretrace.showReport', 'Show the report');
  if (running) {
    const models = withoutIcons(abbreviate(waiting.join(', '), 40));
    const title = `$(loading~spin) ${models ? `waiting for ${models}` : 'running'}`;
    add(title, 'foretrace.cancel', 'Cancel, and keep what has been measured', 'run');
  }
  const others = run.predictions.length - 1;
  if (others > 0) add(`+${others} more`, 'foretrace.switchMarks', 'Switch whose marks show');
  for (const { title, command } of actionsAt('lens', shown)) add(title, command);
  add('Clear', 'foretrace.clear', 'Clear the marks');
  return lenses;
}
