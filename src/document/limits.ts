/** How much of a long list or text is shown. */
import { formatCount, plural, splitLines } from '../core/format';
import type { Listing } from './listing';

export const LIMITS = {
  listItems: 20,
  /** Of a value in a sentence or a cell. */
  valueChars: 500,
  /** Of a block of text in Markdown: a comment on a pull request holds 65,536 characters. */
  textChars: 12_000,
  outputLines: { terminal: 20, markdown: 60 },
  /** Of annotated files, where they cannot be folded. */
  files: 8,
};

/** The items to show, and the rest with a phrase for them. */
export function capped<Item>(items: readonly Item[]): {
  shown: Item[];
  rest: Item[];
  more: string | null;
} {
  const rest = items.slice(LIMITS.listItems);
  const more = rest.length > 0 ? `and ${formatCount(rest.length)} more` : null;
  return { shown: items.slice(0, LIMITS.listItems), rest, more };
}

/** Both ends of a long text. */
export function shortened(text: string, most: number): string {
  return text.length <= most
    ? text
    : `${text.slice(0, most / 2)} … (cut here) … ${text.slice(-most / 2)}`;
}

/** The first and last lines of a long text. */
export function headAndTail(text: string, most: number): string[] {
  const lines = splitLines(text.replaceAll('\r\n', '\n'));
  if (lines.length <= most + 1) return lines;
  const half = Math.floor(most / 2);
  return [
    ...lines.slice(0, half),
    `… ${plural(lines.length - 2 * half, 'more line')} …`,
    ...lines.slice(-half),
  ];
}

/** The listings worth printing, and a sentence on the rest. */
export function printedListings(all: readonly Listing[]): {
  listings: Listing[];
  rest: string | null;
} {
  const listings = all
    .filter(({ shown }) => shown.length > 0)
    .filter(({ callout }, index) => index < LIMITS.files || callout !== null);
  const rest = all.slice(1).filter((listing) => !listings.includes(listing)).length;
  return {
    listings,
    rest: rest === 0 ? null : `Not listed: ${plural(rest, 'more file')} that ran.`,
  };
}
