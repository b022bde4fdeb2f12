import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Run } from '../../src/core/run';
import { onePass } from '../../scripts/tools/one-pass';
import { interpreter, linesOf, measure, project, stepsOf, valueOf, VERSIONS } from './calls';

const COUNT = `def count(items: list) -> int:
    n = 0
    for item in items:
        if item % 2 == 0:
            n += 1
    return n
`;
const STEPS = [2, 3, 4, 3, 4, 5, 3, 6];
const BARE = VERSIONS.filter((version) => version !== 'dev');

afterEach(() => vi.unstubAllEnvs());

const unseen = (run: Run) => run.actual.trace!.unseen?.map((one) => `${one.file} ${one.function}`);

/** A package that installs a hook for its own modules. `loader` is the body of its loader. */
const hooked = (loader: string, base = 'importlib.machinery.SourceFileLoader') => `
import ast, importlib.abc, importlib.machinery, marshal, sys
def changed(text):
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            check = ast.parse("if not items: raise ValueError").body[0]
            for part in ast.walk(check):
                ast.copy_location(part, node)
            node.body = [check, ast.Try(node.body, [], [], [ast.Pass()])]
    return ast.fix_missing_locations(tree)
class Loader(${base}):
    def __init__(self, name, path):
        self.name, self.path = name, path
${loader}
class Finder:
    def find_spec(self, name, path, target=None):
        spec = name.startswith("shop.") and importlib.machinery.PathFinder.find_spec(name, path)
        if spec:
            spec.loader = Loader(name, spec.origin)
            return spec
sys.meta_path.insert(0, Finder())
`;

const LOADERS = {
  'changes the tree': hooked(`
    def source_to_code(self, data, path, *rest, **named):
        return compile(changed(data), path, "exec")`),
  'runs the module itself': hooked(
    `
    def exec_module(self, module):
        with open(self.path) as file:
            exec(compile(changed("\\n\\n" + file.read()), self.path, "exec"), vars(module))`,
    'importlib.abc.Loader',
  ),
};

describe.each(BARE)('on %s', (python) => {
  test.each(Object.entries(LOADERS))('an import hook that %s is kept', async (_, hook) => {
    const files = { 'shop/count.py': COUNT, 'shop/__init__.py': hook };
    const run = await measure(files, 'count([1, 2])', { python, explain: true });
    expect([valueOf(run), linesOf(run), unseen(run)]).toEqual(['1', STEPS, undefined]);
    expect(run.actual.conditions![1]).toMatchObject({ clause: 'item % 2 == 0', values: '1 == 0' });
    for (const only of ['trace', 'memory'] as const) {
      const refused = await measure(files, 'count([])', { python, only: [only] });
      expect(refused.actual.outcome).toMatchObject({ exception: 'ValueError' });
    }
  });

  test('code that is compiled again has its own lines', async () => {
    const setup = `
      import ast, importlib.util, inspect, runpy
      def again(source):
          scope = {}
          exec(compile(source, "<again>", "exec"), scope)
          return scope["count"]
      spec = importlib.util.spec_from_file_location("other", __file__)
      other = importlib.util.module_from_spec(spec)
      spec.loader.exec_module(other)
      text = inspect.getsource(count)
      copies = [again(text), again(ast.unparse(ast.parse(text))), other.count]
      copies.append(runpy.run_path(__file__)["count"])`;
    const run = await measure(`#\n#\n${COUNT}`, '[f([1, 2]) for f in copies]', { python, setup });
    expect(linesOf(run)).toEqual([1, 2, 3, 4].flatMap(() => STEPS.map((line) => line + 2)));
    expect([valueOf(run), unseen(run)]).toEqual(['[1, 1, 1, 1]', undefined]);
  });

  test('code with no hooks is reported if it runs, and only then', async () => {
    const functions = ['dumped', 'read', 'idle', 'early'];
    const source = functions.map((name) => `def ${name}(x):\n    return len(x)\n`).join('');
    const setup = `
      import marshal, os, py_compile, subject, types
      with open("gone.py", "w") as file:
          file.write("def half(x): return x // 2")
      py_compile.compile("gone.py", "gone.pyc")
      os.remove("gone.py")
      import gone
      dumped = types.FunctionType(marshal.loads(marshal.dumps(dumped.__code__)), globals())
      copy = {}
      exec(open(__file__).read(), copy)
      copy["early"]("")`;
    const call = 'gone.half(dumped("ab") + copy["read"]("ab") + idle(""))';
    const run = await measure(source, call, { python, setup });
    expect([valueOf(run), linesOf(run)]).toEqual(['2', [6]]);
    expect(unseen(run)).toEqual(['subject.py dumped', 'subject.py read', 'gone.pyc null']);
    expect(run.actual.trace!.unseen![1].lines).toEqual([3, 4]);
  });

  test('what libraries generate is not taken for the project', async () => {
    const source = `
      import collections, dataclasses, inspect
      class Plain:
          def __init__(self, x):
              self.x = x
      def size(x):
          return len(x)
      def main():
          inspect.getsource(size)
          Made = dataclasses.make_dataclass("Made", ["x"])
          scope = {"inner": size}
          exec(compile("def size(x):\\n    return inner(x) + 0", "<wrap>", "exec"), scope)
          wrapper = scope["size"]
          wrapper.__code__ = wrapper.__code__.replace(co_filename=__file__, co_firstlineno=5)
          return wrapper([Made(1), collections.namedtuple("P", "x")(1), (lambda: 0)()])
      def same(x):
          return x`;
    const call = '[main(), exec("def same(x): pass\\nsame(1)", {})][0]';
    const run = await measure(source, call, { python });
    expect([valueOf(run), unseen(run)]).toEqual(['3', undefined]);
    expect(linesOf(run)).toEqual([8, 9, 10, 11, 12, 13, 14, 6]);
  });
});

test.each(['fork', 'spawn'].slice(process.platform === 'win32' ? 1 : 0))(
  'a function that runs in a child process is reported: %s',
  async (method) => {
    const setup = `
      import multiprocessing
      pool = multiprocessing.get_context("${method}").Pool(1)
      pool.apply(warm)`;
    const source = `${COUNT}def warm():\n    pass\n`;
    const run = await measure(source, 'pool.apply(count, [[2]])', { setup });
    expect([valueOf(run), unseen(run)]).toEqual(['1', ['subject.py count']]);
  },
);

test('a module that was imported before the probe started is traced', async () => {
  const files = {
    'subject.py': 'import early\ndef main():\n    return early.first and early.count([1, 2])\n',
    'early.py': COUNT,
    'sitecustomize.py': 'import early\nearly.first = True\n',
  };
  const { root, file } = project(files);
  vi.stubEnv('PYTHONPATH', root);
  const run = await measure(files, 'main()', { file });
  expect(stepsOf(run)).toEqual([3, ...STEPS.map((line) => `early.py:${line}`)]);
});

describe('with real packages', () => {
  const checked = `from typeguard import typechecked\n@typechecked\n${COUNT}`;

  test("typeguard's decorator, under a test too", async () => {
    const files = {
      'subject.py': checked,
      'test_it.py': 'from subject import count\ndef test_it():\n    assert count([1, 2]) == 1\n',
    };
    const run = await measure(files, undefined, { test: 'test_it.py::test_it', function: 'count' });
    expect([valueOf(run), linesOf(run)]).toEqual(['1', STEPS.map((line) => line + 2)]);
  });

  test("typeguard's import hook, which replaces `+=` by a statement with no position", async () => {
    const files = {
      'shop/count.py': COUNT.replace('n = 0', 'n: int = 0'),
      'shop/__init__.py': 'import typeguard\ntypeguard.install_import_hook("shop")\n',
    };
    const run = await measure(files, 'count([1, 2])');
    expect([linesOf(run), unseen(run)]).toEqual([STEPS, undefined]);
  });

  test('a decorator that reads the source gets the unsaved text', async () => {
    const { file } = project(checked);
    const overrides = { [file]: checked.replace('n = 0', 'n = 10') };
    expect(valueOf(await measure(checked, 'count([2])', { file, overrides }))).toBe('11');
  });

  test("beartype's import hook", async () => {
    const files = {
      'shop/count.py': COUNT,
      'shop/__init__.py': 'import beartype.claw\nbeartype.claw.beartype_this_package()\n',
    };
    expect(linesOf(await measure(files, 'count([1, 2])'))).toEqual(STEPS);
    expect((await measure(files, 'count((1, 2))')).actual.outcome).toMatchObject({
      exception: 'BeartypeCallHintParamViolation',
    });
  });

  test("pytest's rewritten assertions", async () => {
    const files = {
      'test_it.py': 'def test_it():\n    x = 1\n    assert x + 1 == 2 and x\n    assert x\n',
    };
    const call = `int(__import__('pytest').main(['-qq', '-p', 'no:cacheprovider', __file__]))`;
    const run = await measure(files, call, { setup: "__import__('sys').modules.pop('test_it')" });
    expect([valueOf(run), linesOf(run), unseen(run)]).toEqual(['0', [2, 3, 4], undefined]);
  });

  test('a function that cloudpickle has copied', async () => {
    const setup = `
      import cloudpickle, subject
      cloudpickle.register_pickle_by_value(subject)
      copy = cloudpickle.loads(cloudpickle.dumps(count))
      assert copy is not count`;
    const run = await measure(COUNT, 'copy([1, 2])', { setup, explain: true });
    expect([linesOf(run), unseen(run)]).toEqual([STEPS, undefined]);
    expect(run.actual.conditions).toHaveLength(5);
  });
});

describe('a library that reads bytecode', () => {
  const READER = `
    def check(function):
        for constant in function.__code__.co_consts:
            if not isinstance(constant, (int, str, tuple, type(None))):
                raise TypeError("unknown constant")`;

  test('Numba is given plain code, and what it compiles is unseen', async () => {
    const files = {
      'subject.py': `import numba\n${COUNT}def idle():\n    pass\ndef main():\n    return numba.njit(count)\n`,
      'site-packages/numba/__init__.py': `
        from .core import bytecode, caching
        def njit(function):
            constants = bytecode.get_code_object(function).co_consts
            return all(isinstance(one, (int, type(None))) for one in constants)`,
      'site-packages/numba/core/bytecode.py': 'def get_code_object(f): return f.__code__',
      'site-packages/numba/core/caching.py': 'class Cache:\n    load_overload = None',
    };
    vi.stubEnv('PYTHONPATH', 'site-packages');
    const run = await measure(files, 'main()');
    expect([valueOf(run), unseen(run)]).toEqual(['True', ['subject.py count']]);
  });

  test.each([
    ['reader.check(count)', /^reader raised TypeError as it read bytecode/],
    ['__import__("deep")', /^the tracer itself raised/],
    ['{}[repr(count.__code__.co_consts)]', /about code that the tracer added/],
    ['reader.check(3)', undefined],
    ['count(3)', undefined],
    ['compile("(", "x", "exec")', undefined],
    ['__import__("missing")', undefined],
  ])('is told from an ordinary exception: %s', async (call, reason) => {
    const loops = Array.from({ length: 20 }, (_, n) => `${' '.repeat(n + 1)}for _ in "":\n`);
    const deep = `def deep():\n${loops.join('')}${' '.repeat(21)}pass\n`;
    const { file } = project({
      'subject.py': COUNT,
      'deep.py': deep,
      'site-packages/reader.py': READER,
    });
    vi.stubEnv('PYTHONPATH', 'site-packages');
    const spec = { file, call, setup: 'import reader' };
    const target = { ...spec, runtimes: { python: interpreter(BARE[0]) } };
    const options = { maxSteps: 100 };
    const result = await onePass(target, 'trace', options);
    expect(result.outcome?.kind).toBe('raised');
    expect(result.sent.spoiled.at(-1)?.reason).toEqual(reason && expect.stringMatching(reason));
  });
});
