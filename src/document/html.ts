import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { abbreviate } from '../core/format';
import { printable } from '../core/printable';
import { shippedFile } from '../host/locations';
import { blocksFor, type Doc } from './blocks';

export interface Shell {
  /** The NAME of a NAME.page.ts. Its script, and the CSS that it imports, are inlined. */
  page: string;
  title: string;
  /** What the script gets from `startPage`. */
  view: unknown;
}

const hashOf = (text: string): string =>
  `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

export const escapeHtml = (text: string): string =>
  printable(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

/** One file that loads nothing and runs only its own script. It serves as a webview too. */
export function htmlShell({ page, title, view }: Shell): string {
  const read = (extension: string): string =>
    readFileSync(shippedFile(`dist/pages/${page}.${extension}`), 'utf8');
  // After `<!--`, a parser would look past the script's end tag. esbuild escapes only that tag.
  const script = read('js').replaceAll('<!--', '\\x3C!--');
  const style = read('css');
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${style}</style>
</head>
<body>
<main id="page"><noscript>This page needs JavaScript. It uses no network.</noscript></main>
<script id="view" type="application/json">${JSON.stringify(view).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

/** A document as one self-contained file, which is also the editor's webview. */
export const renderHtml = (doc: Doc): string =>
  htmlShell({
    page: doc.page,
    title: `${abbreviate(doc.name, 90)} · Foretrace`,
    view: { ...doc, blocks: blocksFor('page', doc.blocks) },
  });
