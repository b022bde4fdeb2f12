import * as vscode from 'vscode';
import { EFFORTS } from '../../core/vocabulary';
import { SAMPLING_NAMES, splitName, type Sampling } from '../../predict/sampling';
import { refusalOf, withoutIcons } from '../plain-text';
import { nameOf, type ModelChoice } from './choice';

const ROWS = [
  ['temperature', 'Temperature', 'From 0 to 2, or "default" to leave it to the server'],
  ['maxTokens', 'Output limit', 'The most tokens in one reply, with its reasoning'],
  ['reasoningEffort', 'Reasoning effort', `One of ${EFFORTS.join(', ')}`],
] as const;

/** Lets the user change a model's settings, one after another. Undefined on Escape. */
export async function tune(choice: ModelChoice): Promise<ModelChoice | undefined> {
  const shown = (field: keyof Sampling): string =>
    choice[field] === null ? 'default' : String(choice[field] ?? '');
  const picked = await vscode.window.showQuickPick(
    [
      { label: '$(check) Done', row: undefined },
      ...ROWS.map((row) => ({ label: row[1], description: shown(row[0]) || 'not set', row })),
    ],
    { title: `Settings of ${withoutIcons(nameOf(choice))}` },
  );
  if (!picked?.row) return picked && choice;
  const [field, title, hint] = picked.row;
  const read = (text: string): Sampling =>
    text.trim() ? splitName(`this model,${SAMPLING_NAMES[field]}=${text}`).own : {};
  const text = await vscode.window.showInputBox({
    title,
    prompt: `${hint}. Leave it empty for the usual.`,
    value: shown(field),
    validateInput: (typed) => refusalOf(read, typed),
  });
  return tune(text === undefined ? choice : { ...choice, [field]: read(text)[field] });
}
