import type * as vscode from 'vscode';
import type { Review } from '../../review/format';
import type { EditorContext } from '../context';

export function register(context: EditorContext): void {
  const sources = () => import('./sources');
  const session = async () => (await import('./session')).sessionOf(context);
  context.command('foretrace.reviewChanges', async (from?: unknown) =>
    (await sources()).reviewChanges(context, from),
  );
  context.command('foretrace.reviewClipboard', async () =>
    (await sources()).reviewClipboard(context),
  );
  context.command('foretrace.reviewSelection', async () =>
    (await sources()).reviewSelection(context),
  );
  context.command('foretrace.reviewFiles', async (uri?: unknown, uris?: unknown) =>
    (await sources()).reviewFiles(context, uri, uris),
  );
  context.command('foretrace.suggestOptimization', async (uri?: vscode.Uri, name?: unknown) =>
    (await import('./suggest')).suggest(context, uri, name),
  );
  context.command('foretrace.runReview', async () => (await session()).run());
  context.command('foretrace.reviewAtSizes', async () => (await session()).runAtSizes());
  context.command('foretrace.applyReview', async () => (await session()).apply());
  context.command('foretrace.showReview', async () => (await session()).showReport());
  context.command('foretrace.saveReview', async () => (await session()).save());
  context.actions.add({
    title: 'Suggest an optimization',
    command: 'foretrace.suggestOptimization',
    places: ['report'],
    when: ({ run, running, imported }) => !running && !imported && run.actual.hotLines !== null,
  });
  context.results.addControls<Review>('review', async ({ result }) =>
    (await import('./report')).controls(await session(), result),
  );
}
