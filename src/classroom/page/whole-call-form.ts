/** The form for a long call's counts and checkpoints, and for how sure the student is. */
import { FIGURE, type FigureId } from '../../core/figures';
import { abbreviate, capitalized, formatCount } from '../../core/format';
import { groupBy } from '../../core/lists';
import { visitName } from '../../check/report/view/checkpoints';
import { h, remark, select, tr, type Child } from '../../document/page/dom';
import { recall } from '../../document/page/host';
import { formatShare, stepLabel } from '../../document/words';
import type { Attempt } from '../messages';
import { problemsOf } from '../quiz-answer';
import { NEVER } from '../whole-call';
import { field } from './field';
import type { Edit, Session } from './session';

const SURENESS = [0.1, 0.3, 0.5, 0.7, 0.9, 0.99];

/** Typing redraws nothing, so these read the attempt as it is `now`. */
export function sureness(id: FigureId, now: () => Attempt, edit: Edit): Child {
  const options = SURENESS.map((share) => [share, `${formatShare(share)} sure`] as const);
  const key = `sure of ${id}`;
  return [
    h('label', { for: key.replaceAll(' ', '-'), class: 'muted' }, 'How sure?'),
    select<number | undefined>(
      { key, id: key.replaceAll(' ', '-'), 'aria-label': `How sure of the ${FIGURE[id].name}` },
      [[undefined, 'Not saying'], ...options],
      now().confidence[id],
      (share) => edit({ confidence: { ...now().confidence, [id]: share } }, false),
    ),
  ];
}

export function wholeCallForm({ quiz, lines }: Session, now: () => Attempt, edit: Edit): Child {
  const { counts, checkpoints } = quiz.whole;
  const problems = recall('problems shown', false) ? problemsOf(now()) : {};
  const input = (part: 'counts' | 'checkpoints', name: string, more: object): Child =>
    field(
      { key: `${part} ${name}`, value: now()[part][name] ?? '', class: 'mono', ...more },
      (text) => edit({ [part]: { ...now()[part], [name]: text } }, false),
      problems[`${part} ${name}`],
    );
  const countRows = counts.map((step, at) => {
    const id = `count-${at}`;
    const text = abbreviate(lines.textAt(lines.spotOf(step)) ?? '', 22);
    return [
      h('label', { for: id }, capitalized(stepLabel(step)), ' ', h('code', null, text)),
      input('counts', String(step), { id, inputmode: 'numeric', placeholder: 'times' }),
    ];
  });
  const visits = [...groupBy(checkpoints, ({ visit }) => visit)];
  const grid = h(
    'table',
    { class: 'checkpoints-form' },
    tr(
      h('th', { scope: 'col' }, 'Visit'),
      visits[0]?.[1].map(({ name, line }) =>
        h('th', { scope: 'col' }, h('code', null, name), h('br'), `at ${stepLabel(line)}`),
      ),
    ),
    visits.map(([visit, own]) =>
      tr(
        h('th', { scope: 'row' }, visit === 'last' ? 'Last' : formatCount(visit)),
        own.map(({ id, name }) =>
          h(
            'td',
            null,
            input('checkpoints', id, { 'aria-label': `${name} at ${visitName(visit)}` }),
          ),
        ),
      ),
    ),
  );
  return [
    counts.length > 0 && [
      h('h3', null, 'Counts'),
      remark('How often does each line run in the whole call?'),
      h('div', { class: 'guesses-form counts-form' }, countRows, sureness('counts', now, edit)),
    ],
    checkpoints.length > 0 && [
      h('h3', null, 'Checkpoints'),
      remark(
        `What does each variable hold just before that visit to its line? Count visits through the whole call, with each loop's last, failing test. Write “${NEVER}” if the visit never comes.`,
      ),
      grid,
      h('div', { class: 'guesses-form' }, sureness('checkpoints', now, edit)),
    ],
  ];
}
