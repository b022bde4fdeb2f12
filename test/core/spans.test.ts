import { expect, test } from 'vitest';
import { edited } from '../../src/core/spans';

test('edits are made in the order of the text, with an insertion before what replaces its place', () => {
  const edits = [
    { from: 4, to: 5, text: 'y' },
    { from: 0, to: 0, text: '> ' },
    { from: 0, to: 1, text: 'x' },
  ];
  expect(edited('a + b;', edits)).toBe('> x + y;');
});

test('an edit inside one that is listed before it is dropped', () => {
  const edits = [
    { from: 2, to: 8, text: '[1]' },
    { from: 2, to: 3, text: 'inner' },
    { from: 6, to: 7, text: 'inner' },
  ];
  expect(edited('f(a.b(c))', edits)).toBe('f([1])');
});
