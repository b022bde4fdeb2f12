import * as vscode from 'vscode';
import { separator } from '../calls/rows';
import type { EditorContext } from '../context';
import { contextValues } from '../ui';
import { GROUPS } from './groups';

interface Manifest {
  contributes: { commands: { command: string; title: string }[] };
}

type Item = vscode.QuickPickItem & { command?: string };

export async function moreCommands({ extension }: EditorContext): Promise<void> {
  const { contributes } = extension.extension.packageJSON as Manifest;
  const titles = new Map(contributes.commands.map(({ command, title }) => [command, title]));
  const items = GROUPS.flatMap(({ heading, commands }): Item[] => {
    const rows = Object.entries(commands)
      .filter(([, needs]) => needs === null || [needs].flat().some((name) => contextValues[name]))
      .map(([name]) => ({ label: titles.get(`foretrace.${name}`)!, command: `foretrace.${name}` }));
    return rows.length > 0 ? [separator(heading), ...rows] : [];
  });
  const picked = await vscode.window.showQuickPick(items, { title: 'More Foretrace commands' });
  if (picked?.command) await vscode.commands.executeCommand(picked.command);
}
