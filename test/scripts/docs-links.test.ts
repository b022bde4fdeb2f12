import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';

const root = path.join(__dirname, '../..');
const markdown = new MarkdownIt();

const pagesIn = (folder: string, recursive: boolean): string[] =>
  readdirSync(path.join(root, folder), { recursive, encoding: 'utf8' })
    .filter((file) => file.endsWith('.md'))
    .map((file) => path.join(root, folder, file));

const parse = (page: string) => markdown.parse(readFileSync(page, 'utf8'), {});

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page: string): string[] {
  const seen = new Map<string, number>();
  return parse(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ children }) => {
      const title = children.map(({ content }) => content).join('');
      const slug = title
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-');
      const count = seen.get(slug) ?? 0;
      seen.set(slug, count + 1);
      return count ? `${slug}-${count}` : slug;
    });
}

/** A page's links and images that point into the repository. */
function linksOf(page: string): { href: string; file: string; anchor?: string }[] {
  return parse(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet('href') ?? token.attrGet('src'))
    .filter((href) => href && !/^[a-z]+:/i.test(href))
    .map((href: string) => {
      const [file, anchor] = decodeURI(href).split('#');
      return { href, file: file ? path.resolve(path.dirname(page), file) : page, anchor };
    });
}

test('every relative link in the Markdown files leads to a file and a heading that exist', () => {
  const pages = [...pagesIn('.', false), ...pagesIn('docs', true), ...pagesIn('media', true)];
  const links = pages.flatMap((page) => linksOf(page).map((link) => ({ page, ...link })));
  const broken = links
    .filter(
      ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)),
    )
    .map(({ page, href }) => `${path.relative(root, page)}: ${href}`);
  expect(links).not.toEqual([]);
  expect(broken).toEqual([]);
});
