import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import stringWidth from 'string-width';
import { beforeAll, describe, expect, test } from 'vitest';
import { printable } from '../../src/core/printable';
import type { Run } from '../../src/core/run';
import { codeSpan, escapeMarkdown, markdownTable } from '../../src/document/markdown-text';
import { paint, toText, wrap } from '../../src/document/terminal-text';
import { runDocument } from '../../src/check/report/document';
import { renderMarkdown } from '../../src/document/markdown';
import { renderTerminal } from '../../src/document/terminal';
import { hostile, MISTAKEN, traced, withActual, withAnswer, withFigures } from './runs';
import { TOTAL } from '../support/total';

let run: Run;
beforeAll(async () => {
  const real = withFigures(await traced({ 'total.py': TOTAL }, 'total([-1, 4])'));
  run = {
    ...real,
    createdAt: '2026-01-02T03:04:05.000Z',
    runtime: { ...real.runtime, version: 'CPython 3', machine: 'a machine' },
  };
});

const plain = (shown: Run, width = 80) =>
  renderTerminal(runDocument(shown), { colour: false, width });

describe('the terminal listing', () => {
  test('lays the prediction over the code', () => {
    expect(plain(withAnswer(run, MISTAKEN))).toMatchInlineSnapshot(`
      "total([-1, 4])
      total.py · CPython 3 · a machine · 2026-01-02 03:04 UTC
      Asked for the steps in this file: covers all 10 steps.

      ── reply.json (supplied reply) ─────────────────────────────────────────────────
      ✗ Wrong: trace at step 4, memory 38× too low, hot line · ✓ Right: result
      The reply left the real path at step 4 (wrong branch, line 4), put the memory
      38× too low, and also got the hot line wrong.

                   Verdict               Predicted              Actual
      Trace        ✗ wrong at step 4     12 steps (1 missed, 2  10 steps
                                         extra)
      Result       ✓ right               returned 8             returned 8
      Peak memory  ✗ wrong, 38× too low  100 kB                 3.8 MB
      Time         – not predicted       not predicted          100 ms
      Hot line     ✗ wrong               line 3                 line 7 (60% of the
                                                                time)

          Pred  Ran  Time              total.py
                                   1 │ def total(items):
      ✓      1    1                2 │     n = 0
      ✓      3    3   10% ▍   ▲1   3 │     for x in items:
      ✓◆     2    2                4 │         if x < 0:
                                     ┃ ◆ First divergence at step 4: wrong branch
                                     ┃ The reply expected line 7. Line 4 was true.
                                     ┃ Line 5 ran next.
      +      0    1                5 │             continue
                                   6 │         else:
      ≠      2    1   60% ██▍ ▲2   7 │             n += double(x)
      ✓      1    1                8 │     return n
                                   9 │ def double(x):
      ≠      2    1   30% █▎      10 │     return 2 * x

      ✓ ran as often as predicted   ≠ ran a different number of times
      + ran but not predicted   ◆ first divergence   ▲ predicted hot, by rank

      Predicted    2 3 4 [7] [10] 3 4 7 10 3 8
      Actual       2 3 4 [5] [ ·] 3 4 7 10 3 8

      The result is right, but by a wrong path.
      Forgiven: a function's header (line 1).

      Lines by time  ✗ wrong
         Predicted             Share         Amount  Actual
      1  line 3 (really 3rd)     60%  ████▊   60 ms  line 7  n += double(x)
      2  line 7 (really 1st)     30%  ██▍     30 ms  line 10  return 2 * x
      3  line 99 (not ranked)    10%  ▊       10 ms  line 3  for x in items:

      Functions by time
      1  70%  █████▋  70 ms  total
      2  30%  ██▍     30 ms  double

      Lines by allocation
      1  75%  ██████  3 MB  line 10  return 2 * x
      2  25%  ██      1 MB  line 7  n += double(x)

      Functions by allocation
      1  75%  ██████  3 MB  double
      2  25%  ██      1 MB  total
      "
    `);
  });

  test('says nothing by colour alone', () => {
    const judged = withAnswer(run, MISTAKEN);
    const coloured = renderTerminal(runDocument(judged), { colour: true, width: 80 });
    expect(coloured).toContain('\x1b[31m');
    expect(stripVTControlCharacters(coloured).replace(/ +$/gm, '')).toBe(plain(judged));
  });

  test('lets no control character through, and fits any width', () => {
    const wide = withActual(hostile(run), {
      output: { stdout: '漢字'.repeat(200), stderr: '', cut: false },
    });
    for (const width of [40, 60, 80, 160]) {
      for (const text of [plain(hostile(run), width), plain(wide, width)]) {
        expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
        expect(text.split('\n').filter((line) => stringWidth(line) > width)).toEqual([]);
      }
    }
    expect(plain(hostile(run), 160)).toContain('\\u001b[2J');
  });

  test('folds a long file down to what ran', async () => {
    const unused = Array.from({ length: 300 }, (_, n) => `def unused${n}():\n    pass\n`).join('');
    const text = plain(
      await traced(
        {
          'big.py': `def a():\n    return b()\n${unused}def b():\n    '''${'\n'.repeat(9)}'''\n    return 1\n`,
        },
        'a()',
      ),
    );
    expect(text).toMatch(/2 │ {5}return b\(\)\n +┆ 600 lines\n +603 │ def b\(\):\n +┆ 10 lines\n/);
    expect(text).not.toContain('unused');
  });

  test('shows the measurement once when every model failed, with each cause', () => {
    const failed = (shown: Run, error: string) =>
      withAnswer(shown, null, { error, errorKind: 'endpoint' });
    const text = plain(failed(failed(run, 'No key.'), 'Timed out.'));
    expect(text).toMatch(/✗ No key\.[^]*✗ Timed out\./);
    expect(text.match(/def total/g)).toHaveLength(1);
  });

  test('keeps both ends of a flood of output', () => {
    const stdout = Array.from({ length: 5000 }, (_, n) => `row ${n}\r\n`).join('');
    expect(plain(withActual(run, { output: { stdout, stderr: '', cut: false } }))).toMatch(
      /│ row 0\n[^]*│ … 4,980 more lines …\n[^]*│ row 4999\n/,
    );
  });

  test('loses no character in wrapping', () => {
    const text = fc
      .array(fc.constantFrom('a', 'word', ' ', '漢', 'e\u0301', '😀'))
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(text, fc.integer({ min: 8, max: 20 }), (words, width) => {
        const wrapped = toText(wrap(paint(words), width), false);
        expect(wrapped.replace(/\s/g, '')).toBe(words.replace(/\s/g, ''));
        expect(wrapped.split('\n').every((line) => stringWidth(line) <= width)).toBe(true);
      }),
    );
  });
});

describe('Markdown', () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

  test('has the summary, the divergence, the figures and the rankings', () => {
    const html = markdown.render(
      renderMarkdown(runDocument(withAnswer(run, MISTAKEN, { reply: 'the reply' }))),
    );
    expect(html).toContain(
      '<strong>✗ Wrong: trace at step 4, memory 38× too low, hot line · ✓ Right: result</strong>',
    );
    expect(html).toContain('First divergence at step 4: wrong branch');
    expect(html).toContain(
      '<td>Peak memory</td>\n<td>✗ wrong, 38× too low</td>\n<td>100 kB</td>\n<td>3.8 MB</td>',
    );
    expect(html).toMatch(
      /<td>line 3 \(really 3rd\)<\/td>\n.*>60%<.*\n.*>60 ms<.*\n<td>line 7 <code>n \+= double\(x\)</,
    );
    expect(html).toMatch(/<summary>Raw reply<\/summary>\n<pre><code[^>]*>the reply\n/);
  });

  test('makes no markup of hostile text', () => {
    const text = renderMarkdown(runDocument(hostile(run)));
    const html = markdown.render(text);
    expect(text).not.toMatch(/[^\P{Cc}\n\t]|\u202e/u);
    expect([...new Set(html.match(/(?<=<)[^\s/>]+/g))].sort()).toEqual(
      'blockquote code details h1 h2 h3 h4 p pre strong summary table tbody td th thead tr'.split(
        ' ',
      ),
    );
    expect(html.match(/<h1>/g)).toHaveLength(1);
    expect(html.split(/<details(?: open)?>/).length).toBe(html.split('</details>').length);
  });

  test('shows any text as it was, in prose, in code and in a table', () => {
    const pieces = fc.constantFrom(
      ...'\\`*_[]()<>|~&$#!-+=:@ \n',
      'a',
      '1.',
      'http://a.test',
      '&amp;',
      '\x1b',
    );
    const shown = (html: string) =>
      markdown.utils.unescapeAll(html.replaceAll('\\', '\\\\')).replaceAll('\u2060', '').trim();
    fc.assert(
      fc.property(fc.array(pieces, { minLength: 1, maxLength: 12 }), (parts) => {
        const text = parts.join('');
        const expected = printable(text).replaceAll('\n', ' ').trim();
        fc.pre(expected !== '');
        expect(shown(/^<p>([^<]*)<\/p>\n$/.exec(markdown.render(escapeMarkdown(text)))![1]!)).toBe(
          expected,
        );
        const table = markdown.render(
          markdownTable(['a', 'b'], [[escapeMarkdown(text), codeSpan(text)]]),
        );
        const cells = /<td>([^<]*)<\/td>\n<td><code>([^<]*)<\/code><\/td>/.exec(table)!.slice(1);
        expect(cells.map(shown)).toEqual([expected, expected]);
      }),
      { numRuns: 1000 },
    );
  });
});
