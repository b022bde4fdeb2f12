/** The checkpoints as a grid that runs downwards, deeper into the call. */
import { formatCount } from '../../../core/format';
import type { Action } from '../../../document/blocks';
import type { Widgets } from '../../../document/page/blocks';
import { act } from '../../../document/page/document';
import { figuresTable, glyph, h, region, spoken, tr, type Child } from '../../../document/page/dom';
import { inEditor } from '../../../document/page/host';
import { spotLink } from '../../../document/page/source';
import { visitText, type CheckpointView, type Value } from '../view/checkpoints';
import type { WholeCallWidgets } from '../whole-call';
import './whole-call.css';

const value = ({ text, code }: Value): Child => h('span', { class: code ? 'mono' : 'muted' }, text);

const side = (name: 'predicted' | 'actual', shown: Value): Child =>
  h('p', null, h('small', { class: name }, name), ' ', value(shown));

function cell(checkpoint: CheckpointView | null, debug: Action | null): HTMLElement {
  if (checkpoint === null) return h('td');
  const { index, mark, verdict, predicted, actual, number, visit } = checkpoint;
  const opener =
    inEditor &&
    debug &&
    verdict === 'wrong' &&
    number !== null &&
    h(
      'button',
      {
        key: `checkpoint ${index}`,
        class: 'link',
        'aria-label': `Debug ${checkpoint.name} at ${visitText(checkpoint)}`,
        on: { click: () => act(debug.id, index) },
      },
      'Debug',
    );
  const agreed = verdict === 'right' || verdict === 'unreached';
  return h(
    'td',
    { class: mark.tone },
    h(
      'div',
      null,
      glyph(mark),
      spoken(mark.text),
      h(
        'div',
        null,
        agreed ? value(actual) : [side('predicted', predicted), side('actual', actual)],
        visit === 'last' &&
          number &&
          h('p', { class: 'muted' }, h('small', null, `visit ${formatCount(number)}`)),
      ),
      opener,
    ),
  );
}

export const WHOLE_CALL_WIDGETS: Widgets<WholeCallWidgets> = {
  checkpoints: ({ variables, rows, debug }) =>
    region(
      'checkpoints',
      'Checkpoints by visit',
      'scroller table depths',
      figuresTable(
        [
          h('th', { scope: 'col', class: 'right' }, 'Visit'),
          variables.map(({ name, where, spot }, at) =>
            h(
              'th',
              { scope: 'col' },
              h('code', null, name),
              ' at ',
              spotLink(`variable ${at}`, spot, where),
            ),
          ),
        ],
        rows.map(({ visit, cells }) =>
          tr(
            h('th', { scope: 'row', class: 'right' }, visit),
            cells.map((each) => cell(each, debug)),
          ),
        ),
      ),
    ),
  spot: ({ label, spot }) => spotLink(`count ${label}`, spot, label),
};
