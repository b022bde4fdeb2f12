import * as vscode from 'vscode';
import type { EditorContext } from '../context';
import { beside } from '../page';
import { textOf } from '../run-documents';
import type { CallSpec } from '../target';
import { lensAt, setContext } from '../ui';
import { draftText, readDraft } from './draft-text';
import type { PickedFunction } from './function';

let open: { document: vscode.TextDocument; finish(run: boolean): void } | undefined;

/** Ends the draft that is open: runs its call or, given `false`, drops it. */
export function runDraft(_: EditorContext, run?: unknown): void {
  open?.finish(run !== false);
}

function lensesFor(document: vscode.TextDocument): vscode.CodeLens[] {
  if (document !== open?.document) return [];

  const key = process.platform === 'darwin' ? 'Cmd+Enter' : 'Ctrl+Enter';
  return [
    lensAt(1, { title: `$(play) Run this call (${key})`, command: 'foretrace.runDraft' }),
    lensAt(1, { title: 'Cancel', command: 'foretrace.runDraft', arguments: [false] }),
  ];
}

/** Opens a call in a real editor, until the user runs it or closes it. */
export async function editCall(
  target: PickedFunction,
  start: CallSpec,
): Promise<CallSpec | undefined> {
  open?.finish(false);
  const { lineComment } = target.language;
  const content = draftText(lineComment, start.setup ?? '', start.call ?? '');
  const document = await vscode.workspace.openTextDocument({
    language: target.document.languageId,
    content,
  });
  const markActive = (editor?: vscode.TextEditor): unknown =>
    setContext({ inDraft: editor?.document === document });
  const listeners: vscode.Disposable[] = [];
  const finished = new Promise<CallSpec | undefined>((resolve) => {
    const finish = (run: boolean): void => {
      const draft = readDraft(lineComment, textOf(document));
      if (!run || draft.call !== '') resolve(run ? { ...draft, stdin: start.stdin } : undefined);
      else void vscode.window.showWarningMessage('Write the call on the last line first.');
    };
    open = { document, finish };
    listeners.push(
      vscode.languages.registerCodeLensProvider(
        { scheme: 'untitled' },
        { provideCodeLenses: lensesFor },
      ),
      vscode.window.onDidChangeActiveTextEditor(markActive),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.some((tab) => shows(tab, document)) && !tabOf(document)) resolve(undefined);
      }),
    );
  });
  const selection = document.lineAt(start.setup ? document.lineCount - 2 : 1).range;
  await vscode.window.showTextDocument(document, {
    viewColumn: beside(),
    selection: new vscode.Range(selection.end, selection.end),
  });
  const call = await finished;
  for (const listener of listeners) listener.dispose();
  if (open?.document === document) open = undefined;
  await markActive(undefined);
  const tab = tabOf(document);
  if (tab) {
    // Closing its tab in any other way would ask where to save it.
    await vscode.window.showTextDocument(document, tab.group.viewColumn);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  return call;
}

const shows = ({ input }: vscode.Tab, document: vscode.TextDocument): boolean =>
  input instanceof vscode.TabInputText && input.uri.toString() === document.uri.toString();

const tabOf = (document: vscode.TextDocument): vscode.Tab | undefined =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).find((tab) => shows(tab, document));
