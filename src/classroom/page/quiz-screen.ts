/** Predict it yourself. Until the attempt is handed in, nothing drawn here depends on the answer. */
import type { QuizMode } from '../quiz';
import { emptyAttempt, problemsOf } from '../quiz-answer';
import type { Attempt, PresentMessage } from '../messages';
import { button, h, remark, type Child } from '../../document/page/dom';
import { forgetChoices, post, recall, remember } from '../../document/page/host';
import { byKey, part, redraw, type Part } from '../../document/page/start';
import { codeBoard, openedFolds } from './board';
import { branchBoard, branchPanel } from './branch-quiz';
import { guessForm } from './guesses';
import { addTyped, listingBoard, listingPanel, undo } from './listing-quiz';
import { resultParts } from './results';
import { change, givens, goTo, titleBar, type Edit, type Session } from './session';
import { wholeCallForm } from './whole-call-form';

/** The real path gives the result away, so in `branches` mode the guesses come first. */
type Stage = 'guessing' | 'branching' | 'scored';

const MODES: Record<QuizMode, string> = { lines: 'Every line', branches: 'Branches only' };

const erasing = (erase: () => void): HTMLElement =>
  h(
    'div',
    { class: 'notice warn actions erasing', role: 'group', 'aria-labelledby': 'erasing' },
    h('span', { id: 'erasing' }, 'Erase the answers on this page?'),
    button('erase', 'Erase', erase),
    button('keep', 'Keep them', () => change('erasing', false, 'restart')),
  );

export function quizParts(session: Session, status: string | null, leave: Child): Part[] {
  const { run, quiz, codeOf } = session;
  const current = (): Attempt => recall('attempt', emptyAttempt(quiz.suggested));
  const attempt = current();
  const stage = recall<Stage>('stage', 'guessing');
  const again = (): void => {
    post<PresentMessage>({ type: 'again' });
    forgetChoices();
    remember('attempt', emptyAttempt(attempt.mode));
    remember('begun', Date.now());
    goTo('quiz');
  };
  if (stage === 'scored')
    return resultParts(session, attempt, status, [button('again', 'Try again', again), leave]);

  const edit: Edit = (fields, draw = true) => {
    remember('attempt', { ...current(), ...fields });
    if (draw) redraw();
  };
  const advance = (to: Stage): void => {
    if (!addTyped(session, current(), edit)) return;
    const [problem] = Object.keys(problemsOf(current()));
    remember('problems shown', problem !== undefined && Date.now());
    if (problem !== undefined) {
      redraw();
      return byKey(problem)?.focus();
    }
    if (to === 'scored') post<PresentMessage>({ type: 'attempt', attempt: current() });
    change('stage', to, to === 'scored' ? 'title' : undefined);
    window.scrollTo(0, 0);
    if (to === 'branching') document.querySelector<HTMLElement>('.board .here')?.focus();
  };
  session.onKey = ({ key, ctrlKey, metaKey }) => {
    const undoes =
      attempt.mode === 'lines' && (key === 'Backspace' || (key === 'z' && (ctrlKey || metaKey)));
    if (undoes) undo(current(), edit);
    return undoes;
  };

  const modes = (): Child =>
    quiz.branches.length > 0 &&
    h(
      'div',
      { class: 'segments', role: 'group', 'aria-label': 'What to predict' },
      Object.entries(MODES).map(([mode, label]) =>
        h(
          'button',
          {
            key: `mode ${mode}`,
            'aria-pressed': String(mode === attempt.mode),
            on: { click: () => edit({ mode: mode as QuizMode }) },
          },
          label,
        ),
      ),
    );
  const guesses = (): Child => [
    h('h2', null, 'Your guesses'),
    remark('Leave out any that you like.'),
    guessForm(session, current, edit),
    wholeCallForm(session, current, edit),
  ];
  const last = (label: string, to: Stage, primary = true): HTMLElement =>
    h(
      'div',
      { class: 'actions last' },
      button('advance', label, () => advance(to), { primary }),
    );

  const sides = (): [board: HTMLElement, panel: Child] => {
    if (attempt.mode === 'lines') {
      return [
        listingBoard(session, attempt, edit),
        [
          modes(),
          listingPanel(session, attempt, edit),
          guesses(),
          last('Score my prediction', 'scored'),
        ],
      ];
    }
    if (stage === 'guessing') {
      const board = codeBoard({ quiz, codeOf, include: [], decorate: () => ({}) });
      return [
        board,
        [
          modes(),
          guesses(),
          remark('Next you follow the call, and say at each branch which line runs next.'),
          last('On to the branches', 'branching'),
        ],
      ];
    }
    const done = attempt.picks.length >= quiz.branches.length;
    if (done) queueMicrotask(() => byKey('advance')?.focus());
    return [
      branchBoard(session, attempt, edit),
      [
        branchPanel(session, attempt, edit),
        last(done ? 'See my score' : 'Stop here and score', 'scored', done),
      ],
    ];
  };
  const { mode, steps, picks, ending } = attempt;
  const drawnAfter = [openedFolds(), recall('problems shown', false), recall('begun', 0)];
  const asksToErase = recall('erasing', false);
  const restart = button('restart', 'Start again', () => change('erasing', true, 'keep'));
  return [
    part('quiz title', run.id, () => titleBar(run, restart, leave)),
    part('erasing', asksToErase, () => asksToErase && erasing(again)),
    part('quiz', [run.id, stage, mode, steps, picks, ending, drawnAfter], () => {
      const [board, panel] = sides();
      return h(
        'div',
        { class: 'quiz' },
        h('div', null, board, givens(run)),
        h('div', { class: 'card panel' }, panel),
      );
    }),
  ];
}
