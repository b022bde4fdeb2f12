/** The student lists every step. */
import type { Attempt } from '../messages';
import { because, plural } from '../../core/format';
import { lineOf, placeOfStep, sourceOf, stepAt, type Step } from '../../core/step';
import { SCOPE_WORDS, shortStep, stepLabel } from '../../document/words';
import { actions, button, h, remark, type Child } from '../../document/page/dom';
import { recall, remember } from '../../document/page/host';
import { byKey } from '../../document/page/start';
import type { QuizFile } from '../quiz';
import { codeBoard } from './board';
import { say, type Edit, type Session } from './session';

const MOST_BADGES = 5;

export function undo({ steps }: Attempt, edit: Edit): void {
  const last = steps.at(-1);
  if (last === undefined) return;
  edit({ steps: steps.slice(0, -1) });
  say(`Removed ${stepLabel(last)}.`);
}

function add({ steps }: Attempt, edit: Edit, added: Step[]): void {
  edit({ steps: [...steps, ...added] });
  say(`Step ${steps.length + added.length}: ${stepLabel(added.at(-1)!)}.`);
}

export function listingBoard(
  { quiz, codeOf, lines }: Session,
  attempt: Attempt,
  edit: Edit,
): HTMLElement {
  const { steps } = attempt;
  return codeBoard({
    quiz,
    codeOf,
    include: [...new Set(steps)].map((step) => lines.spotOf(step)),
    onPick: (step) => add(attempt, edit, [step]),
    hint: 'Click the lines in the order that they run',
    decorate: (step) => {
      const places = steps.flatMap((each, index) => (each === step ? [index + 1] : []));
      const badges = places
        .slice(-MOST_BADGES)
        .map((place) => h('span', { class: 'order' }, place));
      return {
        after: h('span', { 'aria-hidden': 'true' }, places.length > MOST_BADGES && '… ', badges),
        tone: steps.at(-1) === step && 'mine',
      };
    },
  });
}

/** A line of another file or cell is written as `util.py:4` or `cell2:4`. */
function choiceNamed(text: string, files: QuizFile[]): Step | undefined {
  const place = placeOfStep(text, files);
  const isChoice = place !== null && files[sourceOf(place)]!.choices.includes(lineOf(place));
  return isChoice ? stepAt(place, files) : undefined;
}

/** Adds the lines that stand in the box. False if one cannot be added, which it then says. */
export function addTyped({ quiz }: Session, attempt: Attempt, edit: Edit): boolean {
  const input = byKey('typed') as HTMLInputElement | null;
  const typed = input?.value.split(/[\s,]+/).filter(Boolean) ?? [];
  if (input === null || typed.length === 0) return true;
  const steps = typed.flatMap((text) => choiceNamed(text, quiz.files) ?? []);
  const unknown = typed.find((text) => choiceNamed(text, quiz.files) === undefined);
  if (unknown === undefined) {
    remember('typed', '');
    add(attempt, edit, steps);
    return true;
  }
  const other = quiz.files.find(({ choices }) => choices.includes(Number(unknown)));
  input.setCustomValidity(
    other
      ? `For a line of another file, write ${shortStep(`${other.file}:${unknown}`)}, or click it.`
      : `${unknown} is not a line that can be a step.`,
  );
  return input.reportValidity();
}

function typedSteps(session: Session, attempt: Attempt, edit: Edit): HTMLElement {
  const keydown = ({ key }: KeyboardEvent): void => {
    if (key === 'Backspace' && input.value === '') undo(attempt, edit);
    if (key === 'Enter') addTyped(session, attempt, edit);
  };
  const typing = (): void => {
    input.setCustomValidity('');
    remember('typed', input.value);
  };
  const input = h('input', {
    value: recall('typed', ''),
    key: 'typed',
    'aria-label': 'Line numbers to add',
    placeholder: 'or type lines, then Enter',
    autocomplete: 'off',
    on: { keydown, input: typing },
  });
  return input;
}

export function listingPanel(session: Session, attempt: Attempt, edit: Edit): Child {
  const { scope, ask } = session.run.question!;
  const { stop } = session.quiz;
  const { steps } = attempt;
  const empty = steps.length === 0;
  return [
    h('h2', null, 'Which lines run, in order?'),
    remark(
      `Click a line each time it starts to run in ${SCOPE_WORDS[scope]}, up to ${plural(ask, 'step')}. A loop’s header counts each time it is tested, the last time too.`,
    ),
    stop &&
      h(
        'p',
        { class: 'notice unjudged' },
        because(
          stop.index === 0
            ? 'your steps may not be judged'
            : `you may stop after ${plural(stop.index, 'step')}`,
          stop.reason,
        ),
      ),
    h(
      'ol',
      { class: 'chips trail', 'aria-label': 'Your steps' },
      steps.map((step) => h('li', { class: 'chip mine' }, shortStep(step))),
      empty && h('li', { class: 'muted' }, 'No steps yet'),
    ),
    actions(
      typedSteps(session, attempt, edit),
      button('undo', 'Undo', () => undo(attempt, edit), { off: empty }),
      button('clear', 'Clear', () => edit({ steps: [] }), { off: empty }),
    ),
  ];
}
