import * as vscode from 'vscode';
import * as z from 'zod';
import { InputError } from '../core/errors';
import { bytesOfMegabytes, LIMITS, type PassLimits } from '../core/limits';
import { MEASUREMENTS, SCOPES } from '../core/vocabulary';
import type { CheckOptions } from '../check/check';
import { confirmRepeat } from './consent';
import { recorderOptions } from './debug/recorder';

/** Reads `foretrace.NAME`. The editor only underlines a wrong value, so it is checked here. */
export function setting<Value>(name: string, schema: z.ZodType<Value>, uri?: vscode.Uri): Value {
  const parsed = schema.safeParse(vscode.workspace.getConfiguration('foretrace', uri).get(name));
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

export interface CheckSettings
  extends PassLimits, Pick<CheckOptions, 'recorder' | 'adapterFolder' | 'confirmRepeat'> {
  only: (typeof MEASUREMENTS)[number][];
  /** False when only the trace is wanted, so that the code runs once. */
  explain: boolean;
  maxSteps: number;
  ask: number;
  scope: (typeof SCOPES)[number] | 'auto';
}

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
