import * as vscode from 'vscode';
import type { EditorContext } from '../context';
import { withoutIcons } from '../plain-text';
import { copyPrompt } from '../paste';
import { nameOf, type ModelChoice } from './choice';

let offer: vscode.Disposable | undefined;

/** Copies the shown run's prompt. A notification fades, so the status bar waits for the reply too. */
export async function askChatWindow(context: EditorContext, choice: ModelChoice): Promise<void> {
  const [{ run }, name] = [context.current.required(), nameOf(choice)];
  await copyPrompt(context, { replyName: name });
  offer?.dispose();
  const item = vscode.window.createStatusBarItem('reply', vscode.StatusBarAlignment.Right, 91);
  item.name = 'Foretrace Reply';
  item.text = '$(clippy) Paste reply';
  item.tooltip = withoutIcons(`Score the reply on the clipboard as that of ${name}`);
  item.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
  item.command = { title: '', command: 'foretrace.pasteReply', arguments: [{ replyName: name }] };
  item.show();
  const earlier = run.predictions.find(({ model }) => model === name);
  const watch = context.current.onDidChange((shown) => {
    const reply = shown?.run.predictions.find(({ model }) => model === name);
    if (shown?.run.id !== run.id || reply !== earlier) offer?.dispose();
  });
  context.own((offer = vscode.Disposable.from(item, watch)));
}
