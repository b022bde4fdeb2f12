/** Draws a document for a terminal. */
import { blocksFor, columnsOf, isMark, joined, spansOf } from './blocks';
import type { Block, Doc, Inline, Table } from './blocks';
import { capped, headAndTail, LIMITS, printedListings, shortened } from './limits';
import { legendLines, listingLines } from './terminal-listing';
import { table } from './terminal-table';
import { bar, clip, heading, line, pad, paint, paintMark, toText } from './terminal-text';
import { widthOf, wrap, type Style, type Styled, type TerminalOptions } from './terminal-text';
import { NOTICE_GLYPHS } from './words';

const [NARROWEST, WIDEST] = [40, 160];
/** Below this, bars give their room to the text. */
const BARS_FROM = 70;
const INDENT = paint('  ');

/** A blank line parts one paragraph from the next. */
const parted = (paragraphs: readonly Styled[][]): Styled[] =>
  paragraphs
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index === 0 ? lines : [[], ...lines]));

const isText = ({ kind }: Block): boolean => kind === 'prose' || kind === 'notice';

/** Sentences run on with no blank line, as does whatever a sentence introduces. */
const runsOn = (before: Block, block: Block): boolean =>
  isText(before) && (isText(block) || block.kind === 'list' || block.kind === 'code');

class Terminal {
  constructor(
    private readonly doc: Doc,
    private readonly width: number,
  ) {}

  /** In a sentence, code keeps its backticks, so that it stands out with no colour too. */
  private inline(inline: Inline, base: Style = 'plain', tick = ''): Styled {
    return spansOf(inline).flatMap((span) => {
      if (isMark(span)) return paintMark(span);
      const { text, code, style, share, columns = 0 } = span;
      if (share !== undefined) return paint(this.width < BARS_FROM ? '' : bar(share, 8), 'heat');
      if (!code) return paint(text.padStart(columns), style ?? base);
      const colour = style ?? (base === 'plain' ? 'code' : base);
      return paint(`${tick}${shortened(text, LIMITS.valueChars)}${tick}`, colour);
    });
  }

  private table(block: Table): Styled[] {
    const { width } = this;
    const { rows, fit = 'clip' } = block;
    const columns = columnsOf(block);
    if (fit === 'stack') {
      const names = columns.slice(1).map(({ title }) => paint(title.toLowerCase(), 'dim'));
      const size = Math.max(...names.map(widthOf)) + 2;
      return rows.flatMap(([head, ...cells]) => [
        clip(this.inline(head, 'bold'), width),
        ...cells.flatMap((cell, at) => {
          const [lead, blank] = [names[at]!, []].map((name) => line(INDENT, pad(name, size)));
          return cell ? wrap(this.inline(cell), width, lead, blank) : [];
        }),
      ]);
    }
    const header = columns.map(({ title, quiet }) => (quiet ? '' : title));
    return table(
      rows.map((row) => row.map((cell) => this.inline(cell))),
      {
        width,
        header: header.some(Boolean) ? header : undefined,
        right: columns.flatMap(({ right }, at) => (right ? at : [])),
        overflow: fit,
      },
    );
  }

  private titled(title: Inline, blocks: readonly Block[]): Styled[] {
    const head = title ? wrap(this.inline(title, 'bold'), this.width) : [];
    return [...head, ...this.blocks(blocks, true)];
  }

  private block(block: Block, noRule: boolean): Styled[] {
    const { width } = this;
    switch (block.kind) {
      case 'section':
        if (block.quiet || noRule) return this.titled(!block.quiet && block.title, block.blocks);
        return [
          heading(this.inline(block.title, 'bold'), width),
          ...this.blocks(block.blocks, true),
        ];
      case 'details':
        return this.titled(block.title, block.blocks);
      case 'cards':
        return parted(
          block.cards.map(({ title, blocks }) => this.titled(title && [title, ':'], blocks)),
        );
      case 'tabs':
        return parted(
          block.tabs.map(({ label, summary, blocks }) => [
            heading(paint(label, 'bold'), width),
            ...this.blocks(blocks, true, wrap(paint(summary, 'bold'), width)),
          ]),
        );
      case 'prose':
        return wrap(this.inline(block.text, 'plain', '`'), width);
      case 'notice': {
        const { tone, text, label } = block;
        const lead = paint(label ? `${label}: ` : `${NOTICE_GLYPHS[tone]} `, tone);
        return text
          .split('\n')
          .flatMap((part, index) => wrap(paint(part), width, index === 0 ? lead : INDENT, INDENT));
      }
      case 'list': {
        const { shown, more } = capped(block.items);
        return [...shown.map((item) => this.inline(item)), paint(more ?? '', 'dim')]
          .filter((item) => item.length > 0)
          .flatMap((item) => wrap(item, width, INDENT, line(INDENT, INDENT)));
      }
      case 'table':
        return this.table(block);
      case 'code':
        return block.text
          .trimEnd()
          .split('\n')
          .map((text) => line('    ', paint(text, 'code')));
      case 'output':
        return headAndTail(block.text, LIMITS.outputLines.terminal).map((text) =>
          clip(line(paint('│ ', 'dim'), text), width),
        );
      case 'aligned':
        return block.lines.map((each) => clip(this.inline(each), width));
      case 'source': {
        const { listings, rest } = printedListings(block.listings);
        return parted([
          ...listings.map((listing) => listingLines(listing, this.doc.sources, width)),
          [...legendLines(listings, width), ...(rest ? [paint(rest, 'dim')] : [])],
        ]);
      }
      case 'only':
      case 'widget':
        return [];
    }
  }

  private blocks(blocks: readonly Block[], noRule: boolean, head: Styled[] = []): Styled[] {
    const paragraphs = [head];
    for (const [index, block] of blocks.entries()) {
      const before = blocks[index - 1];
      if (before ? !runsOn(before, block) : !isText(block)) paragraphs.push([]);
      paragraphs.at(-1)!.push(...this.block(block, noRule));
    }
    return parted(paragraphs);
  }

  /** Several tabs are summed up at the very end, which is what stays on the screen. */
  private overview(block: Block): Styled[] {
    if (block.kind !== 'tabs' || block.tabs.length < 2) return [];
    return [
      heading(paint(block.title, 'bold'), this.width),
      ...block.tabs.flatMap(({ label, summary }) => [
        clip(paint(label, 'bold'), this.width),
        ...wrap(paint(summary), this.width, INDENT),
      ]),
    ];
  }

  lines(): Styled[] {
    const { title, facts, headline } = this.doc;
    const blocks = blocksFor('terminal', this.doc.blocks);
    const head = [
      this.inline(title, 'bold'),
      this.inline(joined(facts, ' · '), 'dim'),
      this.inline(headline && [headline.mark, `: ${headline.text}`]),
    ].flatMap((each) => (each.length > 0 ? wrap(each, this.width) : []));
    // Below a rule, a section with no title would seem to be part of the one before it.
    const hasQuiet = blocks.some((block) => block.kind === 'section' && block.quiet);
    return parted([
      this.blocks(blocks, hasQuiet, head),
      ...blocks.map((each) => this.overview(each)),
    ]);
  }
}

/** The text to print. It ends with a newline. */
export function renderTerminal(doc: Doc, { colour, width }: TerminalOptions): string {
  const columns = Math.min(Math.max(width || 80, NARROWEST), WIDEST);
  return toText(new Terminal(doc, columns).lines(), colour);
}

/** For an agent or a log: the terminal's text with no colour, and no line wrapped or clipped. */
export const renderPlain = (doc: Doc): string => toText(new Terminal(doc, Infinity).lines(), false);
