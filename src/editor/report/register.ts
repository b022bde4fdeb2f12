import type { Run } from '../../core/run';
import type { EditorContext } from '../context';

export function register(context: EditorContext): void {
  context.command('foretrace.showReport', async (options?: { preserveFocus?: boolean }) =>
    (await import('./panel')).showReport(context, !options?.preserveFocus),
  );
  context.command('foretrace.exportRun', async () => {
    const [{ RUN }, { saveResultAs }] = [
      await import('../../check/kind'),
      await import('../save-as'),
    ];
    await saveResultAs(RUN, context.current.finished().run);
  });
  context.results.addControls<Run>('run', async (opened) =>
    (await import('./saved')).controls(context, opened),
  );
  context.actions.add({ title: 'Report', command: 'foretrace.showReport', places: ['hover'] });
  context.actions.add({
    title: 'Save as…',
    command: 'foretrace.exportRun',
    places: ['report'],
  });
}
