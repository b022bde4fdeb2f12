import path from 'node:path';
import * as vscode from 'vscode';
import { findLanguage } from '../../languages/registry';
import type { CheckOptions } from '../../check/check';

const PYTHON_DEBUGGER = 'ms-python.debugpy';

/** The setting `foretrace.recorder` as options of `check`. It holds where a language has an adapter. */
export function recorderOptions(
  chosen: 'probe' | 'dap',
  uri?: vscode.Uri,
): Pick<CheckOptions, 'recorder' | 'adapterFolder'> {
  if (chosen === 'probe' || !uri || !findLanguage(uri.fsPath)?.debugAdapter) return {};
  const bundled = vscode.extensions.getExtension(PYTHON_DEBUGGER)?.extensionPath;
  return { recorder: 'dap', adapterFolder: bundled && path.join(bundled, 'bundled', 'libs') };
}
