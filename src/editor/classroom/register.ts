import * as vscode from 'vscode';
import type { EditorContext } from '../context';
import { CLASSROOM } from './view-type';

/** Brings back a quiz or a slide show that was open when the window was reloaded. */
export function registerClassroom(context: EditorContext): void {
  context.own(
    vscode.window.registerWebviewPanelSerializer(CLASSROOM, {
      deserializeWebviewPanel: (panel, state) =>
        context.work.guard(async () =>
          (await import('./panel')).ClassroomPanel.restore(context, panel, state),
        ),
    }),
  );
}
