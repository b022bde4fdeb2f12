/** Draws blocks as elements. */
import { columnsOf, isMark, spansOf } from '../blocks';
import type { Block, Code as CodeBlock, Inline, Span, Table } from '../blocks';
import { capped } from '../limits';
import { NOTICE_GLYPHS } from '../words';
import {
  badge,
  classes,
  figuresTable,
  glyph,
  h,
  meter,
  region,
  scroller,
  section,
  sideBySide,
  textBlock,
  tr,
  unbroken,
  type Child,
} from './dom';
import { Code } from './highlight';
import { annotatedSource } from './source';
import { disclosure } from './start';

/** How a page draws each of its widgets. `codeOf` finds a file among the document's sources. */
export type Widgets<Data> = {
  [Name in keyof Data]: (data: Data[Name], codeOf: (file: string) => Code) => Child;
};

export interface Drawing {
  widgets: Widgets<Record<string, never>>;
  codeOf: (file: string) => Code;
}

const STYLES = { bold: 'bold', dim: 'muted' } as Record<string, string | undefined>;

const widget = ({ name, data }: NonNullable<Span['widget']>, { widgets, codeOf }: Drawing): Child =>
  widgets[name]?.(data as never, codeOf);

/** Code is boxed among words, and `bare` where it stands alone, as in a cell. */
export function drawInline(inline: Inline, drawing: Drawing, bare = false): Child {
  return spansOf(inline).map((span) => {
    if (isMark(span)) return badge(span);
    const { code, style, breaks, share } = span;
    const text = code ? span.text : unbroken(span.text);
    if (span.widget) return widget(span.widget, drawing);
    if (breaks) return h('br');
    if (share !== undefined) return meter(share);
    const names = classes(style && (STYLES[style] ?? style), code && bare && 'mono');
    return code && !bare
      ? h('code', { class: names }, text)
      : names
        ? h('span', { class: names }, text)
        : text;
  });
}

function table(block: Table, drawing: Drawing): HTMLElement {
  const columns = columnsOf(block);
  const side = (at: number): string | undefined => (columns[at]?.right ? 'right' : undefined);
  const head = columns.map(({ title, widget: own }, at) =>
    title
      ? h('th', { scope: 'col', class: side(at) }, own ? widget(own, drawing) : title)
      : h('td'),
  );
  const cell = (content: Inline, at: number): HTMLElement =>
    h(
      at === 0 ? 'th' : 'td',
      { scope: at === 0 && 'row', class: side(at) },
      drawInline(content, drawing, true),
    );
  const rows = block.rows.map((row) => tr(row.map(cell)));
  return region(block.label, block.label, 'scroller table', figuresTable(head, rows));
}

function codeBox({ label, text, syntax, copy }: CodeBlock): Child {
  if (!syntax) return textBlock(label, label, text);
  const code = Code.of(syntax.file, text.trimEnd());
  const lines = code.lines.map((_, at) => [at > 0 && '\n', code.line(at + 1)]);
  const copier = h('button', { class: 'button copy', key: `copy ${label}` }, 'Copy');
  const say = (word: string) => (): void => void (copier.textContent = word);
  copier.addEventListener('click', () => {
    navigator.clipboard.writeText(text).then(say('Copied'), say('Select it and copy'));
  });
  return [copy && copier, scroller(label, label, h('pre', null, lines))];
}

export function drawBlock(block: Block, drawing: Drawing): Child {
  const inline = (content: Inline): Child => drawInline(content, drawing);
  const inside = (blocks: readonly Block[]): Child =>
    blocks.map((each) =>
      each.kind === 'section'
        ? [h('h3', { id: each.id }, inline(each.title)), inside(each.blocks)]
        : drawBlock(each, drawing),
    );
  switch (block.kind) {
    case 'section':
      return section(block.id, inline(block.title), inside(block.blocks));
    case 'details': {
      const { title, note, open, blocks } = block;
      const head = [title, note && h('span', { class: 'muted' }, ` ${note}`)];
      return disclosure(title, head, () => inside(blocks), open);
    }
    case 'cards':
      return sideBySide(
        block.cards.map(({ title, blocks }) =>
          h('div', { class: 'card' }, !!title && h('h3', null, inline(title)), inside(blocks)),
        ),
      );
    case 'prose':
      return h('p', null, inline(block.text));
    case 'notice': {
      const { tone, text, label } = block;
      const lead = label
        ? h('strong', null, `${label}.`)
        : glyph({ glyph: NOTICE_GLYPHS[tone], tone });
      return h('p', { class: `notice ${tone}` }, lead, ' ', text);
    }
    case 'list': {
      const { shown, rest, more } = capped(block.items);
      const items = (all: Inline[]): Child =>
        h(
          'ul',
          { class: 'plain' },
          all.map((item) => h('li', null, inline(item))),
        );
      return [items(shown), more && disclosure(more, more, () => items(rest))];
    }
    case 'table':
      return table(block, drawing);
    case 'code':
      return codeBox(block);
    case 'output':
      return textBlock(block.label, block.label, block.text);
    case 'aligned':
      return h(
        'pre',
        null,
        block.lines.map((line) => [inline(line), '\n']),
      );
    case 'source':
      return annotatedSource(block.listings, drawing.codeOf);
    case 'widget':
      return widget(block, drawing);
    case 'only':
    case 'tabs':
      return null;
  }
}
