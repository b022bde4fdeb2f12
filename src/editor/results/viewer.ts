/** The one custom editor, for every kind of result. It only reads: nothing in a file is run. */
import * as vscode from 'vscode';
import { RUN } from '../../check/kind';
import { InputError } from '../../core/errors';
import { abbreviate, capitalized } from '../../core/format';
import { printable } from '../../core/printable';
import { progressText } from '../../core/progress';
import type { Run } from '../../core/run';
import type { Action, Doc } from '../../document/blocks';
import { escapeHtml, renderHtml } from '../../document/html';
import { PageMessage, type HostMessage } from '../../document/messages';
import { KINDS } from '../../kinds';
import { isFolderKind, type FileKind, type ResultKind } from '../../results/kind';
import { withStaleNotice } from '../../results/stale';
import { CHANGES } from '../../review/changes/kind';
import { watchChanges } from '../changed-files';
import type { EditorContext } from '../context';
import { moveAside, PAGE_OPTIONS } from '../page';
import { inHistory, isInHistory } from '../read-only';
import { saveResultAs } from '../save-as';
import { readAt } from './read';

/** A result in a viewer. */
export interface Opened<Result> {
  result: Result;
  uri: vscode.Uri;
  /** Takes the viewer out of the first column, where code has just opened over it. */
  moveAside: () => Promise<void>;
  isInFront: () => boolean;
  /** Call it when the controls' `view` has changed. */
  redraw: () => void;
}

/** What a feature adds to the viewer of its results. */
export interface Controls {
  /** Buttons for the page. */
  actions?: Action[];
  /** What the page posts. It is unchecked, so parse it. Errors are shown to the user. */
  receive: (message: unknown) => unknown;
  /** For a result that can change while it is open: its page now, and the tab that is in front. */
  view?: () => { doc: Doc; tab?: number };
  /** It is disposed of when the page closes. */
  following?: vscode.Disposable;
}

export type LoadControls = () => Promise<{
  controls(context: EditorContext, opened: Opened<unknown>): Controls | Promise<Controls>;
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
  await openResult(kind, inHistory(await results.keep(kind, result)), viewColumn);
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

/** A result's page, which is kept up to date until `following` is disposed of. */
async function livePage(
  context: EditorContext,
  uri: vscode.Uri,
  panel: vscode.WebviewPanel,
  load: LoadControls | undefined,
): Promise<{ result: unknown; doc: Doc; following: vscode.Disposable }> {
  const kind = kindOf(panel.viewType)!;
  const result = await readWithProgress(context, kind, uri);
  let changed: string[] = [];
  const view = (): { doc: Doc; tab?: number } => {
    const now = controls?.view?.() ?? {
      doc: kind.toDocument(result, { actions: controls?.actions }),
    };
    return {
      ...now,
      doc: withStaleNotice(now.doc, changed, kind === CHANGES ? 'review' : kind.name),
    };
  };
  const redraw = (): void => {
    const { doc, tab } = view();
    const post = (message: HostMessage): void => void panel.webview.postMessage(message);
    post({ type: 'view', view: doc });
    if (tab !== undefined) post({ type: 'select', tab });
  };
  const controls = await (
    await load?.()
  )?.controls(context, {
    result,
    uri,
    redraw,
    moveAside: () => moveViewerAside(uri, panel),
    isInFront: () => panel.active,
  });
  const basis = kind.basis?.(result);
  const watching =
    basis &&
    watchChanges(basis, { imported: true }, (now) => {
      if (String(now) === String(changed)) return;
      changed = now;
      redraw();
    });
  const listening = panel.webview.onDidReceiveMessage((message) => {
    // A page that loads, as it does again when it is moved, has only its first document.
    const mayDiffer = controls?.view !== undefined || changed.length > 0;
    if (mayDiffer && PageMessage.safeParse(message).data?.type === 'ready') redraw();
    return context.work.guard(() => controls?.receive(message));
  });
  const following = [listening, watching ?? [], controls?.following ?? []].flat();
  return { result, doc: view().doc, following: vscode.Disposable.from(...following) };
}

export async function resolveViewer(
  context: EditorContext,
  uri: vscode.Uri,
  panel: vscode.WebviewPanel,
  features: Record<string, LoadControls>,
): Promise<void> {
  const kind = kindOf(panel.viewType)!;
  const { webview } = panel;
  let page: vscode.Disposable | undefined;
  const draw = async (): Promise<void> => {
    let html: string;
    try {
      const { result, doc, following } = await livePage(context, uri, panel, features[kind.name]);
      page?.dispose();
      page = following;
      html = renderHtml(doc);
      // The file that stands for a folder has the same name in each.
      if (isFolderKind(kind) && viewers.has(viewer))
        panel.title = printable(`${capitalized(kind.name)}: ${abbreviate(doc.name, 40)}`);
      else if (isInHistory(uri) && viewers.has(viewer))
        panel.title = printable(kind.describe(result).title);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      html = errorPage(`This ${kind.name} cannot be opened`, error);
    }
    if (viewers.has(viewer)) webview.html = html;
    else page?.dispose();
  };
  const viewer = { uri, draw };
  viewers.add(viewer);
  panel.onDidDispose(() => {
    viewers.delete(viewer);
    page?.dispose();
  });
  webview.options = PAGE_OPTIONS;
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
  const result = await readWithProgress(context, kind, input.uri);
  await saveResultAs(kind, kind === RUN ? await context.current.opened(result as Run) : result);
}

export const saveStudy = saveResult;

const errorPage = (title: string, { problem, nextStep }: InputError): string => `<!DOCTYPE html>
<html lang="en">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<h2>${escapeHtml(title)}</h2>
<p role="alert">${escapeHtml(problem)}</p>
<p>${escapeHtml(nextStep)}</p>
</html>`;
