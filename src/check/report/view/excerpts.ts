/** What the renderings that cannot fold or scroll leave out. */
import { plural } from '../../../core/format';
import type { Comparison, Listing, Ranking } from './types';

const MOST_FILES = 8;

/** The listings worth printing, and a sentence on the rest. */
export function printedListings({ listings }: Comparison): {
  listings: Listing[];
  rest: string | null;
} {
  const printed = listings
    .filter(({ shown }) => shown.length > 0)
    .filter(({ callout }, index) => index < MOST_FILES || callout !== null);
  const rest = listings.slice(1).filter((listing) => !printed.includes(listing)).length;
  return {
    listings: printed,
    rest: rest === 0 ? null : `Not listed: ${plural(rest, 'more file')} that ran.`,
  };
}

/** A ranking of one function says nothing, unless it was predicted. */
export const printedRankings = ({ rankings }: Comparison): Ranking[] =>
  rankings.filter(
    ({ id, actual, predicted }) =>
      actual.length > (id.endsWith('Functions') && predicted === null ? 1 : 0),
  );

/** The first and last lines of a long text. */
export function headAndTail(text: string, most: number): string[] {
  const lines = text.replace(/\r\n/g, '\n').replace(/\n$/, '').split('\n');
  if (lines.length <= most + 1) return lines;
  const half = Math.floor(most / 2);
  return [
    ...lines.slice(0, half),
    `… ${plural(lines.length - 2 * half, 'more line')} …`,
    ...lines.slice(-half),
  ];
}
