import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import * as b from '../../src/document/blocks';
import { renderHtml } from '../../src/document/html';
import { renderMarkdown } from '../../src/document/markdown';
import { renderPlain, renderTerminal } from '../../src/document/terminal';
import { right } from '../../src/document/words';
import { accessibilityFaults, openPage, textOf } from './browser';
import { HOSTILE } from './runs';

const docOf = (...content: b.Blocks[]): b.Doc => ({
  id: 'a',
  page: 'review',
  name: 'A title',
  title: 'A title',
  facts: [],
  blocks: b.blocksOf(content),
});
const terminal = (doc: b.Doc, width = 60) => renderTerminal(doc, { colour: false, width });
const widget = b.widgetsFor<{ chart: null }>();

test('each medium draws only its own blocks, and no section that is left empty', () => {
  const doc = docOf(
    b.section('chart', 'Chart', widget('chart', null)),
    b.section('both', 'Both', widget('chart', null, b.prose('in words'))),
    b.section('folded', 'Folded', b.details({ title: 'More' }, b.prose('hidden'))),
    b.only(['terminal'], b.prose('printed alone')),
  );
  expect(renderPlain(doc)).toBe('A title\n\n── Both ──\nin words\n\nprinted alone\n');
  expect(renderMarkdown(doc)).toBe(
    '# A title\n\n## Both\n\nin words\n\n## Folded\n\n<details>\n<summary>More</summary>\n\nhidden\n\n</details>\n',
  );
  expect(renderHtml(doc)).not.toMatch(/in words|printed alone/);
});

test('a stacked table wraps long values in the terminal, and plain text leaves them whole', () => {
  const long = 'word '.repeat(20).trim();
  const columns = ['', 'Old', 'Newer'];
  const doc = docOf(b.table({ label: 't', columns, rows: [['x', 'a', long]], fit: 'stack' }));
  expect(terminal(doc)).toMatch(/\nx\n {2}old {4}a\n {2}newer {2}word.*\n {9}word/);
  expect(renderPlain(doc)).toContain(`  newer  ${long}\n`);
});

test('a long value keeps both of its ends, and markup cannot form across two runs', () => {
  const doc = docOf(b.prose(b.mono(`start${'x'.repeat(900)}end`)), b.prose('@', b.dim('someone')));
  for (const text of [renderPlain(doc), renderMarkdown(doc)])
    expect(text).toMatch(/startx{245} … \(cut here\) … x{247}end/);
  expect(renderMarkdown(doc)).not.toContain('@someone');
});

test('text stays text in every kind of block, in every medium', async () => {
  const [text, mark] = [HOSTILE, right(HOSTILE)];
  const inline = [text, b.bold(text), b.mono(text), mark];
  const items = Array<b.Inline>(21).fill(inline);
  const inner = b.blocksOf(
    b.prose(inline),
    b.notice('warn', text, text),
    b.table({ label: text, columns: [text, text], rows: [[inline, inline]] }),
    b.code(text, text, { syntax: { language: text, file: 'a.py' } }),
    b.output(text, text),
    b.aligned([inline]),
    b.details({ title: text, note: text, open: true }, b.list(items)),
  );
  const tab = { label: text, summary: text, blocks: b.blocksOf(b.cards(b.card(inline, inner))) };
  const doc: b.Doc = {
    ...docOf(b.tabs(text, [tab, tab]), b.section('last', inline, b.prose('end'))),
    name: text,
    title: inline,
    facts: [inline],
    headline: { mark, text, more: [inline] },
  };
  for (const shown of [terminal(doc), renderPlain(doc), renderMarkdown(doc)])
    expect(shown).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  const html = new MarkdownIt({ html: true }).render(renderMarkdown(doc));
  expect(html).not.toMatch(/<(img|a|script|h1)\b/);
  expect(html.match(/<\/details>/g)).toHaveLength(2);

  const page = await openPage(renderHtml(doc));
  expect(await page.locator('main :is(img, a, script)').count()).toBe(0);
  expect(await textOf(page, 'li')).toHaveLength(20);
  await page.getByText('and 1 more').click();
  await expect.poll(() => page.locator('li').count()).toBe(21);
  expect(await accessibilityFaults(page)).toEqual([]);
});
