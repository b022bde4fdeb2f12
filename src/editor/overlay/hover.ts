import * as vscode from 'vscode';
import { escapeMarkdown, markdownBlocks } from '../../document/markdown-text';
import {
  checkpointsOf,
  debuggable,
  visitName,
  type CheckpointView,
} from '../../check/report/view/checkpoints';
import { SourceLines } from '../../check/report/view/spots';
import { factsByLine } from '../../check/report/view/facts';
import { functionHover, lineHover } from '../../check/report/overlay/hovers';
import { headerOf } from '../../core/scope';
import { staleText } from '../../results/stale';
import { actionsAt, DEBUG_CHECKPOINT } from '../actions';
import type { EditorContext } from '../context';
import { codeRange } from '../ui';
import { placementsOf } from './placements';

/** One for each visit at which a value is wrong. */
function checkpointLinks(checkpoints: readonly CheckpointView[]): string[] {
  return debuggable(checkpoints)
    .filter(({ number }, at, all) => number !== all[at - 1]?.number)
    .map(
      ({ visit, index }) =>
        `[Debug ${visitName(visit)}](command:${DEBUG_CHECKPOINT}?%5B${index}%5D)`,
    );
}

export function hoverAt(
  context: EditorContext,
  document: vscode.TextDocument,
  position: vscode.Position,
): vscode.Hover | undefined {
  const { shown } = context.current;
  const placement = placementsOf(context).of(document);
  if (!shown || !placement) return undefined;
  const { run, prediction } = shown;
  const isHere = (line: number): boolean => placement.lineNow(line) === position.line + 1;
  const target = placement.source.file === run.target.file ? headerOf(run) : undefined;
  const isHeader = target !== undefined && (isHere(target.line) || isHere(target.headerEnd));
  const [line = 0, facts] =
    [...factsByLine(run, prediction, placement.source.file)].find(([line]) => isHere(line)) ?? [];
  if (!isHeader && !facts) return undefined;

  const [spots, spot] = [new SourceLines(run), { file: placement.source.file, line }];
  const checkpoints = checkpointsOf(run, prediction).filter((each) => spots.isAt(each.line, spot));

  // Only the links are trusted, and they hold no text but Foretrace's own and a setting's.
  const actions = isHeader || facts?.diverges || placement.stale ? actionsAt('hover', shown) : [];
  const links = new vscode.MarkdownString(
    [
      ...checkpointLinks(checkpoints),
      ...actions.map(({ title, command }) => `[${escapeMarkdown(title)}](command:${command})`),
    ].join(' · '),
  );
  links.isTrusted = {
    enabledCommands: [DEBUG_CHECKPOINT, ...actions.map(({ command }) => command)],
  };
  const text = markdownBlocks(
    placement.stale && `*Stale: ${escapeMarkdown(staleText(shown.changed))}*`,
    isHeader && functionHover(run, prediction),
    facts && lineHover(run, prediction, facts, checkpoints),
  );
  const contents = [new vscode.MarkdownString(text)];
  // First, because the end of a long hover is scrolled out of sight.
  if (links.value) contents.unshift(links);
  return new vscode.Hover(contents, codeRange(document, position.line + 1));
}
