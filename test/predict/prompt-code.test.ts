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
        1|import json, re
        …
        3|BASE = 2
        4|LIMIT = max(BASE * 5, 0,)
        …
        9|try:
        10|\tfrom math import floor
        11|except ImportError:
        12|\tfloor = int
        13|NAMES = {}
        14|NAMES['a'] = re.compile('a')
        15|class Box:
        20|\tsize = 1
        21|\tdef put(self, n):
        23|\t\tif n > LIMIT:
        24|\t\t\treturn too_big()
        25|\t\treturn fits(n + self.size)
        26|\tdef other(self):
        27|\t\treturn 0
        28|def fits(n):
        29|\treturn floor(n), NAMES
        30|def too_big():
        31|\treturn None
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
    expect(listing).toMatch(/BASE = 2[^]*8\|\t+return this.size[^]*size = BASE[^]*5\|add\('a'\)/);
    expect(listing).toContain('sizes[name] = 1');
    expect(listing).not.toMatch(/unused|padding|A box|other/);
  });

  it('loses no meaning by being compact', async () => {
    const python = dedent(`
      default_text = """a  # kept
          b"""  # gone
      def f(n):
        if n:  # gone
                n += len('x # kept') + \\
         1
        return n, default_text
    `);
    expect(
      listingOf(await traced({ 'm.py': python + pythonFiller('far', 200) }, { call: 'f(1)' })),
    ).toBe(
      `1|default_text = """a  # kept\n2|    b"""\n3|def f(n):\n4|\tif n:\n5|\t\tn += len('x # kept') + \\\n6|\t\t1\n7|\treturn n, default_text\n…\n`,
    );
    const script = dedent(`
      function f(a, b) {
          let url = 'http://x'; // gone
          a++;
          [a, b] = [b, a];
          while (a-- > 5);
          return / \\/\\/ /.test(url); /* gone */
      }
    `);
    expect(listingOf(await traced({ 'm.js': script + scriptFiller }, { call: 'f(1, 2)' }))).toBe(
      `1|function f(a, b) {\n2|\tlet url = 'http://x'\n3|\ta++;\n4|\t[a, b] = [b, a]\n5|\twhile (a-- > 5);\n6|\treturn / \\/\\/ /.test(url) }\n…\n`,
    );
  });

  it('has the entries of a table that it names, or all if a key is worked out', async () => {
    const table = dedent(`
      const sizes = {};
      const add = (name, size) => {
        sizes[name] = size;
      };
      add('small', 1);
      add('large', sizes.small * 9);
      add('huge', 99);
      module.exports = {
        sizes,
        FIRST: 1,
        SECOND: 2,
      };
    `);
    const main = dedent(`
      const {
        sizes, /* } */
        FIRST,
        SECOND,
      } = require('./table');
      const all = require('./table');
      function named() {
        return sizes.large + FIRST;
      }
      function worked(key) {
        return sizes[key] + Object.keys(all).length;
      }
    `);
    const files = { 'm.cjs': main + scriptFiller, 'table.js': table };
    const named = await traced(files, { call: 'named()' });
    expect(listingOf(named)).toMatch(/add\('small'[^]*add\('large'[^]*FIRST: 1/);
    expect(listingOf(named)).not.toMatch(/huge|SECOND: 2/);
    expect(whatIsKnown(named)).toMatchObject({ warnings: [], shown: { unknown: [] } });
    const worked = await traced(files, { call: 'worked("hu" + "ge")' });
    expect(listingOf(worked)).toMatch(/huge[^]*SECOND: 2/);
  });

  it('has the function of a checkpoint, and an import only if it tells something', async () => {
    const main = dedent(`
      from lib import SAME
      from lib import OTHER as renamed
      def f(n):
          return rare(n) if n < 0 else SAME + renamed
      def rare(n):
          total = 0
          for i in range(n):
              total += i
    `);
    const padding = '    x = "padding padding padding"\n'.repeat(50);
    const code = {
      'm.py': main + padding + pythonFiller('far', 200),
      'lib.py': 'SAME = 1\nOTHER = 2\n',
    };
    const listing = listingOf(await traced(code, { call: 'f(1)' }, { scope: 'file' }));
    expect(listing).toMatch(/OTHER as renamed[^]*7\|\tfor i[^]*SAME = 1/);
    expect(listing).not.toContain('import SAME');
  });

  it('has all of the target past the budget, and warns of code that ran and is not shown', async () => {
    const prose = `    """First line.\n${'    More words about it.\n'.repeat(400)}    """\n`;
    const text = `def f():\n${prose}${'    x = 1\n'.repeat(300)}    return long()\n${pythonFiller('long', 300)}`;
    const run = await traced({ 'm.py': text }, { call: 'f()' });
    const { code, warnings } = whatIsKnown(run, 2000);
    expect(code[0].listing).toMatch(/^1\|def f\(\):\n404\|\tx = 1[^]*return long\(\)\n…$/);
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
