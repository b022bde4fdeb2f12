/** The viewer of a run's file. It shows the run as it now stands, and never writes to the file. */
import * as vscode from 'vscode';
import { firstAnswered } from '../../core/answer';
import type { Run } from '../../core/run';
import { notice, type Doc } from '../../document/blocks';
import { listed } from '../../document/words';
import { reportActions } from '../actions';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';
import { goToLine } from '../overlay/commands';
import { noteReportWidth } from '../overlay/room';
import type { Controls, Opened } from '../results/viewer';
import { onSettingChange } from '../ui';
import { documentOf, ReportMessage } from './panel';

const RESTORE = { id: 'restore', label: 'Show marks on the code' };

/** For each viewer, what puts its run on show, and what gives its state, if it is in front. */
const viewers = new Map<() => Promise<void>, () => Shown | undefined>();

/** The saved run in front, with the prediction whose tab is selected. */
export const runInFront = (): Shown | undefined =>
  [...viewers.values()].map((inFront) => inFront()).find(Boolean);

/** A command that is given with a saved run in front is about that run. */
export async function showRunInFront(): Promise<void> {
  for (const show of viewers.keys()) await show();
}

function withAdditions(doc: Doc, { predictions }: Run, file: Run): Doc {
  const added = predictions.filter(({ model, reply }) =>
    file.predictions.every((saved) => saved.model !== model || saved.reply !== reply),
  );
  if (added.length === 0) return doc;
  const names = listed(added.map(({ model }) => model));
  const text = `What ${names} predicted is kept in the Runs view. This file is unchanged.`;
  return { ...doc, blocks: [notice('neutral', text, 'Note'), ...doc.blocks] };
}

/** A saved run offers what the current one does, and becomes that when it is acted on. */
export async function controls(context: EditorContext, opened: Opened<Run>): Promise<Controls> {
  const { current } = context;
  const run = await current.opened(opened.result);
  const idle = { waiting: [], running: false, wantsModels: false };
  const prediction = firstAnswered(run) ?? null;
  let shown: Shown = { ...idle, run, prediction, imported: true, changed: [] };
  const isCurrent = (): boolean => current.run?.id === run.id;
  if (isCurrent()) shown = current.required();

  const show = async (): Promise<void> => {
    await current.showImported(shown.run, shown.prediction?.model);
    await opened.moveAside();
  };
  const showIfInFront = async (): Promise<void> => {
    if (opened.isInFront() && !isCurrent()) await show();
  };
  viewers.set(showIfInFront, () => (opened.isInFront() ? shown : undefined));
  const following = vscode.Disposable.from(
    current.onDidChange(() => {
      if (isCurrent()) shown = current.required();
      else if (shown.running || shown.wantsModels) shown = { ...shown, ...idle };
      else return;
      opened.redraw();
    }),
    onSettingChange('foretrace', opened.redraw),
    { dispose: () => viewers.delete(showIfInFront) },
    { dispose: () => noteReportWidth() },
  );

  const receive = async (posted: unknown): Promise<void> => {
    const message = ReportMessage.parse(posted);
    if (message.type === 'width') return noteReportWidth(message.pixels);
    if (message.type === 'ready') return;
    const selected = 'tab' in message && shown.run.predictions[message.tab ?? -1];
    if (selected && selected !== shown.prediction) {
      shown = { ...shown, prediction: selected };
      if (isCurrent()) current.showMarksOf(selected.model);
      else opened.redraw();
    }
    if (message.type === 'select') return;
    if (!isCurrent() || (message.type === 'action' && message.id === RESTORE.id)) await show();
    if (message.type === 'reveal') return goToLine(context, shown.run, message.file, message.line);
    if (reportActions(shown).some(({ id }) => id === message.id))
      await vscode.commands.executeCommand(message.id, message.item);
  };
  return {
    receive,
    view: () => ({
      doc: withAdditions(
        documentOf(shown, [{ ...RESTORE, primary: !isCurrent() }]),
        shown.run,
        opened.result,
      ),
      tab: shown.prediction ? shown.run.predictions.indexOf(shown.prediction) : undefined,
    }),
    following,
  };
}
