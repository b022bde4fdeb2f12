import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { check } from '../../src/check/check';
import { workspace } from '../support/workspace';
import { interpreter, linesOf, measure, notesOf, project, stepsOf, valueOf } from './calls';

const trace = (file: string, call: string, more = {}) =>
  check({ file, call, runtimes: { python: interpreter() }, ...more }, [], { only: ['trace'] });

test('decorated functions are traced, and a cache starts empty in every pass', async () => {
  const source = `
    import functools
    @functools.lru_cache(maxsize=None)
    def block(size):
        return bytes(size)
    class Box:
        @classmethod
        def make(cls):
            return cls()
        @property
        def size(self):
            return len(block(2_000_000)) + len(block(2_000_000))`;
  const run = await measure(source, 'Box.make().size', { only: ['trace', 'time', 'memory'] });
  expect([linesOf(run), run.target.function]).toEqual([[8, 11, 4], 'Box.size']);
  expect(run.actual.peakBytes).toBeGreaterThan(2_000_000);
});

test.each(['fork', 'spawn'].slice(process.platform === 'win32' ? 1 : 0))(
  'a %s pool runs the unsaved text, the main guard does not run, and a note says so',
  async (method) => {
    const source = (power: number) => `import multiprocessing
def raised(n):
    return n ** ${power}
def main():
    with multiprocessing.get_context('${method}').Pool(1) as pool:
        return pool.map(raised, [2, 3])
if __name__ == '__main__':
    raise SystemExit('guard')`;
    const { file } = project(source(2));
    const run = await trace(file, 'main()', { overrides: { [file]: source(3) } });
    expect([valueOf(run), linesOf(run), notesOf(run)]).toEqual([
      '[8, 27]',
      [5, 6],
      ['child-process'],
    ]);
  },
);

test.each([
  ['a package', 'shop/cart.py', ['shop/__init__.py'], 'shop.cart'],
  ['a src layout', 'src/shop/cart.py', ['src/shop/__init__.py'], 'shop.cart'],
  ["a package's own file", 'shop/__init__.py', [], 'shop'],
  ['a package with no __init__.py', 'src/acme/shop/cart.py', [], 'acme.shop.cart'],
])('a file in %s is imported under its real name', async (_, file, empty, name) => {
  const tax = path.posix.join(path.posix.dirname(file), 'tax.py');
  const files = {
    [file]: 'from . import tax\ndef total():\n    return __name__, tax.rate()\n',
    [tax]: 'def rate():\n    return 20\n',
    ...Object.fromEntries(empty.map((init) => [init, ''])),
  };
  const run = await measure(files, 'total()');
  expect([valueOf(run), stepsOf(run)]).toEqual([`('${name}', 20)`, [3, `${tax}:2`]]);
});

test("a project's own json.py or ast.py is the program's, and never the probe's", async () => {
  const names = ['json', 'ast', 'trace', 'inspect', 'typing', 'token', 'queue', 'signal'];
  // On Windows it is built in, and no project can take its name.
  if (process.platform !== 'win32') names.push('mmap');
  const files = {
    'subject.py': `import ${names}\nasync def main():\n    return {${names.map((n) => `${n}.OWN`)}}\n`,
    ...Object.fromEntries(names.map((name) => [`${name}.py`, 'OWN = 1\n'])),
  };
  const only = ['trace', 'time', 'memory'] as const;
  const run = await measure(files, 'main()', { only, python: '3.15', explain: true });
  expect([valueOf(run), run.notes]).toEqual(['{1}', []]);
});

test('a target may be named like a module that is already loaded', async () => {
  const source = 'import time\ndef main():\n    return time.time() > 0\n';
  expect(valueOf(await measure({ 'time.py': source }, 'main()'))).toBe('True');
});

const CLEAN = "# coding: latin-1\ndef greet(n):\n    if n:\n        return 'é'\n";
const UTF8 = CLEAN.replace('coding: latin-1', 'plain');

test.each([
  ['a Latin-1 coding line', Buffer.from(CLEAN, 'latin1')],
  ['a BOM and CRLF', Buffer.from(`\uFEFF${UTF8.replaceAll('\n', '\r\n')}`)],
  ['tabs and a form feed', Buffer.from(UTF8.replaceAll('    ', '\t').replace('def', '\fdef'))],
  ['CR alone', Buffer.from(UTF8.replaceAll('\n', '\r'))],
])('%s changes nothing, in the target or in a file that it imports', async (_, bytes) => {
  vi.stubEnv('LC_ALL', 'C').stubEnv('PYTHONCOERCECLOCALE', '0').stubEnv('PYTHONUTF8', '0');
  const files = { 'subject.py': bytes, 'other.py': bytes };
  const call = 'print(greet(1), other.greet(1))';
  const run = await measure(files, call, { setup: 'import other' }).finally(vi.unstubAllEnvs);
  expect(stepsOf(run)).toEqual([3, 4, 'other.py:3', 'other.py:4']);
  expect(run.actual.output!.stdout.trim()).toBe('é é');
});

test('odd letters in a path and a linked folder work, and nothing is written there', async () => {
  const folder = "it's a café";
  const root = workspace({
    [`${folder}/my script.py`]: `import other\ndef main():\n    return other.one()\n${'#\n'.repeat(900)}`,
    [`${folder}/other.py`]: 'def one():\n    return 1\n',
  });
  symlinkSync(path.join(root, folder), path.join(root, 'link'), 'junction');
  const file = path.join(root, 'link/my script.py');
  expect(stepsOf(await trace(file, 'main()'))).toEqual([3, 'other.py:2']);
  expect(readdirSync(path.join(root, folder)).sort()).toEqual(['my script.py', 'other.py']);
});

test('cached code is never used for text that has changed', async () => {
  const text = (value: number) => `def main():\n    return ${value}\n${'# padding\n'.repeat(200)}`;
  const { file } = project(text(1));
  expect(valueOf(await trace(file, 'main()'))).toBe('1');
  expect(valueOf(await trace(file, 'main()'))).toBe('1');
  writeFileSync(file, text(2));
  expect(valueOf(await trace(file, 'main()'))).toBe('2');
});

test('files that are not saved yet can import each other', async () => {
  const { root } = project('');
  const file = path.join(root, 'new.py');
  const overrides = {
    [file]: 'import newer\ndef main():\n    return newer.where(), __file__\n',
    [path.join(root, 'newer.py')]: 'def where():\n    return 1\n',
  };
  const run = await trace(file, `main() == (1, ${JSON.stringify(file)})`, { overrides });
  expect([valueOf(run), stepsOf(run)]).toEqual(['True', [3, 'newer.py:2']]);
});

test("the project's own environment is used, and its libraries are not the project", async () => {
  const { root, file } = project('import only_here\ndef main():\n    return only_here.one()\n');
  await expect(trace(file, 'main()')).rejects.toThrow(
    `${interpreter()} has no module named 'only_here' (subject.py, line 1)`,
  );
  execFileSync(interpreter('3.9'), ['-m', 'venv', '--without-pip', path.join(root, '.venv')]);
  const all = readdirSync(root, { recursive: true, encoding: 'utf8' });
  const libraries = path.join(
    root,
    all.find((name) => name.endsWith('site-packages'))!,
  );
  writeFileSync(
    path.join(libraries, 'only_here.py'),
    'import two\ndef one():\n    return two.f()\n',
  );
  writeFileSync(path.join(libraries, 'two.py'), 'def f():\n    return 1\n');

  const run = await trace(file, 'main()', { runtimes: {} });
  expect([run.runtime.version.slice(0, 11), stepsOf(run)]).toEqual(['CPython 3.9', [3]]);
  const inLibrary = await trace(path.join(libraries, 'only_here.py'), 'one()', { runtimes: {} });
  expect(stepsOf(inLibrary)).toEqual([3]);
  expect(readdirSync(libraries)).not.toContain('__pycache__');
});

test('a module of the standard library can be the target', async () => {
  const where = ['-c', 'import difflib; print(difflib.__file__)'];
  const file = execFileSync(interpreter(), where, { encoding: 'utf8' }).trim();
  const run = await trace(file, "get_close_matches('appel', ['ape', 'apple'])");
  expect([valueOf(run), run.sources.length]).toEqual(["['apple', 'ape']", 1]);
  expect(run.actual.trace!.steps).toBeGreaterThan(100);
});

test.each([
  ['def f(:\n', 'f()', undefined, /subject.py does not import: SyntaxError.*line 1/],
  ['x = 1\nraise KeyError(2)\n', 'f()', undefined, /does not import: KeyError: 2 .*line 2/],
  ['import sys\nsys.exit(1)\n', 'f()', undefined, /SystemExit.*__main__/],
  ['', 'x = 1', undefined, /The call is not valid Python.*set-up/],
  ['', '1', 'nothing()', /The set-up failed: NameError/],
])('bad input is refused with its cause: %j, %j, %j', async (source, call, setup, message) => {
  await expect(measure(source, call, { setup })).rejects.toThrow(message);
});
