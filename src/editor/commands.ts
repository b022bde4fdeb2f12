import type { EditorContext } from './context';

type Handler = (context: EditorContext, ...args: never[]) => unknown;

/** The command `foretrace.NAME` is the export NAME of a module, which loads on its first use. */
export function registerCommands(context: EditorContext): void {
  function from<Name extends string>(
    load: () => Promise<Record<NoInfer<Name>, Handler>>,
    ...names: Name[]
  ): void {
    for (const name of names) {
      context.command(`foretrace.${name}`, async (...args: never[]) =>
        (await load())[name](context, ...args),
      );
    }
  }
  from(() => import('./bench/report'), 'openBenchmark');
  from(() => import('./bench/run'), 'benchmark');
  from(() => import('./calls/draft'), 'runDraft');
  from(() => import('./check/commands'), 'predictAndRun', 'measure', 'rerun', 'askModel');
  from(() => import('./check/larger'), 'makeLarger');
  from(() => import('./classroom/commands'), 'predictYourself', 'present', 'exportPresentation');
  from(() => import('./debug/start'), 'debugRun', 'debugDivergence', 'debugCheckpoint');
  from(
    () => import('./debug/start'),
    'nextDivergence',
    'previousDivergence',
    'nextWrongCheckpoint',
  );
  from(() => import('./live/predict'), 'predictFromHere');
  from(() => import('./models/picker'), 'chooseModel', 'setApiKey');
  from(() => import('./more/picker'), 'moreCommands');
  from(() => import('./overlay/commands'), 'goToDivergence', 'switchMarks');
  from(() => import('./paste'), 'copyPrompt', 'pasteReply');
  from(() => import('./report/panel'), 'showReport', 'exportRun', 'exportProfile');
  from(() => import('./results/runs-view'), 'openRun', 'deleteRun', 'clearHistory');
  from(() => import('./results/viewer'), 'saveResult', 'saveStudy');
  from(() => import('./review/accept'), 'acceptDifference', 'keepAccepted');
  from(() => import('./review/branch'), 'reviewAllChanges', 'showAllChanges');
  from(() => import('./review/commands'), 'runReview', 'reviewWithCall', 'reviewAtSizes');
  from(() => import('./review/commands'), 'applyReview', 'showReview', 'saveReview');
  from(() => import('./review/sources'), 'reviewChanges', 'reviewFiles');
  from(() => import('./review/sources'), 'reviewClipboard', 'reviewSelection');
  from(() => import('./review/suggest'), 'suggestOptimization');
  from(() => import('./study/commands'), 'findCliff', 'findWhereItBreaks', 'shake');
  from(() => import('./study/gallery'), 'openGallery');
  from(() => import('./trace-text'), 'showTrace', 'diffTrace');
  from(() => import('./welcome'), 'openExample', 'openWalkthrough');

  context.command('foretrace.clear', () => context.current.clear());
  context.command('foretrace.showLog', () => context.log.show());
  // A run's lens stops that run alone, and leaves other work, such as a benchmark, going.
  context.command('foretrace.cancel', async (what?: 'run') =>
    what === 'run' ? (await import('./check/live')).cancelLive() : context.work.cancelAll(),
  );
}
