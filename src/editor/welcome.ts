import * as vscode from 'vscode';
import type { EditorContext } from './context';
import { editableCopy } from './storage';

const EXAMPLES = [
  { label: 'Python', description: 'duplicates.py' },
  { label: 'JavaScript', description: 'duplicates.mjs' },
];

export async function openExample({ extension }: EditorContext): Promise<void> {
  const picked = await vscode.window.showQuickPick(EXAMPLES, { title: 'Open an example in' });
  if (!picked) return;
  const original = extension.asAbsolutePath(`media/walkthrough/${picked.description}`);
  await vscode.window.showTextDocument(editableCopy(extension, original), {
    viewColumn: vscode.ViewColumn.One,
    preview: false,
  });
}

export async function openWalkthrough({ extension }: EditorContext): Promise<void> {
  const walkthrough = `${extension.extension.id}#start`;
  const open = () =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', walkthrough);
  // The editor learns of walkthroughs only as it first opens one, and a new profile then gets its own.
  await open().then(open);
}
