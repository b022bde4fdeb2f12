/** The editor ignores a click in the gutter wherever an extension has drawn an icon there. */
import * as vscode from 'vscode';
import type { EditorContext } from '../context';

/** The run that was on show when the user added a breakpoint, while it still is. */
let addedDuring: string | undefined;

/**
 * Whether the gutter must be left to breakpoints: while any debugger runs, and from when the user
 * adds one until another run is shown or the last one is removed.
 */
export const debuggerNeedsGutter = (): boolean =>
  vscode.debug.activeDebugSession !== undefined || addedDuring !== undefined;

export function onGutterNeedChange(
  { current }: EditorContext,
  listener: () => void,
): vscode.Disposable {
  const { debug } = vscode;
  const set = (id: string | undefined): void => {
    addedDuring = id;
    listener();
  };
  return vscode.Disposable.from(
    debug.onDidChangeActiveDebugSession(listener),
    debug.onDidChangeBreakpoints(({ added }) => {
      if (debug.breakpoints.length === 0) set(undefined);
      else if (added.length > 0 && !debug.activeDebugSession) set(current.run?.id);
    }),
    current.onDidChange((shown) => addedDuring && addedDuring !== shown?.run.id && set(undefined)),
  );
}
