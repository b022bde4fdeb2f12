import type { Oddity, Phrases } from '../../inputs';

export const phrases: Phrases = {
  // The line before it may have no semicolon.
  statement: (expression) => `${/^[\w$]/.test(expression) ? '' : 'void '}${expression};`,
  otherIterables: (list) => [`new Set(${list})`],
  oddities: [
    {
      of: ['list'],
      when: { old: /\b(sparse|dense|holes)\b/i },
      write: (list) => `[, ${list.slice(1)}`,
    },
    ...['{ inherited: 1 }', 'null'].map((prototype): Oddity => ({
      of: ['map'],
      when: { old: /\binherited\b|hasOwn/ },
      write: (map) => `Object.assign(Object.create(${prototype}), ${map})`,
    })),
  ],
  nested: (layer, core, depth) => `Array(${depth}).fill().reduce((inner) => (${layer}), ${core})`,
  unending: (name) =>
    [
      `function* ${name}(items) {`,
      '  for (let round = 0; round < 1000; round++) yield* items;',
      '  throw new Error("read to the end");',
      '}',
    ].join('\n'),
  firstOf: (iterable) => `${iterable}[Symbol.iterator]().next().value`,
  limiter: (name) =>
    [
      `function ${name}(times, callback) {`,
      '  return (...given) => {',
      '    if (times-- === 0) throw new Error("called too often");',
      '    return callback(...given);',
      '  };',
      '}',
    ].join('\n'),
  looseTest: (callback) => `(...given) => ((${callback})(...given) ? "yes" : null)`,
  constant: '() => 0',
  takingOnly: (count, callback) =>
    `(...given) => { if (given.length !== ${count}) throw new Error(\`got \${given.length} arguments\`); return (${callback})(...given); }`,
};
