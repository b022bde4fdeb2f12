import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Run } from '../../src/core/run';
import { project, run, runIn, valueOf } from './running';

afterEach(() => vi.unstubAllEnvs());

const unseenIn = ({ actual }: Run): unknown =>
  actual.trace!.unseen?.map((item) => [item.file, item.function, item.lines]);

const LIBRARY = `function idle(n) {
  return n - 100;
}
function twice(n) {
  return n * 2 + 0;
}
`;

describe('code that runs with no steps', () => {
  const files = {
    'main.js': `const fs = require('fs'), vm = require('vm'), { Worker } = require('worker_threads');
      const text = () => fs.readFileSync(__dirname + '/lib.js', 'utf8');
      function own(n) {
        return n * 2 + 1 - 1;
      }
      const inThread = (code) => new Promise((resolve) =>
        new Worker('require("worker_threads").parentPort.postMessage(' + code + ')', { eval: true }).on('message', resolve));`,
    'lib.js': LIBRARY,
  };
  const [twice, own] = [[['lib.js', 'twice', [4, 6]]], [['main.js', 'own', [3, 5]]]];

  test.each([
    ["vm.runInNewContext(text() + 'twice(2)', {}, 'lib.js')", '', twice],
    [
      'made(2)',
      "const made = new Function(text().replace('idle', 'other') + 'return twice')()",
      twice,
    ],
    ["eval('(' + kept + ')')(2)", 'const kept = String(own)', own],
    ["inThread('(' + own + ')(2)')", '', own],
  ])('is reported: %s', async (call, setup, unseen) => {
    const found = await run(files, { call, setup });
    expect([valueOf(found), unseenIn(found)]).toEqual(['4', unseen]);
  });

  test('is not reported for text that is only read, or that ran before the call', async () => {
    const found = await run(files, {
      setup: "vm.runInNewContext(text() + 'twice(2)', {}, 'lib.js')",
      call: "own(text().length + String(own).length) && new Function('a', 'return a * 1000')(1)",
    });
    expect([valueOf(found), unseenIn(found)]).toEqual(['1000', undefined]);
  });

  test('is reported for a preloaded file only if it runs during the call', async () => {
    const root = project({
      'main.js': "const { twice } = require('./lib');\nconst one = () => 1;",
      'lib.js': `${LIBRARY}module.exports = { twice, first: idle(1) };`,
    });
    vi.stubEnv('NODE_OPTIONS', '--require ./lib.js');
    expect(unseenIn(await runIn(root, 'main.js', 'twice(one())'))).toEqual(twice);
    expect(unseenIn(await runIn(root, 'main.js', 'one()'))).toBeUndefined();
  });
});

describe("the project's own module hooks", () => {
  const WORD = "function word() {\n  return 'PLAIN';\n}\n";
  const REQUIRE_HOOK = `require.extensions['.js'] = (module, file) =>
    module._compile(require('fs').readFileSync(file, 'utf8').replace('PLAIN', 'hooked'), file);`;
  const WRAPPING_HOOK = `const old = require.extensions['.js'];
    require.extensions['.js'] = (module, file) => {
      const compile = module._compile;
      module._compile = (code) => compile.call(module, code.replace('PLAIN', 'hooked'), file);
      old(module, file);
    };`;
  const commonJs = {
    'main.js': "require('./hook');\nconst { word } = require('./word');",
    'word.js': `${WORD}module.exports = { word };`,
  };

  async function expectHookedAndTraced(root: string, file: string, step: string): Promise<void> {
    const found = await runIn(root, file, 'word()', { scope: 'project' });
    expect([valueOf(found), found.question!.steps, unseenIn(found)]).toEqual([
      "'hooked'",
      [step],
      undefined,
    ]);
  }

  test.each([
    ['reads the file itself', REQUIRE_HOOK, ''],
    ['wraps the one before it', WRAPPING_HOOK, ''],
    ['is preloaded', WRAPPING_HOOK, '--require ./hook.js'],
  ])('work on traced code, for require: one that %s', async (_name, hook, options) => {
    vi.stubEnv('NODE_OPTIONS', options);
    await expectHookedAndTraced(project({ ...commonJs, 'hook.js': hook }), 'main.js', 'word.js:2');
  });

  test('work on traced code, for import', async () => {
    const root = project({
      'main.mjs': "import { word } from './word.mjs';",
      'word.mjs': `export ${WORD}`,
      'start.mjs':
        "import { register } from 'node:module'; register('./hook.mjs', import.meta.url);",
      'hook.mjs': `export async function load(url, context, next) {
        const loaded = await next(url, context);
        return loaded.source ? { ...loaded, source: String(loaded.source).replace('PLAIN', 'hooked') } : loaded;
      }`,
    });
    vi.stubEnv('NODE_OPTIONS', '--import ./start.mjs');
    await expectHookedAndTraced(root, 'main.mjs', 'word.mjs:2');
  });

  test.each(['ts', 'mts'])('leave TypeScript traced under tsx: .%s', async (ending) => {
    const tsx = path.join(__dirname, '../../node_modules/tsx/dist/loader.mjs');
    vi.stubEnv('NODE_OPTIONS', `--import ${pathToFileURL(tsx).href}`);
    const found = await run(
      { [`main.${ending}`]: 'type N = number;\n\nexport function f(n: N) {\n  return n + 1;\n}' },
      'f(1)',
    );
    expect([valueOf(found), found.question!.steps, unseenIn(found)]).toEqual(['2', [4], undefined]);
  });
});

describe('an error', () => {
  const files = {
    'main.js': `async function callsAwaited(x) { return (await x)(); }
      function* delegates(x) { yield* x; }
      function ordinary(x) { return x.missing.field; }
      const endless = (n) => endless(n + 1) + 1;`,
  };
  const isOurs = async (call: string): Promise<boolean> =>
    (await run(files, call)).actual.outcome === null;

  test.each(['callsAwaited(1)', 'delegates(1)'])(
    "that the probe words or raises is not the program's outcome: %s",
    async (call) => expect(await isOurs(call)).toBe(true),
  );

  test.each(['ordinary({})', 'endless(0)'])("of the program's own is: %s", async (call) =>
    expect(await isOurs(call)).toBe(false),
  );
});
