/** Asks which commit holds the original. */
import path from 'node:path';
import * as vscode from 'vscode';
import type { ChangesSpec } from '../../api';
import { listRefs } from '../../review/versions/git';
import { withoutIcons } from '../plain-text';

/** `file` is any in the repository. */
async function pick<Choice>(
  file: string,
  title: string,
  first: (vscode.QuickPickItem & { choice: Choice })[],
  choiceOf: (ref: string) => Choice,
): Promise<Choice | undefined> {
  const other = { label: '$(edit) Another commit…', alwaysShow: true, choice: undefined };
  const refs = (await listRefs(file)).map(({ name, subject }) => ({
    label: withoutIcons(name),
    description: withoutIcons(subject),
    choice: choiceOf(name),
  }));
  const picked = await vscode.window.showQuickPick([...first, ...refs, other], { title });
  if (picked !== other) return picked?.choice;
  const typed = await vscode.window.showInputBox({ title, prompt: 'A commit, such as HEAD~3.' });
  return typed?.trim() ? choiceOf(typed.trim()) : undefined;
}

export const pickRef = ({ fsPath }: vscode.Uri): Promise<string | undefined> =>
  pick(
    fsPath,
    `Where is the original ${path.basename(fsPath)}?`,
    [{ label: 'HEAD', description: 'the last commit', choice: 'HEAD' }],
    String,
  );

export const pickOriginal = (folder: vscode.Uri): Promise<ChangesSpec | undefined> =>
  pick<ChangesSpec>(
    path.join(folder.fsPath, 'any'),
    'Review the changes since when?',
    [
      {
        label: '$(git-branch) This branch',
        description: 'since it left the main branch, with what is not committed',
        choice: {},
      },
      {
        label: '$(diff) Uncommitted changes',
        description: 'since the last commit',
        choice: { ref: 'HEAD' },
      },
    ],
    (base) => ({ base }),
  );
