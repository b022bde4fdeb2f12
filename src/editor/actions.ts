import { FIGURES } from '../core/figures';
import { hasEntry } from '../core/invocation';
import { isWholeScript } from '../core/script';
import type { ReportAction } from '../check/report/document';
import { checkpointsOf, debuggable } from '../check/report/view/checkpoints';
import { verdictOf } from '../check/report/view/verdicts';
import { callIn } from '../check/size/ways';
import { withWhom } from './check/again';
import type { Shown } from './current-run';

type Place = 'lens' | 'hover' | 'report';

/** Something to do with the current run, such as Debug first divergence. */
interface RunAction {
  title: string;
  /** What follows the title, for this run. */
  detail?: (shown: Shown) => string;
  /** For a lens with little room. */
  brief?: string;
  /** It is run with no arguments, and finds the run in `context.current`. */
  command: string;
  places: Place[];
  /** The report draws it there, and not at its top. */
  needs?: ReportAction['needs'];
  suits?: ReportAction['suits'];
  /** It should not turn on `running`, or the actions would move as the run ends. */
  when?: (shown: Shown) => unknown;
}

/** It may be given an index into `question.checkpoints`. */
export const DEBUG_CHECKPOINT = 'foretrace.debugCheckpoint';

const isAskable = ({ run }: Shown): boolean => run.question !== null;

/** In the order in which they are offered. */
export const ACTIONS: readonly RunAction[] = [
  {
    title: 'Run again',
    detail: withWhom,
    command: 'foretrace.rerun',
    places: ['hover', 'report'],
    when: ({ run: { target } }) => hasEntry(target),
  },
  {
    title: 'Ask another model',
    command: 'foretrace.askModel',
    places: ['report'],
    suits: 'unanswered',
    when: isAskable,
  },
  {
    title: 'Find where it breaks',
    command: 'foretrace.findWhereItBreaks',
    places: ['hover', 'report'],
    suits: 'right',
    when: ({ run: { target, question } }) => question && hasEntry(target) && !target.script,
  },
  {
    title: 'Present',
    command: 'foretrace.present',
    places: ['report'],
    when: ({ run }) => run.question?.steps.length,
  },
  {
    title: 'Debug first divergence',
    brief: 'Debug',
    command: 'foretrace.debugDivergence',
    places: ['lens', 'hover', 'report'],
    needs: 'divergence',
    when: ({ prediction }) => prediction?.judgement?.trace?.divergence,
  },
  {
    title: 'Debug wrong checkpoint',
    brief: 'Debug',
    command: DEBUG_CHECKPOINT,
    places: ['lens', 'hover', 'report'],
    needs: 'checkpoint',
    when: ({ run, prediction }) => debuggable(checkpointsOf(run, prediction)).length,
  },
  {
    title: 'Make it larger',
    command: 'foretrace.makeLarger',
    places: ['lens', 'hover', 'report'],
    needs: 'too-small',
    when: ({ run, prediction }) =>
      prediction &&
      FIGURES.some((figure) => verdictOf(prediction, figure) === 'too-small') &&
      (run.target.call ?? callIn(run)),
  },
  {
    title: 'Step through',
    command: 'foretrace.debugRun',
    places: ['hover', 'report'],
    when: ({ run }) => run.actual.trace?.path.places.length,
  },
  { title: 'Copy prompt', command: 'foretrace.copyPrompt', places: ['report'], when: isAskable },
  { title: 'Paste reply', command: 'foretrace.pasteReply', places: ['report'], when: isAskable },
  { title: 'Save as…', command: 'foretrace.exportRun', places: ['report'] },
  {
    title: 'Export profile…',
    command: 'foretrace.exportProfile',
    places: ['report'],
    when: ({ run }) => run.actual.callTree,
  },
  {
    title: 'Suggest an optimization',
    command: 'foretrace.suggestOptimization',
    places: ['report'],
    when: ({ run, running, imported }) =>
      !running && !imported && run.actual.hotLines !== null && !isWholeScript(run.target),
  },
  {
    title: 'Diff predicted against actual',
    command: 'foretrace.diffTrace',
    places: ['hover', 'report'],
    when: ({ prediction }) => prediction?.judgement?.trace,
  },
  {
    title: 'Trace as text',
    command: 'foretrace.showTrace',
    places: ['report'],
    when: ({ run }) => run.actual.trace,
  },
];

/** What the lens, the hover or the report offers to do with a run. */
export const actionsAt = (place: Place, shown: Shown): RunAction[] =>
  ACTIONS.filter(({ places, when }) => places.includes(place) && (!when || when(shown))).map(
    (action) =>
      action.detail ? { ...action, title: `${action.title} ${action.detail(shown)}` } : action,
  );

/** The same, as the report's buttons. */
export const reportActions = (shown: Shown): ReportAction[] =>
  actionsAt('report', shown).map(({ title, command, needs, suits }) => ({
    id: command,
    label: title,
    needs,
    suits,
    primary:
      shown.changed.length > 0
        ? command === 'foretrace.rerun'
        : command === 'foretrace.pasteReply' && shown.awaitsReply === true,
  }));
