/** The commands about a change that is under review. */
import * as vscode from 'vscode';
import { fileHolding } from '../../core/cells';
import { hasEntry } from '../../core/invocation';
import { functionAtCursor, pickFunction } from '../calls/function';
import { pickCall } from '../calls/picker';
import type { EditorContext } from '../context';
import { pathOf } from '../notebook/cells';
import { isOnDisk, type CallSpec } from '../target';
import { askSizes } from './calls';
import type { OpenChange } from './change';
import { viewIdOf } from './diff';
import { sessionOf } from './session';

const about =
  (action: 'run' | 'apply' | 'showReport' | 'save') =>
  (context: EditorContext, from?: unknown): Promise<void> =>
    sessionOf(context)[action](sessionOf(context).required(from));

export const runReview = about('run');
export const applyReview = about('apply');
export const showReview = about('showReport');
export const saveReview = about('save');

export const reviewWithCall = (context: EditorContext, from?: unknown): Promise<void> =>
  sessionOf(context).run(sessionOf(context).required(from), { orNone: false });

/** The function at the cursor, unless the cursor is only where the change's diff put it. */
async function atCursor(
  change: OpenChange | undefined,
): Promise<{ uri: vscode.Uri; name: string } | undefined> {
  const { document, function: found } = (await functionAtCursor()) ?? {};
  if (!document || !found) return undefined;
  if (isOnDisk(document.uri)) return { uri: document.uri, name: found.name };
  if (!change || viewIdOf(document.uri) !== change.view.id) return undefined;
  const { line = 0 } = change;
  const hasMoved = line < found.startLine || line > found.endLine;
  return hasMoved ? { uri: change.uri, name: found.name } : undefined;
}

/** The call that the user gave, or else the first that the review found. */
function callOf({ call, result }: OpenChange): CallSpec | undefined {
  const found = result?.cases.find((one) => one.call !== null);
  return found && !hasEntry(call ?? {}) ? { ...call, call: found.call!, setup: found.setup } : call;
}

const fileOf = (uri: vscode.Uri): string => fileHolding(pathOf(uri));

export async function reviewAtSizes(context: EditorContext, from?: unknown): Promise<void> {
  const session = sessionOf(context);
  const cursor = typeof from === 'string' ? undefined : await atCursor(session.latest);
  // With no change under review, the cursor's file is compared with the last commit.
  let change = cursor && !session.latest ? undefined : session.required(from);
  const isInFile = ({ uri, versions }: OpenChange): boolean =>
    cursor !== undefined && [fileOf(uri), versions.newFile].includes(fileOf(cursor.uri));
  const isAbout = (one: OpenChange): boolean =>
    isInFile(one) && one.call?.function === cursor?.name;
  if (cursor && !(change && isAbout(change))) {
    const ref = change?.versions.ref ?? 'HEAD';
    const row = session.findLast(
      (one) => one.view.part && one.versions.ref === ref && isAbout(one),
    );
    change =
      row ??
      (change && isInFile(change) && !change.view.part
        ? change
        : await session.open({ uri: cursor.uri, versions: { ref } }));
  }
  if (!change) return;
  const target = cursor && !isAbout(change) && (await pickFunction(cursor.uri, cursor.name));
  const call = target ? await pickCall(context, target) : callOf(change);
  const asked = (call || !target) && (await askSizes(change.uri, call, change.sizes));
  if (asked) await session.run(Object.assign(change, asked));
}
