import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { sha256 } from '../host/digest';
import { writeWhole } from '../host/files';

/**
 * A folder for what this workspace keeps, outside the project. It is not in `storageUri`, because
 * a second window on the workspace gets another of those, which no later window opens.
 */
export function workspaceStorage({ globalStorageUri }: vscode.ExtensionContext): string {
  const { workspaceFile, workspaceFolders } = vscode.workspace;
  const workspace = String(workspaceFile ?? workspaceFolders?.[0]?.uri ?? '');
  const key = sha256(workspace, 16);
  return path.join(globalStorageUri.fsPath, 'workspaces', key);
}

/** A copy of a program that ships with Foretrace, which the user may edit, outside their project. */
export function editableCopy(
  { globalStorageUri }: vscode.ExtensionContext,
  original: string,
): vscode.Uri {
  const copy = path.join(globalStorageUri.fsPath, ...original.split(/[\\/]/).slice(-2));
  if (!existsSync(copy)) writeWhole(copy, readFileSync(original));
  return vscode.Uri.file(copy);
}
