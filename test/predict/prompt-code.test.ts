import { describe, expect, it } from 'vitest';
import { poseQuestion } from '../../src/core/question';
import type { Run } from '../../src/core/run';
import { buildPrompt } from '../../src/predict/prompt';
import { whatIsKnown } from '../../src/predict/prompt/known';
import { kindsOf } from '../../src/predict/prompt/prose';
import { dedent } from '../support/workspace';
import { traced } from './sample-run';

const pythonFiller = (name: string, lines: number) =>
  `def ${name}():\n${'    x = "padding padding padding"\n'.repeat(lines)}`;
const scriptFiller = `function far() {\n${'  String("padding padding");\n'.repeat(200)}}\n`;
const listingOf = (run: Run) =>
  whatIsKnown(run)
    .code.map(({ listing }) => `${listing}\n`)
    .join('');

describe('the code in a prompt', () => {
  const source = dedent(`
    import json, re
    import os
    BASE = 2
    LIMIT = max(
        BASE * 5,
        0,
    )
    UNUSED = 0
    try:
        from math import floor
    except ImportError:
        floor = int
    NAMES = {}
    NAMES['a'] = re.compile('a')
    class Box:
        """A box.

        >>> Box().put(1)
        """
        size = 1
        def put(self, n):
            # Too much?
            if n > LIMIT:
                return too_big()
            return fits(n + self.size)
        def other(self):
            return 0
    def fits(n):
        return floor(n), NAMES
    def too_big():
        return None
  `);
  const files = { 'm.py': source + pythonFiller('far', 200) };

  it('has whole functions, what they read, and their siblings, whichever branch ran', async () => {
    const run = await traced(files, { call: 'Box().put(1)' });
    expect(listingOf(run)).toBe(
      dedent(`
        1| import json, re
        …
        3| BASE = 2
        4| LIMIT = max( BASE * 5, 0, )
        …
        9| try:
        10|     from math import floor
        11| except ImportError:
        12|     floor = int
        13| NAMES = {}
        14| NAMES['a'] = re.compile('a')
        15| class Box:
        20|     size = 1
        21|     def put(self, n):
        23|         if n > LIMIT:
        24|             return too_big()
        25|         return fits(n + self.size)
        26|     def other(self):
        27|         return 0
        28| def fits(n):
        29|     return floor(n), NAMES
        30| def too_big():
        31|     return None
        …
      `),
    );
    expect(whatIsKnown(run)).toMatchObject({ warnings: [], shown: { unknown: [] } });
    expect(listingOf(await traced(files, { call: 'Box().put(11)' }))).toBe(listingOf(run));
  });

  it('has the code that built the input, and else gives the arguments', async () => {
    const code = (lines: number) => ({
      'm.py': `def f(x):\n    return x\n${pythonFiller('build', lines)}${pythonFiller('far', 200)}`,
    });
    const spec = { setup: 'x = build()', call: 'f(x)' };
    const small = whatIsKnown(await traced(code(50), spec));
    expect([small.code[0].listing.includes('def build'), small.arguments]).toEqual([true, []]);
    const large = whatIsKnown(await traced(code(500), spec));
    expect(large.arguments).toMatchObject([{ name: 'x', value: 'None' }]);
  });

  it('is found inside a function that wraps a module, and in a table of another file', async () => {
    const main = dedent(`
      (function () {
        var table = require('./table'),
            unused = 0,
            BASE = 2;
        /** A box. */
        class Box {
          put() {
            return this.size + table.sizes.a;
          }
          size = BASE;
        }
        module.exports = Box;
    `);
    const table = dedent(`
      const sizes = exports.sizes = {};
      const add = (name) => {
        sizes[name] = 1;
      };
      add('a');
      exports.other = 0;
    `);
    const run = await traced(
      { 'm.cjs': `${main}${scriptFiller}})();\n`, 'table.js': table },
      { call: 'new module.exports().put()' },
    );
    const listing = listingOf(run);
    expect(listing).toMatch(/BASE = 2[^]*8\| +return this.size[^]*size = BASE[^]*5\| add\('a'\)/);
    expect(listing).toContain('sizes[name] = 1');
    expect(listing).not.toMatch(/unused|padding|A box|other/);
  });

  it('has all of the target past the budget, and warns of code that ran and is not shown', async () => {
    const prose = `    """First line.\n${'    More words about it.\n'.repeat(400)}    """\n`;
    const text = `def f():\n${prose}${'    x = 1\n'.repeat(300)}    return long()\n${pythonFiller('long', 300)}`;
    const run = await traced({ 'm.py': text }, { call: 'f()' });
    const { code, warnings } = whatIsKnown(run, 2000);
    expect(code[0].listing).toMatch(/^1\| def f\(\):\n404\| +x = 1[^]*return long\(\)\n…$/);
    expect(warnings[0]).toContain('cut the code of long');
    expect(whatIsKnown(run).warnings).toEqual([]);
    const profiled = { ...run, sources: [...run.sources, { ...run.sources[0], file: 'hot.py' }] };
    expect(buildPrompt(profiled, 'direct')).toEqual(buildPrompt(run, 'direct'));
  });
});

it.each([
  ['m.py', 'p# a\ncx = """\nq# b\nq\nq"""\np"""Doc\np"""\ncy = f(\nc  """text"""\nc)  # """\np'],
  ['m.js', 'p/** a\np`*/\ncx = /[`"]/;\np// b\ncy = `\nq// c\nq`;\nc/* d */ z\nc#own = "/*";\np'],
])('only documentation is taken for it in %s', (file, marked) => {
  const rows = marked.split('\n');
  const outline = { statements: [], clauses: [], functions: [] };
  const kinds = kindsOf(
    { file, text: '', outline },
    rows.map((row) => row.slice(1)),
  );
  expect(kinds.map((kind) => kind[0])).toEqual(rows.map((row) => row[0]));
});

it('asks for the first steps of a wider scope, and not for two or three', async () => {
  const loop = 'def loop(n):\n    for i in range(n):\n        pass\n';
  const files = {
    'm.py': `import lib\ndef near(n):\n    return loop(n)\ndef far(n):\n    return lib.loop(n)\n${loop}`,
    'lib.py': loop,
  };
  const [near, far] = [
    await traced(files, { call: 'near(200)' }),
    await traced(files, { call: 'far(200)' }),
  ];
  expect(near.question).toMatchObject({ scope: 'file', cut: true });
  expect(far.question).toMatchObject({ scope: 'project', cut: true });
  const inner = { ...near, target: { ...near.target, function: 'loop' } };
  expect(poseQuestion(inner, 'auto', 200)!.scope).toBe('function');
});
