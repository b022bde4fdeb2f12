import * as vscode from 'vscode';
import { lineMarks, type LineMark, type Look } from '../../check/report/overlay/marks';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';
import { onGutterNeedChange } from '../debug/gutter';
import { CELL_SCHEME, codeRange, onSettingChange } from '../ui';
import { hoverAt } from './hover';
import { toneOf } from './icon';
import { lookOf } from './look';
import { placementsOf, type Placement } from './placements';
import { onRoomChange } from './room';
import { colour, createStyles, iconStyle, type Styles } from './styles';

/** Edits come in bursts, and the editor moves the marks along with the text meanwhile. */
const REDRAW_MS = 40;

type Add = (style: string, line: number, text?: string, ink?: string) => void;

const INKS = {
  divergence: 'divergence',
  mistake: 'bad',
  cost: 'hot',
  predictedHot: 'predictedHot',
  headline: 'note',
};

function drawMark(
  mark: LineMark,
  { icons, stale }: Required<Look>,
  styles: Styles,
  add: Add,
): void {
  const { line, verdict, divergence, heat, predictedHeat } = mark;
  if (icons && (verdict ?? divergence ?? heat + predictedHeat))
    add(iconStyle(styles, mark, stale), line);
  const tone = toneOf(verdict);
  const isQuiet = tone === 'neutral' || (tone === 'good' && icons);
  for (const { kind, text } of mark.after)
    add(kind, line, text, kind !== 'counts' ? INKS[kind] : isQuiet ? 'note' : tone);
  if (stale) return;
  if (divergence) add('diverges', line);
  for (let level = 1; level <= heat; level++) add(`heat ${level}`, line);
}

function decorationsFor(
  document: vscode.TextDocument,
  { run, prediction }: Shown,
  placement: Placement,
  styles: Styles,
): Map<string, vscode.DecorationOptions[]> {
  const { source, stale, lineNow } = placement;
  const look = lookOf(document, placement);
  const decorations = new Map<string, vscode.DecorationOptions[]>();
  const add: Add = (style, sourceLine, contentText, ink = 'note') => {
    const line = lineNow(sourceLine);
    if (line === null) return;
    const range = codeRange(document, line);
    const at = contentText ? range.end : range.start;
    const color = stale ? new vscode.ThemeColor('disabledForeground') : colour(ink);
    const after = { contentText, color, fontStyle: stale ? 'italic' : undefined };
    if (!decorations.has(style)) decorations.set(style, []);
    decorations.get(style)!.push({
      range: new vscode.Range(at, at),
      ...(contentText && { renderOptions: { after } }),
    });
  };
  for (const mark of lineMarks(run, prediction, source.file, look))
    drawMark(mark, look, styles, add);
  return decorations;
}

/** Draws the current run in every visible editor, from now on. */
export function startOverlay(context: EditorContext): void {
  const styles = createStyles();
  const placements = placementsOf(context);
  const drawnIn = new WeakSet<vscode.TextEditor>();
  const draw = (): void => {
    const { shown } = context.current;
    for (const editor of vscode.window.visibleTextEditors) {
      const placement = placements.of(editor.document);
      if (!placement && !drawnIn.delete(editor)) continue;
      if (placement) drawnIn.add(editor);
      const decorations =
        shown && placement && decorationsFor(editor.document, shown, placement, styles);
      for (const [name, style] of styles)
        editor.setDecorations(style, decorations?.get(name) ?? []);
    }
  };
  let timer: NodeJS.Timeout | undefined;
  const drawSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(draw, REDRAW_MS);
  };
  context.own(
    { dispose: () => styles.forEach((style) => void style.dispose()) },
    { dispose: () => clearTimeout(timer) },
    context.current.onDidChange(draw),
    placements.onDidChange(drawSoon),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    onGutterNeedChange(context, draw),
    onSettingChange('foretrace', draw),
    onRoomChange(draw),
    vscode.languages.registerHoverProvider(
      ['file', 'foretrace', CELL_SCHEME].map((scheme) => ({ scheme })),
      {
        provideHover: (document, position) => hoverAt(context, document, position),
      },
    ),
  );
  draw();
}
