import type { Phrases } from '../../inputs';

export const phrases: Phrases = {
  statement: (expression) => expression,
  otherIterables: (list) => ['tuple', 'list', 'dict.fromkeys'].map((type) => `${type}(${list})`),
  oddities: [
    {
      of: ['list', 'tuple', 'map', 'text', 'integer'],
      when: { new: /\btype\(\w+\)|\.__class__/ },
      write: (literal) => `type("Subclass", (type(${literal}),), {})(${literal})`,
    },
    { of: ['list'], when: { old: /\bfsum\b/ }, write: (list) => `[1e16, *${list}, -1e16]` },
  ],
  nested: (layer, core, depth) =>
    `__import__("functools").reduce(lambda inner, _: ${layer}, range(${depth}), ${core})`,
  unending: (name) =>
    [
      `def ${name}(items):`,
      '    for _ in range(1000):',
      '        yield from items',
      '    raise RuntimeError("read to the end")',
    ].join('\n'),
  firstOf: (iterable) => `next(iter(${iterable}))`,
  limiter: (name) =>
    [
      `def ${name}(times, callback):`,
      '    left = iter(range(times))',
      '    def limited(*given):',
      '        if next(left, None) is None:',
      '            raise RuntimeError("called too often")',
      '        return callback(*given)',
      '    return limited',
    ].join('\n'),
  looseTest: (callback) => `lambda *given: "yes" if (${callback})(*given) else None`,
  constant: 'lambda *given: 0',
};
