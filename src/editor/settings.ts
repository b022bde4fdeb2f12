import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { isCell } from '../core/cells';
import { InputError } from '../core/errors';
import { bytesOfMegabytes, LIMITS, type PassLimits } from '../core/limits';
import { MEASUREMENTS, SCOPES, type Measurement } from '../core/vocabulary';
import type { CheckOptions } from '../check/check';
import { findLanguage } from '../languages/registry';
import type { ReviewOptions, ReviewSpec } from '../review/spec';
import { confirmRepeat } from './consent';

/** Reads `foretrace.NAME`. The editor only underlines a wrong value, so it is checked here. */
export function setting<Value>(
  name: string,
  schema: z.ZodType<Value>,
  scope?: vscode.ConfigurationScope,
): Value {
  const parsed = schema.safeParse(vscode.workspace.getConfiguration('foretrace', scope).get(name));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const where = [name, ...(issue?.path ?? [])].map(String).join('.');
  throw new InputError(
    'bad-option',
    `The setting foretrace.${where} cannot be used (${issue?.message}).`,
    'Change it in Settings.',
  );
}

export const passLimits = (uri?: vscode.Uri): PassLimits => ({
  timeoutSeconds: setting('timeoutSeconds', z.number().positive(), uri),
  maxMemoryBytes: bytesOfMegabytes(setting('maxMemoryMB', z.number().min(0), uri)),
});

const PYTHON_DEBUGGER = 'ms-python.debugpy';

/** The setting `foretrace.recorder` as options of `check`. It holds where a language has an adapter. */
function recorderOptions(
  chosen: 'probe' | 'dap',
  uri?: vscode.Uri,
): Pick<CheckOptions, 'recorder' | 'adapterFolder'> {
  if (chosen === 'probe' || !uri || isCell(uri.fsPath) || !findLanguage(uri.fsPath)?.debugAdapter)
    return {};
  const bundled = vscode.extensions.getExtension(PYTHON_DEBUGGER)?.extensionPath;
  return { recorder: 'dap', adapterFolder: bundled && path.join(bundled, 'bundled', 'libs') };
}

/** `explain` is false when only the trace is wanted, so that the code runs once. */
export type CheckSettings = PassLimits &
  Pick<CheckOptions, 'recorder' | 'adapterFolder' | 'confirmRepeat'> &
  Required<Pick<CheckOptions, 'explain' | 'maxSteps' | 'ask' | 'scope'>> & { only: Measurement[] };

/** The user's settings for a file, as options of `check`. */
export function checkOptions(uri?: vscode.Uri): CheckSettings {
  const once = setting('runOnce', z.boolean(), uri);
  return {
    only: once ? ['trace'] : setting('measure', z.array(z.enum(MEASUREMENTS)).min(1), uri),
    explain: !once,
    ...passLimits(uri),
    confirmRepeat: confirmRepeat('call'),
    maxSteps: setting('maxSteps', z.int().min(1).max(LIMITS.maxSteps), uri),
    ask: setting('ask', z.int().min(1).max(LIMITS.ask), uri),
    scope: setting('scope', z.enum(['auto', ...SCOPES]), uri),
    ...recorderOptions(setting('recorder', z.enum(['probe', 'dap']), uri), uri),
  };
}

export function reviewSettings(uri: vscode.Uri): {
  spec: Partial<ReviewSpec>;
  options: ReviewOptions;
} {
  return {
    spec: {
      ignoreFields: setting('review.ignoreFields', z.array(z.string()), uri),
      observe: setting('review.observe', z.array(z.string()), uri),
      tolerance: setting('review.tolerance', z.number().min(0).lt(1), uri),
      searchInputs: setting('review.searchInputs', z.int().min(0).max(1_000_000), uri),
      budget: setting('review.budget', z.number().positive(), uri),
      findTests: setting('review.findTests', z.boolean(), uri),
    },
    options: {
      only: setting('measure', z.array(z.enum(MEASUREMENTS)), uri),
      ...passLimits(uri),
      confirmRepeat: confirmRepeat('call'),
    },
  };
}
