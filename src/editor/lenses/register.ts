import * as vscode from 'vscode';
import { LANGUAGES } from '../../languages/registry';
import type { EditorContext } from '../context';
import { READ_ONLY_SCHEME } from '../read-only';
import { CELL_SCHEME, onSettingChange } from '../ui';

const REFRESH_AGAIN_MS = 600;

export function registerLenses(context: EditorContext): void {
  const changed = new vscode.EventEmitter<void>();
  let again: NodeJS.Timeout | undefined;
  /** VS Code drops a pending refresh when the editor loses the focus, as it does to a panel. */
  const refreshAgain = (): void => {
    clearTimeout(again);
    again = setTimeout(() => changed.fire(), REFRESH_AGAIN_MS);
  };
  const selector = LANGUAGES.flatMap(({ editorIds }) => editorIds).flatMap((language) =>
    ['file', READ_ONLY_SCHEME, CELL_SCHEME].map((scheme) => ({ language, scheme })),
  );
  context.own(
    changed,
    context.current.onDidChange(() => {
      changed.fire();
      refreshAgain();
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor ?? refreshAgain()),
    { dispose: () => clearTimeout(again) },
    onSettingChange('foretrace.codeLens', () => changed.fire()),
    vscode.languages.registerCodeLensProvider(selector, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: async (document, token) =>
        (await import('./lenses')).lensesFor(context, document, token, changed),
    }),
  );
}
