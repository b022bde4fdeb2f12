/** The annotated source: a `Listing` as a table, whose folds open. */
import { plural } from '../../core/format';
import { hasHeat, legendOf, listingRows, shownRanges } from '../listing';
import type { LineNote, Listing, Spot } from '../listing';
import { DIVERGENCE_GLYPH, formatShare, PREDICTED_HOT_GLYPH } from '../words';
import {
  classes,
  foldRow,
  glyph,
  h,
  headedTable,
  meter,
  prose,
  roving,
  spoken,
  type Child,
} from './dom';
import type { Code } from './highlight';
import { inEditor, post, recall, remember } from './host';
import { byKey, disclosure, refill } from './start';
import './source.css';

/** A larger fold opens a piece at a time, so that the page stays quick. */
const OPENED_AT_ONCE = 300;

const lineKey = (file: string, line: number): string => `line ${file}:${line}`;
const openers = new Map<string, (from: number, to: number, focus: number) => void>();

/** Goes to a line: in the editor if there is one, else in this page's listing. */
export function reveal({ file, line }: Spot): void {
  if (inEditor) return post({ type: 'reveal', file, line });
  const details = byKey(`file ${file}`)?.closest('details');
  if (details && !details.open) {
    details.open = true;
    details.dispatchEvent(new Event('toggle'));
  }
  openers.get(file)?.(line - 2, line + 2, line);
  byKey(lineKey(file, line))?.scrollIntoView({ block: 'center' });
}

export function spotLink(key: string, spot: Spot | null, ...label: Child[]): HTMLElement {
  if (spot === null) return h('span', null, label);
  const title = `Go to ${spot.file}, line ${spot.line}`;
  return h('button', { key, class: 'link', title, on: { click: () => reveal(spot) } }, label);
}

function heatCell(note: LineNote | undefined): HTMLElement {
  const rank = note?.predictedHot;
  return h(
    'td',
    { class: 'heat' },
    note?.heat != null && [h('span', { class: 'share' }, formatShare(note.heat)), meter(note.heat)],
    rank &&
      h(
        'span',
        { class: 'predicted', title: `Predicted hot line number ${rank}` },
        spoken('predicted hot '),
        `${PREDICTED_HOT_GLYPH}${rank}`,
      ),
  );
}

function listingTable(listing: Listing, code: Code): HTMLElement {
  const { file, columns, callout } = listing;
  const heat = hasHeat(listing);
  const span = 3 + columns.length + Number(heat);
  const box = h('div', { class: 'listing framed' });

  const lineRow = (line: number, note: LineNote | undefined): Child => {
    const key = lineKey(file, line);
    const called = callout?.line === line;
    const go = { click: () => reveal({ file, line }) };
    return [
      h(
        'tr',
        { class: classes(note?.mark?.tone, called && 'called') },
        h(
          'td',
          { class: 'mark', title: note?.mark?.text },
          note?.mark && [glyph(note.mark), spoken(note.mark.text)],
        ),
        h(
          'th',
          { class: 'number', scope: 'row' },
          inEditor
            ? h(
                'button',
                { key, class: 'link', title: `Go to line ${line}`, 'data-start': called, on: go },
                line,
              )
            : h('span', { key, tabindex: -1 }, line),
        ),
        h(
          'td',
          { class: 'code wrapped' },
          h('div', { style: code.hanging(line) }, code.line(line)),
        ),
        columns.map(({ title }, index) =>
          h('td', { class: 'count', 'data-column': title }, note?.cells[index]),
        ),
        heat && heatCell(note),
      ),
      called &&
        h(
          'tr',
          { class: 'callout' },
          h('td', { colspan: 2 }),
          h(
            'td',
            { colspan: span - 2 },
            h('strong', { class: 'bad' }, `${DIVERGENCE_GLYPH} ${callout.title}`),
            callout.prose.length > 0 && ['. ', prose(callout.prose)],
          ),
        ),
    ];
  };

  const fold = (from: number, to: number): HTMLElement => {
    // A fold at the top opens upwards, from the code that is in sight.
    const [first, last] =
      from === 1 && to < code.lines.length
        ? [Math.max(1, to - OPENED_AT_ONCE + 1), to]
        : [from, Math.min(to, from + OPENED_AT_ONCE - 1)];
    const on = { click: () => open(first, last, first) };
    const label = plural(to - from + 1, 'more line');
    const spokenLabel = `Show ${label}, from line ${from}`;
    return foldRow(span, { key: `fold ${file}:${from}`, 'aria-label': spokenLabel, on }, label);
  };

  const draw = (): void => {
    const shown = shownRanges(
      [...listing.shown, ...recall<[number, number][]>(`lines ${file}`, [])],
      code.lines.length,
    );
    const rows = listingRows({ ...listing, shown }, code.lines);
    const head = [
      h('th', { scope: 'col' }, spoken('Verdict')),
      h('th', { scope: 'col' }, spoken('Line')),
      h('th', { scope: 'col', class: 'file' }, file),
      columns.map(({ title }) =>
        h('th', { scope: 'col', class: 'count', 'data-column': title }, title),
      ),
      heat && h('th', { scope: 'col', class: 'heat' }, 'Time'),
    ];
    const body = rows.map((row) =>
      row.kind === 'fold' ? fold(row.from, row.to) : lineRow(row.line, row.note),
    );
    refill(box, roving(headedTable({ 'aria-label': file }, head, body)));
  };
  const open = (from: number, to: number, focus: number): void => {
    remember(`lines ${file}`, [...recall<unknown[]>(`lines ${file}`, []), [from, to]]);
    draw();
    byKey(lineKey(file, focus), box)?.focus({ preventScroll: true });
  };
  openers.set(file, open);
  draw();
  return box;
}

function legend(listings: readonly Listing[]): Child {
  const entries = legendOf(listings).map((mark) => h('li', null, glyph(mark), ' ', mark.text));
  return (
    entries.length > 0 && h('ul', { class: 'legend', 'aria-label': 'What the marks mean' }, entries)
  );
}

/** The listings with something to show, their legend, and the other files folded away. */
export function annotatedSource(
  listings: readonly Listing[],
  codeOf: (file: string) => Code,
): Child {
  const open = listings.filter(({ shown }, index) => shown.length > 0 || index === 0);
  const draw = (listing: Listing): HTMLElement => listingTable(listing, codeOf(listing.file));
  const whereItRan = (listing: Listing): Listing => ({
    ...listing,
    shown: shownRanges(
      listing.notes.map(({ line }) => [line - 1, line + 1]),
      codeOf(listing.file).lines.length,
    ),
  });
  return [
    open.map(draw),
    legend(open),
    listings
      .filter((listing) => !open.includes(listing))
      .map((listing) =>
        disclosure(
          `file ${listing.file}`,
          [
            h('code', null, listing.file),
            h('span', { class: 'muted' }, ` ${plural(listing.notes.length, 'line')} ran`),
          ],
          () => draw(whereItRan(listing)),
        ),
      ),
  ];
}
