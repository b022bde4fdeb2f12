import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { languageOf } from '../../src/languages/registry';
import { plainCodeOf } from '../../src/review/versions/pasted';
import { pasteOver, widened } from '../../src/review/versions/selection';
import { splice, type Where } from '../../src/review/versions/splice';
import { fuzzRuns } from '../support/fuzz';

const [python, javascript] = await Promise.all(['a.py', 'a.js'].map((a) => languageOf(a).syntax()));
const intoPython = (text: string, pasted: string, where: Partial<Where> = {}) =>
  splice(text, plainCodeOf(pasted), { file: 'a.py', ...where }, python);
const intoScript = (text: string, pasted: string, where: Partial<Where> = {}) =>
  splice(text, plainCodeOf(pasted), { file: 'a.js', ...where }, javascript);
/** Blank lines are a matter of looks. */
const linesOf = (text: string | undefined) => text?.split('\n').filter(Boolean);
const fenced = (...blocks: string[]) =>
  blocks.map((block) => `Here:\n\`\`\`${block}\n\`\`\``).join('\n');

const F = 'def f(x):\n    return 1\n';
const NEW = 'def f(x):\n    return 9\n';
const A =
  'class A(Base):\n    rate = 2\n\n    def m(self):\n        return 2\n\n    def n(self):\n        return 3\n';

describe('Python', () => {
  test.each([
    'print(f(1))',
    'result = f([1, 2])\nprint(result)',
    'import time\nxs = [1, 2]\nstart = time.time()\nprint(f(xs), time.time() - start)',
    'for n in (1, 2):\n    print(f(n))',
    'assert f(1) == 9',
    'def main():\n    print(f(1))\nif __name__ == "__main__":\n    main()',
  ])('an example of use is left out, and named: %j', (example) => {
    const { text, examples } = intoPython(F, `${NEW}\n# Example:\n${example}`)!;
    expect([text, examples.sort().join('\n').split('\n').sort()]).toEqual([
      NEW,
      example.split('\n').sort(),
    ]);
  });

  test.each([
    '# Squares.\nT = {}  # By root.\nfor i in range(9):\n    T[i] = i * i\ndef f(x):\n    return T[x]',
    'def f(x):\n    return T[x]\nT = []\nwhile len(T) < 9: T.append(1)',
    'def f(x):\n    return T.get(x, 9)\nT = {}\nfor i in range(9):\n    v = f(i)\n    T[i] = v',
    'import functools, sys\nsys.setrecursionlimit(5000)\ndef f(x):\n    return 9\nf = functools.cache(f)',
    'def f(x):\n    return T[x]\ndef fill():\n    T.append(1)\nT = []\nfill()',
    'K = 2.\ndef f(x):\n    yield\n    y, = x',
    'def f(x):\n    return 9\nfor i in range(9):\n    f(i)',
  ])('what the code needs stays, in its order: %j', (pasted) =>
    expect(linesOf(intoPython(F, pasted)?.text)).toEqual(linesOf(pasted)),
  );

  test('every block of code counts, and no block of commands or output', () => {
    const reply = fenced(
      `python\n${NEW}`,
      'bash\npip install x',
      'python\nimport math',
      '\nTime: 0.3 s',
      'python\n>>> f(1)\n9',
    );
    expect(linesOf(intoPython(F, reply)?.text)).toEqual(linesOf(`import math\n${NEW}`));
  });

  test('a loop replaces the one that fills the same variable, and no other', () => {
    const loop = (name: string, count: number) =>
      `for i in range(${count}):\n    ${name}.append(i)\n`;
    const text = `S = []\nT = []\n${loop('S', 1)}${loop('T', 2)}${F}`;
    expect(intoPython(text, loop('T', 7))?.text).toBe(text.replace('(2)', '(7)'));
  });

  test('a statement goes below what it needs as the file loads', () => {
    const helper = 'def helper():\n    return 2\n';
    expect(linesOf(intoPython(F + helper, 'K = helper()\ndef f(x):\n    return K')?.text)).toEqual(
      linesOf(`def f(x):\n    return K\n${helper}K = helper()`),
    );
    expect(linesOf(intoPython(`K = 1\n${helper}`, 'K = helper()')?.text)).toEqual(
      linesOf(`${helper}K = helper()`),
    );
  });

  test('new fields and methods join a class of which only a part is given', () => {
    const expected = linesOf(
      A.replace('return 2', 'return 9').replace(
        '    def m',
        '    def h(self):\n        pass\n    def m',
      ),
    );
    const methods = 'def m(self):\n    return 9\ndef h(self):\n    pass';
    expect(linesOf(intoPython(A, methods)?.text)).toEqual(expected);
    const part = `class A:\n    seen = {}\n    # ...\n${methods.replace(/^/gm, '    ')}`;
    expect(linesOf(intoPython(A, part)?.text)).toEqual(expected!.toSpliced(2, 0, '    seen = {}'));
  });

  test("a helper with a method's name is no method", () =>
    expect(linesOf(intoPython(A + F, `def m(x):\n    return x\n${NEW}`)?.text)).toEqual(
      linesOf(`${A}def m(x):\n    return x\n${NEW}`),
    ));

  test("a method with a function's name is no function", () => {
    const text = `${A}def m():\n    pass\n`;
    expect(intoPython(text, 'def m(self):\n    return 9')?.text).toBe(text.replace('n 2', 'n 9'));
  });

  test("a method's strings keep their text, and its docstring moves with it", () =>
    expect(
      intoPython(A, 'def m(self):\n    """One.\n    Two."""\n    return """a\n  \nb"""')?.text,
    ).toBe(A.replace('return 2', '"""One.\n        Two."""\n        return """a\n  \nb"""')));

  test('a quoted original is passed over, before the new version or after it', () => {
    expect([intoPython(F, F + NEW)?.text, intoPython(F, NEW + F)?.text]).toEqual([NEW, NEW]);
    expect(intoPython(F, F.replace('1', '5') + NEW, { takesLater: true })?.text).toBe(NEW);
  });

  test('a draft takes the name of its target, though a helper and an example follow it', () => {
    const [draft, helper] = ['def quick(x):\n    return h(x)\n', 'def h(x):\n    return x\n'];
    const pasted = `import os\n${draft}${helper}print(quick(1))`;
    expect(intoPython(`import os\n${F}`, pasted)).toBeNull();
    expect(linesOf(intoPython(`import os\n${F}`, pasted, { target: 'f' })?.text)).toEqual(
      linesOf(`import os\n${draft.replace('quick', 'f')}${helper}`),
    );
  });

  test.each([
    ['Use a set, and it will be faster.', 'does not parse'],
    ['```python\ndef f(x):\n    return (9', 'does not parse'],
    ['-    return 1\n+    return 9', 'does not parse'],
    ['total = 0', 'rewrites nothing in a.py'],
    [F.replace('1', '5') + NEW, 'has two versions of f'],
    ['def f(x):\n    x += 1\n    # ... rest of the code stays the same', 'leaves something out'],
    ['def quick(x):\n    return f(x)', 'calls f'],
    ['class A:\n    rate = 3\n    def m(self):\n        return 9', 'outside its methods'],
  ])('%j is refused', (pasted, why) =>
    expect(() => intoPython(F + A, pasted, { target: 'f' })).toThrow(
      expect.objectContaining({ code: 'cannot-place', problem: expect.stringContaining(why) }),
    ),
  );
});

describe('JavaScript', () => {
  const f = (body: string) => `function f() {\n  return ${body};\n}\n`;

  test('imports and exports that the file has are not made twice, nor shortened', () => {
    const [top, end] = ["import { a, b } from './x';\n", 'export { f, b };\n'];
    const pasted = `import { a, c } from './x';\n${f('a + c')}export { f };\nconsole.log(f());`;
    expect(linesOf(intoScript(top + f('1') + end, pasted)?.text)).toEqual(
      linesOf(`${top}import { c } from './x';\n${f('a + c')}${end}`),
    );
    const common = 'module.exports = { f, g };\n';
    expect(intoScript(f('1') + common, `${f('9')}module.exports = { f };`)?.text).toBe(
      f('9') + common,
    );
    expect(() => intoScript('const a = 1, b = 2;\n' + f('1'), `const a = 3;\n${f('a')}`)).toThrow(
      'does not parse in its place',
    );
  });

  test('a loop at the top level stays', () => {
    const pasted = `const T = [];\nfor (let i = 0; i < 9; i++) T.push(i);\n${f('T[1]')}`;
    expect(linesOf(intoScript(f('1'), pasted)?.text)).toEqual(linesOf(pasted));
  });

  test.each(['', ','])("an object's method keeps its one comma, given %j", (comma) => {
    const text = 'const o = {\n  default(x) {\n    return 1;\n  },\n  b: 2,\n};\n';
    const pasted = `default(x) {\n  return 9;\n}${comma}`;
    expect(intoScript(text, pasted)?.text).toBe(text.replace('1', '9'));
  });

  test('bare methods find their class, and a setter its own place', () => {
    const text =
      'class A {\n  get v() {\n    return 1;\n  }\n  set v(x) {\n    this.a = x;\n  }\n}\n';
    expect(linesOf(intoScript(text, 'set v(x) {\n  this.h(x);\n}\nh(x) {}')?.text)).toEqual(
      linesOf(text.replace('this.a = x', 'this.h(x)').replace('  set', '  h(x) {}\n  set')),
    );
  });
});

describe('a selection', () => {
  const spanOf = (marked: string) => ({ from: marked.indexOf('«'), to: marked.indexOf('»') - 1 });
  const over = (marked: string, code: string) =>
    pasteOver({ text: marked.replace(/[«»]/g, ''), file: 'a.py' }, spanOf(marked), code, python);

  test.each([
    ['«def f(x):\n    return 1\n»', NEW],
    ['def f(x):\n    return «1»\n', '9'],
    ['def f(x):\n«    return 1\n»', 'return 9'],
  ])('%j is replaced exactly', (marked, code) => expect(over(marked, code)).toBe(NEW));

  test.each([
    ['def «f»(x):\n    return 1\n', NEW],
    ['«def f(x):»\n    return 1\n', NEW],
    ['def f(x):\n    «return 1»\n', NEW],
    ['«def f(x):\n    return 1»\n', 'def quick(x):\n    return 9'],
  ])('%j is not what a whole function replaces', (marked, code) =>
    expect(over(marked, code)).toBeNull(),
  );

  test("a function's name stands for all of it", () =>
    expect(widened(F + NEW, { from: 4, to: 5 }, [{ from: 0, to: 22 }])).toEqual({
      from: 0,
      to: 22,
    }));
});

const WRITERS = {
  'a.py': {
    syntax: python,
    define: (name: string, body: string) => `def ${name}():\n    return ${body}`,
    table: (name: string, value: string) =>
      `${name} = []\nfor i in range(2):\n    ${name}.append(${value})`,
    load: (name: string) => `import ${name}`,
    show: (name: string) => `shown = ${name}()\nprint(shown)`,
  },
  'a.js': {
    syntax: javascript,
    define: (name: string, body: string) => `const ${name} = () => {\n  return ${body};\n};`,
    table: (name: string, value: string) =>
      `const ${name} = [];\nfor (let i = 0; i < 2; i++) ${name}.push(${value});`,
    load: (name: string) => `import ${name} from '${name}';`,
    show: (name: string) => `const shown = ${name}();\nconsole.log(shown);`,
  },
};

test.each(Object.entries(WRITERS))(
  'in %s, any paste loses nothing of its own or of the file, and loads in order',
  (file, { syntax, define, table, load, show }) => {
    const names = ['f', 'g', 'h', 'k'];
    const some = (minLength: number) => fc.shuffledSubarray(names, { minLength });
    const extras = fc.array(fc.constantFrom('none', 'table', 'helper', 'import'), {
      minLength: 4,
      maxLength: 4,
    });
    const form = fc.record({ example: fc.boolean(), blocks: fc.boolean(), crlf: fc.boolean() });
    const property = fc.property(some(4), some(1), extras, form, (own, rewritten, extra, how) => {
      const text = `${own.map((name) => define(name, '0')).join('\n\n')}\n`;
      const untouched = own.filter((name) => !rewritten.includes(name));
      const parts = rewritten.flatMap((name, at) => {
        const part = `${name}_part`;
        const needed = {
          none: [],
          table: [table(part, untouched[0] ? `${untouched[0]}()` : 'i')],
          helper: [define(part, '1')],
          import: [load(part)],
        }[extra[at]];
        return [...needed, define(name, needed[0] ? part : '1')];
      });
      const all = how.example ? [...parts, show(rewritten[0])] : parts;
      const pasted = how.blocks
        ? fenced(...all.map((one) => `${file.slice(2)}\n${one}`))
        : all.join('\n');
      const code = plainCodeOf(how.crlf ? pasted.replaceAll('\n', '\r\n') : pasted);
      const result = splice(text, code, { file }, syntax)!.text;

      const expected = [...parts, ...untouched.map((name) => define(name, '0'))].join('\n');
      expect(linesOf(result)!.sort()).toEqual(linesOf(expected)!.sort());
      const at = (source: string) => result.indexOf(source);
      const order = own.map((name) => at(define(name, '').split('\n')[0]));
      expect(order).toEqual(order.toSorted((a, b) => a - b));
      for (const name of rewritten.filter((_, index) => extra[index] === 'table')) {
        const filled = result.search(new RegExp(`${name}_part\\.(append|push)`));
        expect(filled).toBeGreaterThan(at(`${name}_part = []`));
        if (untouched[0]) expect(filled).toBeGreaterThan(at(define(untouched[0], '0')));
      }
      expect(splice(result, code, { file }, syntax)!.text).toBe(result);
    });
    fc.assert(property, fuzzRuns(40));
  },
);
