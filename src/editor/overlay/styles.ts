import * as vscode from 'vscode';
import type { GutterMark } from '../../check/report/overlay/marks';
import { LINE_VERDICTS, type Tone } from '../../document/words';

export const colour = (name: string): vscode.ThemeColor =>
  new vscode.ThemeColor(`foretrace.${name}`);

export const toneOf = (mark: GutterMark): Tone =>
  mark === 'ran' ? 'neutral' : LINE_VERDICTS[mark].tone;

const UNEQUAL = '<path d="M3.5 6h9M3.5 10h9M10 3l-4 10"/>';

/** The glyphs of `LINE_VERDICTS`, drawn so that no font decides their look. */
const SHAPES: Record<GutterMark, string> = {
  agrees: '<path d="M4 8.5l3 3 5-7"/>',
  'count-differs': UNEQUAL,
  close: '<path d="M3 6.5c2-3.5 3.5-1 5-.7s3 1.2 5-1.6M3 11.8c2-3.5 3.5-1 5-.7s3 1.2 5-1.6"/>',
  miscounted: UNEQUAL,
  'never-ran': '<path d="M4.5 4.5l7 7M11.5 4.5l-7 7"/>',
  'not-predicted': '<path d="M8 3.5v9M3.5 8h9"/>',
  'not-judged': '<path d="M5.3 5.6a2.7 2.6 0 1 1 4 2.3c-.9.5-1.3 1-1.3 1.9M8 13v.1"/>',
  outside: '<circle cx="8" cy="8" r="1"/>',
  ran: '<circle cx="8" cy="8" r="1"/>',
};

/** An image cannot use a theme's colours, so these repeat the manifest's, dark and then light. */
const INKS: Record<Tone, [string, string]> = {
  good: ['#57c785', '#1a7f37'],
  warn: ['#e3b341', '#8a5d00'],
  bad: ['#ff7b72', '#c9222e'],
  neutral: ['#9da5b0', '#5f6873'],
};

function icon(
  mark: GutterMark,
  stale: boolean,
  ink: string,
): vscode.ThemableDecorationRenderOptions {
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="none" stroke="${ink}" ` +
    `stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round" opacity="${stale ? 0.5 : 1}">` +
    `<title>${stale ? 'stale ' : ''}${mark}</title>${SHAPES[mark]}</svg>`;
  const gutterIconPath = vscode.Uri.parse(`data:image/svg+xml;base64,${btoa(svg)}`);
  return { gutterIconPath, gutterIconSize: 'contain' };
}

/** In the order in which they follow the code. */
export const TEXT_STYLES = [
  'divergence',
  'counts',
  'mistake',
  'cost',
  'predictedHot',
  'headline',
] as const;

/** Every kind of decoration, by name. */
export function createStyles(): Map<string, vscode.TextEditorDecorationType> {
  const styles = new Map<string, vscode.TextEditorDecorationType>();
  const add = (name: string, options: vscode.DecorationRenderOptions): void => {
    const rangeBehavior = vscode.DecorationRangeBehavior.ClosedClosed;
    styles.set(name, vscode.window.createTextEditorDecorationType({ rangeBehavior, ...options }));
  };
  for (const mark of Object.keys(SHAPES) as GutterMark[]) {
    for (const stale of [false, true]) {
      const tone = stale ? 'neutral' : toneOf(mark);
      const [dark, light] = INKS[tone];
      add(`${stale ? 'stale ' : ''}${mark}`, {
        dark: icon(mark, stale, dark),
        light: icon(mark, stale, light),
        ...((tone === 'bad' || tone === 'warn') && {
          overviewRulerColor: colour(tone),
          overviewRulerLane: vscode.OverviewRulerLane.Left,
        }),
      });
    }
  }
  for (const level of [1, 2, 3]) {
    add(`heat ${level}`, { isWholeLine: true, backgroundColor: colour('hotBackground') });
  }
  add('diverges', {
    isWholeLine: true,
    backgroundColor: colour('divergenceBackground'),
    borderColor: colour('divergence'),
    borderStyle: 'none none dashed',
    borderWidth: '1px',
    overviewRulerColor: colour('divergence'),
    overviewRulerLane: vscode.OverviewRulerLane.Full,
  });
  // Smaller and on a ground of their own, so that notes do not read as code. The API has no
  // field for either shape, so they ride along in `textDecoration`.
  const after = {
    margin: '0 0 0 2ch',
    backgroundColor: new vscode.ThemeColor('editorInlayHint.background'),
    textDecoration: 'none; font-size: 0.86em; padding: 1px 0.6ch; border-radius: 4px',
  };
  for (const name of TEXT_STYLES) add(name, { after });
  return styles;
}
