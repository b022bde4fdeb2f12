import * as vscode from 'vscode';
import type { Ghost } from '../../debug/protocol';
import type { EditorContext } from '../context';
import { codeRange, setContext } from '../ui';

const LABELS = { next: '◌ predicted next', instead: '◌ predicted instead' };

/** Gives what marks the line that the prediction has next, or in place of the step on show. */
export function ghostMarker(context: EditorContext): (ghost: Ghost | undefined) => void {
  const ink = new vscode.ThemeColor('foretrace.ghost');
  const outline = vscode.window.createTextEditorDecorationType({
    border: '1px dashed',
    borderColor: ink,
    borderRadius: '3px',
    overviewRulerColor: ink,
    overviewRulerLane: vscode.OverviewRulerLane.Center,
  });
  const label = vscode.window.createTextEditorDecorationType({
    after: { color: ink, fontStyle: 'italic', margin: '0 0 0 2ch' },
  });
  let mark: Ghost['mark'] | undefined;
  const draw = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const location = document.uri.scheme === 'file' ? document.fileName : String(document.uri);
      const code =
        mark?.source.path === location && mark.line <= document.lineCount
          ? [codeRange(document, mark.line)]
          : [];
      const labels = code.map((range) => ({
        range: range.with(range.end),
        renderOptions: { after: { contentText: LABELS[mark!.kind] } },
      }));
      editor.setDecorations(outline, code);
      editor.setDecorations(label, labels);
    }
  };
  context.own(outline, label, vscode.window.onDidChangeVisibleTextEditors(draw));
  return (ghost) => {
    mark = ghost?.mark;
    void setContext({
      replayDiverges: Boolean(ghost?.divergences),
      replayHasWrongCheckpoint: Boolean(ghost?.wrongCheckpoints),
    });
    draw();
  };
}
