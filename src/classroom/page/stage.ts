/** What one slide shows. Nothing past `at` is drawn, not even hidden. */
import { abbreviate, because, formatCount } from '../../core/format';
import { entryNoun, isWholeScript } from '../../core/script';
import type { Step } from '../../core/step';
import { conditionProse, type Slides } from '../slides';
import type { StepPair } from '../../check/report/view/step-pairs';
import type { Comparison, Figure, Reading, StepRow } from '../../check/report/view/types';
import { depthText, wrongCheckpoints } from '../../check/report/view/checkpoints';
import { cautionsOf } from '../../check/report/view/confidence';
import { countState } from '../../check/report/view/counts';
import { unjudgedSentences } from '../../check/report/view/unjudged';
import {
  DIVERGENCE_GLYPH,
  LINE_VERDICTS,
  NOT_JUDGED,
  right,
  shortStep,
  wrong,
} from '../../document/words';
import {
  badge,
  classes,
  figuresTable,
  glyph,
  h,
  prose,
  region,
  remark,
  spoken,
  tr,
  type Child,
} from '../../document/page/dom';
import { pairChip } from '../../check/report/page/overview';
import { codeBoard, keepInSight, tally } from './board';
import { say, type Session } from './session';

export interface Slide extends Slides {
  session: Session;
  comparison: Comparison;
  /** How many things have been revealed: the pairs, then the figures, then the summary. */
  at: number;
}

const INPUT_LINES = 4;
const [RIBBON_BEFORE, RIBBON_AFTER] = [60, 60];

const pairAt = ({ pairs, at }: Slide): StepPair | undefined => pairs[at - 1];

/** From the slide that reveals them on, the whole call's counts stand beside the code. */
function wholeCount({ session, comparison, figures, pairs, at }: Slide, step: Step): Child {
  const slide = figures.findIndex(({ id }) => id === 'counts');
  const line = comparison.counts.find((each) => session.lines.isAt(step, each));
  if (slide < 0 || at <= pairs.length + slide || !line) return null;
  const { verdict, predicted, actual } = line;
  const mark = LINE_VERDICTS[countState(line)];
  const said = verdict !== 'right' && predicted !== null && `, not ${formatCount(predicted)}`;
  return h(
    'span',
    { class: mark.tone },
    glyph(mark),
    spoken(mark.text),
    ` ${formatCount(actual)}×`,
    said,
  );
}

/** How deep the checkpoints stayed right, and the two values where they first did not. */
function checkpointCaption({ comparison: { checkpoints } }: Slide): Child {
  const [first] = wrongCheckpoints(checkpoints);
  return [
    h('p', null, depthText(checkpoints)),
    first &&
      h(
        'p',
        null,
        h('code', null, first.name),
        `: predicted ${first.predicted.text}, actual ${first.actual.text}`,
      ),
  ];
}

export function pointedBoard(slide: Slide): HTMLElement {
  const { session, pairs, at } = slide;
  const pair = pairAt(slide);
  const seen = pairs.slice(0, at);
  const hitsOf = tally(seen.map(({ actual }) => actual?.label));
  const isAt = (row: StepRow | null | undefined, step: string | number): boolean =>
    row?.label === String(step);
  const pointer = (side: string, shape: string): HTMLElement =>
    h('span', { class: side, role: 'img', 'aria-label': side }, shape);
  keepInSight(pair?.actual ? '.here' : '.guessed');
  return codeBoard({
    quiz: session.quiz,
    codeOf: session.codeOf,
    include: [
      ...new Map(
        seen
          .flatMap(({ predicted, actual }) => [predicted, actual])
          .map((row) => [row?.label, row?.spot ?? null]),
      ).values(),
    ],
    decorate: (step) => {
      const [guessed, ran] = [isAt(pair?.predicted, step), isAt(pair?.actual, step)];
      const hits = hitsOf(step);
      return {
        before: [guessed && pointer('predicted', '◇'), ran && pointer('actual', '➜')],
        after: wholeCount(slide, step) ?? (hits > 0 && h('span', { class: 'muted' }, `${hits}×`)),
        tone: ran ? 'here' : guessed && 'guessed',
      };
    },
  });
}

function reasonFor({ comparison }: Slide, id: Figure['id']): Child {
  const reason = comparison.figures.find((figure) => figure.id === id)?.unjudged;
  return reason && remark(because('not judged', reason));
}

function pairCaption(slide: Slide, { predicted, actual, verdict }: StepPair): Child {
  const { session, comparison, divergence, at } = slide;
  const index = (actual?.actual ?? 0) - 1;
  const decided = session.quiz.branches.find((branch) => branch.index === index);
  const condition = session.run.actual.conditions?.find(({ step }) => step === decided?.test);
  const title = h(
    'h2',
    null,
    actual ? `Step ${formatCount(index + 1)}: ${actual.name}` : 'No such step ran',
  );
  if (at - 1 === divergence && comparison.divergence) {
    const { title: kind, prose: why } = comparison.divergence;
    return [
      h('h2', null, h('span', { class: 'bad' }, `${DIVERGENCE_GLYPH} ${kind}`)),
      h('p', null, prose(why)),
    ];
  }
  return [
    title,
    verdict === 'agrees' && h('p', null, badge(right('As predicted'))),
    verdict === 'forgiven' && h('p', null, badge(right('Left out, which is forgiven'))),
    verdict === 'differs' &&
      h('p', null, badge(wrong(predicted ? `Predicted ${predicted.name}` : 'Not predicted'))),
    verdict === 'not-judged' && [
      h(
        'p',
        null,
        badge({ ...NOT_JUDGED, note: predicted ? `predicted ${predicted.name}` : undefined }),
      ),
      reasonFor(slide, 'trace'),
    ],
    condition && h('p', null, prose(conditionProse(condition))),
  ];
}

export function caption(slide: Slide): HTMLElement {
  const { session, comparison, pairs, figures, at } = slide;
  const { model, summary, prediction } = comparison;
  const pair = pairAt(slide);
  const figure = figures[at - pairs.length - 1];
  const next = pair?.actual?.actual ?? -1;
  const asks = session.quiz.branches.some(({ index }) => index === next);
  const ended = session.run.question?.cut
    ? 'The call went on past the steps shown.'
    : 'That was the last step.';
  const content = (): Child => {
    if (at === 0) {
      return model
        ? [
            h('h2', null, 'The prediction'),
            h('p', { class: 'predicted' }, model),
            prediction?.error && h('p', { class: 'notice bad' }, prediction.error),
          ]
        : h('h2', null, `What will this ${entryNoun(session.run.target)} do?`);
    }
    if (pair)
      return [
        pairCaption(slide, pair),
        asks
          ? h('p', { class: 'ask' }, 'Which line runs next?')
          : at === pairs.length && remark(ended),
      ];
    if (figure) {
      const judged = figure.predicted?.state === 'value' && figure.verdict;
      return [
        h('h2', null, figure.label),
        figure.id !== 'checkpoints' &&
          h(
            'p',
            { class: classes('truth', figure.actual.code && 'mono') },
            abbreviate(figure.actual.text, 160),
          ),
        figure.actual.qualified && remark(figure.actual.detail),
        judged && h('p', null, badge(judged)),
        figure.id === 'checkpoints' && checkpointCaption(slide),
        reasonFor(slide, figure.id),
      ];
    }
    return [
      h('h2', null, model ?? 'Measured'),
      h('p', null, summary),
      cautionsOf(prediction).map(({ tone, label, text }) =>
        h('p', { class: tone }, `${label}. ${text}`),
      ),
      unjudgedSentences(prediction).map((text) => remark(text)),
    ];
  };
  const box = h('div', { class: 'caption' }, content());
  say([...box.children].map(({ textContent }) => textContent).join('. '));
  return box;
}

/** The room cannot follow a call without its input. */
export function inputLines({ session: { run } }: Slide): Child {
  const values = (run.actual.arguments ?? []).map(({ name, value }) => `${name} = ${value}`);
  const given = (isWholeScript(run.target) ? run.target.stdin : run.target.setup)?.trim();
  const lines = given ? given.split('\n') : values;
  const title = !given ? 'Arguments at entry' : isWholeScript(run.target) ? 'Input' : 'Set-up';
  const shown = lines.length > INPUT_LINES ? [...lines.slice(0, INPUT_LINES - 1), '…'] : lines;
  return (
    shown.length > 0 &&
    h(
      'div',
      { class: 'inputs muted' },
      h('p', null, h('strong', null, title)),
      shown.map((line) => h('p', { class: 'mono' }, abbreviate(line, 100))),
    )
  );
}

export function figureList({ figures, pairs, at }: Slide): Child {
  const compared = figures.some(({ predicted }) => predicted !== null);
  const value = ({ text, bare, state, code }: Reading): HTMLElement =>
    h(
      'span',
      { class: classes('value', state, code && 'mono') },
      abbreviate(code ? (bare ?? text) : text, 80),
    );
  const rows = figures.map(({ label, predicted, actual, verdict, unjudged }, index) => {
    const revealed = at > pairs.length + index;
    const mark = revealed &&
      verdict &&
      (verdict.tone !== 'neutral' || unjudged) && [' ', glyph(verdict), spoken(verdict.text)];
    return h(
      'tr',
      { class: classes(at === pairs.length + index + 1 && 'latest') },
      h('th', { scope: 'row' }, label),
      compared && h('td', null, predicted && value(predicted), mark),
      h('td', null, revealed ? value(actual) : h('span', { class: 'muted' }, '?')),
    );
  });
  const head = [
    h('td'),
    compared && h('th', { scope: 'col', class: 'predicted' }, 'Predicted'),
    h('th', { scope: 'col', class: 'actual' }, 'Actual'),
  ];
  return rows.length > 0 && figuresTable(head, rows);
}

/** The two traces. The predicted steps still to come close ranks, since a gap would be a hint. */
export function ribbon({ pairs, at, comparison }: Slide): HTMLElement {
  const from = Math.max(0, Math.min(at, pairs.length) - RIBBON_BEFORE);
  const seen = pairs.slice(from, at);
  const coming = pairs.slice(at).flatMap(({ predicted }) => predicted ?? []);
  const cell = (name: string, text: string): HTMLElement =>
    h('td', null, h('span', { class: `chip ${name}` }, text));
  const cells = (side: 'predicted' | 'actual'): HTMLElement[] =>
    seen.map((pair, index) =>
      h('td', { class: classes(index === seen.length - 1 && 'now') }, pairChip(pair, side)),
    );
  const compared = comparison.steps?.rows.some(({ kind }) => kind !== 'ran');
  queueMicrotask(() => {
    const now = box.querySelector<HTMLElement>('.now');
    box.scrollLeft = now ? now.offsetLeft - box.clientWidth * 0.55 : 0;
  });
  const box = region(
    'ribbon',
    'The traces',
    'strip ribbon',
    h(
      'table',
      null,
      compared &&
        tr(
          h('th', { scope: 'row', class: 'predicted' }, '◇ Predicted'),
          cells('predicted'),
          coming.slice(0, RIBBON_AFTER).map(({ label }) => cell('mine', shortStep(label))),
          coming.length > RIBBON_AFTER && h('td', null, '…'),
        ),
      tr(
        h('th', { scope: 'row', class: 'actual' }, '➜ Actual'),
        cells('actual'),
        at < pairs.length && cell('gap', '?'),
      ),
    ),
  );
  return box;
}
