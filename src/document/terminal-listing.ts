import { plural, splitLines } from '../core/format';
import type { Doc } from './blocks';
import type { LineNote, Listing } from './listing';
import { DIVERGENCE_GLYPH, formatShare, PREDICTED_HOT_GLYPH } from './words';
import { hasHeat, legendOf, listingRows } from './listing';
import { table } from './terminal-table';
import {
  bar,
  clip,
  line,
  pad,
  paint,
  paintMark,
  paintProse,
  widthOf,
  wrap,
  type Styled,
} from './terminal-text';

/** From this width on, a listing has its optional columns. */
const WIDE = 110;

function heatCell(note: LineNote | undefined): Styled {
  const heat = note?.heat == null || note.heat < 0.005 ? null : note.heat;
  return line(
    pad(paint(heat === null ? '' : formatShare(heat)), 4, 'right'),
    ' ',
    pad(paint(bar(heat ?? 0, 4), 'heat'), 4),
    paint(note?.predictedHot ? `${PREDICTED_HOT_GLYPH}${note.predictedHot}` : '', 'predicted'),
  );
}

/** A file's shown lines, each with its verdict, counts and heat. */
export function listingLines(listing: Listing, sources: Doc['sources'], width: number): Styled[] {
  const text = sources?.find(({ file }) => file === listing.file)?.text ?? '';
  const rows = listingRows(listing, splitLines(text));
  const code = rows.filter((row) => row.kind === 'line');
  const columns = [...listing.columns.entries()].filter(
    ([, { optional }]) => !optional || width >= WIDE,
  );
  const heat = hasHeat(listing);
  const gutterCells = code.map(({ line: number, note }) => [
    line(
      paint(note?.mark?.glyph ?? '', note?.mark?.tone),
      paint(
        listing.callout?.line === number ? `${note?.mark ? '' : ' '}${DIVERGENCE_GLYPH}` : '',
        'bad',
      ),
    ),
    ...columns.map(([index]) => {
      const tone = note?.mark?.tone;
      return paint(note?.cells[index] ?? '', tone === 'good' ? 'plain' : tone);
    }),
    heat ? heatCell(note) : [],
    paint(String(number), 'dim'),
  ]);
  const [head = [], ...gutters] = table(gutterCells, {
    width: Infinity,
    header: ['', ...columns.map(([, { title, short }]) => short ?? title), heat ? 'Time' : '', ''],
    right: [...columns.map((_, index) => index + 1), columns.length + 2],
  });
  const blank = ' '.repeat(widthOf(head));
  const rule = paint(' │ ', 'dim');
  const lines = [clip(line(head, '   ', paint(listing.file, 'bold')), width)];
  let drawn = 0;
  for (const [index, row] of rows.entries()) {
    if (row.kind === 'fold') {
      if (index === 0 || index === rows.length - 1) continue;
      lines.push(line(blank, paint(` ┆ ${plural(row.to - row.from + 1, 'line')}`, 'dim')));
      continue;
    }
    lines.push(clip(line(gutters[drawn++]!, rule, row.text), width));
    if (listing.callout?.line === row.line) {
      const lead = line(width - blank.length < 44 ? '' : blank, paint(' ┃ ', 'bad'));
      lines.push(
        ...wrap(paint(`${DIVERGENCE_GLYPH} ${listing.callout.title}`, 'bad'), width, lead),
        ...(listing.callout.prose.length > 0
          ? wrap(paintProse(listing.callout.prose), width, lead)
          : []),
      );
    }
  }
  return lines;
}

/** What the marks in these listings mean. An entry is never split over two lines. */
export function legendLines(listings: readonly Listing[], width: number): Styled[] {
  const lines: Styled[] = [];
  for (const mark of legendOf(listings)) {
    const entry = line(paintMark({ ...mark, text: '' }), paint(mark.text, 'dim'));
    const last = lines.at(-1);
    if (last === undefined || widthOf(last) + 3 + widthOf(entry) > width) lines.push(entry);
    else lines[lines.length - 1] = line(last, '   ', entry);
  }
  return lines;
}
