import * as vscode from 'vscode';
import { escapeMarkdown, markdownBlocks } from '../../document/markdown-text';
import { factsByLine } from '../../check/report/view/facts';
import { functionHover, lineHover } from '../../check/report/overlay/hovers';
import { targetFunction } from '../../core/scope';
import { actionsAt } from '../actions';
import type { EditorContext } from '../context';
import { codeRange } from '../ui';
import { placementsOf } from './placements';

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
  const target = placement.source.file === run.target.file ? targetFunction(run) : undefined;
  const isHeader = target !== undefined && (isHere(target.line) || isHere(target.headerEnd));
  const [, facts] =
    [...factsByLine(run, prediction, placement.source.file)].find(([line]) => isHere(line)) ?? [];
  if (!isHeader && !facts) return undefined;

  // Only the links are trusted, and they hold no text but Foretrace's own.
  const actions = actionsAt('hover', shown);
  const links = new vscode.MarkdownString(
    actions
      .map(({ title, command }) => `[${escapeMarkdown(title)}](command:${command})`)
      .join(' · '),
  );
  links.isTrusted = { enabledCommands: actions.map(({ command }) => command) };
  const text = markdownBlocks(
    placement.stale && '*Stale: the code has changed since this run.*',
    isHeader && functionHover(run, prediction),
    facts && lineHover(run, prediction, facts),
  );
  const contents = [new vscode.MarkdownString(text)];
  // First, because the end of a long hover is scrolled out of sight.
  if (isHeader || facts?.diverges || placement.stale) contents.unshift(links);
  return new vscode.Hover(contents, codeRange(document, position.line + 1));
}
