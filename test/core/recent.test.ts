import { expect, test } from 'vitest';
import { keepingRecent } from '../../src/core/recent';

test('the texts that were used last are not worked on again', () => {
  let made = '';
  const first = keepingRecent((text) => ((made += text[0]), text[0]), 2000);
  const given = [...'ababcbac'].map((letter) => first(letter.repeat(1000)));
  expect([given.join(''), made]).toEqual(['ababcbac', 'abcac']);
});
