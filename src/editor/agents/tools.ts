import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { bounded, type AgentTool } from '../../agents/tool';
import { editorName, TOOLS } from '../../agents/tools';
import { InputError, messageOf } from '../../core/errors';
import { printable } from '../../core/printable';
import { codeBlock } from '../../document/markdown-text';
import type { EditorContext } from '../context';
import { passLimits } from '../settings';
import { specFor } from '../target';

const toolNamed = (name: string): AgentTool => TOOLS.find((tool) => editorName(tool) === name)!;

/** The editor shows this, and calls `invoke` only if the user agrees. */
export function prepare(name: string, input: unknown): vscode.PreparedToolInvocation {
  const tool = toolNamed(name);
  const { title, code, once } = tool.intent(input);
  const message = new vscode.MarkdownString()
    .appendText(
      `${printable(title)}. This runs ${once ? 'once' : 'many times, side effects and all'}, with your permissions:`,
    )
    .appendMarkdown(`\n\n${codeBlock(code)}`);
  return {
    invocationMessage: new vscode.MarkdownString().appendText(printable(title)),
    confirmationMessages: { title: `${tool.title} with Foretrace?`, message },
  };
}

export async function invoke(
  { log }: EditorContext,
  name: string,
  input: unknown,
  token: vscode.CancellationToken,
): Promise<vscode.LanguageModelToolResult> {
  if (!vscode.workspace.isTrusted) {
    throw new Error('No code runs until this workspace is trusted. Ask the user to trust it.');
  }
  const cancel = new AbortController();
  const listener = token.onCancellationRequested(() => cancel.abort());
  try {
    if (token.isCancellationRequested) cancel.abort();
    const text = await toolNamed(name).run(input, {
      signal: cancel.signal,
      onProgress: (status) => log.debug(`${name}: ${status}`),
      locate: (file) => specFor(vscode.Uri.file(inWorkspace(file)), {}),
      limits: passLimits(),
    });
    log.info(`${name}: ${text}`);
    return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
  } catch (error) {
    if (cancel.signal.aborted) throw new vscode.CancellationError();
    log.warn(`${name}: ${messageOf(error)}`);
    throw new Error(bounded(messageOf(error)), { cause: error });
  } finally {
    listener.dispose();
  }
}

/** Trust is given to a workspace, so an agent may run only files that are in it. */
function inWorkspace(file: string): string {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const meant = [...new Set(folders.map(({ uri }) => path.resolve(uri.fsPath, file)))].filter(
    (each) => vscode.workspace.getWorkspaceFolder(vscode.Uri.file(each)),
  );
  const found = meant.filter((each) => existsSync(each));
  if (meant.length > 0 && found.length <= 1) return found[0] ?? meant[0]!;
  throw new InputError(
    'bad-option',
    `${file} is ${meant.length === 0 ? 'outside the workspace' : "in several of the workspace's folders"}.`,
    'Give the absolute path of a file in the workspace.',
  );
}
