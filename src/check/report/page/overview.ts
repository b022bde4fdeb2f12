/** The top of the report: the verdict, the figures and the first divergence. */
import { drawInline, type Drawing } from '../../../document/page/blocks';
import { actionButtons, actionMenu } from '../../../document/page/document';
import {
  actions,
  badge,
  classes,
  h,
  prose,
  region,
  remark,
  section,
  textBlock,
  tr,
  unbroken,
  type Child,
} from '../../../document/page/dom';
import { spotLink } from '../../../document/page/source';
import { disclosure } from '../../../document/page/start';
import { DIVERGENCE_GLYPH, shortStep } from '../../../document/words';
import type { RunWidgets } from '../document';
import type { Excerpt, StepPair } from '../view/step-pairs';
import type { Figure, Reading } from '../view/types';

const TILE_CHARS = 90;

export function lead(
  { mark, sentence, main, more }: RunWidgets['lead'],
  codeOf: Drawing['codeOf'],
): Child {
  return h(
    'div',
    { class: `lead ${mark?.tone ?? 'neutral'}` },
    h(
      'p',
      null,
      mark && [badge({ ...mark, text: `${mark.text}.` }), ' '],
      drawInline(sentence, { widgets: {}, codeOf }),
    ),
    actions(main && actionButtons([{ ...main, primary: true }]), actionMenu('More actions', more)),
  );
}

/** A path breaks at its slashes, and not within its line number. */
const breakable = (text: string): Child => text.split(/(?<=\/)/).map((part) => [part, h('wbr')]);

function readingText({ state, text, code, detail }: Reading): Child {
  const shown = text.length > TILE_CHARS ? `${text.slice(0, TILE_CHARS)}…` : text;
  return [
    h('span', { class: classes('value', state, code && 'mono') }, code ? shown : breakable(shown)),
    detail !== null && h('small', null, unbroken(detail)),
  ];
}

function tile({ label, actual, predicted, verdict }: Figure): HTMLElement {
  if (verdict === null || predicted === null) {
    return h(
      'li',
      { class: 'tile alone' },
      h('h3', null, label),
      h('p', null, readingText(actual)),
    );
  }
  return h(
    'li',
    { class: `tile ${verdict.tone}` },
    h('h3', null, label),
    h('p', { class: 'verdict' }, badge(verdict)),
    h(
      'dl',
      null,
      h('dt', { class: 'predicted' }, 'Predicted'),
      h('dd', null, readingText(predicted)),
    ),
    h('dl', null, h('dt', { class: 'actual' }, 'Actual'), h('dd', null, readingText(actual))),
  );
}

/** A figure that is too long for its tile. */
function inFull({ label, actual, predicted }: Figure): Child {
  if (Math.max(actual.text.length, predicted?.text.length ?? 0) <= TILE_CHARS) return null;
  const name = label.toLowerCase();
  return disclosure(name, `The whole ${name}`, () =>
    Object.entries({ Predicted: predicted, Actual: actual }).map(
      ([side, reading]) =>
        reading && [
          h('h3', null, side),
          textBlock(`${name} ${side}`, `${side} ${name}`, reading.text),
        ],
    ),
  );
}

export const tiles = (figures: readonly Figure[]): Child => [
  h('ul', { class: 'tiles' }, figures.map(tile)),
  figures.map(inFull),
];

export function pairChip(pair: StepPair, side: 'predicted' | 'actual'): HTMLElement {
  const row = pair[side];
  if (row === null) return h('span', { class: 'chip gap' }, pair.verdict === 'forgiven' && '~');
  return h('span', { class: `chip ${row.kind}`, title: row.label }, shortStep(row.label));
}

/** The two traces for a few steps on each side of the place where they part. */
function strip(excerpt: Excerpt): Child {
  const row = (side: 'predicted' | 'actual', name: string): HTMLElement =>
    tr(
      h('th', { scope: 'row', class: side }, name),
      h('td', { class: 'muted' }, excerpt.earlier && '…'),
      excerpt.pairs.map((pair) => h('td', null, pairChip(pair, side))),
      h('td', { class: 'muted' }, excerpt.later && '…'),
    );
  const table = h('table', null, row('predicted', 'Predicted'), row('actual', 'Actual'));
  return region('strip', 'The steps around the divergence', 'strip', table);
}

export const advice = ({ text, actions: offered }: RunWidgets['advice']): Child =>
  h('div', { class: 'advice' }, remark(text), actions(actionButtons(offered)));

export function divergenceCard(divergence: RunWidgets['divergence']): Child {
  const { title, spot, rightByWrongPath, excerpt } = divergence;
  return section(
    'divergence',
    [h('span', { class: 'bad', 'aria-hidden': 'true' }, `${DIVERGENCE_GLYPH} `), title],
    h(
      'p',
      null,
      prose(divergence.prose),
      rightByWrongPath && ' The result is right, but by a wrong path.',
    ),
    excerpt && strip(excerpt),
    actions(
      actionButtons(divergence.actions),
      spot && spotLink('divergence', spot, `Go to ${spot.file}:${spot.line}`),
    ),
  );
}
