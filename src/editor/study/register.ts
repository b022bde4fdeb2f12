import type * as vscode from 'vscode';
import type { EditorContext } from '../context';

export function register(context: EditorContext): void {
  const commands = () => import('./commands');
  context.command('foretrace.findCliff', async (uri?: vscode.Uri) =>
    (await commands()).cliff(context, uri),
  );
  context.command('foretrace.shake', async (uri?: vscode.Uri) =>
    (await commands()).shake(context, uri),
  );
  context.command('foretrace.openGallery', async () =>
    (await import('./gallery')).openGallery(context),
  );
}
