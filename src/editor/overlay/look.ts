import * as vscode from 'vscode';
import type { Look } from '../../check/report/overlay/marks';
import { debuggerNeedsGutter } from '../debug/gutter';
import type { Placement } from './placements';
import { noteColumns } from './room';

/** How a document's marks are drawn now. The overlay and the lenses share it, so that they agree. */
export function lookOf(document: vscode.TextDocument, { stale }: Placement): Required<Look> {
  const settings = vscode.workspace.getConfiguration('foretrace');
  const icons = settings.get('gutterIcons', true) && !debuggerNeedsGutter();
  return { icons, notes: settings.get('inlineNotes', true), stale, columns: noteColumns(document) };
}
