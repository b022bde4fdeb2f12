import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { realPath, relativeTo } from '../../host/files';
import { checkSourceSize } from '../../languages/target';
import { stackOf, within } from '../../observe/dap/link';
import type { Paused } from '../../observe/dap/paused/step-frame';
import { textOf } from '../run-documents';
import { linkTo } from './session-events';

const PATIENCE_SECONDS = 15;

/** Waits for the user's debugger, which may have hung. */
export async function answerOf<Answer>(request: Promise<Answer>): Promise<Answer> {
  const answer = await within(PATIENCE_SECONDS, request);
  if (answer !== undefined) return answer;
  throw new InputError(
    'debugger-failed',
    `The debugger did not answer within ${PATIENCE_SECONDS} s.`,
    'Restart the debug session.',
  );
}

async function documentAt(given: string | undefined, name: string): Promise<vscode.TextDocument> {
  // In a remote window, the editor has turned the adapter's path into an address.
  const file = /^(vscode-remote|file):/.test(given ?? '')
    ? vscode.Uri.parse(given!).with({ scheme: 'file', authority: '' }).fsPath
    : given;
  try {
    if (file && path.isAbsolute(file)) return await vscode.workspace.openTextDocument(file);
  } catch {
    // It is reported below, like a frame that has no file at all.
  }
  throw new InputError(
    'not-found',
    `The debugger is paused in ${name}, which has no source file here.`,
    'Step out to your own code first.',
  );
}

/** Where the active debug session's focused thread is paused. */
export async function pausedHere(): Promise<Paused & { root: string; debugger: string }> {
  const item = vscode.debug.activeStackItem;
  if (!(item instanceof vscode.DebugStackFrame) || item.session.type === 'foretrace') {
    throw new InputError(
      'not-ready',
      'No program is paused in a debugger.',
      'Start your own debug session, and pause it in a function.',
    );
  }
  const { session, threadId } = item;
  const link = linkTo(session);
  if (!link) {
    throw new InputError(
      'out-of-date',
      'This debug session began before Foretrace did.',
      'Start it again.',
    );
  }
  const stack = await answerOf(stackOf(link, threadId));
  const [top] = stack;
  const document = await documentAt(top?.source?.path, top?.name ?? 'code');
  const [text, name] = [textOf(document), path.basename(document.fileName)];
  if (document.isDirty || top!.line < 1 || top!.line > document.lineCount) {
    throw new InputError(
      'out-of-date',
      `${name} has changed since the program started, so its lines no longer match.`,
      'Undo the edits, or save them and start the session again.',
    );
  }
  checkSourceSize(name, text.length);
  const folder = vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath;
  const root = realPath(folder ?? path.dirname(document.fileName));
  const file = relativeTo(root, realPath(document.fileName));
  const language = document.languageId;
  return { link, threadId, stack, file, text, language, root, debugger: session.type };
}
