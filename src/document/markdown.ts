/** Draws a document as GitHub-flavoured Markdown. */
import { blocksFor, columnsOf, joined, spansOf } from './blocks';
import type { Block, Doc, Inline, Table } from './blocks';
import { capped, headAndTail, LIMITS, printedListings, shortened } from './limits';
import type { Listing } from './listing';
import { codeBlock, details, escapeMarkdown, inlineMarkdown } from './markdown-text';
import { markdownBlocks, markdownTable } from './markdown-text';
import { legendLines, listingLines } from './terminal-listing';
import { line, toText } from './terminal-text';
import { DIVERGENCE_GLYPH, NOTICE_GLYPHS } from './words';

const LISTING_WIDTH = 140;

const heading = (level: number, title: Inline): string =>
  `${'#'.repeat(Math.min(level, 6))} ${inlineMarkdown(title, { emphasis: false })}`;

/** A column with nothing in it is left out. */
function table(block: Table): string {
  const rows = block.rows.map((row) => row.map((cell) => inlineMarkdown(cell)));
  const kept = [...columnsOf(block).entries()].filter(([at]) => rows.some((row) => row[at]));
  return markdownTable(
    kept.map(([, { title }]) => escapeMarkdown(title)),
    rows.map((row) => kept.map(([at]) => row[at] ?? '')),
    kept.flatMap(([, { right }], at) => (right ? at : [])),
  );
}

/** A callout's sentences go above the code, where they can wrap. */
function source(all: readonly Listing[], { sources }: Doc): string {
  const { listings, rest } = printedListings(all);
  if (listings.length === 0) return '';
  const lines = listings.flatMap(({ callout, ...listing }) => [
    ...listingLines(
      { ...listing, callout: callout && { ...callout, prose: [] } },
      sources,
      LISTING_WIDTH,
    ),
    [],
  ]);
  return markdownBlocks(
    ...listings.map(
      ({ callout }) =>
        callout &&
        inlineMarkdown([
          { text: `${DIVERGENCE_GLYPH} ${callout.title}.`, style: 'bold' },
          ' ',
          callout.prose,
        ]),
    ),
    codeBlock(toText([...lines, ...legendLines(listings, 100)], false).trimEnd()),
    rest,
  );
}

function draw(doc: Doc, blocks: readonly Block[], level: number): string {
  const titled = (title: Inline, inner: readonly Block[]): string =>
    markdownBlocks(title ? heading(level, title) : null, draw(doc, inner, level + 1));
  const drawBlock = (block: Block): string => {
    switch (block.kind) {
      case 'section':
        return titled(block.title, block.blocks);
      case 'details':
        return details(block.title, draw(doc, block.blocks, level), block.open);
      case 'cards':
        return markdownBlocks(...block.cards.map((card) => titled(card.title, card.blocks)));
      case 'tabs':
        return markdownBlocks(
          block.tabs.length > 1 &&
            markdownTable(
              [escapeMarkdown(block.title), 'Summary'],
              block.tabs.map(({ label, summary }) => [label, summary].map(escapeMarkdown)),
            ),
          ...block.tabs.map(({ label, summary, blocks: inner }) =>
            titled(label, [{ kind: 'prose', text: { text: summary, style: 'bold' } }, ...inner]),
          ),
        );
      case 'prose':
        return inlineMarkdown(block.text);
      case 'notice': {
        const { tone, text, label } = block;
        return `> ${inlineMarkdown([label ? `${label}:` : NOTICE_GLYPHS[tone], ' ', text])}`;
      }
      case 'list': {
        const { shown, more } = capped(block.items);
        return [...shown, ...(more ? [more] : [])]
          .map((item) => `- ${inlineMarkdown(item)}`)
          .join('\n');
      }
      case 'table':
        return table(block);
      case 'code':
        return codeBlock(shortened(block.text, LIMITS.textChars), block.syntax?.language);
      case 'output': {
        const lines = headAndTail(block.text, LIMITS.outputLines.markdown);
        return codeBlock(shortened(lines.join('\n'), LIMITS.textChars));
      }
      case 'aligned': {
        const lines = block.lines.map((each) => line(...spansOf(each).map(({ text }) => text)));
        return codeBlock(toText(lines, false));
      }
      case 'source':
        return source(block.listings, doc);
      case 'only':
      case 'widget':
        return '';
    }
  };
  return markdownBlocks(...blocks.map(drawBlock));
}

/** A document with a headline starts with that, at a size that suits a comment on a pull request. */
export function renderMarkdown(doc: Doc): string {
  const { title, facts, headline } = doc;
  const level = headline ? 2 : 1;
  return `${markdownBlocks(
    heading(level, headline ? [headline.mark, `: ${headline.text}`] : title),
    inlineMarkdown(joined([headline && title, ...facts], ' · ')),
    draw(doc, blocksFor('markdown', doc.blocks), level + 1),
  )}\n`;
}
