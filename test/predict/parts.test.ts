import { expect, test } from 'vitest';
import { partsOf } from '../../src/predict/prompt/parts';

test('a Python statement in brackets is one part, however its lines are indented', () => {
  const text = `a, b = map(Name, [\n'a)', # ]\n'b'])\nc = '('\nd = """\n(\n"""\ne = 1\n`;
  const outline = { statements: [], clauses: [], functions: [] };
  const parts = partsOf({ file: 'a.py', text, outline }, new Set());
  expect(parts.map(({ lines }) => lines)).toEqual([[1, 2, 3], [4], [5, 6, 7], [8]]);
});
