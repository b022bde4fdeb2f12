/** The commands that start a review, one for each place that two versions can come from. */
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { withPlainLineEndings } from '../../host/files';
import { findLanguage, languageOf } from '../../languages/registry';
import { listRefs } from '../../review/versions/git';
import { placedFunctions } from '../../review/versions/changes';
import { plainCodeOf, splice } from '../../review/versions/splice';
import { pickFunction } from '../calls/function';
import { isTrusted } from '../consent';
import type { EditorContext } from '../context';
import { cellAt } from '../notebook/cells';
import { withoutIcons } from '../plain-text';
import { textOf } from '../run-documents';
import { sessionOf } from './session';

const isSource = (document: vscode.TextDocument): boolean =>
  document.uri.scheme === 'file' && findLanguage(document.fileName) !== undefined;

/** A menu gives a file, or one of source control's rows; a key gives nothing. */
function fileOf(from: unknown): vscode.Uri {
  const given =
    from instanceof vscode.Uri
      ? from
      : (from as vscode.SourceControlResourceState | undefined)?.resourceUri;
  const own = given ?? vscode.window.activeTextEditor?.document.uri;
  const uri = own && (cellAt(own)?.notebook.uri ?? own);
  if (uri?.scheme !== 'file')
    throw new InputError(
      'not-ready',
      'No source file is open.',
      'Open the file that you want to review.',
    );
  languageOf(uri.fsPath);
  return uri;
}

async function pickRef(uri: vscode.Uri): Promise<string | undefined> {
  const other = { label: '$(edit) Another commit…', ref: undefined };
  const refs = [{ name: 'HEAD', subject: 'the last commit' }, ...(await listRefs(uri.fsPath))];
  const items = refs.map(({ name, subject }) => ({
    label: withoutIcons(name),
    description: withoutIcons(subject),
    ref: name,
  }));
  const title = `Where is the original ${path.basename(uri.fsPath)}?`;
  const picked = await vscode.window.showQuickPick([...items, other], { title });
  if (picked !== other) return picked?.ref;
  return (
    (await vscode.window.showInputBox({ title, prompt: 'A commit, such as HEAD~3.' }))?.trim() ||
    undefined
  );
}

export async function reviewChanges(context: EditorContext, from: unknown): Promise<void> {
  const uri = fileOf(from);
  // Even reading a repository can run programs that its configuration names.
  const ref = isTrusted() ? await pickRef(uri) : undefined;
  if (ref !== undefined) await sessionOf(context).start({ uri, versions: { ref } });
}

export async function reviewFiles(
  context: EditorContext,
  from: unknown,
  selected: unknown,
): Promise<void> {
  const chosen = Array.isArray(selected) && selected.length === 2 ? selected.map(fileOf) : null;
  let [old, next] = chosen ?? [fileOf(from)];
  if (chosen) {
    const items = chosen.map((uri) => ({
      label: withoutIcons(vscode.workspace.asRelativePath(uri)),
      uri,
    }));
    old = (await vscode.window.showQuickPick(items, { title: 'Which is the original?' }))?.uri;
    next = chosen.find((uri) => uri !== old);
  } else {
    const title = `The new version of ${path.basename(old!.fsPath)}`;
    [next] =
      (await vscode.window.showOpenDialog({
        title,
        defaultUri: vscode.Uri.joinPath(old!, '..'),
        openLabel: 'Review',
      })) ?? [];
  }
  if (old && next) await sessionOf(context).start({ uri: old, versions: { newFile: next.fsPath } });
}

/** `base` is the text that the code goes into, where that is not the document's own. */
async function reviewCode(
  context: EditorContext,
  document: vscode.TextDocument,
  code: string,
  label: string,
  base?: string,
): Promise<void> {
  const [file, text] = [document.fileName, base ?? textOf(document)];
  const syntax = await languageOf(file).syntax();
  // Where there are only statements, there are no names to go by.
  const isWhole = syntax.findFunctions(text, file).length === 0;
  let newText = isWhole ? `${code.trimEnd()}\n` : splice(text, code, { file }, syntax);
  if (newText === null) {
    const items = placedFunctions(text, file, syntax).map(({ name }) => ({
      label: withoutIcons(name),
      name,
    }));
    const title = `Which function does the ${label} replace?`;
    const target =
      base === undefined
        ? (await pickFunction(document.uri))?.function.name
        : (await vscode.window.showQuickPick(items, { title }))?.name;
    if (target === undefined) return;
    newText = splice(text, code, { file, target }, syntax);
  }
  if (newText === null || newText === text)
    throw new InputError(
      'nothing-to-run',
      `The ${label} changes nothing in ${path.basename(file)}.`,
      'Give a whole function that is to replace one of its own.',
    );
  await sessionOf(context).start({
    uri: document.uri,
    base,
    versions: { newText, newLabel: label },
  });
}

export async function reviewClipboard(context: EditorContext): Promise<void> {
  fileOf(undefined);
  const { document, selection } = vscode.window.activeTextEditor!;
  const code = plainCodeOf(await vscode.env.clipboard.readText());
  if (code === '')
    throw new InputError(
      'nothing-to-run',
      'The clipboard holds no text.',
      'Copy the new version first.',
    );
  if (selection.isEmpty) return reviewCode(context, document, code, 'clipboard');
  // As a paste would, but at the selection's own indentation.
  const [text, from, to] = [
    document.getText(),
    document.offsetAt(selection.start),
    document.offsetAt(selection.end),
  ];
  const [indent] = /^[ \t]*/.exec(document.lineAt(selection.start.line).text)!;
  const [, lead = '', trail = ''] = /^(\s*)[^]*?(\s*)$/.exec(text.slice(from, to)) ?? [];
  const pasted = lead + code.replace(/\n(?=.)/g, `\n${indent}`) + trail;
  const newText = withPlainLineEndings(text.slice(0, from) + pasted + text.slice(to));
  await sessionOf(context).start({
    uri: document.uri,
    versions: { newText, newLabel: 'clipboard' },
  });
}

export async function reviewSelection(context: EditorContext): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || editor.selection.isEmpty)
    throw new InputError(
      'nothing-to-run',
      'Nothing is selected.',
      'Select the new version of a function.',
    );
  const { document, selection } = editor;
  const lines = new vscode.Range(selection.start.with({ character: 0 }), selection.end);
  const code = plainCodeOf(document.getText(lines));

  const originals: vscode.TextDocument[] = [];
  for (const other of vscode.workspace.textDocuments.filter(isSource)) {
    const syntax = await languageOf(other.fileName).syntax();
    if (
      other !== document &&
      splice(textOf(other), code, { file: other.fileName }, syntax) !== null
    )
      originals.push(other);
  }
  // A draft beside the original is no part of the original.
  const choices = [...originals, ...[document].filter(isSource)].map((one) => ({
    label: withoutIcons(vscode.workspace.asRelativePath(one.uri)),
    document: one,
  }));
  if (choices.length === 0)
    throw new InputError(
      'not-found',
      'No open file has a function that the selection rewrites.',
      'Open the original, and try again.',
    );
  const chosen =
    choices.length === 1
      ? choices[0]
      : await vscode.window.showQuickPick(choices, { title: 'Which file has the original?' });
  if (chosen === undefined) return;
  const text = document.getText();
  const rest = withPlainLineEndings(
    text.slice(0, document.offsetAt(lines.start)) + text.slice(document.offsetAt(lines.end)),
  );
  await reviewCode(
    context,
    chosen.document,
    code,
    'selection',
    chosen.document === document ? rest : undefined,
  );
}
