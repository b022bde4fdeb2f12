import * as vscode from 'vscode';
import type { Gutter } from '../../check/report/overlay/marks';
import { NOTE_KINDS, NOTE_SCALE } from '../../check/report/overlay/notes';
import { gutterIcon, toneOf } from './icon';

export const colour = (name: string): vscode.ThemeColor =>
  new vscode.ThemeColor(`foretrace.${name}`);

/** Kinds of decoration, by name. */
export type Styles = Map<string, vscode.TextEditorDecorationType>;

const styleOf = (options: vscode.DecorationRenderOptions): vscode.TextEditorDecorationType =>
  vscode.window.createTextEditorDecorationType({
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    ...options,
  });

/** The name of the style with this icon. There are too many to add them before they are needed. */
export function iconStyle(styles: Styles, gutter: Gutter, stale: boolean): string {
  const name = gutterIcon(gutter, stale, 'dark');
  if (styles.has(name)) return name;
  const image = (scheme: 'dark' | 'light'): vscode.ThemableDecorationRenderOptions => ({
    gutterIconPath: vscode.Uri.parse(
      `data:image/svg+xml;base64,${btoa(gutterIcon(gutter, stale, scheme))}`,
    ),
    gutterIconSize: 'contain',
  });
  const tone = stale ? 'neutral' : toneOf(gutter.verdict);
  styles.set(
    name,
    styleOf({
      dark: image('dark'),
      light: image('light'),
      ...((tone === 'bad' || tone === 'warn') && {
        overviewRulerColor: colour(tone),
        overviewRulerLane: vscode.OverviewRulerLane.Left,
      }),
    }),
  );
  return name;
}

/** All but the icons. */
export function createStyles(): Styles {
  const styles: Styles = new Map();
  for (const level of [1, 2, 3]) {
    styles.set(
      `heat ${level}`,
      styleOf({ isWholeLine: true, backgroundColor: colour('hotBackground') }),
    );
  }
  styles.set(
    'diverges',
    styleOf({
      isWholeLine: true,
      backgroundColor: colour('divergenceBackground'),
      borderColor: colour('divergence'),
      borderStyle: 'none none dashed',
      borderWidth: '1px',
      overviewRulerColor: colour('divergence'),
      overviewRulerLane: vscode.OverviewRulerLane.Full,
    }),
  );
  // Smaller and on a ground of their own, so that notes do not read as code. The API has no
  // field for either shape, so they ride along in `textDecoration`.
  const after = {
    margin: '0 0 0 2ch',
    backgroundColor: new vscode.ThemeColor('editorInlayHint.background'),
    textDecoration: `none; font-size: ${NOTE_SCALE}em; padding: 1px 0.6ch; border-radius: 4px`,
  };
  // The editor draws notes at one place in the order of their keys, as text: 10 before 9.
  const notes = NOTE_KINDS.map(() => styleOf({ after })).sort((a, b) => (a.key < b.key ? -1 : 1));
  for (const [at, name] of NOTE_KINDS.entries()) styles.set(name, notes[at]!);
  return styles;
}
