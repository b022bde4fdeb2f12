import * as vscode from 'vscode';
import { EFFORTS } from '../../core/vocabulary';
import { Sampling } from '../../predict/sampling';
import { withoutIcons } from '../plain-text';
import { nameOf, type ModelChoice } from './choice';

const NOT_SET = 'not set';

const ROWS = [
  ['temperature', 'Temperature', 'a number from 0 to 2, or "default" to leave it to the server'],
  ['maxTokens', 'Output limit', 'the most tokens in one reply with its reasoning, such as 4000'],
  ['reasoningEffort', 'Reasoning effort', 'Each model takes only some of these'],
] as const;

const textOf = (value: Sampling[keyof Sampling]): string =>
  value === null ? 'default' : String(value ?? '');

/** The choice with one setting changed, or as it was on Escape. */
async function change(
  choice: ModelChoice,
  [field, title, hint]: (typeof ROWS)[number],
): Promise<ModelChoice> {
  if (field === 'reasoningEffort') {
    const picked = await vscode.window.showQuickPick(
      [undefined, ...EFFORTS].map((effort) => ({ label: effort ?? NOT_SET, effort })),
      { title, placeHolder: hint },
    );
    return picked ? { ...choice, [field]: picked.effort } : choice;
  }
  const read = (text: string) =>
    Sampling.shape[field].safeParse(text === 'default' ? null : text ? Number(text) : undefined);
  const prompt = `Give ${hint}. Leave it empty for the usual.`;
  const text = await vscode.window.showInputBox({
    title,
    prompt,
    value: textOf(choice[field]),
    validateInput: (typed) => (read(typed.trim()).success ? undefined : prompt),
  });
  return text === undefined ? choice : { ...choice, [field]: read(text.trim()).data };
}

/** Lets the user change a model's settings, one after another. Undefined on Escape. */
export async function tune(choice: ModelChoice): Promise<ModelChoice | undefined> {
  const picked = await vscode.window.showQuickPick(
    [
      { label: '$(check) Done', row: undefined },
      ...ROWS.map((row) => ({
        label: row[1],
        description: textOf(choice[row[0]]) || NOT_SET,
        row,
      })),
    ],
    {
      title: `Settings of ${withoutIcons(nameOf(choice))}`,
      placeHolder: 'Done keeps your changes, and Escape drops them',
    },
  );
  return picked?.row ? tune(await change(choice, picked.row)) : picked && choice;
}
