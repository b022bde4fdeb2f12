import * as vscode from 'vscode';
import { headerOf } from '../../core/scope';
import { headline, lineMarks, type LineMark } from '../../check/report/overlay/marks';
import { wrongAndSureNote } from '../../check/report/view/confidence';
import { LINE_VERDICTS } from '../../document/words';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';
import { CELL_SCHEME, codeRange, onSettingChange } from '../ui';
import { hoverAt } from './hover';
import { placementsOf, type Placement } from './placements';
import { colour, createStyles, toneOf } from './styles';

/** Edits come in bursts, and the editor moves the marks along with the text meanwhile. */
const REDRAW_MS = 40;

type Add = (style: string, line: number, text?: string, ink?: string) => void;

interface Look {
  icons: boolean;
  notes: boolean;
  stale: boolean;
}

function drawMark(mark: LineMark, { icons, notes, stale }: Look, add: Add): void {
  const { line, gutter } = mark;
  if (gutter && icons) add(`${stale ? 'stale ' : ''}${gutter}`, line);
  const glyph = gutter && !icons ? LINE_VERDICTS[gutter === 'ran' ? 'outside' : gutter].glyph : '';
  const counts = `${glyph} ${notes ? mark.counts : ''}`.trim();
  const tone = gutter ? toneOf(gutter) : 'neutral';
  const isQuiet = tone === 'neutral' || (tone === 'good' && icons);
  if (counts) add('counts', line, counts, isQuiet ? 'note' : tone);
  if (mark.divergence) add('divergence', line, mark.divergence, 'divergence');
  if (notes && mark.checkpoint) add('mistake', line, mark.checkpoint, 'bad');
  if (notes && mark.cost) add('cost', line, mark.cost, 'hot');
  if (notes && mark.predictedHot) add('predictedHot', line, mark.predictedHot, 'predictedHot');
  if (stale) return;
  if (mark.divergence) add('diverges', line);
  for (let level = 1; level <= mark.heat; level++) add(`heat ${level}`, line);
}

function decorationsFor(
  document: vscode.TextDocument,
  { run, prediction }: Shown,
  { source, stale, lineNow }: Placement,
): Map<string, vscode.DecorationOptions[]> {
  const settings = vscode.workspace.getConfiguration('foretrace');
  const debugging = vscode.debug.activeDebugSession?.type ?? 'foretrace';
  // An icon takes the click that would set a breakpoint.
  const icons = settings.get('gutterIcons', true) && debugging === 'foretrace';
  const look = { icons, notes: settings.get('inlineNotes', true), stale };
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
  for (const mark of lineMarks(run, prediction, source.file)) drawMark(mark, look, add);
  const target = source.file === run.target.file ? headerOf(run) : undefined;
  const sure = wrongAndSureNote(prediction);
  if (target && look.notes && sure) add('mistake', target.headerEnd, sure, 'bad');
  if (target && (look.notes || stale)) {
    add('headline', target.headerEnd, `${stale ? 'stale: ' : ''}${headline(run)}`);
  }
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
      const decorations = shown && placement && decorationsFor(editor.document, shown, placement);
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
    ...styles.values(),
    { dispose: () => clearTimeout(timer) },
    context.current.onDidChange(draw),
    placements.onDidChange(drawSoon),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.debug.onDidChangeActiveDebugSession(draw),
    onSettingChange('foretrace', draw),
    vscode.languages.registerHoverProvider(
      ['file', 'foretrace', CELL_SCHEME].map((scheme) => ({ scheme })),
      {
        provideHover: (document, position) => hoverAt(context, document, position),
      },
    ),
  );
  draw();
}
