import { setTimeout as sleep } from 'node:timers/promises';
import type * as vscode from 'vscode';
import { isCell } from '../../core/cells';
import { LIMITS } from '../../core/limits';
import type { FoundFunction, FoundScript } from '../../languages/language';
import { findLanguage } from '../../languages/registry';
import { codeIn, pathOf } from '../notebook/cells';

/** Parsing holds up every extension, so a long file waits for a pause in the typing. */
const [LONG_FILE_LINES, PAUSE_MS] = [1000, 700];

interface Found {
  functions: FoundFunction[];
  script: FoundScript | null;
}

const parsed = new WeakMap<vscode.TextDocument, Found & { version: number }>();

/** Undefined if the document changed again meanwhile. */
export async function functionsIn(
  document: vscode.TextDocument,
  token: vscode.CancellationToken,
): Promise<Found | undefined> {
  const file = pathOf(document.uri);
  const syntax = await findLanguage(file)?.syntax();
  const { version } = document;
  const before = parsed.get(document);
  if (before?.version === version) return before;
  if (before && document.lineCount > LONG_FILE_LINES) await sleep(PAUSE_MS);
  if (token.isCancellationRequested || document.version !== version) return undefined;
  const text = codeIn(document);
  const reader = text.length <= LIMITS.sourceBytes ? syntax : undefined;
  const found = {
    version,
    functions: reader?.findFunctions(text, file) ?? [],
    // A whole cell is run from its status bar.
    script: isCell(file) ? null : (reader?.findScript(text, file) ?? null),
  };
  parsed.set(document, found);
  return found;
}
