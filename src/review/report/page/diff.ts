import { plural } from '../../../core/format';
import type { Both, Side } from '../../format';
import { classes, h, headedTable, spoken, tr, type Child } from '../../../document/page/dom';
import { Code } from '../../../document/page/highlight';
import type { DiffCell, FileView } from '../diff-view';

const SIDES = ['old', 'new'] as const;

function cells(cell: DiffCell | null, side: Side, code: Code): Child {
  if (cell === null) return h('td', { class: `absent ${side}`, colspan: 2 });
  const { line, changed, heat, unreached } = cell;
  const kind = classes(side, changed && 'changed');
  return [
    h(
      'td',
      { class: `number ${kind}` },
      line,
      h(
        'span',
        { class: 'sign' },
        changed && [side === 'old' ? '−' : '+', spoken(side === 'old' ? 'removed' : 'added')],
      ),
    ),
    h(
      'td',
      { class: `text ${kind}` },
      heat && h('span', { class: `chip hot level-${heat.level}` }, heat.text),
      unreached && h('span', { class: 'chip warn' }, 'not reached'),
      h('div', { class: 'wrapped', style: code.hanging(line) }, code.line(line)),
    ),
  ];
}

export function diffTable({ file, text, rows }: FileView, labels: Both<string>): HTMLElement {
  const code = { old: Code.of(file.old, text.old), new: Code.of(file.new, text.new) };
  const title = (side: Side): string =>
    file[side].endsWith(labels[side])
      ? file[side]
      : labels[side].endsWith(file[side])
        ? labels[side]
        : `${file[side]} (${labels[side]})`;
  const head = SIDES.map((side) => h('th', { scope: 'colgroup', colspan: 2 }, title(side)));
  const body = rows.map((row) =>
    typeof row === 'number'
      ? tr(h('td', { class: 'skipped', colspan: 4 }, `⋯ ${plural(row, 'line')}`))
      : tr(SIDES.map((side) => cells(row[side], side, code[side]))),
  );
  const table = headedTable({}, head, body);
  const widths = SIDES.map(() => [h('col', { class: 'numbers' }), h('col')]);
  table.prepend(h('colgroup', null, widths));
  return h('div', { class: 'diff framed' }, table);
}
