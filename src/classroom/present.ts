import { portableRun } from './quiz-run';
import { firstAnswered } from '../core/answer';
import { InputError } from '../core/errors';
import type { Prediction } from '../core/prediction';
import type { Run } from '../core/run';
import { shortCall } from '../check/report/call';
import { htmlShell } from '../document/html';

export type Screen = 'menu' | 'quiz' | 'slides';

/** The page scores a student itself, so it holds the run and not only a view of it. */
export interface Presentation {
  run: Run;
  /** `menu` offers the other two. */
  start: Screen;
  /** The prediction that the slides show at first. */
  prediction: number;
  /** What is still going on, such as a model's progress. */
  status: string | null;
}

export type PresentationOptions = Partial<Omit<Presentation, 'run'>>;

const isNoPerson = ({ origin }: Prediction): boolean => origin !== 'person';

export function presentationOf(run: Run, options: PresentationOptions = {}): Presentation {
  if (!run.question?.steps.length) {
    const why =
      run.actual.trace === null ? 'has no trace' : 'took no step in the code that was asked about';
    throw new InputError(
      'not-in-run',
      `This run ${why}, so there is nothing to step through.`,
      'Trace a call that enters one of your functions.',
    );
  }
  // A class comes to see a model, and a quiz may have asked the baseline first.
  const others = run.predictions.filter(isNoPerson);
  const opening =
    others.find(({ origin, predicted }) => origin !== 'baseline' && predicted !== null) ??
    firstAnswered({ ...run, predictions: others });
  const usual = opening ? run.predictions.indexOf(opening) : 0;
  const { start = 'menu', prediction = usual, status = null } = options;
  return { run: portableRun(run), start, prediction, status };
}

/** One offline file that asks for a prediction, and steps through both traces. */
export function renderPresentation(run: Run, options: PresentationOptions = {}): string {
  return htmlShell({
    page: 'present',
    title: `${shortCall(run.target, 80)} · Foretrace`,
    view: presentationOf(run, options),
  });
}

/** The page to hand out, which opens on `shown`. It holds no quiz answer, unless that is `shown`. */
export function renderForClass(run: Run, shown?: Prediction): string {
  const predictions = run.predictions.filter((each) => each === shown || isNoPerson(each));
  const prediction = shown && predictions.indexOf(shown);
  return renderPresentation({ ...run, predictions }, { prediction });
}
