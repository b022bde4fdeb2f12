/** What the screens of a presentation share. */
import type { Attempt } from '../messages';
import type { Quiz } from '../quiz';
import { setupCells } from '../../core/cells';
import type { Run } from '../../core/run';
import { argumentsText, callText } from '../../check/report/call';
import type { Screen } from '../present';
import type { SourceLines } from '../../check/report/view/spots';
import { actions, h, textBlock, type Child } from '../../document/page/dom';
import type { Code } from '../../document/page/highlight';
import { remember } from '../../document/page/host';
import { byKey, disclosure, redraw } from '../../document/page/start';

export interface Session {
  run: Run;
  quiz: Quiz;
  lines: SourceLines;
  codeOf: (file: string) => Code;
  /** A screen's keys. It says whether it took one. */
  onKey: ((event: KeyboardEvent) => boolean) | null;
}

/** `draw` is false while typing, which must not move the caret. */
export type Edit = (fields: Partial<Attempt>, draw?: boolean) => void;

/** Changes one remembered thing and draws the page again, with the focus where `focus` says. */
export function change(key: string, value: unknown, focus?: string): void {
  remember(key, value);
  redraw();
  if (focus !== undefined) byKey(focus)?.focus({ preventScroll: true });
}

export function goTo(screen: Screen): void {
  change('screen', screen, 'title');
  window.scrollTo(0, 0);
}

export function titleBar({ target }: Run, ...buttons: Child[]): HTMLElement {
  const title = h('h1', { key: 'title', tabindex: -1 }, callText(target));
  return h('header', null, title, actions(buttons));
}

/** All that a model is told of the call's input. */
export function givens({ target, actual }: Run): Child {
  const texts = {
    'Before the import': target.prepare,
    'Cells that ran first': setupCells(target),
    'Set-up': target.setup,
    'The test': target.testSource,
    'Standard input': target.stdin,
    ...Object.fromEntries((target.inputFiles ?? []).map(({ name, text }) => [name, text])),
    'Arguments at entry': argumentsText(actual),
  };
  return h(
    'div',
    { class: 'givens' },
    Object.entries(texts).map(
      ([title, text]) =>
        text?.trim() &&
        disclosure(
          `given ${title}`,
          title,
          () => textBlock(`text ${title}`, title, text),
          text.length < 300,
        ),
    ),
  );
}

const speaker = h('p', { class: 'spoken', role: 'status' });
document.body.append(speaker);

/** Tells a screen reader what has just changed. */
export function say(text: string): void {
  if (speaker.textContent !== text) speaker.textContent = text;
}
