import * as vscode from 'vscode';
import { abbreviate } from '../../core/format';
import { printable } from '../../core/printable';
import { languageToRun } from '../../languages/registry';
import type { EditorContext } from '../context';
import { withoutIcons } from '../plain-text';
import { onSettingChange } from '../ui';
import { nameOf, type ModelChoice } from './choice';

/** Read loosely, since the schema's library is too heavy for activation. */
function chosenNames(): string[] {
  const choices: unknown = vscode.workspace.getConfiguration('foretrace').get('models');
  return (Array.isArray(choices) ? (choices as (ModelChoice | null)[]) : []).flatMap((choice) => {
    if (typeof choice?.provider !== 'string') return [];
    return choice.provider === 'baseline' ? 'baseline (no model)' : String(nameOf(choice));
  });
}

export function registerModelStatus(context: EditorContext): void {
  const item = vscode.window.createStatusBarItem('model', vscode.StatusBarAlignment.Right, 90);
  item.name = 'Foretrace Model';
  item.command = 'foretrace.chooseModel';
  const refresh = (): void => {
    const names = chosenNames();
    const [first = 'choose a model', ...others] = names;
    const more = others.length > 0 ? ` +${others.length}` : '';
    item.text = `$(telescope) ${withoutIcons(abbreviate(first, 40))}${more}`;
    item.tooltip = printable(`Foretrace asks ${names.join(', ') || 'no model'}. Select to change.`);
    item.accessibilityInformation = { label: item.tooltip, role: 'button' };
    const visible = vscode.window.visibleTextEditors.map(({ document }) => document.fileName);
    if (visible.some(languageToRun)) item.show();
    else item.hide();
  };
  refresh();
  context.own(
    item,
    vscode.window.onDidChangeVisibleTextEditors(refresh),
    onSettingChange('foretrace.models', refresh),
  );
}
