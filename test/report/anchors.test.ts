import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Source } from '../../src/core/outline';
import { Anchors } from '../../src/check/report/overlay/anchors';

const sourceOf = (text: string, ...functions: [number, number][]): Source => ({
  file: 'a.py',
  text,
  outline: {
    statements: [],
    clauses: [],
    functions: functions.map(([line, endLine]) => ({
      name: 'f',
      line,
      startLine: line,
      headerEnd: line,
      endLine,
      parent: null,
    })),
  },
});

function linesNow(anchors: Anchors, before: string, text: string): (number | null)[] {
  return before
    .split('\n')
    .map((_, index) => anchors.lineNow(index + 1, (line) => text.split('\n')[line - 1]));
}

function positionIn(text: string, offset: number) {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length - 1, character: lines.at(-1)!.length };
}

test('after any edits, a mark is on the very line that ran, or nowhere', () => {
  // Few different lines, so that comparing texts could not tell them apart.
  const line = fc.constantFrom('n += 1', '  n += 1', 'x');
  const typed = fc.constantFrom('', '\n', ' ', 'x', 'n += 1\n', '\nn += 1', '\nx\n  ');
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(8), typed), { maxLength: 6 });
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 6 }), edits, (lines, edits) => {
      const before = lines.join('\n');
      const anchors = new Anchors(sourceOf(before), before);
      // Each line's first character of code carries the line's number through the edits.
      const cells = lines.flatMap((text, index) =>
        [...`${text}\n`].map((char, at) => ({ char, line: at === text.search(/\S/) ? index : -1 })),
      );
      cells.pop();
      const textOf = (): string => cells.map(({ char }) => char).join('');
      for (const [offset, length, text] of edits) {
        const from = offset % (cells.length + 1);
        const to = Math.min(from + length, cells.length);
        anchors.apply({
          range: { start: positionIn(textOf(), from), end: positionIn(textOf(), to) },
          text,
        });
        cells.splice(from, to - from, ...[...text].map((char) => ({ char, line: -1 })));
      }
      const expected = lines.map((text, index) => {
        const at = cells.findIndex((cell) => cell.line === index);
        const now = at < 0 ? -1 : positionIn(textOf(), at).line;
        return textOf().split('\n')[now]?.trimEnd() === text ? now + 1 : null;
      });
      expect(linesNow(anchors, before, textOf())).toEqual(expected);
    }),
    { numRuns: 500 },
  );
});

test('in a file that changed unseen, only whole and unique functions keep their marks', () => {
  const before = 'def f():\n  return 1\ndef g():\n  x = 2\n  return x';
  const source = sourceOf(before, [1, 2], [3, 5]);
  const after = 'import os\n\ndef f():\n  return 1\ndef g():\n  x = 3\n  return x';
  expect(linesNow(new Anchors(source, after), before, after)).toEqual([3, 4, null, null, null]);
  const twice = `${before}\ndef f():\n  return 1`;
  expect(linesNow(new Anchors(source, twice), before, twice)).toEqual([null, null, 3, 4, 5]);
});
