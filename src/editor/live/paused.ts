import { statSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, orNothing } from '../../core/errors';
import { realPath, relativeTo } from '../../host/files';
import { findLanguage } from '../../languages/registry';
import { checkSourceSize } from '../../languages/target';
import { fileOf, stackOf, within } from '../../observe/dap/link';
import type { Paused } from '../../observe/dap/paused/step-frame';
import { textOf } from '../run-documents';
import { watchedSession, type Watched } from './session-events';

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

async function documentAt(file: string | undefined, name: string): Promise<vscode.TextDocument> {
  try {
    if (file) return await vscode.workspace.openTextDocument(file);
  } catch {
    // It is reported below, like a frame that has no file at all.
  }
  throw new InputError(
    'not-found',
    `The debugger is paused in ${name}, which has no source file here.`,
    'Step out to your own code first.',
  );
}

const changedAt = (file: string): number => orNothing(() => statSync(file).mtimeMs) ?? 0;

/** Throws unless the document still has the lines that the program is running. */
function requireUnchanged(
  document: vscode.TextDocument,
  { started }: Watched,
  { program }: vscode.DebugConfiguration,
): void {
  const { fileName, isDirty } = document;
  const [name, savedAt] = [path.basename(fileName), changedAt(fileName)];
  const before = started.texts.get(fileName);
  const isSavedSince = savedAt > started.at && savedAt <= Date.now() + 1;
  if (before === undefined ? isDirty || isSavedSince : before !== document.getText()) {
    throw new InputError(
      'out-of-date',
      `${name} has changed since the program started, so its lines are not the ones that run.`,
      `${before === undefined && isSavedSince ? 'Restart' : 'Undo the edits, or restart'} the debug session.`,
    );
  }
  const isBuilt =
    typeof program === 'string' &&
    !findLanguage(fileName) &&
    /^(\.(exe|dll|out))?$/i.test(path.extname(program)) &&
    orNothing(() => statSync(program).isFile());
  if (isBuilt && savedAt > changedAt(program)) {
    throw new InputError(
      'out-of-date',
      `${name} was saved after ${path.basename(program)} was built, so its lines may not be the ones that run.`,
      'Build it again, and restart the debug session.',
    );
  }
}

/** Where the active debug session's focused thread is paused. */
export async function pausedHere(): Promise<Paused & { root: string; debugger: string }> {
  const item = vscode.debug.activeStackItem;
  const session = item?.session ?? vscode.debug.activeDebugSession;
  const watched = session && watchedSession(session);
  const threadId = item instanceof vscode.DebugStackFrame ? item.threadId : watched?.pausedThread;
  if (!session || threadId === undefined || session.type === 'foretrace') {
    throw new InputError(
      'not-ready',
      'No program is paused in a debugger.',
      'Start your own debug session, and pause it in a function.',
    );
  }
  if (!watched) {
    throw new InputError(
      'out-of-date',
      'This debug session began before Foretrace did.',
      'Start it again.',
    );
  }
  const { link, exceptions } = watched;
  const stack = await answerOf(stackOf(link, threadId));
  const [top] = stack;
  const document = await documentAt(top && fileOf(top), top?.name ?? 'code');
  const [text, name] = [textOf(document), path.basename(document.fileName)];
  requireUnchanged(document, watched, session.configuration);
  if (top!.line < 1 || top!.line > document.lineCount) {
    throw new InputError(
      'out-of-date',
      `The debugger is paused on line ${top!.line}, which ${name} does not have.`,
      'Step to a line of your own code, or restart the debug session.',
    );
  }
  checkSourceSize(name, text.length);
  const folder = vscode.workspace.getWorkspaceFolder(document.uri)?.uri.fsPath;
  const root = realPath(folder ?? path.dirname(document.fileName));
  const file = relativeTo(root, realPath(document.fileName));
  const language = document.languageId;
  return { link, exceptions, threadId, stack, file, text, language, root, debugger: session.type };
}
