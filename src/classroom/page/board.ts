/** Code with lines to choose, or to point at. It knows nothing of what ran unless it is told. */
import { plural } from '../../core/format';
import type { Step } from '../../core/step';
import type { Quiz, QuizFile } from '../quiz';
import { listingRows, shownRanges } from '../../document/listing';
import type { Spot } from '../../document/listing';
import { countsOf } from '../../core/lists';
import { classes, h, roving, type Child } from '../../document/page/dom';
import type { Code } from '../../document/page/highlight';
import { recall, remember } from '../../document/page/host';
import { redraw } from '../../document/page/start';

/** A file this short is shown whole. */
const SHORT_FILE = 24;

export interface Board {
  quiz: Pick<Quiz, 'files' | 'start'>;
  codeOf: (file: string) => Code;
  /** Lines that must be in sight, whatever is folded. */
  include: readonly (Spot | null)[];
  /** Makes each file's choices buttons. */
  onPick?: (step: Step) => void;
  /** What a click is for. It heads the code, since a narrow window has the question below. */
  hint?: string;
  /** What stands beside a line, and the class of its row. */
  decorate: (step: Step) => { before?: Child; after?: Child; tone?: string | false };
}

type Opened = [file: string, from: number, to: number];

/** Part of a board's data, since opening a fold changes what is drawn. */
export const openedFolds = (): Opened[] => recall<Opened[]>('board folds', []);

function fileBoard(board: Board, { file, choices, ranges }: QuizFile, first: boolean): HTMLElement {
  const code = board.codeOf(file);
  const count = code.lines.length;
  const inRanges = (line: number): boolean =>
    ranges.some(([from, to]) => line >= from && line <= to);
  const shown = shownRanges(
    [
      ...(count <= SHORT_FILE ? [[1, count] as const] : ranges),
      ...board.include.flatMap((spot) =>
        spot?.file === file && !inRanges(spot.line)
          ? [[spot.line - 4, spot.line + 8] as const]
          : [],
      ),
      ...openedFolds().flatMap(([name, from, to]) => (name === file ? [[from, to] as const] : [])),
    ],
    count,
  );
  const pickable = new Set(choices);
  const rows = listingRows({ file, columns: [], notes: [], callout: null, shown }, code.lines).map(
    (row) => {
      if (row.kind === 'fold') {
        const click = (): void => {
          remember('board folds', [
            ...openedFolds(),
            [file, row.from, Math.min(row.to, row.from + 499)],
          ]);
          redraw();
        };
        // It has the key of its first line, which then takes over the focus.
        return h(
          'div',
          { class: 'fold' },
          h(
            'button',
            { key: `board ${file}:${row.from}`, on: { click } },
            plural(row.to - row.from + 1, 'more line'),
          ),
        );
      }
      const step = first ? row.line : `${file}:${row.line}`;
      const { before, after, tone } = board.decorate(step);
      const { onPick } = board;
      const content = [
        h('span', { class: 'before' }, before),
        h('span', { class: 'number' }, row.line, ' '),
        h('span', { class: 'text wrapped', style: code.hanging(row.line) }, code.line(row.line)),
        h('span', { class: 'after' }, after),
      ];
      const attributes = {
        key: `board ${file}:${row.line}`,
        class: classes('row', tone),
        'data-step': step,
      };
      return onPick && pickable.has(row.line)
        ? h('button', { ...attributes, on: { click: () => onPick(step) } }, content)
        : h('div', { ...attributes, tabindex: -1 }, content);
    },
  );
  return h(
    'div',
    { style: { '--digits': String(String(count).length) } },
    h(
      'p',
      { class: 'file' },
      file,
      first && board.onPick && h('span', { class: 'hint' }, board.hint),
    ),
    rows,
  );
}

export function codeBoard(board: Board): HTMLElement {
  const files = board.quiz.files.map((file, index) => fileBoard(board, file, index === 0));
  const tabindex = board.onPick ? undefined : 0;
  const box = h(
    'div',
    { key: 'board', class: 'scroller board', role: 'group', 'aria-label': 'The code', tabindex },
    files,
  );
  const { start } = board.quiz;
  const rowAt = (line?: number): HTMLElement | null => box.querySelector(`[data-step="${line}"]`);
  (
    box.querySelector('button.here') ??
    rowAt(board.quiz.files[0]?.choices.find((line) => line >= start))
  )?.toggleAttribute('data-start', true);
  if (document.querySelector('.board') === null) {
    queueMicrotask(() => {
      const row = rowAt(start);
      if (row && box.scrollTop === 0 && row.offsetTop > box.clientHeight / 3)
        box.scrollTop = row.offsetTop;
    });
  }
  return roving(box);
}

/** How often each step is in a list, by its label. */
export function tally(steps: readonly (Step | undefined)[]): (step: Step) => number {
  const counts = countsOf(steps.map(String));
  return (step) => counts.get(String(step)) ?? 0;
}

/** Scrolls the board, and not the page, once the redraw is done. */
export function keepInSight(selector: string): void {
  queueMicrotask(() => {
    const row = document.querySelector<HTMLElement>(`.board ${selector}`);
    const box = row?.closest('.board');
    if (!row || !box) return;
    const margin = Math.min(2 * row.offsetHeight, box.clientHeight / 3);
    const hidden =
      row.offsetTop < box.scrollTop + margin ||
      row.offsetTop + row.offsetHeight > box.scrollTop + box.clientHeight - margin;
    if (hidden) box.scrollTop = row.offsetTop - box.clientHeight / 2;
  });
}
