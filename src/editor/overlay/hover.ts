import * as vscode from 'vscode';
import { escapeMarkdown } from '../../document/markdown-text';
import {
  checkpointsOf,
  debuggable,
  visitName,
  type CheckpointView,
} from '../../check/report/view/checkpoints';
import { SourceLines } from '../../check/report/view/spots';
import { factsByLine } from '../../check/report/view/facts';
import { hoverText } from '../../check/report/overlay/hovers';
import { headerOf } from '../../core/scope';
import { staleText } from '../../results/stale';
import { actionsAt, DEBUG_CHECKPOINT } from '../actions';
import type { EditorContext } from '../context';
import { codeRange } from '../ui';
import { placementsOf } from './placements';

/** The links must fit on one line. */
const LINKS_CHARS = 80;

interface Link {
  title: string;
  command: string;
  argument?: number;
}

/** One for each visit at which a value is wrong. */
const checkpointLinks = (checkpoints: readonly CheckpointView[]): Link[] =>
  debuggable(checkpoints)
    .filter(({ number }, at, all) => number !== all[at - 1]?.number)
    .map(({ visit, index }) => ({
      title: `Debug ${visitName(visit)}`,
      command: DEBUG_CHECKPOINT,
      argument: index,
    }));

/** As many as fit, and then the way to the report. Only these are trusted: their text is Foretrace's own or a setting's. */
function linkLine(offered: readonly Link[]): vscode.MarkdownString {
  let room = LINKS_CHARS;
  const links = [
    ...offered.filter(({ title }) => (room -= title.length + 3) >= 0),
    { title: 'Report', command: 'foretrace.showReport' },
  ];
  const line = new vscode.MarkdownString(
    links
      .map(
        ({ title, command, argument }: Link) =>
          `[${escapeMarkdown(title)}](command:${command}${argument === undefined ? '' : `?%5B${argument}%5D`})`,
      )
      .join(' · '),
  );
  line.isTrusted = { enabledCommands: links.map(({ command }) => command) };
  return line;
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

  const isMarked = isHeader || facts?.diverges || facts?.leadsOn || placement.stale;
  const actions = isMarked ? actionsAt('hover', shown) : [];
  const links = [
    ...(facts?.leadsOn ? [{ title: 'Go there', command: 'foretrace.goToDivergence' }] : []),
    ...checkpointLinks(checkpoints),
    // Stale marks are best run again, which is the first action anyway.
    ...actions.toSorted((a, b) => (placement.stale ? 0 : Number(!a.needs) - Number(!b.needs))),
  ];
  const caveat = placement.stale && `Stale: ${staleText(shown.changed)}`;
  const text = hoverText(run, prediction, { isHeader, facts, checkpoints, caveat });
  return new vscode.Hover(
    [new vscode.MarkdownString(text), linkLine(links)],
    codeRange(document, position.line + 1),
  );
}
