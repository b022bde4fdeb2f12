import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import type { FoundFunction, Language } from '../../languages/language';
import { languageOf } from '../../languages/registry';
import { checkSourceSize } from '../../languages/target';
import { withoutIcons } from '../plain-text';
import { textOf } from '../run-documents';
import { requireFile } from '../target';

export interface PickedFunction {
  document: vscode.TextDocument;
  language: Language;
  function: FoundFunction;
}

/**
 * The function that a command is about. A lens gives its file and name; a menu only the file; a
 * key neither. Then it is the one at the cursor, or else the user chooses.
 */
export async function pickFunction(
  uri?: vscode.Uri,
  name?: unknown,
): Promise<PickedFunction | undefined> {
  const active = vscode.window.activeTextEditor;
  const document =
    uri instanceof vscode.Uri ? await vscode.workspace.openTextDocument(uri) : active?.document;
  if (!document) {
    throw new InputError(
      'not-ready',
      'No source file is open.',
      'Put the cursor in a function, and try again.',
    );
  }
  requireFile(document.uri);
  const language = languageOf(document.fileName);
  const [text, file] = [textOf(document), path.basename(document.fileName)];
  checkSourceSize(file, text.length);
  const functions = (await language.syntax()).findFunctions(text, document.fileName);
  if (functions.length === 0) {
    throw new InputError(
      'not-found',
      `${file} has no function.`,
      'Put the code that you want to run in one.',
    );
  }
  const cursor = active?.document === document ? active.selection.active.line + 1 : 0;
  const around = functions.filter(
    ({ startLine, endLine }) => startLine <= cursor && cursor <= endLine,
  );
  const found =
    functions.findLast((candidate) => candidate.name === name) ??
    around.findLast(({ template, test }) => template !== null || test !== null) ??
    (await choose(functions));
  return found && { document, language, function: found };
}

async function choose(functions: FoundFunction[]): Promise<FoundFunction | undefined> {
  const items = functions.map((found) => ({
    label: `$(symbol-function) ${withoutIcons(found.name)}`,
    description: `line ${found.line}`,
    found,
  }));
  return (await vscode.window.showQuickPick(items, { title: 'Which function?' }))?.found;
}
