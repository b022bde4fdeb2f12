import * as vscode from 'vscode';
import { printable } from '../../core/printable';
import { describeOutgoing, type ConfirmSend } from '../../review/model/outgoing';
import type { EditorContext } from '../context';
import { withoutLinks } from '../plain-text';
import { readOnlyDocument } from '../read-only';

const [SEND, SHOW, KEEP] = [{ title: 'Send' }, { title: 'Show the text' }, { title: "Don't send" }];

/** Asks once for each project and endpoint. The log names what goes every time. */
export function confirmSend({ extension, log }: EditorContext, signal: AbortSignal): ConfirmSend {
  return async (outgoing, address) => {
    const key = `agreedToSend ${JSON.stringify([outgoing.root, address])}`;
    const what = describeOutgoing(outgoing, address);
    if (!extension.workspaceState.get(key)) {
      const detail = printable(
        `${what}\n\nIt holds the functions that the call reaches and what they use. For a suggestion, later prompts add what its versions returned or printed where they differed. Once you agree, you are not asked again for this project and endpoint.`,
      );
      let choice = await vscode.window.showWarningMessage<vscode.MessageItem>(
        'Send the code under review?',
        { modal: true, detail },
        SEND,
        SHOW,
        { ...KEEP, isCloseAffordance: true },
      );
      if (choice === SHOW) {
        await vscode.window.showTextDocument(readOnlyDocument('/Text to send.txt', outgoing.text));
        // Not a modal, which would keep the user from reading the text.
        const question = withoutLinks(`Send this text to ${address}?`);
        choice = await Promise.race([
          vscode.window.showWarningMessage(question, SEND, KEEP),
          new Promise<undefined>((resolve) =>
            signal.addEventListener('abort', () => resolve(undefined)),
          ),
        ]);
      }
      signal.throwIfAborted();
      if (choice !== SEND) return false;
      await extension.workspaceState.update(key, true);
    }
    log.info(what);
    return true;
  };
}
