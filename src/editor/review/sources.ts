/** The commands that start a review, one for each place that two versions can come from. */
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError, orNothing } from '../../core/errors';
import { abbreviate } from '../../core/format';
import type { Span } from '../../core/spans';
import { withPlainLineEndings } from '../../host/files';
import { findLanguage, languageOf } from '../../languages/registry';
import { placedFunctions } from '../../review/versions/changes';
import { functionFor, membersOf } from '../../review/versions/namesakes';
import { plainCodeOf, requireParses } from '../../review/versions/pasted';
import { pasteOver, widened } from '../../review/versions/selection';
import { splice, type Spliced } from '../../review/versions/splice';
import { functionAtCursor, pickFunction } from '../calls/function';
import { isTrusted } from '../consent';
import type { EditorContext } from '../context';
import { cellAt } from '../notebook/cells';
import { withoutIcons, withoutLinks } from '../plain-text';
import { textOf } from '../run-documents';
import { pickRef } from './original';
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

/** The name of the function at the cursor, if that is in this file. */
async function cursorIn(uri: vscode.Uri): Promise<string | undefined> {
  const cursor = await functionAtCursor();
  return cursor?.document.fileName === uri.fsPath ? cursor.function.name : undefined;
}

export async function reviewChanges(context: EditorContext, from: unknown): Promise<void> {
  const uri = fileOf(from);
  // Even reading a repository can run programs that its configuration names.
  const ref = isTrusted() ? await pickRef(uri) : undefined;
  if (ref === undefined) return;
  await sessionOf(context).start({ uri, versions: { ref }, atCursor: await cursorIn(uri) });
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
  if (!old || !next) return;
  const atCursor = (await cursorIn(old)) ?? (await cursorIn(next));
  await sessionOf(context).start({ uri: old, versions: { newFile: next.fsPath }, atCursor });
}

/** The code in the document's text, or in `base`. Undefined if the user names no function for it. */
async function placed(
  document: vscode.TextDocument,
  code: string,
  label: string,
  base?: string,
): Promise<Spliced | undefined> {
  const [file, text] = [document.fileName, base ?? textOf(document)];
  const syntax = await languageOf(file).syntax();
  const functions = placedFunctions(text, file, syntax);
  // Where there are only statements, there are no names to go by.
  if (functions.length === 0) {
    requireParses({ text, file }, code, syntax);
    return { text: `${code}\n`, examples: [] };
  }
  const byName = splice(text, code, { file }, syntax);
  if (byName) return byName;
  const items = functions.map(({ name }) => ({ label: withoutIcons(name), name }));
  const title = `Which function does the ${label} replace?`;
  const target =
    base === undefined
      ? (await pickFunction(document.uri))?.function.name
      : (await vscode.window.showQuickPick(items, { title }))?.name;
  return target === undefined ? undefined : splice(text, code, { file, target }, syntax)!;
}

async function reviewCode(
  context: EditorContext,
  document: vscode.TextDocument,
  code: string,
  label: string,
  base?: string,
): Promise<void> {
  const { text: newText, examples = [] } = (await placed(document, code, label, base)) ?? {};
  if (newText === undefined) return;
  if (newText === (base ?? textOf(document)))
    throw new InputError(
      'nothing-to-run',
      `The ${label} changes nothing in ${path.basename(document.fileName)}.`,
      'Give a whole function that is to replace one of its own.',
    );
  if (examples.length > 0)
    void vscode.window.showInformationMessage(
      withoutLinks(`Left out, as an example of use: ${abbreviate(examples.join(' ⏎ '), 200)}`),
    );
  await sessionOf(context).start({
    uri: document.uri,
    base,
    versions: { newText, newLabel: label },
  });
}

/** As offsets into `textOf(document)`, whose line endings may be shorter than its own. */
function selectedIn({ document, selection }: vscode.TextEditor): Span {
  const offsetOf = (at: vscode.Position): number =>
    withPlainLineEndings(document.getText(new vscode.Range(new vscode.Position(0, 0), at))).length;
  return { from: offsetOf(selection.start), to: offsetOf(selection.end) };
}

export async function reviewClipboard(context: EditorContext): Promise<void> {
  fileOf(undefined);
  const editor = vscode.window.activeTextEditor!;
  const { document } = editor;
  const code = plainCodeOf(await vscode.env.clipboard.readText());
  if (code === '')
    throw new InputError(
      'nothing-to-run',
      'The clipboard holds no text.',
      'Copy the new version first.',
    );
  const source = { file: document.fileName, text: textOf(document) };
  const syntax = await languageOf(source.file).syntax();
  const newText = editor.selection.isEmpty
    ? null
    : pasteOver(source, selectedIn(editor), code, syntax);
  if (newText === null) return reviewCode(context, document, code, 'clipboard');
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
  const { document } = editor;
  const [file, text] = [document.fileName, textOf(document)];
  const own = await findLanguage(file)?.syntax();
  const { from, to } = widened(
    text,
    selectedIn(editor),
    own ? placedFunctions(text, file, own) : [],
  );
  const code = plainCodeOf(text.slice(from, to));

  const originals: vscode.TextDocument[] = [];
  for (const other of vscode.workspace.textDocuments.filter(isSource)) {
    const syntax = await languageOf(other.fileName).syntax();
    const functions = membersOf(textOf(other), other.fileName, syntax);
    // A draft that is refused is still meant for this file, and the user is to hear why.
    const isMeant =
      membersOf(code, other.fileName, syntax).some((found) =>
        functionFor(found, functions, undefined),
      ) || orNothing(() => splice(textOf(other), code, { file: other.fileName }, syntax));
    if (other !== document && isMeant) originals.push(other);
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
  const rest = text.slice(0, from) + text.slice(to);
  await reviewCode(
    context,
    chosen.document,
    code,
    'selection',
    chosen.document === document ? rest : undefined,
  );
}
