import { expect, test } from 'vitest';
import { parseSizes } from '../../src/core/sizes';

test.each(['n=10,1000', ' n = 1_000 , 10 ', 'n=10 1e3', 'n=1000,10,10,'])(
  '%j gives each size once, from the smallest',
  (text) => expect(parseSizes(text)).toEqual({ name: 'n', values: [10, 1000] }),
);

test('a name alone takes the usual sizes, where there are any', () => {
  expect(parseSizes('größe', { nameAlone: true })).toEqual({ name: 'größe', values: [] });
  expect(() => parseSizes('n')).toThrow('such as n=100,1000,10000.');
});

test.each(['', '=1', 'n=', 'n=1.5', 'n=-1', 'n=ten', `n=${[...Array(41).keys()]}`])(
  '%j is refused',
  (text) => expect(() => parseSizes(text, { nameAlone: true })).toThrow('does not give sizes'),
);
