/** Lays a `Listing` over its file's text, for each rendering to draw. */
import { DIVERGENCE_GLYPH, PREDICTED_HOT_GLYPH, type Mark, type Prose } from './words';

/** A line of a source, by the path that the run uses. */
export interface Spot {
  file: string;
  line: number;
}

export interface LineNote {
  line: number;
  mark: Mark | null;
  /** One for each of the listing's columns. */
  cells: string[];
  /** Its share of the time. */
  heat: number | null;
  /** Its place among the predicted hot lines, from 1. */
  predictedHot: number | null;
}

export interface ListingColumn {
  title: string;
  /** For the terminal. */
  short?: string;
  /** A narrow terminal leaves it out, so that the code keeps its room. */
  optional?: boolean;
}

/** What to show beside one file's text. */
export interface Listing {
  file: string;
  columns: ListingColumn[];
  notes: LineNote[];
  /** Shown under its line. */
  callout: { line: number; title: string; prose: Prose } | null;
  /** Ascending ranges of lines, both ends included. The rest is folded. */
  shown: [from: number, to: number][];
}

/** A fold of fewer lines would save nothing. */
const LEAST_FOLDED = 3;

export type ListingRow =
  | { kind: 'line'; line: number; text: string; note: LineNote | undefined }
  | { kind: 'fold'; from: number; to: number };

/** Sorts and joins ranges of lines, for `Listing.shown`. */
export function shownRanges(
  ranges: readonly (readonly [number, number])[],
  lineCount: number,
): [number, number][] {
  const shown: [number, number][] = [];
  for (const range of ranges.toSorted((a, b) => a[0] - b[0])) {
    const [from, to] = [Math.max(range[0], 1), Math.min(range[1], lineCount)];
    const last = shown.at(-1);
    if (from > to) continue;
    if (last !== undefined && from - last[1] <= LEAST_FOLDED) last[1] = Math.max(last[1], to);
    else shown.push([from, to]);
  }
  return shown;
}

/** Every line of the file is in exactly one row. */
export function listingRows(listing: Listing, lines: readonly string[]): ListingRow[] {
  const notes = new Map(listing.notes.map((note) => [note.line, note]));
  const rows: ListingRow[] = [];
  let next = 1;
  for (const [from, to] of listing.shown) {
    if (from > next) rows.push({ kind: 'fold', from: next, to: from - 1 });
    for (let line = from; line <= to; line++) {
      rows.push({ kind: 'line', line, text: lines[line - 1] ?? '', note: notes.get(line) });
    }
    next = to + 1;
  }
  if (next <= lines.length) rows.push({ kind: 'fold', from: next, to: lines.length });
  return rows;
}

export const hasHeat = (listing: Listing): boolean =>
  listing.notes.some(({ heat, predictedHot }) => heat !== null || predictedHot !== null);

/** The marks that these listings use, each once. */
export function legendOf(listings: readonly Listing[]): Mark[] {
  const notes = listings.flatMap((listing) => listing.notes);
  const marks = new Map(notes.flatMap(({ mark }) => (mark ? [[mark.text, mark] as const] : [])));
  const order = ['good', 'warn', 'bad', 'neutral'];
  const legend = [...marks.values()].sort((a, b) => order.indexOf(a.tone) - order.indexOf(b.tone));
  if (listings.some(({ callout }) => callout !== null)) {
    legend.push({ glyph: DIVERGENCE_GLYPH, text: 'first divergence', tone: 'bad' });
  }
  if (notes.some(({ predictedHot }) => predictedHot !== null)) {
    legend.push({ glyph: PREDICTED_HOT_GLYPH, text: 'predicted hot, by rank', tone: 'neutral' });
  }
  return legend;
}
