/** The prediction first, and then the truth, a step at a time. */
import { comparisonsOf } from '../../check/report/view/comparisons';
import type { Comparison } from '../../check/report/view/types';
import { slidesOf } from '../slides';
import { button, h, region, select, type Child } from '../../document/page/dom';
import { inEditor, recall, remember } from '../../document/page/host';
import { part, type Part } from '../../document/page/start';
import { openedFolds } from './board';
import { change, titleBar, type Session } from './session';
import { caption, figureList, inputLines, pointedBoard, ribbon, type Slide } from './stage';

const ZOOMS = [0.6, 0.7, 0.85, 1, 1.15, 1.3, 1.5];

const views = new WeakMap<Session, Comparison[]>();

/** A control that was clicked keeps the focus, but only one that was reached by Tab keeps its keys. */
let isTabbedTo = false;
document.addEventListener('pointerdown', () => (isTabbedTo = false));
document.addEventListener('keydown', ({ key }) => void (isTabbedTo ||= key === 'Tab'));

/** Whose prediction is on show, and how many things have been revealed. */
export const slidePlace = (first: number): { chosen: number; at: number } =>
  recall('slides', { chosen: first, at: 0 });

function modelChoice(comparisons: readonly Comparison[], chosen: number): Child {
  if (comparisons.length < 2) return null;
  const names = comparisons.map(({ model }, index) => [index, model] as const);
  const pick = (index: number): void => change('slides', { chosen: index, at: 0 });
  return select({ key: 'model', 'aria-label': 'Whose prediction' }, names, chosen, pick);
}

function toggleFullScreen(): void {
  const done = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
  // A browser may refuse, and its own key for this still works.
  done.catch(() => {});
}

export function slideParts(session: Session, first: number, leave: Child): Part[] {
  if (!views.has(session)) views.set(session, comparisonsOf(session.run));
  const comparisons = views.get(session)!;
  const place = slidePlace(first);
  remember('slides', place);
  const chosen = Math.min(place.chosen, comparisons.length - 1);
  const comparison = comparisons[chosen]!;
  const slides = slidesOf(comparison);
  const last = slides.pairs.length + slides.figures.length + 1;
  const at = Math.min(place.at, last);
  const slide: Slide = { session, comparison, ...slides, at };

  const go = (to: number) => (): void =>
    change('slides', { chosen, at: Math.min(Math.max(to, 0), last) });
  const zoom = recall('zoom', ZOOMS.indexOf(1));
  const zoomBy = (by: number) => (): void =>
    change('zoom', Math.min(Math.max(zoom + by, 0), ZOOMS.length - 1));
  // It stops just short, so that the room can be asked first.
  const toDivergence = go(slides.divergence ?? slides.pairs.length);
  const toFigures = go(slides.pairs.length);
  const keys = new Map<string, () => void>([
    ...['ArrowRight', 'PageDown', ' '].map((key) => [key, go(at + 1)] as const),
    ...['ArrowLeft', 'PageUp'].map((key) => [key, go(at - 1)] as const),
    ...Object.entries({
      Home: go(0),
      End: go(last),
      d: toDivergence,
      r: toFigures,
      '+': zoomBy(1),
      '=': zoomBy(1),
      '-': zoomBy(-1),
    }),
  ]);
  if (!inEditor) keys.set('f', toggleFullScreen);
  session.onKey = ({ key, target, ctrlKey, metaKey, altKey }) => {
    // A clicker's keys turn the slides wherever the focus is; the rest are the control's own.
    const taken =
      isTabbedTo &&
      (target instanceof HTMLSelectElement
        ? !/^(Page|Arrow)/.test(key)
        : key === ' ' && target instanceof HTMLButtonElement);
    const act =
      ctrlKey || metaKey || altKey || taken
        ? undefined
        : keys.get(key.length === 1 ? key.toLowerCase() : key);
    act?.();
    return act !== undefined;
  };

  const labelled = (text: string, key: string): Child => [
    text,
    ' ',
    h('kbd', { 'aria-hidden': 'true' }, key),
  ];
  return [
    part('slides', [session.run.id, comparisons.length, chosen, at, zoom, openedFolds()], () =>
      h(
        'div',
        { class: 'slides', style: { '--zoom': String(ZOOMS[zoom]) } },
        titleBar(session.run, modelChoice(comparisons, chosen), leave),
        pointedBoard(slide),
        region(
          'aside',
          'What happened',
          'scroller aside',
          caption(slide),
          inputLines(slide),
          figureList(slide),
        ),
        ribbon(slide),
        h(
          'nav',
          { class: 'actions', 'aria-label': 'Slides' },
          button('back', labelled('Back', '←'), go(at - 1), { off: at === 0 }),
          button('next', labelled('Reveal', '→'), go(at + 1), { primary: true, off: at === last }),
          comparison.model && button('divergence', labelled('Skip what agrees', 'D'), toDivergence),
          button('figures', labelled('Skip to the result', 'R'), toFigures),
          button('smaller', labelled('Smaller', '−'), zoomBy(-1), { off: zoom === 0 }),
          button('larger', labelled('Larger', '+'), zoomBy(1), { off: zoom === ZOOMS.length - 1 }),
          !inEditor && button('full', labelled('Full screen', 'F'), toggleFullScreen),
        ),
      ),
    ),
  ];
}
