/** Asks what a script is to be run with: its arguments and its standard input. */
import path from 'node:path';
import * as vscode from 'vscode';
import { callText } from '../../check/report/call';
import { abbreviate } from '../../core/format';
import { invocationIn } from '../../core/invocation';
import { LIMITS } from '../../core/limits';
import { joinArguments, splitArguments, WHOLE_SCRIPT } from '../../core/script';
import { codeOf } from '../../core/words';
import { DATA_ENCODINGS, decodeText, readUserFile, realPath, relativeTo } from '../../host/files';
import type { EditorContext } from '../context';
import { cellAt, codeCells, contentOf, numberOf } from '../notebook/cells';
import { withoutIcons } from '../plain-text';
import { textOf } from '../run-documents';
import type { CallSpec } from '../target';
import { editDraft } from './draft';
import { wholeScript, type PickedFunction } from './function';
import { GROUPS, Offers, type Offer } from './offers';
import { button, SAVE, separator, UNSAVE } from './rows';

interface Choice {
  call: CallSpec;
  /** Where its standard input is still to come from. */
  input?: 'editor' | 'file';
}

interface Item extends vscode.QuickPickItem {
  /** A run that was made or saved before. */
  call?: CallSpec;
  /** For a row that runs the typed arguments. */
  input?: Choice['input'];
}

const READS_INPUT = /\binput\(|\bstdin\b|\b(open|readFileSync)\((0\b|\s*[,)])/;
const EDIT_INPUT = button('edit', 'Edit its input before running');

const OWN_FOLDER = button('folder', 'Run it in its own folder');
const ROOT_FOLDER = button('root-folder', "Run it in the project's root");

/** A row's text for a script's arguments and input. */
export const scriptRow = (file: string, call: CallSpec): { label: string; detail?: string } => ({
  label: withoutIcons(
    abbreviate(callText({ ...call, file }) + (call.cwd ? `, in ${call.cwd}` : ''), 200),
  ),
  detail:
    call.stdin &&
    withoutIcons(
      abbreviate(`Input: ${call.stdin.slice(0, 400).trimEnd().replaceAll('\n', ' ⏎ ')}`, 200),
    ),
});

function itemsFor(
  { document }: PickedFunction,
  offers: Offers,
  typed: string,
  { reads, cwd }: { reads: boolean; cwd?: string },
): Item[] {
  const args = splitArguments(typed);
  if (args === null) return [{ label: '$(warning) Close the quote', alwaysShow: true }];
  const description = scriptRow(document.fileName, { script: true, args, cwd }).label;
  const row = (icon: string, label: string, input?: Choice['input']): Item => ({
    ...{ label, description, input },
    iconPath: new vscode.ThemeIcon(icon),
    alwaysShow: true,
  });
  const plain = row('play', args.length > 0 ? 'Run with these arguments' : 'Run with no arguments');
  const fed = [
    row('edit', 'Type its input…', 'editor'),
    row('file', 'Take its input from a file…', 'file'),
  ];
  // Enter after fast typing picks by place in the list before, so each list begins with a heading.
  const fresh = [separator('New'), ...(reads ? [...fed, plain] : [plain, ...fed])];
  // Typed text is the arguments and no filter, so Enter must not pick a similar older run.
  if (typed !== '') return fresh;
  const known = offers.all().filter(({ call }) => call.script);
  const rows = (some: Offer[]): Item[] =>
    some.flatMap(({ group, call }, at): Item[] => [
      ...(some[at - 1]?.group === group ? [] : [separator(GROUPS[group])]),
      {
        ...scriptRow(document.fileName, call),
        iconPath: new vscode.ThemeIcon('history'),
        buttons: [EDIT_INPUT, offers.isSaved(call) ? UNSAVE : SAVE],
        call,
      },
    ]);
  const failed = known.filter(({ group }) => group === 'failed');
  return [...rows(known.filter((offer) => !failed.includes(offer))), ...fresh, ...rows(failed)];
}

function choose(
  context: EditorContext,
  target: PickedFunction,
  offers: Offers,
): Promise<Choice | undefined> {
  const {
    document,
    function: { name },
  } = target;
  const file = path.basename(document.fileName);
  const reads = READS_INPUT.test(codeOf(textOf(document)));
  const folder = relativeTo(offers.root, path.dirname(realPath(document.fileName)));
  let cwd: string | undefined;
  const picker = vscode.window.createQuickPick<Item>();
  const refresh = (): void => {
    picker.items = itemsFor(target, offers, picker.value.trim(), { reads, cwd });
    // An argument such as `file` would otherwise choose the row that has that word.
    if (picker.value.trim()) picker.activeItems = picker.items.slice(1, 2);
    picker.buttons = folder ? [cwd ? ROOT_FOLDER : OWN_FOLDER] : [];
  };
  Object.assign(picker, {
    title: withoutIcons(
      name === WHOLE_SCRIPT ? `Run ${file} with what?` : `Run ${file} to reach ${name}, with what?`,
    ),
    placeholder: `Its arguments, if it takes any, as in: ${joinArguments(['words.txt', '--name', 'Ann Lee'])}`,
    ignoreFocusOut: true,
  });
  return new Promise<Choice | undefined>((resolve) => {
    picker.onDidChangeValue(refresh);
    picker.onDidHide(() => resolve(undefined));
    picker.onDidAccept(() => {
      // The rows may lag behind fast typing, so the text itself decides.
      const [{ call, input } = {} as Item] = picker.selectedItems;
      const args = splitArguments(picker.value);
      if (call && args?.length === 0) resolve({ call });
      else if (args) resolve({ call: { script: true, args, cwd }, input });
    });
    picker.onDidTriggerButton(() => {
      cwd = cwd ? undefined : folder;
      refresh();
    });
    picker.onDidTriggerItemButton(({ item: { call }, button: pressed }) => {
      if (pressed === EDIT_INPUT) resolve({ call: call!, input: 'editor' });
      else void context.work.guard(() => offers.toggleSaved(call!)).then(refresh);
    });
    refresh();
    picker.show();
  }).finally(() => picker.dispose());
}

/** A cell has no arguments, so there is nothing to ask unless it or an earlier one reads input. */
function runOfCell(cell: vscode.NotebookCell, offers: Offers): Choice {
  const call = { script: true, cell: numberOf(cell) };
  const cells = codeCells(cell.notebook).slice(0, call.cell);
  if (!cells.some((each) => READS_INPUT.test(codeOf(contentOf(each).text)))) return { call };
  const known = offers.all().find((offer) => offer.call.cell === call.cell);
  return { call: { ...call, stdin: known?.call.stdin }, input: 'editor' };
}

async function inputFrom({ call, input }: Choice, near: vscode.Uri): Promise<string | undefined> {
  if (input === undefined) return call.stdin ?? '';
  if (input === 'editor') {
    // The last line is entered too, as it would be at a terminal.
    const read = (text: string): string => text.replace(/(?<=[^\n])$/, '\n');
    const content = call.stdin ?? '';
    return editDraft({
      language: 'plaintext',
      content,
      action: 'Run with this input',
      cursorLine: 0,
      read,
    });
  }
  const [file] =
    (await vscode.window.showOpenDialog({
      title: "The script's standard input",
      defaultUri: vscode.Uri.joinPath(near, '..'),
      openLabel: 'Run',
    })) ?? [];
  return file && decodeText(readUserFile(file.fsPath, 'input', LIMITS.outputBytes), DATA_ENCODINGS);
}

/** A script's runs are the file's, whichever of its functions is measured. */
export async function pickScriptRun(
  context: EditorContext,
  target: PickedFunction,
): Promise<CallSpec | undefined> {
  const offers = new Offers(context, { ...target, function: wholeScript() });
  if (offers.problems[0]) context.work.showError(`.foretrace/calls.json: ${offers.problems[0]}`);
  const cell = cellAt(target.document.uri);
  const choice = cell ? runOfCell(cell, offers) : await choose(context, target, offers);
  const stdin = choice && (await inputFrom(choice, target.document.uri));
  if (stdin === undefined) return undefined;
  const call = invocationIn({ ...choice!.call, stdin });
  return (await offers.take(call)) ? call : undefined;
}
