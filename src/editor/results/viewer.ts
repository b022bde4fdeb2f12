/** The one custom editor, for every kind of result. It only reads: nothing in a file is run. */
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { abbreviate, capitalized } from '../../core/format';
import { printable } from '../../core/printable';
import { progressText } from '../../core/progress';
import type { Action } from '../../document/blocks';
import { escapeHtml, renderHtml } from '../../document/html';
import { KINDS } from '../../kinds';
import { isFolderKind, type FileKind, type ResultKind } from '../../results/kind';
import type { EditorContext } from '../context';
import { moveAside, PAGE_OPTIONS } from '../page';
import { saveResultAs } from '../save-as';
import { readAt } from './read';

/** A result in a viewer. */
export interface Opened<Result> {
  result: Result;
  uri: vscode.Uri;
  /** Takes the viewer out of the first column, where code has just opened over it. */
  moveAside: () => Promise<void>;
}

/** What a feature adds to the viewer of its results. */
export interface Controls {
  /** Buttons for the page. */
  actions?: Action[];
  /** What the page posts. It is unchecked, so parse it. Errors are shown to the user. */
  receive: (message: unknown) => unknown;
}

export type LoadControls = () => Promise<{
  controls(context: EditorContext, opened: Opened<unknown>): Controls;
}>;

const viewTypeOf = ({ name }: ResultKind): string =>
  name === 'run' ? 'foretrace.savedRun' : `foretrace.${name}`;

const kindOf = (viewType: string): ResultKind | undefined =>
  KINDS.find((kind) => viewTypeOf(kind) === viewType);

/** For each open viewer, what draws it anew from its file. */
const viewers = new Set<{ uri: vscode.Uri; draw: () => Promise<void> }>();

/** `uri` is the result's JSON file. */
export async function openResult(
  kind: ResultKind,
  uri: vscode.Uri,
  viewColumn?: vscode.ViewColumn,
): Promise<void> {
  for (const viewer of viewers) if (String(viewer.uri) === String(uri)) await viewer.draw();
  const options = { viewColumn, preview: false };
  await vscode.commands.executeCommand('vscode.openWith', uri, viewTypeOf(kind), options);
}

/** A result is shown from its file in the history, so that its tab outlives the window. */
export async function keepAndOpen<Result>(
  { results }: EditorContext,
  kind: FileKind<Result>,
  result: Result,
  viewColumn?: vscode.ViewColumn,
): Promise<void> {
  await openResult(kind, vscode.Uri.file(await results.keep(kind, result)), viewColumn);
}

/** A folder has to be scored, which may take a while. */
function readWithProgress(
  { work }: EditorContext,
  kind: ResultKind,
  uri: vscode.Uri,
): Promise<unknown> {
  if (!isFolderKind(kind)) return readAt(kind, uri);
  return work.withProgress(`Opening the ${kind.name}`, async ({ signal, onProgress }) => {
    try {
      return await readAt(kind, uri, {
        signal,
        onProgress: (now) => onProgress(progressText(now)),
      });
    } catch (error) {
      if (!signal.aborted) throw error;
      throw new InputError('not-ready', 'Opening it was cancelled.', 'Open it again.');
    }
  });
}

/** Unlike a plain page, a custom editor that is shown in another column leaves its tab behind. */
async function moveViewerAside(uri: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
  await moveAside(panel);
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(
      ({ input }) => input instanceof vscode.TabInputCustom && String(input.uri) === String(uri),
    );
  if (tabs.length > 1) await vscode.window.tabGroups.close(tabs[0]!, true);
}

export async function resolveViewer(
  context: EditorContext,
  uri: vscode.Uri,
  panel: vscode.WebviewPanel,
  features: Record<string, LoadControls>,
): Promise<void> {
  const kind = kindOf(panel.viewType)!;
  const { webview } = panel;
  let receive: ((message: unknown) => unknown) | undefined;
  const draw = async (): Promise<void> => {
    let html: string;
    try {
      const result = await readWithProgress(context, kind, uri);
      const controls = (await features[kind.name]?.())?.controls(context, {
        result,
        uri,
        moveAside: () => moveViewerAside(uri, panel),
      });
      receive = controls?.receive;
      const doc = kind.toDocument(result, { actions: controls?.actions });
      html = renderHtml(doc);
      // The file that stands for a folder has the same name in each.
      if (isFolderKind(kind) && viewers.has(viewer))
        panel.title = printable(`${capitalized(kind.name)}: ${abbreviate(doc.name, 40)}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      html = errorPage(`This ${kind.name} cannot be opened`, error);
    }
    if (viewers.has(viewer)) webview.html = html;
  };
  const viewer = { uri, draw };
  viewers.add(viewer);
  panel.onDidDispose(() => viewers.delete(viewer));
  webview.options = PAGE_OPTIONS;
  webview.onDidReceiveMessage((message) => context.work.guard(() => receive?.(message)));
  await draw();
}

export async function saveResult(context: EditorContext): Promise<void> {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const kind = input instanceof vscode.TabInputCustom && kindOf(input.viewType);
  if (!kind) {
    throw new InputError(
      'not-ready',
      'No saved result is in front.',
      'Open one from the Runs view, or from its file.',
    );
  }
  await saveResultAs(kind, await readWithProgress(context, kind, input.uri));
}

export const saveStudy = saveResult;

const errorPage = (title: string, { problem, nextStep }: InputError): string => `<!DOCTYPE html>
<html lang="en">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<h2>${escapeHtml(title)}</h2>
<p role="alert">${escapeHtml(problem)}</p>
<p>${escapeHtml(nextStep)}</p>
</html>`;
