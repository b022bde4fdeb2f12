import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { WHOLE_SCRIPT } from '../../core/script';
import type { FoundFunction, FoundScript, Language } from '../../languages/language';
import { findLanguage, languageOf } from '../../languages/registry';
import { checkSourceSize } from '../../languages/target';
import { cellAt, codeIn, pathOf } from '../notebook/cells';
import { withoutIcons } from '../plain-text';
import { requireFile } from '../target';

export interface PickedFunction {
  document: vscode.TextDocument;
  language: Language;
  function: FoundFunction;
  /** The file is a script too, through which the function may be reached. */
  script?: FoundScript | null;
}

/** A file's top level, to be picked as a function is. */
export const wholeScript = (line = 1): FoundFunction => ({
  ...{ name: WHOLE_SCRIPT, line, startLine: line, endLine: line },
  ...{ template: null, test: null, examples: [] },
});

/** A row for a list of functions. */
export const labelOf = ({ name }: FoundFunction): string =>
  name === WHOLE_SCRIPT
    ? '$(terminal) The whole script'
    : `$(symbol-function) ${withoutIcons(name)}`;

/** The innermost that can be run. */
function aroundCursor(
  { selection }: vscode.TextEditor,
  functions: FoundFunction[],
): FoundFunction | undefined {
  const line = selection.active.line + 1;
  return functions.findLast(
    ({ startLine, endLine, template, test }) =>
      startLine <= line && line <= endLine && (template !== null || test !== null),
  );
}

/** It never asks. The document may be any that holds code, such as a side of a review's diff. */
export async function functionAtCursor(): Promise<PickedFunction | undefined> {
  const active = vscode.window.activeTextEditor;
  const language = active && findLanguage(active.document.fileName);
  if (!active || !language) return undefined;
  const { document } = active;
  const text = codeIn(document);
  if (text.length > LIMITS.sourceBytes) return undefined;
  const functions = (await language.syntax()).findFunctions(text, document.fileName);
  const found = aroundCursor(active, functions);
  return found && { document, language, function: found };
}

/**
 * The function that a command is about. A lens gives its file and name; a menu only the file; a
 * key neither. Then it is the one at the cursor, or else the user chooses. With `orScript`, it may
 * be the whole script, as it always is in a file with no function.
 */
export async function pickFunction(
  uri?: vscode.Uri,
  name?: unknown,
  { orScript = false } = {},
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
  const [text, file] = [codeIn(document), path.basename(pathOf(document.uri))];
  checkSourceSize(file, text.length);
  const syntax = await language.syntax();
  const functions = syntax.findFunctions(text, document.fileName);
  if (orScript && (name === WHOLE_SCRIPT || functions.length === 0))
    return { document, language, function: wholeScript() };
  if (functions.length === 0) {
    throw new InputError(
      'not-found',
      `${file} has no function.`,
      'Put the code that you want to run in one.',
    );
  }
  const isCell = cellAt(document.uri) !== undefined;
  const script = isCell ? null : syntax.findScript(text, document.fileName);
  const found =
    functions.findLast((candidate) => candidate.name === name) ??
    (active?.document === document ? aroundCursor(active, functions) : undefined) ??
    (orScript && isCell ? wholeScript() : undefined) ??
    (await choose(orScript && script ? [wholeScript(script.line), ...functions] : functions));
  return found && { document, language, function: found, script };
}

async function choose(functions: FoundFunction[]): Promise<FoundFunction | undefined> {
  const items = functions.map((found) => ({
    label: labelOf(found),
    description: `line ${found.line}`,
    found,
  }));
  return (await vscode.window.showQuickPick(items, { title: 'Which function?' }))?.found;
}
