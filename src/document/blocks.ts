/**
 * A result becomes a document once, and the terminal, Markdown and the page each draw it. A
 * document is plain JSON. Its strings are only ever text: escaping and cutting are the renderers' job.
 */
import type { Listing } from './listing';
import type { Mark, Tone } from './words';

/** Any of these may stand where content is expected, and draws nothing. */
type Absent = null | undefined | false;

export type Style = Tone | 'bold' | 'dim' | 'predicted';

export interface Span {
  text: string;
  /** It is a program's text, or one of its values. */
  code?: boolean;
  style?: Style;
  /** On the page, a line break stands in place of the text. */
  breaks?: boolean;
  /** The terminal sets it flush right in this many columns. */
  columns?: number;
  /** A bar, filled from 0 to 1, stands in place of the text. Markdown has no bars. */
  share?: number;
  /** On the page, this widget stands in place of the text. */
  widget?: { name: string; data: unknown };
}

export type Inline = string | Span | Mark | Absent | readonly Inline[];

export interface Column {
  title: string;
  /** Flush right, as for numbers. */
  right?: boolean;
  /** The terminal leaves the title out. */
  quiet?: boolean;
  /** On the page, this widget stands in place of the title. */
  widget?: Span['widget'];
}

export interface Table {
  kind: 'table';
  /** Names the table for a screen reader. It is unique in its document. */
  label: string;
  columns: (Column | string)[];
  /** Each row's first cell is its head. */
  rows: Inline[][];
  /**
   * What the terminal does about wide cells. The default is `clip`. With `stack`, each cell has
   * lines of its own below its row's head.
   */
  fit?: 'clip' | 'wrap' | 'stack';
}

export interface Section {
  kind: 'section';
  /** Unique in its document, or in its tab. */
  id: string;
  title: Inline;
  blocks: Block[];
  /** The terminal leaves the title out. */
  quiet?: boolean;
}

export interface Card {
  title: Inline;
  blocks: Block[];
}

export interface Code {
  kind: 'code';
  /** Names the box for a screen reader. It is unique in its document. */
  label: string;
  text: string;
  /** For colours: a language's id, and a file name in that language. */
  syntax?: { language: string; file: string };
  /** The page has a button that copies it. */
  copy?: boolean;
}

export interface Tab {
  label: string;
  summary: string;
  blocks: Block[];
}

export type Medium = 'terminal' | 'markdown' | 'page';

export type Block =
  | Section
  | Table
  | Code
  | { kind: 'prose'; text: Inline }
  | { kind: 'notice'; tone: Tone; text: string; label?: string }
  | { kind: 'list'; items: Inline[] }
  | { kind: 'output'; label: string; text: string }
  | { kind: 'aligned'; lines: Inline[] }
  | { kind: 'source'; listings: Listing[] }
  | { kind: 'details'; title: string; note?: string; open?: boolean; blocks: Block[] }
  | { kind: 'cards'; cards: Card[] }
  | { kind: 'tabs'; title: string; tabs: Tab[] }
  | { kind: 'only'; media: Medium[]; blocks: Block[] }
  | { kind: 'widget'; name: string; data: unknown; fallback: Block[] };

export type Blocks = Block | Absent | '' | readonly Blocks[];

/** A button that the editor offers. */
export interface Action {
  id: string;
  label: string;
  primary?: boolean;
}

export interface Doc {
  /** The page forgets the reader's choices when this changes. */
  id: string;
  /** The NAME of the NAME.page.ts that has this document's widgets. */
  page: string;
  /** For a browser's tab. */
  name: string;
  title: Inline;
  /** A line below the title. */
  facts: Inline[];
  /** The verdict on the whole, if there is one. */
  headline?: { mark: Mark; text: string; more: Inline[] };
  blocks: Block[];
  /** The files that `source` blocks and widgets refer to. */
  sources?: { file: string; text: string }[];
  actions?: Action[];
  /** What is still going on. */
  status?: string | null;
}

/** The runs of an inline, in order. */
export function spansOf(inline: Inline): (Span | Mark)[] {
  if (!inline) return [];
  if (typeof inline === 'string') return [{ text: inline }];
  return 'text' in inline ? [inline] : inline.flatMap(spansOf);
}

export const isMark = (span: Span | Mark): span is Mark => 'glyph' in span;

export const columnsOf = ({ columns }: Table): Column[] =>
  columns.map((column) => (typeof column === 'string' ? { title: column } : column));

export const joined = (parts: readonly Inline[], separator: Inline): Inline[] =>
  parts.filter(Boolean).map((part, index) => [index > 0 && separator, part]);

export const styled = (text: string, style?: Style): Span => ({ text, style });
export const bold = (text: string): Span => styled(text, 'bold');
export const dim = (text: string): Span => styled(text, 'dim');
export const mono = (text: string, style?: Style): Span => ({ text, code: true, style });

export function blocksOf(...content: Blocks[]): Block[] {
  return content.flatMap((each) => (!each ? [] : 'kind' in each ? each : blocksOf(...each)));
}

export const prose = (...text: Inline[]): Blocks =>
  spansOf(text).some((span) => span.text) && { kind: 'prose', text };

/** A warning or the like, set apart. It starts with `label`, or else with its tone's glyph. */
export const notice = (tone: Tone, text: string, label?: string): Block => ({
  kind: 'notice',
  tone,
  text,
  label,
});

export const list = (items: Inline[]): Blocks => items.length > 0 && { kind: 'list', items };

export const table = (rest: Omit<Table, 'kind'>): Blocks =>
  rest.rows.length > 0 && { kind: 'table', ...rest };

/** Text to be copied, so the terminal never wraps or clips it. */
export const code = (
  label: string,
  text: string,
  options: Pick<Code, 'syntax' | 'copy'> = {},
): Block => ({ kind: 'code', label, text, ...options });

/** What a program printed. Of a long text, the terminal and Markdown keep both ends. */
export const output = (label: string, text: string): Block => ({ kind: 'output', label, text });

/** Lines that are set out with spaces. */
export const aligned = (lines: Inline[]): Block => ({ kind: 'aligned', lines });

/** Annotated source. The files' texts are in the document's `sources`. */
export const source = (listings: Listing[]): Block => ({ kind: 'source', listings });

/** A section with nothing to show in some medium is left out there. */
export const section = (id: string, title: Inline, ...content: Blocks[]): Section => ({
  kind: 'section',
  id,
  title,
  blocks: blocksOf(content),
});

/** A section that needs no title in the terminal. */
export const quietSection = (id: string, title: Inline, ...content: Blocks[]): Section => ({
  ...section(id, title, content),
  quiet: true,
});

/** Folded away, unless it is `open`. The terminal cannot unfold, so it prints only open ones. */
export const details = (
  head: { title: string; note?: string; open?: boolean },
  ...content: Blocks[]
): Block => ({ kind: 'details', ...head, blocks: blocksOf(content) });

export const card = (title: Inline, ...content: Blocks[]): Card => ({
  title,
  blocks: blocksOf(content),
});

/** Side by side on the page, and one after another elsewhere. */
export function cards(...all: (Card | Absent | '')[]): Blocks {
  const present = all.filter((each) => !!each);
  return present.length > 0 && { kind: 'cards', cards: present };
}

/** The page shows one tab at a time. A document has at most one such block, at its top level. */
export const tabs = (title: string, all: Tab[]): Block => ({ kind: 'tabs', title, tabs: all });

export const only = (media: Medium[], ...content: Blocks[]): Block => ({
  kind: 'only',
  media,
  blocks: blocksOf(content),
});

/**
 * Makes the widget blocks of one page. `Data` maps each widget's name to what it is drawn from, as
 * in the page's `Widgets<Data>`. The terminal and Markdown draw the fallback.
 */
export const widgetsFor =
  <Data>() =>
  <Name extends keyof Data & string>(
    name: Name,
    data: Data[Name],
    ...fallback: Blocks[]
  ): Block => ({ kind: 'widget', name, data, fallback: blocksOf(fallback) });

/** The blocks that one medium draws: with no `only`, no empty section, and widgets only on the page. */
export function blocksFor(medium: Medium, blocks: readonly Block[]): Block[] {
  const inside = <Parent extends { blocks: Block[] }>(parent: Parent): Parent => ({
    ...parent,
    blocks: blocksFor(medium, parent.blocks),
  });
  return blocks.flatMap((block): Block | Block[] => {
    switch (block.kind) {
      case 'only':
        return block.media.includes(medium) ? inside(block).blocks : [];
      case 'widget':
        return medium === 'page' ? { ...block, fallback: [] } : blocksFor(medium, block.fallback);
      case 'details':
        return medium === 'terminal' && !block.open ? [] : inside(block);
      case 'section':
        return [inside(block)].filter((section) => section.blocks.length > 0);
      case 'cards':
        return { ...block, cards: block.cards.map(inside) };
      case 'tabs':
        return { ...block, tabs: block.tabs.map(inside) };
      default:
        return block;
    }
  });
}
