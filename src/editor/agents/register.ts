import * as vscode from 'vscode';
import type { EditorContext } from '../context';

interface Manifest {
  contributes: { languageModelTools: { name: string }[] };
}

export function registerTools(context: EditorContext): void {
  // Editors built on an older VS Code have no tools.
  if (typeof vscode.lm?.registerTool !== 'function') return;
  const tools = () => import('./tools');
  const { contributes } = context.extension.extension.packageJSON as Manifest;
  for (const { name } of contributes.languageModelTools) {
    context.own(
      vscode.lm.registerTool<unknown>(name, {
        prepareInvocation: async ({ input }) => (await tools()).prepare(name, input),
        invoke: async ({ input }, token) => (await tools()).invoke(context, name, input, token),
      }),
    );
  }
}
