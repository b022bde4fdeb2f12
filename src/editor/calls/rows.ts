/** What the pickers of calls and of a script's runs share. */
import * as vscode from 'vscode';

export const button = (icon: string, tooltip: string): vscode.QuickInputButton => ({
  iconPath: new vscode.ThemeIcon(icon),
  tooltip,
});
export const SAVE = button('star-empty', 'Save in .foretrace/calls.json');
export const UNSAVE = button('star-full', 'Remove from .foretrace/calls.json');

export const separator = (label: string): vscode.QuickPickItem => ({
  label,
  kind: vscode.QuickPickItemKind.Separator,
});
