/** The two traces: as paths through the code, and step by step. */
import { dot, line, ruleX } from '@observablehq/plot';
import { formatCount } from '../../../core/format';
import { stepPairsOf } from '../view/step-pairs';
import type { RunWidgets } from '../document';
import type { Fold, StepRow, Steps } from '../view/types';
import { LINE_VERDICTS, NOT_JUDGED, shortStep, type Mark } from '../../../document/words';
import { chart, COLOURS } from '../../../document/page/chart';
import {
  classes,
  foldRow,
  glyph,
  h,
  headedTable,
  remark,
  roving,
  scroller,
  spoken,
  type Child,
} from '../../../document/page/dom';
import type { Code } from '../../../document/page/highlight';
import { recall, remember } from '../../../document/page/host';
import { spotLink } from '../../../document/page/source';
import { byKey, refill } from '../../../document/page/start';

const ROW_MARKS: Record<StepRow['kind'], Mark | null> = {
  match: { ...LINE_VERDICTS.agrees, text: 'as predicted' },
  missed: { ...LINE_VERDICTS['not-predicted'], text: 'not predicted' },
  extra: { ...LINE_VERDICTS['never-ran'], text: 'did not run' },
  forgiven: { glyph: '~', text: 'forgiven', tone: 'neutral' },
  unanswered: { glyph: '·', text: 'not answered', tone: 'neutral' },
  'not-judged': NOT_JUDGED,
  ran: null,
};

/** Below this, the table alone shows the shape. */
const LEAST_CHARTED = 8;
/** More crosses than this would hide the paths. */
const MOST_MARKED = 60;

function pathChart({ rows }: Steps, compared: boolean): Child {
  const pairs = stepPairsOf(rows);
  const side = (name: 'predicted' | 'actual'): (StepRow & { at: number })[] =>
    pairs.flatMap(({ [name]: row }, at) => (row?.spot ? [{ ...row, at }] : []));
  const points = [...side('actual'), ...side('predicted')];
  const divergence = pairs.findIndex(({ verdict }) => verdict === 'differs');
  const first = points[0]?.spot?.file;
  const order = points.toSorted(
    ({ spot: a }, { spot: b }) =>
      Number(b!.file === first) - Number(a!.file === first) ||
      a!.file.localeCompare(b!.file) ||
      a!.line - b!.line,
  );
  const labels = [...new Set(order.map(({ label }) => label))];
  if (pairs.length < LEAST_CHARTED || labels.length < 2) return null;
  const height = Math.min(240, 24 + 16 * labels.length);
  const stride = Math.ceil((14 * labels.length) / (height - 20));
  const xy = { x: 'at', y: 'label' };
  const only = (kind: StepRow['kind']): typeof points =>
    pairs.filter(({ verdict }) => verdict === 'differs').length > MOST_MARKED
      ? []
      : points.filter((row) => row.kind === kind);
  return h(
    'figure',
    null,
    chart('The line of each step, in order. The table below has the same steps.', height, () => ({
      marginLeft: 16 + 6.5 * Math.max(...labels.map((label) => shortStep(label).length)),
      marginTop: 4,
      marginBottom: 4,
      marginRight: 8,
      x: { axis: null, inset: 8 },
      y: {
        type: 'point',
        domain: labels,
        ticks: labels.filter((_, index) => index % stride === 0),
        tickFormat: shortStep,
        tickSize: 0,
        label: null,
        grid: true,
      },
      marks: [
        ruleX(divergence < 0 ? [] : [divergence], {
          stroke: COLOURS.bad,
          strokeDasharray: '2 3',
        }),
        line(side('predicted'), {
          ...xy,
          stroke: COLOURS.predicted,
          strokeWidth: 5,
          strokeOpacity: 0.35,
        }),
        line(side('actual'), { ...xy, stroke: COLOURS.actual, strokeWidth: 1.5 }),
        dot(only('missed'), { ...xy, symbol: 'plus', stroke: COLOURS.bad, r: 3.5 }),
        dot(only('extra'), { ...xy, symbol: 'times', stroke: COLOURS.bad, r: 3.5 }),
      ],
    })),
    h(
      'figcaption',
      { class: 'legend' },
      h('span', null, 'The line of each step, from first to last'),
      compared && [
        h('span', null, h('span', { class: 'swatch predicted' }), ' predicted'),
        h('span', null, h('span', { class: 'swatch actual' }), ' actual'),
      ],
    ),
  );
}

function stepTable(
  steps: Steps,
  compared: boolean,
  codeOf: (file: string) => Code,
  memory: string,
): HTMLElement {
  const titles = compared
    ? ['Step', 'Predicted', 'Actual', 'Code', 'Verdict']
    : ['Step', 'Line', 'Code'];
  const box = scroller('steps', 'The steps');

  const stepRow = (index: number): HTMLElement => {
    const { kind, spot, actual, predicted, note } = steps.rows[index]!;
    const label = shortStep(steps.rows[index]!.label);
    const mark = ROW_MARKS[kind];
    const first = index === steps.divergence;
    const link = spotLink(`step ${index}`, spot, label);
    link.toggleAttribute('data-start', first);
    const words = first ? 'first divergence' : mark?.text;
    return h(
      'tr',
      { class: classes(kind, first && 'first') },
      h('td', { class: 'number' }, actual === null ? '' : formatCount(actual)),
      compared &&
        h('td', { class: 'step' }, predicted !== null && (actual === null ? link : label)),
      h('td', { class: 'step' }, (actual !== null || predicted === null) && link),
      h(
        'td',
        { class: 'code' },
        spot ? codeOf(spot.file).line(spot.line) : h('span', { class: 'muted' }, 'no such line'),
      ),
      mark &&
        h(
          'td',
          { class: 'said', title: note },
          glyph(mark),
          ' ',
          kind === 'match' ? spoken(mark.text) : words,
        ),
    );
  };
  const folded = ({ from, text }: Fold): HTMLElement => {
    const click = (): void => {
      remember(memory, [...recall<number[]>(memory, []), from]);
      const top = box.scrollTop;
      draw();
      box.scrollTop = top;
      byKey(`step ${from}`, box)?.focus({ preventScroll: true });
    };
    return foldRow(titles.length, { key: `steps from ${from}`, on: { click } }, text);
  };
  const draw = (): void => {
    const opened = recall<number[]>(memory, []);
    const folds = new Map(
      steps.folds.filter(({ from }) => !opened.includes(from)).map((fold) => [fold.from, fold]),
    );
    const body: HTMLElement[] = [];
    for (let index = 0; index < steps.rows.length; index++) {
      const fold = folds.get(index);
      body.push(fold ? folded(fold) : stepRow(index));
      if (fold) index = fold.to - 1;
    }
    const head = titles.map((title) =>
      h('th', { scope: 'col', class: title.toLowerCase() }, title),
    );
    refill(box, roving(headedTable({ class: 'steps' }, head, body)));
  };
  draw();
  requestAnimationFrame(() => {
    const first = box.querySelector<HTMLElement>('tr.first');
    if (first && box.scrollTop === 0) box.scrollTop = first.offsetTop - box.clientHeight / 2;
  });
  return box;
}

export const traces = (
  { steps, compared, key }: RunWidgets['traces'],
  codeOf: (file: string) => Code,
): Child => [
  pathChart(steps, compared),
  stepTable(steps, compared, codeOf, `steps ${key}`),
  steps.caption && remark(steps.caption),
];
