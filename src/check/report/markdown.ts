import { abbreviate } from '../../core/format';
import type { Run } from '../../core/run';
import {
  codeBlock,
  codeSpan,
  details,
  escapeMarkdown,
  markdownBlocks,
  markdownTable,
  markMarkdown,
  proseMarkdown,
} from '../../document/markdown-text';
import { legendLines, listingLines } from '../../document/terminal-listing';
import { toText } from '../../document/terminal-text';
import {
  reportView,
  type Comparison,
  type ModelView,
  type RankedItem,
  type Ranking,
  type Reading,
  type ReportView,
} from './view';
import { aroundDivergence } from './view/step-pairs';
import { headAndTail, printedListings, printedRankings } from './view/excerpts';
import { DIVERGENCE_GLYPH, formatShare, realPlace } from '../../document/words';

const LISTING_WIDTH = 140;
const VALUE_CHARS = 500;
/** A comment on a pull request holds 65,536 characters. The HTML report has the texts whole. */
const TEXT_CHARS = 12_000;
const OUTPUT_LINES = 60;

const bullets = (items: readonly string[]): string =>
  items.map((item) => `- ${escapeMarkdown(item)}`).join('\n');

function shortened(text: string, most: number): string {
  return text.length <= most
    ? text
    : `${text.slice(0, most / 2)} … (cut here) … ${text.slice(-most / 2)}`;
}

function readingCell({ text, code, detail }: Reading): string {
  const value = code ? codeSpan(shortened(text, VALUE_CHARS)) : escapeMarkdown(text);
  return detail === null ? value : `${value} (${escapeMarkdown(detail)})`;
}

function figures({ figures }: Comparison): string {
  if (!figures.some(({ verdict }) => verdict)) {
    return markdownTable(
      ['Figure', 'Actual'],
      figures.map(({ label, actual }) => [label, readingCell(actual)]),
    );
  }
  return markdownTable(
    ['Figure', 'Predicted', 'Actual', 'Verdict'],
    figures.map(({ label, predicted, actual, verdict }) => [
      label,
      predicted ? readingCell(predicted) : '',
      readingCell(actual),
      verdict ? markMarkdown(verdict) : '',
    ]),
  );
}

function divergence({ divergence, steps }: Comparison): string | null {
  if (divergence === null) return null;
  const pairs = aroundDivergence(steps, 4, 6)?.pairs ?? [];
  const words = {
    agrees: '✓',
    differs: '✗',
    forgiven: 'forgiven',
    unjudged: 'not answered',
    'not-judged': 'not judged',
  };
  return markdownBlocks(
    `**${DIVERGENCE_GLYPH} ${escapeMarkdown(divergence.title)}.** ${proseMarkdown(divergence.prose)}`,
    divergence.rightByWrongPath && 'The result is right, but by a wrong path.',
    pairs.length > 0 &&
      markdownTable(
        ['Step', 'Predicted', 'Actual', 'Verdict'],
        pairs.map(({ predicted, actual, verdict }) => [
          String(actual?.actual ?? ''),
          codeSpan(predicted?.label ?? ''),
          codeSpan(actual?.label ?? ''),
          words[verdict],
        ]),
        [0],
      ),
  );
}

function source(view: ReportView, comparison: Comparison): string | null {
  const { listings, rest } = printedListings(comparison);
  if (listings.length === 0) return null;
  const plain = listings.map((listing) => ({
    ...listing,
    callout: listing.callout && { ...listing.callout, prose: [] },
  }));
  const lines = plain.flatMap((listing) => [
    ...listingLines(listing, view.sources, LISTING_WIDTH),
    [],
  ]);
  const text = toText([...lines, ...legendLines(listings, 100)], false);
  return markdownBlocks(codeBlock(text.trimEnd()), rest);
}

function ranking({ title, actual, predicted, verdict }: Ranking): string {
  const name = (item: RankedItem): string =>
    `${escapeMarkdown(item.label)} ${codeSpan(item.code ?? '')}`.trim();
  const rows = Array.from(
    { length: Math.max(actual.length, predicted?.length ?? 0) },
    (_, index) => {
      const [real, guess] = [actual[index], predicted?.[index]];

      return [
        String(index + 1),
        ...(predicted
          ? [guess ? `${escapeMarkdown(guess.label)} (${realPlace(guess.rank)})` : '']
          : []),
        real ? name(real) : '',
        real ? escapeMarkdown(formatShare(real.share ?? 0)) : '',
        real?.amount ?? '',
      ];
    },
  );
  const titles = ['Rank', ...(predicted ? ['Predicted'] : []), 'Actual', 'Share', 'Amount'];
  return markdownBlocks(
    `**${title}**${verdict ? `: ${markMarkdown(verdict)}` : ''}`,
    markdownTable(titles, rows, [0, titles.length - 2, titles.length - 1]),
  );
}

function threads({ threads }: Comparison): string | null {
  if (threads === null) return null;
  return markdownBlocks(
    `**Other threads**${threads.verdict ? `: ${markMarkdown(threads.verdict)}` : ''}`,
    bullets([
      ...(threads.predicted ?? []).map((steps) => `Predicted: ${steps}`),
      ...threads.actual.map((steps) => `Actual: ${steps}`),
    ]),
  );
}

function exchange({ prompt, reasoning, reply }: ModelView): string {
  const texts = { Prompt: prompt, Reasoning: reasoning, 'Raw reply': reply };
  return markdownBlocks(
    ...Object.entries(texts).map(
      ([title, text]) => text && details(title, codeBlock(shortened(text, TEXT_CHARS))),
    ),
  );
}

function section(view: ReportView, comparison: Comparison): string {
  const { model, summary, unjudged, advice, forgiven } = comparison;
  return markdownBlocks(
    model && `## ${escapeMarkdown(model.label)}`,
    `**${escapeMarkdown(summary)}**`,
    model?.error && `> ✗ ${escapeMarkdown(model.error)}`,
    model && bullets(model.warnings),
    figures(comparison),
    ...unjudged.map(escapeMarkdown),
    advice && escapeMarkdown(advice),
    divergence(comparison),
    source(view, comparison),
    bullets(forgiven.map(({ text, steps }) => `Forgiven: ${text} (${steps}).`)),
    ...printedRankings(comparison).map(ranking),
    threads(comparison),
    model && exchange(model),
  );
}

/** The report as GitHub-flavoured Markdown. */
export function renderMarkdown(run: Run): string {
  const view = reportView(run);
  const streams = (['stdout', 'stderr'] as const).map((stream) => {
    const text = view.output?.[stream];
    const shown = text && shortened(headAndTail(text, OUTPUT_LINES).join('\n'), TEXT_CHARS);
    return (
      shown && `## Output on ${stream}${view.output?.cut ? ' (cut)' : ''}\n\n${codeBlock(shown)}`
    );
  });
  return `${markdownBlocks(
    `# ${codeSpan(abbreviate(view.title, VALUE_CHARS))}`,
    [codeSpan(view.file), ...view.facts.map(escapeMarkdown)].join(' · '),
    view.setup && details('Set-up', codeBlock(shortened(view.setup, TEXT_CHARS), view.language)),
    view.question && escapeMarkdown(view.question),
    bullets(view.notes.map((note) => `Note: ${note}`)),
    view.comparisons.length > 1 &&
      markdownTable(
        ['Prediction', 'Summary'],
        view.comparisons.map(({ model, summary }) => [
          escapeMarkdown(model?.label ?? ''),
          escapeMarkdown(summary),
        ]),
      ),
    ...view.comparisons.map((comparison) => section(view, comparison)),
    ...streams,
  )}\n`;
}
