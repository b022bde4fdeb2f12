import type * as vscode from 'vscode';
import { abbreviate } from '../../core/format';
import { sum } from '../../core/numbers';
import { verdictLine } from '../../check/report/overlay/lens';
import { lineMarks } from '../../check/report/overlay/marks';
import { headerOf } from '../../core/scope';
import { staleText } from '../../results/stale';
import { actionsAt } from '../actions';
import { withWhom } from '../check/again';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';
import { onGutterNeedChange } from '../debug/gutter';
import { lookOf } from '../overlay/look';
import { placementsOf, type Placement } from '../overlay/placements';
import { isSplit, lensChars, onRoomChange } from '../overlay/room';
import { withoutIcons } from '../plain-text';
import { lensAt } from '../ui';

let watching: vscode.Disposable[] | undefined;

/** The ` | ` between two lenses, and the Predict & run that shares their line. */
const [JOINT_CHARS, START_CHARS] = [3, 18];

function actionsFor(shown: Shown, { stale }: Placement): vscode.Command[] {
  const { run, waiting, running } = shown;
  if (running) {
    const models = withoutIcons(abbreviate(waiting.join(', '), 16));
    const title = `$(loading~spin) ${models ? `waiting for ${models}` : 'running'}`;
    const tooltip = 'Cancel, and keep what has been measured';
    return [{ title, command: 'foretrace.cancel', tooltip, arguments: ['run'] }];
  }
  const others = run.predictions.length - 1;
  const more = {
    title: `+${others} more`,
    command: 'foretrace.switchMarks',
    tooltip: 'Switch whose marks show',
  };
  const offered = actionsAt('lens', shown)
    .slice(0, stale ? 0 : isSplit() ? 1 : 2)
    .map(({ title, brief = title, command }) => ({
      title: isSplit() ? brief : title,
      command,
      tooltip: title,
    }));
  const clear = { title: 'Clear', command: 'foretrace.clear', tooltip: 'Clear the marks' };
  return [...(others > 0 ? [more] : []), ...offered, clear];
}

/** The verdict, in the room that the actions leave, and then those. */
function summaryOf(shown: Shown, placement: Placement, chars: number): vscode.Command[] {
  const { run, prediction } = shown;
  const again = {
    title: `$(refresh) Stale: run again ${withoutIcons(withWhom(shown))}`,
    command: 'foretrace.rerun',
    tooltip: staleText(shown.changed),
  };
  const [before, after] = [placement.stale ? [again] : [], actionsFor(shown, placement)];
  const titles = [...before, ...after].map(({ title }) => title.replace(/^\$\(.*?\)/, '__'));
  const room = chars - START_CHARS - sum(titles.map(({ length }) => length + JOINT_CHARS));
  const verdict = {
    title: withoutIcons(verdictLine(run, prediction, room)),
    command: 'foretrace.showReport',
    tooltip: `${withoutIcons(verdictLine(run, prediction))}\nShow the report`,
  };
  return [...before, verdict, ...after];
}

/** The current run's summary above its function, and each mistake that has no room after its line. */
export function runLenses(
  context: EditorContext,
  document: vscode.TextDocument,
  changed: vscode.EventEmitter<void>,
): { summary: vscode.CodeLens[]; lifted: vscode.CodeLens[] } {
  const placements = placementsOf(context);
  const refresh = (): void => changed.fire();
  // An edit in another file makes this one's summary stale too.
  watching ??= [
    placements.onDidChange(refresh),
    onRoomChange(refresh),
    onGutterNeedChange(context, refresh),
  ];
  const { shown } = context.current;
  const placement = placements.of(document);
  if (!shown || !placement) return { summary: [], lifted: [] };
  const { run, prediction } = shown;
  const { file } = placement.source;
  const top = file === run.target.file ? (headerOf(run)?.startLine ?? 1) : undefined;
  // The summary's line has no room for more.
  const marks = placement.stale
    ? []
    : lineMarks(run, prediction, file, lookOf(document, placement));
  const lifted = marks
    .filter(({ line }) => line !== top)
    .flatMap(({ line, above }) =>
      above.map(({ kind, forms }) =>
        lensAt(placement.lineNow(line) ?? line, {
          title: withoutIcons(forms[0]!),
          command: kind === 'divergence' ? 'foretrace.goToDivergence' : 'foretrace.showReport',
        }),
      ),
    );
  const topNow = top && placement.lineNow(top);
  const summary = topNow
    ? summaryOf(shown, placement, lensChars(document, topNow)).map((command) =>
        lensAt(topNow, command),
      )
    : [];
  return { summary, lifted };
}
