import path from 'node:path';
import { runInNewContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import { findCalls } from '../../src/api';
import { callsIn } from '../../src/check/offers/call-sites';
import { waysToGrow } from '../../src/check/size/ways';
import { seededRandom } from '../../src/core/random';
import { inputs } from '../../src/languages/javascript/inputs';
import { rowTitle } from '../../src/languages/javascript/source/test-calls';
import { dedent, workspace } from '../support/workspace';

/** The set-up and call that are guessed for `name` in the first file. */
async function guessed(files: Record<string, string>, name: string): Promise<string> {
  const file = path.join(workspace(files), Object.keys(files)[0]!);
  // No interpreter has this name, so nothing can have run.
  const runtimes = { python: 'none-such', javascript: 'none-such' };
  const { small } = await findCalls({ file, function: name, runtimes }, { run: false });
  expect(small).toMatchObject({ tried: false, lines: null });
  return [small!.setup, small!.call].filter(Boolean).join('\n');
}

describe('a guess that runs no code', () => {
  it.each([
    ['def f(q: list[int], w: str = "x"): pass', 'f([5, 3, 8, 3, 1])'],
    [
      'def f(q: "dict[str, float] | None", *, w: bool): pass',
      'f({"apple": 2.5, "pear": 0.75, "fig": 4.25}, w=False)',
    ],
    ['def f(q):\n  for a, b in q: a.upper() + b * 2', 'f([("apple", 3), ("pear", 8), ("fig", 3)])'],
    ['def f(q):\n  return q["size"] + 1', 'f({"size": 5})'],
    ['def f(q):\n  """\n  :type q: float\n  """', 'f(2.5)'],
    ['def f(point): pass', 'f((5, 3))'],
    ['def f(intervals):\n  for a, b in intervals: pass', 'f([(5, 3), (3, 8), (8, 3)])'],
    ['def f(email): pass', 'f("ada@example.test")'],
    ['def g(w: float): pass\ndef f(q): g(q)', 'f(2.5)'],
    [
      'from datetime import date\ndef f(q: date): pass',
      'import datetime\nf(datetime.date(2024, 3, 11))',
    ],
  ])('reads Python: %j', async (text, call) => {
    expect(await guessed({ 'm.py': text }, 'f')).toBe(call);
  });

  it.each([
    ['m.ts', 'function f(q: readonly number[], w?: string) {}', 'f([5, 3, 8, 3, 1])'],
    [
      'm.ts',
      "type W<T> = { w: T; z?: 1 };\nconst f = (q: W<'up' | 'down'>) => q;",
      'f({ w: "up" })',
    ],
    ['m.js', '/** @param {Array.<boolean>} q */\nfunction f(q) {}', 'f([true, false, true])'],
    [
      'm.js',
      'function f(q) { return q.map((one) => one.z * 2); }',
      'f([{ z: 5 }, { z: 3 }, { z: 8 }])',
    ],
    ['m.js', 'function f({ z }, ...more) { return z.trim(); }', 'f({ z: "apple" })'],
  ])('reads %s: %j', async (file, text, call) => {
    expect(await guessed({ [file]: text }, 'f')).toBe(call);
  });

  it('makes a class from another file, and imports it where the file has only its type', async () => {
    const python = {
      'shop/pay.py': `
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            from .item import Item
        def f(q: "Item"): pass`,
      'shop/__init__.py': '',
      'shop/item.py':
        'import dataclasses\n@dataclasses.dataclass\nclass Item:\n  z: int\n  w: str = ""',
    };
    expect(await guessed(python, 'f')).toBe('from shop.item import Item\nf(Item(z=5))');
    const typescript = {
      'pay.ts': "import type { Item } from './item.js';\nexport function f(q: Item) {}",
      'item.ts': 'export class Item { constructor(readonly z: number) {} }',
    };
    expect(await guessed(typescript, 'f')).toBe(
      'import { Item } from "./item.ts";\nf(new Item(5))',
    );
  });

  it("makes a class from an earlier cell of a function's notebook", async () => {
    const cells = ['class P:\n  def __init__(self, z: float): pass', 'def f(q: P): pass'].map(
      (source) => ({ cell_type: 'code', source, metadata: {} }),
    );
    const notebook = JSON.stringify({ nbformat: 4, metadata: {}, cells });
    expect(await guessed({ 'n.ipynb': notebook }, 'f')).toBe('f(P(2.5))');
  });

  it('ends on types that hold themselves', async () => {
    const types = 'type J = J[] | { z: J };\ninterface N { z: N }\nfunction f(q: J, w: N) {}';
    expect((await guessed({ 'm.ts': types }, 'f')).length).toBeLessThan(1000);
    const classes = 'class N(N):\n  def __init__(self, z: "N"): pass\n  def f(self): pass';
    expect(await guessed({ 'm.py': classes }, 'f')).toMatch(/^n = N\(N\(.*\nn\.f\(\)$/);
  });

  it('is the same for a file with a byte-order mark, CRLF and tabs', async () => {
    const text = dedent(`
      class Box:
          def __init__(self, size):
              self.size = size
          def f(self, words):
              return words[: self.size]`);
    const saved = `\uFEFF${text.replaceAll('    ', '\t').replaceAll('\n', '\r\n')}`;
    const call = 'box = Box(5)\nbox.f(["apple", "pear", "fig", "plum", "lime"])';
    expect(await guessed({ 'my box.py': saved }, 'f')).toBe(call);
  });
});

it('a long list of records gets new ids, and keeps the values of its other fields', () => {
  const call = 'f([{ id: 1, state: "open" }, { id: 2, state: "paid" }])';
  const [way] = waysToGrow({ setup: '', call }, inputs, (name, value) => ({
    name,
    statement: value,
  }));
  const { setup, call: grown } = way!.at(100)!;
  const records = runInNewContext(setup) as { id: number; state: string }[];
  expect(grown).toBe('f(many)');
  expect(new Set(records.map(({ id }) => id)).size).toBe(100);
  expect(new Set(records.map(({ state }) => state))).toEqual(new Set(['open', 'paid']));
});

describe('call sites', () => {
  it('give their arguments, with the value that a variable was last given', () => {
    const text = 'def f(a): pass\nxs = [1,\n  2]  # two\nf(xs, key="a,)", z=other)\nelf(9)';
    expect([...callsIn(text, 'f')]).toEqual([
      [{ text: '[1, 2]' }, { keyword: 'key', text: '"a,)"' }, { keyword: 'z', text: 'other' }],
    ]);
  });

  it('give back any arguments that were written, and survive being cut anywhere', () => {
    const random = seededRandom(process.env.FORETRACE_SEED ?? 1);
    const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)]!;
    const some = (depth: number): string[] =>
      Array.from({ length: pick([1, 2, 3]) }, () => value(depth));
    const value = (depth: number): string => {
      const [open, close] = pick(['[]', '()', '{}']);
      if (depth > 0 && random() < 0.5) return open + some(depth - 1).join(', ') + close;
      return pick(['1', '"a, b"', "')'", '"\\"("', '`#,`', '"""x"]"""', '"//"', 'a == b']);
    };
    for (let round = 0; round < 300; round++) {
      const given = some(3);
      const text = `see f(${given.join(pick([',', ', ', ',\n  ', ', # why )\n']))}) here`;
      expect([...callsIn(text, 'f')].map((site) => site.map((one) => one.text))).toEqual([given]);
      expect([...callsIn(text.slice(0, random() * text.length), 'f')].length).toBeLessThan(2);
    }
  });
});

it("a table's row is named as a test's id names it, whatever its runner puts between titles", () => {
  expect(rowTitle('sums up > %i and %i', 'sums up 1 and 2')).toBe('sums up > 1 and 2');
  expect(rowTitle('sums up > $a', 'sums up > one')).toBe('sums up > one');
  expect(rowTitle('plain [2]', 'plain')).toBe('plain [2]');
});
