import type * as vscode from 'vscode';
import { registerTools } from './agents/register';
import { EXPORTS } from './api';
import { registerClassroom } from './classroom/register';
import { registerCommands } from './commands';
import { createContext } from './context';
import { registerDebugger } from './debug/register';
import { registerLenses } from './lenses/register';
import { watchSessions } from './live/session-events';
import { registerModelStatus } from './models/register';
import { registerNotebooks } from './notebook/register';
import { registerRunsView, registerViewers } from './results/register';

/** It only registers commands and providers. Each loads the rest of its code on first use. */
export function activate(extension: vscode.ExtensionContext): typeof EXPORTS {
  const context = createContext(extension);
  registerCommands(context);
  registerTools(context);
  registerClassroom(context);
  registerDebugger(context);
  registerLenses(context);
  registerModelStatus(context);
  registerNotebooks(context);
  registerViewers(context);
  registerRunsView(context);
  const firstRun = context.current.onDidChange((shown) => {
    if (!shown) return;
    firstRun.dispose();
    void context.work.guard(async () => (await import('./overlay/overlay')).startOverlay(context));
  });
  context.own(firstRun, watchSessions());
  return EXPORTS;
}
