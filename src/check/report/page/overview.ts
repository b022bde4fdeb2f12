/** The top of the report: the call, who predicted, the five figures and the first divergence. */
import { abbreviate } from '../../../core/format';
import type { PageMessage } from '../html';
import { aroundDivergence, type StepPair } from '../view/step-pairs';
import type { Action, Comparison, Figure, Reading, ReportView, Steps } from '../view/types';
import { DIVERGENCE_GLYPH, NOT_JUDGED, shortStep } from '../../../document/words';
import {
  badge,
  classes,
  glyph,
  h,
  prose,
  roving,
  textBlock,
  type Child,
} from '../../../document/page/dom';
import { inEditor, post } from '../../../document/page/host';
import { spotLink } from '../../../document/page/source';
import { disclosure } from '../../../document/page/start';

const TILE_CHARS = 90;

function buttons(actions: readonly Action[], prediction: number | null, primary = false): Child {
  if (!inEditor) return null;
  return actions.map(({ id, label }, index) =>
    h(
      'button',
      {
        key: `action ${id}`,
        class: classes('button', primary && index === 0 && 'primary'),
        on: { click: () => post<PageMessage>({ type: 'action', id, prediction }) },
      },
      label,
    ),
  );
}

export function header(view: ReportView, prediction: number | null): Child {
  const actions = view.actions.filter(
    ({ needs }) => !needs || (needs === 'prediction' && prediction !== null),
  );
  return h(
    'header',
    null,
    h(
      'div',
      null,
      h('h1', null, abbreviate(view.title, 240)),
      h(
        'p',
        { class: 'muted' },
        view.file,
        view.facts.map((fact) => [' · ', h('span', { class: 'fact' }, fact)]),
      ),
    ),
    h('div', { class: 'actions toolbar' }, buttons(actions, prediction)),
  );
}

export function modelTabs(
  comparisons: readonly Comparison[],
  chosen: number,
  choose: (index: number) => void,
): Child {
  if (comparisons.length < 2) return null;
  const tabs = comparisons.map(({ model, summary }, index) =>
    h(
      'button',
      {
        key: `tab ${index}`,
        role: 'tab',
        'aria-selected': String(index === chosen),
        on: { click: () => choose(index), focus: () => choose(index) },
      },
      h('strong', null, model?.label),
      h('span', { class: 'muted' }, summary),
    ),
  );
  return roving(h('div', { class: 'tabs', role: 'tablist', 'aria-label': 'Predictions' }, tabs));
}

/** A path breaks at its slashes, and not within its line number. */
const breakable = (text: string): Child => text.split(/(?<=\/)/).map((part) => [part, h('wbr')]);

function readingText({ state, text, code, detail }: Reading): Child {
  const shown = text.length > TILE_CHARS ? `${text.slice(0, TILE_CHARS)}…` : text;
  return [
    h('span', { class: classes('value', state, code && 'mono') }, code ? shown : breakable(shown)),
    detail !== null && h('small', null, detail.replace(/(?<=\d) (?=[mµn]?s\b)/g, '\u00a0')),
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

/** A result that is too long for its tile. */
function wholeResult(figures: readonly Figure[]): Child {
  const { actual, predicted } = figures.find(({ id }) => id === 'result') ?? {};
  if (Math.max(actual?.text.length ?? 0, predicted?.text.length ?? 0) <= TILE_CHARS) return null;
  return disclosure('result', 'The whole result', () =>
    Object.entries({ Predicted: predicted, Actual: actual }).map(
      ([side, reading]) =>
        reading && [
          h('h3', null, side),
          textBlock(`result ${side}`, `${side} result`, reading.text),
        ],
    ),
  );
}

export function scorecard(
  view: ReportView,
  { model, summary, figures, unjudged, advice }: Comparison,
): Child {
  const alone = view.comparisons.length === 1;
  return h(
    'section',
    { id: 'summary', 'aria-labelledby': 'summary-title' },
    h(
      'h2',
      { id: 'summary-title', class: classes('summary', (!alone || !model) && 'spoken') },
      h('span', { class: 'model' }, model?.label ?? 'Measured'),
      ' ',
      h('span', { class: 'muted' }, summary),
    ),
    model?.error &&
      h('p', { class: 'notice bad' }, h('strong', null, 'No prediction. '), model.error),
    model?.warnings.map((warning) => h('p', { class: 'notice warn' }, warning)),
    h('ul', { class: 'tiles' }, figures.map(tile)),
    unjudged.length > 0 &&
      h(
        'div',
        { class: 'notice unjudged' },
        unjudged.map((text) => h('div', null, glyph(NOT_JUDGED), ' ', text)),
      ),
    (view.question ?? advice) &&
      h('p', { class: 'muted' }, [view.question, advice].filter(Boolean).join(' ')),
    wholeResult(figures),
    view.notes.map((note) => h('p', { class: 'notice warn' }, h('strong', null, 'Note. '), note)),
  );
}

export function pairChip(pair: StepPair, side: 'predicted' | 'actual'): HTMLElement {
  const row = pair[side];
  if (row === null) return h('span', { class: 'chip gap' }, pair.verdict === 'forgiven' && '~');
  return h('span', { class: `chip ${row.kind}`, title: row.label }, shortStep(row.label));
}

/** The two traces for a few steps on each side of the place where they part. */
function strip(steps: Steps | null): Child {
  const excerpt = aroundDivergence(steps, 5, 8);
  if (excerpt === null) return null;
  const row = (side: 'predicted' | 'actual', name: string): HTMLElement =>
    h(
      'tr',
      null,
      h('th', { scope: 'row', class: side }, name),
      h('td', { class: 'muted' }, excerpt.earlier && '…'),
      excerpt.pairs.map((pair) => h('td', null, pairChip(pair, side))),
      h('td', { class: 'muted' }, excerpt.later && '…'),
    );
  return h(
    'div',
    {
      class: 'strip',
      tabindex: 0,
      role: 'group',
      'aria-label': 'The steps around the divergence',
      key: 'strip',
    },
    h('table', null, row('predicted', 'Predicted'), row('actual', 'Actual')),
  );
}

export function divergenceCard(
  { divergence, steps }: Comparison,
  actions: readonly Action[],
  prediction: number | null,
): Child {
  if (divergence === null) return null;
  const { title, spot, rightByWrongPath } = divergence;
  return h(
    'section',
    { id: 'divergence', 'aria-labelledby': 'divergence-title' },
    h(
      'h2',
      { id: 'divergence-title' },
      h('span', { class: 'bad', 'aria-hidden': 'true' }, `${DIVERGENCE_GLYPH} `),
      title,
    ),
    h(
      'p',
      null,
      prose(divergence.prose),
      rightByWrongPath && ' The result is right, but by a wrong path.',
    ),
    strip(steps),
    h(
      'div',
      { class: 'actions' },
      buttons(
        actions.filter(({ needs }) => needs === 'divergence'),
        prediction,
        true,
      ),
      spot && spotLink('divergence', spot, `Go to ${spot.file}:${spot.line}`),
    ),
  );
}
