import * as vscode from 'vscode';
import type { Run } from '../../core/run';
import { PageMessage } from '../../document/messages';
import { reportActions } from '../actions';
import type { EditorContext } from '../context';
import { goToLine } from '../overlay/commands';
import type { Controls, Opened } from '../results/viewer';

const RESTORE = { id: 'restore', label: 'Show marks on the code' };

/** A saved run offers what the current one does, and becomes that when it is acted on. */
export function controls(
  context: EditorContext,
  { result: run, moveAside }: Opened<Run>,
): Controls {
  let prediction = run.predictions[0] ?? null;
  const state = { run, waiting: [], running: false, imported: true };
  // The page is drawn once, so it needs the actions of every tab.
  const offered = [prediction, ...run.predictions].flatMap((each) =>
    reportActions({ ...state, prediction: each }),
  );
  const actions = [RESTORE, ...new Map(offered.map((action) => [action.id, action])).values()];

  const receive = async (posted: unknown): Promise<void> => {
    const message = PageMessage.parse(posted);
    if (message.type === 'ready') return;
    if ('tab' in message) prediction = run.predictions[message.tab ?? -1] ?? null;
    const { current } = context;
    const isCurrent = current.run?.id === run.id;
    if (isCurrent && prediction) current.showMarksOf(prediction.model);
    if (message.type === 'select') return;
    if (!isCurrent || (message.type === 'action' && message.id === RESTORE.id)) {
      await current.showImported(run, prediction?.model);
      await moveAside();
    }
    if (message.type === 'reveal') return goToLine(context, run, message.file, message.line);
    if (actions.slice(1).some(({ id }) => id === message.id)) {
      await vscode.commands.executeCommand(message.id, message.item);
    }
  };
  return { actions, receive };
}
