import * as vscode from 'vscode';
import { loadingIn } from '../../core/invocation';
import type { EditorContext } from '../context';
import { beside } from '../page';
import { textOf } from '../run-documents';
import type { CallSpec } from '../target';
import { lensAt, setContext } from '../ui';
import { draftText, readDraft } from './draft-text';
import type { PickedFunction } from './function';

interface Draft<Result> {
  language: string;
  content: string;
  /** Its lens, such as "Run this call". */
  action: string;
  /** The cursor begins at the end of this line, from 0. */
  cursorLine: number;
  /** Undefined keeps it open. */
  read: (text: string) => Result | undefined;
}

let open: { document: vscode.TextDocument; action: string; finish(run: boolean): void } | undefined;

/** Ends the draft that is open: runs its call or, given `false`, drops it. */
export function runDraft(_: EditorContext, run?: unknown): void {
  open?.finish(run !== false);
}

function lensesFor(document: vscode.TextDocument): vscode.CodeLens[] {
  if (document !== open?.document) return [];

  const key = process.platform === 'darwin' ? 'Cmd+Enter' : 'Ctrl+Enter';
  return [
    lensAt(1, { title: `$(play) ${open.action} (${key})`, command: 'foretrace.runDraft' }),
    lensAt(1, { title: 'Cancel', command: 'foretrace.runDraft', arguments: [false] }),
  ];
}

export function editCall(target: PickedFunction, start: CallSpec): Promise<CallSpec | undefined> {
  const { lineComment } = target.language;
  const content = draftText(lineComment, start.setup ?? '', start.call ?? '');
  return editDraft({
    language: target.document.languageId,
    content,
    action: 'Run this call',
    cursorLine: start.setup ? content.split('\n').length - 2 : 1,
    read(text) {
      const draft = readDraft(lineComment, text);
      if (draft.call !== '') return { ...loadingIn(start), ...draft, stdin: start.stdin };
      return void vscode.window.showWarningMessage('Write the call on the last line first.');
    },
  });
}

/** Opens a text in a real editor, until the user runs it or closes it. */
export async function editDraft<Result>(draft: Draft<Result>): Promise<Result | undefined> {
  open?.finish(false);
  const { language, content, action } = draft;
  const document = await vscode.workspace.openTextDocument({ language, content });
  const markActive = (editor?: vscode.TextEditor): unknown =>
    setContext({ inDraft: editor?.document === document });
  const listeners: vscode.Disposable[] = [];
  const finished = new Promise<Result | undefined>((resolve) => {
    const finish = (run: boolean): void => {
      const result = run ? draft.read(textOf(document)) : undefined;
      if (!run || result !== undefined) resolve(result);
    };
    open = { document, action, finish };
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
  const selection = document.lineAt(draft.cursorLine).range;
  await vscode.window.showTextDocument(document, {
    viewColumn: beside(),
    selection: new vscode.Range(selection.end, selection.end),
  });
  const result = await finished;
  for (const listener of listeners) listener.dispose();
  if (open?.document === document) open = undefined;
  await markActive(undefined);
  const tab = tabOf(document);
  if (tab) {
    // Closing its tab in any other way would ask where to save it.
    await vscode.window.showTextDocument(document, tab.group.viewColumn);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  return result;
}

const shows = ({ input }: vscode.Tab, document: vscode.TextDocument): boolean =>
  input instanceof vscode.TabInputText && input.uri.toString() === document.uri.toString();

const tabOf = (document: vscode.TextDocument): vscode.Tab | undefined =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs).find((tab) => shows(tab, document));
