import * as vscode from 'vscode';
import type { Argument } from '../../core/actual';
import { abbreviate } from '../../core/format';
import { printable } from '../../core/printable';
import { mayHoldSecret } from '../../predict/secrets';
import { withoutIcons } from '../plain-text';
import { readOnlyDocument } from '../read-only';

/** About what a row of the picker has room for. */
const ROW_CHARS = 70;

type Item = vscode.QuickPickItem & { variable: Argument };

async function itemFor(variable: Argument): Promise<Item> {
  const { name, value } = variable;
  const isLong = value.length > ROW_CHARS;
  const secret = await mayHoldSecret(variable);
  return {
    label: withoutIcons(name),
    description: withoutIcons(`= ${abbreviate(value, ROW_CHARS)}`),
    detail: secret ? 'Not ticked at first, because it may hold a secret' : undefined,
    buttons: isLong ? [{ iconPath: new vscode.ThemeIcon('eye'), tooltip: 'Show all of it' }] : [],
    picked: !secret,
    variable,
  };
}

/** The values that the user agrees to send. Undefined if they do not go ahead. */
export async function chooseValues(
  variables: Argument[],
  about: { what: string; models: string },
): Promise<Argument[] | undefined> {
  const moves = `Your debug session will move forward to the end of ${about.what}.`;
  if (variables.length === 0) {
    const options = {
      modal: true,
      detail: printable(`This file's code goes to ${about.models}. ${moves}`),
    };
    const go = await vscode.window.showInformationMessage('Predict from here?', options, 'Predict');
    return go ? [] : undefined;
  }
  const items = await Promise.all(variables.map(itemFor));
  const picker = vscode.window.createQuickPick<Item>();
  picker.title = withoutIcons(moves);
  picker.placeholder = printable(`Send this file's code and the ticked values to ${about.models}`);
  picker.canSelectMany = picker.ignoreFocusOut = true;
  picker.items = items;
  picker.selectedItems = picker.items.filter(({ picked }) => picked);
  picker.onDidTriggerItemButton(({ item: { variable } }) => {
    const text = printable(`${variable.name} = ${variable.value}`);
    const where = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    void vscode.window.showTextDocument(readOnlyDocument('/Value to send.txt', text), where);
  });
  return new Promise<Argument[] | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems.map(({ variable }) => variable)));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
