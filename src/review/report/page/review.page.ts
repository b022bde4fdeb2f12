import {
  badge,
  classes,
  columnHeads,
  figuresTable,
  h,
  section,
  textBlock,
  type Child,
} from '../../../document/page/dom';
import { inEditor, post } from '../../../document/page/host';
import { disclosure, part, startPage } from '../../../document/page/start';
import type { ReviewPageMessage } from '../html';
import type { ClaimView, ReviewView } from '../view';
import { behaviourSection } from './behaviour';
import { diffSection } from './diff';
import { speedSection } from './speed';
import './review.css';

function top({ title, facts, verdict, detail, actions, claims, notes }: ReviewView): Child {
  const buttons = actions.map(({ id, label }, index) =>
    h(
      'button',
      {
        key: id,
        class: classes('button', index === 0 && 'primary'),
        on: { click: () => post<ReviewPageMessage>({ type: 'action', id }) },
      },
      label,
    ),
  );
  return [
    h(
      'header',
      null,
      h('div', null, h('h1', null, title), h('p', { class: 'muted' }, facts.join(' · '))),
      inEditor && h('div', { class: 'actions' }, buttons),
    ),
    h(
      'div',
      { class: `verdict notice ${verdict.tone}` },
      h('p', null, badge(verdict), ' ', h('span', { class: 'detail' }, detail)),
      claims.map(({ model, line }) =>
        h('p', { class: 'claimed' }, h('span', { class: 'predicted' }, model), `: ${line}`),
      ),
    ),
    notes.length > 0 &&
      h(
        'ul',
        { class: 'plain notes' },
        notes.map((text) => h('li', null, text)),
      ),
  ];
}

function claimCard({ model, line, rows, reason, prompt, reply }: ClaimView, index: number): Child {
  const text = (name: string, content: string | null): Child =>
    content &&
    disclosure(`${name} ${index}`, name, () => textBlock(`${name} text ${index}`, name, content));
  return h(
    'div',
    { class: 'card claim' },
    h('h3', { class: 'predicted' }, model),
    rows.length === 0
      ? h('p', null, line)
      : figuresTable(
          columnHeads('Claimed', 'Measured', 'Judged'),
          rows.map(({ subject, claimed, measured, mark }) =>
            h(
              'tr',
              null,
              h('th', { scope: 'row' }, subject),
              h('td', null, claimed),
              h('td', null, measured),
              h('td', null, badge(mark)),
            ),
          ),
        ),
    reason && h('p', { class: 'muted reason' }, `“${reason}”`),
    text('Prompt', prompt),
    text('Reply', reply),
  );
}

startPage<ReviewView>((view) => [
  part('top', [view.id, view.actions], () => top(view)),
  part('behaviour', view.id, () => behaviourSection(view)),
  part('speed', view.id, () => view.cases.length > 0 && speedSection(view)),
  part(
    'claims',
    view.id,
    () =>
      view.claims.length > 0 &&
      section('claims', 'The claim', h('div', { class: 'cards' }, view.claims.map(claimCard))),
  ),
  part('diff', view.id, () => diffSection(view)),
]);
