import { quizOf } from '../quiz';
import type { PresentMessage } from '../messages';
import type { Presentation, Screen } from '../present';
import { SourceLines } from '../../check/report/view/spots';
import { part, startPage, type Part } from '../../document/page/start';
import { actions, button, h, remark, sideBySide } from '../../document/page/dom';
import { codeFinder } from '../../document/page/highlight';
import { inEditor, post, recall, remember, rememberFor } from '../../document/page/host';
import { quizParts } from './quiz-screen';
import { goTo, titleBar, type Session } from './session';
import { slideParts, slidePlace } from './slides-screen';
import { keepAnswers } from './tab-store';
import './present.css';

let session: Session | undefined;

function menu({ run }: Session, first: number): Part[] {
  const save = (): void =>
    post<PresentMessage>({ type: 'export', prediction: slidePlace(first).chosen });
  const compared = run.predictions.some(({ predicted }) => predicted !== null);
  const choice = (screen: Screen, title: string, text: string): HTMLElement =>
    h(
      'button',
      { key: screen, class: 'card', on: { click: () => goTo(screen) } },
      h('strong', null, title),
      h('span', { class: 'muted' }, text),
    );
  return [
    part('menu', run.id, () =>
      h(
        'div',
        { class: 'menu' },
        remark('What will this call do?'),
        titleBar(run),
        remark(`${run.target.file} · ${run.runtime.version}`),
        sideBySide(
          choice(
            'quiz',
            'Predict it yourself',
            `Say which lines run and what comes out, and be scored${compared ? ' beside the saved prediction' : ''}.`,
          ),
          choice(
            'slides',
            'Step through it',
            compared
              ? 'See the prediction first, then the truth a step at a time.'
              : 'See what really ran, a step at a time.',
          ),
        ),
        inEditor && actions(button('export', 'Export for a class…', save)),
      ),
    ),
  ];
}

document.addEventListener('keydown', (event) => {
  const typing =
    event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (!typing && !event.defaultPrevented && session?.onKey?.(event)) event.preventDefault();
});

startPage<Presentation>(({ run, start, prediction, status }) => {
  if (!session) keepAnswers({ run, prediction });
  rememberFor(run.id);
  if (session?.run !== run) {
    session = {
      run,
      quiz: quizOf(run)!,
      lines: new SourceLines(run),
      codeOf: codeFinder(run.sources),
      onKey: null,
    };
  }
  session.onKey = null;
  const screen = recall('screen', start);
  // After a reload, the editor no longer knows which screen it opened.
  remember('screen', screen);
  document.body.dataset.screen = screen;
  const leave = button('menu', 'Menu', () => goTo('menu'));
  if (screen === 'menu') return menu(session, prediction);
  return screen === 'quiz'
    ? quizParts(session, status, leave)
    : slideParts(session, prediction, leave);
});
