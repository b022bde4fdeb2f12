/** Each predicted ranking beside the measured one, with a thread from each guess to its place. */
import { link } from '@observablehq/plot';
import type { RankedItem, Ranking } from '../view/types';
import { formatShare, realPlace } from '../../../document/words';
import { COLOURS, plotted } from '../../../document/page/chart';
import {
  badge,
  h,
  meter,
  remark,
  roving,
  sideBySide,
  spoken,
  type Child,
} from '../../../document/page/dom';
import { spotLink } from '../../../document/page/source';

/** As in report.css. */
const ROW_HEIGHT = 42;

function threadsBetween(predicted: readonly RankedItem[], shown: number, rows: number): Element {
  const linked = predicted.filter(({ rank }) => rank !== null && rank <= shown);
  return plotted({
    width: 36,
    height: rows * ROW_HEIGHT,
    margin: 0,
    x: { axis: null, domain: [0, 1], inset: 2 },
    y: { axis: null, domain: [rows + 0.75, 0.75] },
    marks: [
      link(linked, {
        x1: 0,
        x2: 1,
        y1: 'predictedRank',
        y2: 'rank',
        curve: 'bump-x',
        stroke: COLOURS.predicted,
        strokeWidth: 1.5,
        markerEnd: 'dot',
      }),
    ],
  });
}

function card({ id, title, actual, missing, predicted, verdict, ndcg }: Ranking): HTMLElement {
  const name = (item: RankedItem, side: string, index: number): HTMLElement =>
    spotLink(`${id} ${side} ${index}`, item.spot, item.label);
  const guesses = predicted?.map((item, index) =>
    h(
      'li',
      { title: item.code ?? item.label },
      h('div', null, name(item, 'predicted', index)),
      h('small', null, missing ? item.code : realPlace(item.rank)),
    ),
  );
  const measured = actual.map((item, index) =>
    h(
      'li',
      { title: item.code ?? item.label },
      h(
        'div',
        null,
        name(item, 'actual', index),
        item.code && h('span', { class: 'mono muted' }, item.code),
      ),
      h(
        'div',
        { class: 'amount' },
        meter(item.share ?? 0),
        h(
          'small',
          null,
          h('strong', null, formatShare(item.share ?? 0)),
          spoken(', '),
          ` ${item.amount}`,
        ),
      ),
    ),
  );
  const rows = Math.max(actual.length, predicted?.length ?? 0);
  return h(
    'div',
    { class: 'card' },
    h(
      'h3',
      null,
      title,
      ' ',
      verdict && badge(verdict),
      ndcg !== null &&
        h(
          'small',
          { title: 'How near the first five come to the true order. In the JSON it is NDCG@5' },
          ` the order scores ${Math.round(ndcg * 100)} out of 100`,
        ),
    ),
    roving(
      h(
        'div',
        { class: 'ranking' },
        predicted && [
          h(
            'div',
            { class: 'guesses' },
            h('h4', { class: 'predicted' }, 'Predicted'),
            h('ol', null, guesses),
          ),
          h('div', { class: 'links' }, rows > 0 && threadsBetween(predicted, actual.length, rows)),
        ],
        h(
          'div',
          { class: 'measured' },
          predicted && h('h4', { class: 'actual' }, 'Actual'),
          missing
            ? remark(missing.text, missing.detail && `: ${missing.detail}`)
            : h('ol', null, measured),
        ),
      ),
    ),
  );
}

export function hotSpots(rankings: readonly Ranking[]): Child {
  if (rankings.some(({ actual }) => actual.length > 0)) return sideBySide(rankings.map(card));
  const why = rankings[0]?.missing;
  const detail = why?.detail && `: ${why.detail.replace(/\.$/, '')}.`;
  return h('p', { class: 'muted sentence' }, why?.text, detail);
}
