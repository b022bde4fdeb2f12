import * as vscode from 'vscode';
import { cellFile, cellNumber } from '../../core/cells';
import { InputError, type ErrorCode } from '../../core/errors';
import { abbreviate } from '../../core/format';
import { languageOf } from '../../languages/registry';
import type { Side } from '../../review/format';
import { sizedInput, usesName } from '../../review/search/sized-input';
import { parseSizes, type Sizes } from '../../core/sizes';
import { changedFunctions } from '../../review/versions/changes';
import type { Versions } from '../../review/versions/types';
import { labelOf, wholeScript } from '../calls/function';
import { pickCall, type Asking } from '../calls/picker';
import { notingStart } from '../calls/used';
import type { EditorContext } from '../context';
import { codeIn, uriOfPath } from '../notebook/cells';
import { refusalOf, withoutLinks } from '../plain-text';
import type { CallSpec } from '../target';

const ABOUT_THE_CALL: ErrorCode[] = ['bad-call', 'call-failed', 'no-workload'];

/** While `work` fails for its call, says why and asks for another. Undefined if none is given. */
export async function withMendedCall<Result>(
  context: EditorContext,
  first: CallSpec,
  pick: (asking: Asking) => Promise<CallSpec | undefined>,
  work: (call: CallSpec) => Promise<Result>,
): Promise<Result | undefined> {
  for (let call: CallSpec | undefined = first; call; call = await pick({ failed: call })) {
    try {
      return await notingStart(call, work(call));
    } catch (error) {
      if (!(error instanceof InputError) || !ABOUT_THE_CALL.includes(error.code)) throw error;
      context.work.showError(`${error.problem} Pick or type another call.`);
    }
  }
  return undefined;
}

/** A call of the function `name`, or of the one that changed. If none or several did, the user says which. */
export async function pickReviewCall(
  context: EditorContext,
  uri: vscode.Uri,
  { pairs, projects }: Versions,
  /** `side` is the version that `uri` holds. */
  { side, name, atCursor, ...asking }: Asking & { side: Side; name?: string; atCursor?: string },
): Promise<CallSpec | undefined> {
  const { language } = projects.old;
  const cell = uri.scheme === 'file' && cellNumber(projects[side].file);
  const [document, syntax] = [
    await vscode.workspace.openTextDocument(
      cell ? await uriOfPath(cellFile(uri.fsPath, cell)) : uri,
    ),
    await language.syntax(),
  ];
  const changed = changedFunctions(pairs[0]!, syntax).flatMap((one) =>
    one.old && one.new ? one.name : [],
  );
  const functions = syntax
    .findFunctions(codeIn(document), uri.fsPath)
    .filter(({ template }) => template !== null);
  const script = projects.old.cells ? null : syntax.findScript(codeIn(document), uri.fsPath);
  const items = [...(script || functions.length === 0 ? [wholeScript()] : []), ...functions]
    .map((found) => ({
      label: labelOf(found),
      description: changed.includes(found.name) ? 'changed' : '',
      found,
    }))
    .sort((a, b) => b.description.length - a.description.length);
  const isPlain = items.length === 1 || items.filter(({ description }) => description).length === 1;
  const picked =
    items.find(({ found }) => found.name === name) ??
    items.find(({ found }) => found.name === atCursor && changed.includes(atCursor)) ??
    (isPlain
      ? items[0]
      : await vscode.window.showQuickPick(items, { title: 'Which function is to be called?' }));
  return (
    picked && pickCall(context, { document, language, function: picked.found, script }, asking)
  );
}

export async function askSizes(
  uri: vscode.Uri,
  call: CallSpec | undefined,
  sizes: Sizes | undefined,
): Promise<{ call: CallSpec; sizes: Sizes } | undefined> {
  const title = 'Review at several sizes';
  const listed = await vscode.window.showInputBox({
    title,
    prompt: 'A variable and its values.',
    value: sizes ? `${sizes.name}=${sizes.values.join(',')}` : 'n=100,1000,10000',
    validateInput: (text) => refusalOf(parseSizes, text),
    ignoreFocusOut: true,
  });
  if (!listed) return undefined;
  const parsed = parseSizes(listed);
  const { name } = parsed;
  const { inputs } = await languageOf(uri.fsPath).syntax();
  const guess = sizedInput({ setup: call?.setup ?? '', call: call?.call ?? '' }, name, inputs);
  const { setup } = guess;
  const typed = await vscode.window.showInputBox({
    title,
    prompt: withoutLinks(
      `A call whose work grows with ${name}.${setup && ` Its set-up is: ${abbreviate(setup, 120)}`}`,
    ),
    value: guess.call,
    validateInput: (text) =>
      usesName({ setup, call: text }, name, inputs) ? null : `Use ${name} in the call.`,
    ignoreFocusOut: true,
  });
  return typed?.trim()
    ? {
        call: {
          ...call,
          setup,
          call: typed.trim(),
          test: undefined,
          script: undefined,
          args: undefined,
        },
        sizes: parsed,
      }
    : undefined;
}
