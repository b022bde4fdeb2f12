/** The flame graph: each function is a bar as wide as its time, above those that it called. */
import { formatSeconds } from '../../../core/format';
import { classes, h, scroller, type Child } from '../../../document/page/dom';
import { recall, remember } from '../../../document/page/host';
import { reveal, spotLink } from '../../../document/page/source';
import { refill } from '../../../document/page/start';
import { formatShare, PREDICTED_HOT_GLYPH } from '../../../document/words';
import type { Flame, FlameFunction } from '../view/flame';
import './flame.css';

/** A bar that is narrower than this share of the graph appears only on zooming in. */
const NARROWEST = 0.003;
const percent = (share: number): string => `${share * 100}%`;

/** A bar on show. `left` and `width` are shares of the graph. */
interface Placed {
  bar: number;
  row: number;
  left: number;
  width: number;
}

/** The zoomed bar and those above it fill the width. */
function layOut({ bars }: Flame, zoomed: number): Placed[] {
  const above: number[] = [];
  for (let bar: number | null = zoomed; bar !== null; bar = bars[bar]!.parent) above.unshift(bar);
  const placed = new Map(above.map((bar, row) => [bar, { bar, row, left: 0, width: 1 }]));
  const filled = new Map([[zoomed, 0]]);
  bars.forEach(({ parent, seconds }, bar) => {
    const left = filled.get(parent ?? -1);
    const width = seconds / bars[zoomed]!.seconds;
    if (left === undefined || !(width >= NARROWEST)) return;
    filled.set(parent!, left + width).set(bar, left);
    placed.set(bar, { bar, row: placed.get(parent!)!.row + 1, left, width });
  });
  return [...placed.values()];
}

/** The bar that an arrow key leads to. */
function neighbour({ bars }: Flame, placed: Placed[], from: Placed, key: string) {
  const row = placed.filter((each) => each.row === from.row);
  const moves: Record<string, Placed | undefined> = {
    ArrowUp: placed.find(({ bar }) => bar === bars[from.bar]!.parent) ?? from,
    ArrowDown: placed.find(({ bar }) => bars[bar]!.parent === from.bar) ?? from,
    ArrowLeft: row[row.indexOf(from) - 1] ?? from,
    ArrowRight: row[row.indexOf(from) + 1] ?? from,
  };
  return moves[key];
}

/** A library's long path is cut to its last folder. */
function whereIs({ kind, file, line }: FlameFunction): string {
  const name = kind === 'library' ? file.split(/[\\/]/).slice(-2).join('/') : file;
  return name && line > 0 ? `${name}:${line}` : name;
}

function legend({ functions }: Flame): HTMLElement {
  const entry = (names: string, text: string): HTMLElement =>
    h('li', null, h('span', { class: `flame-swatch ${names}` }), text);
  return h(
    'ul',
    { class: 'legend' },
    entry('project', 'Your function: the more time of its own, the stronger'),
    functions.some(({ kind }) => kind === 'library') && entry('library', 'Library'),
    functions.some(({ predicted }) => predicted !== null) &&
      h('li', { class: 'predicted' }, `${PREDICTED_HOT_GLYPH}1 Predicted hot function, by rank`),
    h('li', null, 'A function that calls itself is one bar.'),
    h('li', null, 'Click or Enter zooms. With Ctrl or ⌘, it goes to the source. Escape zooms out.'),
  );
}

export function flameGraph(flame: Flame): Child {
  const { key, bars, functions } = flame;
  const functionOf = (bar: number): FlameFunction => functions[bars[bar]!.function]!;
  const amountOf = (bar: number): string => {
    const { seconds } = bars[bar]!;
    return `${formatSeconds(seconds)}, ${formatShare(seconds / bars[0]!.seconds)} of the call`;
  };
  const factsOf = (bar: number): string[] => {
    const { kind, heat, predicted } = functionOf(bar);
    return [
      amountOf(bar),
      kind === 'project' ? `own time, from all callers: ${formatShare(heat)}` : '',
      predicted === null ? '' : `predicted hot function number ${predicted}`,
    ].filter(Boolean);
  };

  const [graph, detail] = [h('div', { class: 'flame' }), h('p', { class: 'flame-detail' })];
  const remembered = recall(key, 0);
  let zoomed = remembered in bars ? remembered : 0;
  let chosen = zoomed;
  let placed: Placed[] = [];
  const buttons = new Map<number, HTMLElement>();

  const describe = (bar: number): void => {
    const shown = functionOf(bar);
    const where = spotLink(`${key} source`, shown.linked ? shown : null, whereIs(shown));
    refill(detail, [
      h('span', null, h('strong', { class: 'mono' }, shown.name), ' ', where),
      h('span', { class: 'muted' }, factsOf(bar).join(' · ')),
    ]);
  };
  const choose = (bar: number): void => {
    chosen = bar;
    for (const [each, button] of buttons) button.tabIndex = each === bar ? 0 : -1;
    describe(bar);
  };
  const zoomTo = (bar: number): void => {
    remember(key, (zoomed = bar));
    draw();
    buttons.get(bar)!.focus({ preventScroll: true });
  };
  const press = (bar: number, { ctrlKey, metaKey }: MouseEvent | KeyboardEvent): void => {
    if (!ctrlKey && !metaKey) zoomTo(bar);
    else if (functionOf(bar).linked) reveal(functionOf(bar));
  };

  function barButton(at: Placed): HTMLElement {
    const { bar, row, left, width } = at;
    const shown = functionOf(bar);
    const { name, kind, heat, predicted } = shown;
    const mark = predicted === null ? '' : `${PREDICTED_HOT_GLYPH}${predicted} `;
    const label = [mark + name, whereIs(shown), ...factsOf(bar)].filter(Boolean);
    const keydown = (event: KeyboardEvent): void => {
      const next = neighbour(flame, placed, at, event.key);
      if (next) buttons.get(next.bar)!.focus();
      else if (event.key === 'Enter') press(bar, event);
      else if (event.key === 'Escape' && zoomed !== 0) zoomTo(0);
      else return;
      event.preventDefault();
    };
    const button = h(
      'button',
      {
        key: `${key} ${bar}`,
        class: classes(kind, predicted !== null && 'guessed', bar < zoomed && 'above'),
        'aria-label': label.join(', '),
        title: label.join('\n'),
        style: {
          left: percent(left),
          width: percent(width),
          '--row': String(row),
          '--strength': String(Math.sqrt(heat)),
        },
        on: {
          click: (event) => press(bar, event),
          focus: () => choose(bar),
          mouseenter: () => describe(bar),
          keydown,
        },
      },
      h('span', null, h('b', null, mark), name),
    );
    buttons.set(bar, button);
    return button;
  }

  const rowsOf = (all: Placed[]): number => Math.max(...all.map(({ row }) => row)) + 1;
  // Zooming in never makes it shorter, which would move the page under the pointer.
  const leastRows = rowsOf(layOut(flame, 0));
  function draw(): void {
    placed = layOut(flame, zoomed);
    buttons.clear();
    graph.style.setProperty('--rows', String(Math.max(leastRows, rowsOf(placed))));
    graph.replaceChildren(...placed.map(barButton));
    choose(zoomed);
  }

  draw();
  graph.addEventListener('mouseleave', () => describe(chosen));
  const box = scroller(`${key} box`, 'Flame graph', graph);
  // Its bars take the focus, and scroll it.
  box.tabIndex = -1;
  return h('div', null, box, detail, legend(flame));
}
