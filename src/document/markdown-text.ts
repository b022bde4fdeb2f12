/** Markdown in which text from users, programs and models stays text. */
import { printable } from '../core/printable';
import { isMark, spansOf, type Inline, type Span } from './blocks';
import { LIMITS, shortened } from './limits';
import { markText } from './words';

const oneLine = (text: string): string => printable(text).replace(/[\n\t]/g, ' ');

/** Plain text on one line: no markup, link, HTML, emoji code, formula, mention or reference. */
export function escapeMarkdown(text: string): string {
  return (
    oneLine(text)
      .trim()
      .replace(/[\\`*_[\]<>|~&$#]/g, '\\$&')
      .replace(/^[-+=]/, '\\$&')
      .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2')
      // GitHub finds these after it has undone escapes, so only a joiner can keep them apart.
      .replace(/@(?=\w)|#(?=\d)|:(?=\/\/|[\w+\\-]+:)|\bwww(?=\.)/gi, '$&\u2060')
  );
}

const ticksFor = (text: string, least: number): string =>
  '`'.repeat(
    (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least),
  );

export function codeSpan(text: string): string {
  const code = oneLine(text);
  if (code.trim() === '') return '';
  const ticks = ticksFor(code, 1);
  const space = /^[` ]|[` ]$/.test(code) ? ' ' : '';
  return `${ticks}${space}${code}${space}${ticks}`;
}

export function codeBlock(text: string, language = 'text'): string {
  const code = printable(text.replaceAll('\r\n', '\n')).replace(/\n$/, '');
  const fence = ticksFor(code, 3);
  return `${fence}${language.replace(/\W/g, '')}\n${code}\n${fence}`;
}

/** With no colours, bold stands in for a tone. */
const EMPHATIC: Span['style'][] = ['bold', 'good', 'warn', 'bad'];

/** Plain runs are escaped together, since markup could form where two of them meet. */
export function inlineMarkdown(content: Inline, { emphasis = true } = {}): string {
  const runs: { text: string; as: 'plain' | 'bold' | 'code' }[] = [];
  for (const span of spansOf(content)) {
    const isBold = emphasis && !isMark(span) && EMPHATIC.includes(span.style);
    const as = !isMark(span) && span.code ? 'code' : isBold ? 'bold' : 'plain';
    const text = isMark(span) ? markText(span) : span.text;
    const last = runs.at(-1);
    if (last?.as === as) last.text += text;
    else if (text) runs.push({ text, as });
  }
  return runs
    .map(({ text, as }) => {
      if (as === 'code') return codeSpan(shortened(text, LIMITS.valueChars));
      const safe = escapeMarkdown(text);
      const [before, after] = [/^\s/.test(text), /\S\s+$/.test(text)];
      return `${before ? ' ' : ''}${safe && as === 'bold' ? `**${safe}**` : safe}${after ? ' ' : ''}`;
    })
    .join('')
    .trim();
}

/** The cells are Markdown already: from `escapeMarkdown`, `codeSpan` and the like. */
export function markdownTable(
  header: readonly string[],
  rows: readonly (readonly string[])[],
  right: readonly number[] = [],
): string {
  // A table is split at its bars before code spans are read, so bars in those need escaping too.
  // After a backslash, renderers disagree on whether one is escaped, so a joiner parts the two.
  const cell = (text: string): string =>
    text.replace(/\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, (found, ticks?: string) =>
      ticks === undefined ? found : found.replaceAll('\\|', '\\\u2060|').replaceAll('|', '\\|'),
    );
  const row = (cells: readonly string[]): string => `| ${cells.map(cell).join(' | ')} |`;
  const rule = header.map((_, column) => (right.includes(column) ? '---:' : '---'));
  return [header, rule, ...rows].map(row).join('\n');
}

/** A folded section. `title` is plain text, and `body` is Markdown. */
export function details(title: string, body: string, open = false): string {
  const safe = oneLine(title).replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  return `<details${open ? ' open' : ''}>\n<summary>${safe}</summary>\n\n${body}\n\n</details>`;
}

/** Joins blocks, and drops those that are absent. */
export const markdownBlocks = (...blocks: (string | null | undefined | false)[]): string =>
  blocks.filter(Boolean).join('\n\n');
