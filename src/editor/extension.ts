import type * as vscode from 'vscode';
import { EXPORTS } from './api';
import { createContext } from './context';
import { FEATURES } from './features';

export function activate(extension: vscode.ExtensionContext): typeof EXPORTS {
  const context = createContext(extension);
  for (const register of FEATURES) register(context);
  return EXPORTS;
}
