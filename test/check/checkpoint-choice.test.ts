import { expect, test } from 'vitest';
import { chooseCheckpoints } from '../../src/core/checkpoints/choose';
import { traced } from '../predict/sample-run';

const SOURCE = `
  class Base:
      def __init__(self, size):
          self.size = size
  class Tree(Base):
      def __init__(self, size, choice):
          Base.__init__(self, size)
      def contains(self, item, strict=False):
          return all(spec.contains(item, strict=True) for spec in self.specs)
      def walk(self, limit, depth, tag='a'):
          return depth < limit and child.walk(limit, depth + 1)
      def turn(self, limit, side, tag='a'):
          return side and self.turn(limit, side=other())
  def ping(limit, n):
      return pong(limit, n)
  def pong(limit, n):
      return n and ping(limit, n - 1)
  def search(xs):
      found = tries = spare = 0
      for x in xs:
          tries += 1
          if x > 9:
              found = x
              break
          if x < 0:
              spare += x
              return spare
      return found
`;

test('a checkpoint is of a variable that the loop or the recursion changes', async () => {
  const { sources } = await traced({ 'm.py': SOURCE }, { call: 'search([1])' });
  const askedOf = (name: string): string[] => {
    const target = sources[0].outline.functions.find((item) => item.name === name);
    return [...new Set(chooseCheckpoints(sources, target, () => true).map((each) => each.name))];
  };
  expect(askedOf('Tree.__init__')).toEqual([]);
  expect(askedOf('Tree.contains')).toEqual([]);
  expect(askedOf('Tree.walk')).toEqual(['depth']);
  expect(askedOf('Tree.turn')).toEqual(['side']);
  expect(askedOf('ping')).toEqual(['n']);
  expect(askedOf('search')).toEqual(['tries']);
});
