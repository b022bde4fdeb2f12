import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../javascript/running';
import { pass, serverPort } from './passes';

const FILES = { 'old.txt': '', 'kept.txt': '', 'gone.txt': '', 'tree/leaf.txt': '' };

function run(files: Record<string, string>, call: string, options = {}, setup?: string) {
  const root = project({ ...files, ...FILES });
  return pass({ file: path.join(root, Object.keys(files)[0]!), call, setup }, options);
}

test('writes, programs and connections are told once each, from loading on', async () => {
  const port = await serverPort();
  const text = `
    import { execSync } from 'node:child_process';
    import dgram from 'node:dgram';
    import fs, { appendFileSync } from 'node:fs';
    import { rename } from 'node:fs/promises';
    fs.writeFileSync('loaded.txt', '');
    export async function act(port) {
      for (const _ of [1, 2]) appendFileSync('log.txt', 'x');
      fs.mkdirSync('made');
      await rename('old.txt', 'made/new.txt');
      fs.chmodSync(new URL('kept.txt', import.meta.url), 0o644);
      fs.unlinkSync('gone.txt');
      execSync('exit 0');
      await fetch('http://127.0.0.1:' + port);
      dgram.createSocket('udp4').send('', port, 'localhost');
    }`;
  const setup = "appendFileSync('set-up.txt', '')";
  const { effects, value } = await run({ 'act.mjs': text }, `act(${port})`, {}, setup);
  expect(value).toBe('undefined');
  expect(effects).toEqual([
    ...['loaded.txt', 'set-up.txt', 'log.txt', 'made', 'old.txt', 'made/new.txt']
      .concat('kept.txt', 'gone.txt')
      .map((name) => `write ${name}`),
    'program exit',
    `connection 127.0.0.1:${port}`,
    `connection localhost:${port}`,
  ]);
});

test('what is harmless raises no alarm', async () => {
  const files = {
    'act.js': `
      const fs = require('fs'), http = require('http'), os = require('os');
      require('asks');
      async function act() {
        fs.writeFileSync(os.devNull, fs.readFileSync('kept.txt'));
        fs.mkdirSync('tree', { recursive: true });
        fs.rmSync('absent', { force: true });
        const folder = fs.mkdtempSync(os.tmpdir() + '/scratch-');
        fs.cpSync('tree', folder + '/tree', { recursive: true });
        fs.rmSync(folder, { recursive: true });
        const server = http.createServer((_, response) => response.end()).listen(0);
        return (await fetch('http://127.0.0.1:' + server.address().port)).status;
      }`,
    'node_modules/asks/index.js': "require('child_process').execSync('exit 0'); Math.random();",
  };
  expect(await run(files, 'act()')).toMatchObject({
    effects: [],
    chance: ['random act.js:7'],
    value: '200',
  });
});

test.each(['trace', 'time'])('threads and forked workers are watched in %s', async (name) => {
  const files = {
    'act.js': `
      const { fork } = require('child_process'), { once } = require('events');
      const { Worker } = require('worker_threads');
      async function act() {
        await once(new Worker('./work.js', { argv: ['thread'] }), 'exit');
        return (await once(fork('./work.js', ['fork']), 'message'))[0];
      }`,
    'work.js': `
      for (const name of ['both', process.argv[2]]) require('fs').writeFileSync(name, '');
      Math.random();
      process.send?.([process.execArgv, process.env.FORETRACE_FORKED ?? 0]);`,
  };
  expect(await run(files, 'act()', { pass: name })).toMatchObject({
    effects: ['write both', 'write thread', 'write fork'],
    chance: ['random work.js:2'],
    value: '[[], 0]',
  });
});

test('at most twenty are told, and none without watch', async () => {
  const files = {
    'act.js': "function act() { for (let n = 0; n < 30; n++) require('fs').mkdirSync('d' + n); }",
  };
  expect((await run(files, 'act()')).effects).toHaveLength(20);
  expect((await run(files, 'act()', { watch: false })).effects).toEqual([]);
});

test.each([
  ['Math.random()', 'Date.now()'],
  ["require('crypto').randomUUID()", 'new Date()'],
  ['crypto.getRandomValues(new Uint8Array(1))', 'performance.now()'],
  ['[1].map(Math.random)', 'process.hrtime.bigint()'],
  ["require('library').pick()", "require('library').now()"],
])('%s and %s are chance, once each', async (random, clock) => {
  const files = {
    'act.js': `function act() { for (const _ of [1, 2]) {
      new Date(0); require('library').work(); console.log(1); setTimeout(() => {});
      ${random};
      ${clock};
    } }`,
    'node_modules/library/index.js': `
      exports.pick = () => Math.random();
      exports.now = function now() { return Date.now(); };
      exports.work = function work() { performance.now(); };`,
  };
  expect((await run(files, 'act()')).chance).toEqual(['random act.js:3', 'clock act.js:4']);
});

test('a draw while loading or in the set-up has no line', async () => {
  const { chance } = await run({ 'a.js': 'Date.now();' }, 'n', {}, 'const n = Math.random()');
  expect(chance).toEqual(['clock before', 'random before']);
});

test('the stand-ins pass for the originals', async () => {
  const files = {
    'act.js': `
      const util = require('util'), fs = require('fs');
      class Day extends Date {}
      async function act() {
        const { stdout } = await util.promisify(require('child_process').exec)('echo a');
        return [new Date().constructor === Date, new Day() instanceof Day, fs.statSync('.').mtime instanceof Date,
          util.inspect(new Date(0)), typeof Date(), Date.name, Date.length, Math.random.name, stdout.trim(),
          /native code/.test(Math.random), structuredClone(new Date(5)).getTime(), Object.keys(Date),
          Error.stackTraceLimit, typeof new Error().stack];
      }`,
  };
  const plain = await run(files, 'act()', { watch: false });
  expect(plain.value).toContain('[true, true, true');
  expect((await run(files, 'act()', { variation: 1 })).value).toBe(plain.value);
});

test('each variation has a date of its own', async () => {
  const files = {
    'act.js': `function act(now = new Date()) {
      if (Math.abs(now - Date.now()) + Math.abs(now - new Date(Date())) > 60_000) return null;
      return [now.getFullYear(), now.getMonth(), now.getDay(), now.getHours()];
    }`,
  };
  const dates: number[][] = [];
  for (const variation of [0, 1, 2]) {
    const { value } = await run(files, 'act()', { variation, watch: false });
    dates.push(JSON.parse(value as string) as number[]);
  }
  for (const at of [0, 1, 2, 3]) expect(new Set(dates.map((date) => date[at])).size).toBe(3);
});

const BODY = `
  export function stamp(file: string): number {
    type Unused = never;

    fs.appendFileSync(file, 'x');
    const n = Math.random();
    return n + new Date().getTime();
  }`;
const TESTS = (fake: string) => `
  describe('stamp', () => {
    afterEach(() => fs.writeFileSync(require('os').devNull, ''));
    it('real', () => { stamp('log.txt'); });
    it('faked', (...[t]) => { ${fake}; Math.random = () => 0; stamp(require('os').devNull); });
    it('year', () => { throw new Error(String(new Date().getFullYear())); });
  });`;
const commonJs = (script: string, head: string, fake: string) => ({
  'stamp.js': `const fs = require('fs');${BODY.replace(/export |: \w+|type .*/g, '')}\nexports.stamp = stamp;`,
  'stamp.test.js': `${head} const fs = require('fs'), { stamp } = require('./stamp');${TESTS(fake)}`,
  'package.json': JSON.stringify({ scripts: { test: script } }),
});

describe.each(
  Object.entries({
    'node:test': commonJs(
      'node --test',
      "const { describe, it, afterEach } = require('node:test');",
      't.mock.timers.enable()',
    ),
    Jest: commonJs('jest', '', 'jest.useFakeTimers()'),
    Mocha: commonJs('mocha', '', "require('@sinonjs/fake-timers').install({ toFake: ['Date'] })"),
    Vitest: {
      'stamp.ts': `import fs from 'node:fs';${BODY}`,
      'stamp.test.ts': `import fs from 'node:fs'; import { describe, it, afterEach, vi } from 'vitest'; import { stamp } from './stamp';${TESTS('vi.useFakeTimers()')}`,
      'vitest.config.ts': 'export default {};',
    },
  }),
)('under %s', (runner, files) => {
  const [file, testFile] = Object.keys(files) as [string, string];
  function runTest(title: string, options = {}) {
    const root = project(files);
    const modules = path.join(__dirname, '../../node_modules');
    symlinkSync(modules, path.join(root, 'node_modules'), 'junction');
    return pass({ file: path.join(root, file), test: `${testFile}::stamp > ${title}` }, options);
  }

  test("the test's effects and chance are told, and not the runner's", async () => {
    expect(await runTest('real')).toMatchObject({
      effects: ['write log.txt'],
      chance: [`random ${file}:6`, `clock ${file}:7`],
    });
  });

  test('fake timers and a replaced Math.random are no chance', async () => {
    const outcome = { test: 'passed' };
    expect(await runTest('faked')).toMatchObject({ effects: [], chance: [], outcome });
  });

  if (runner === 'Jest' || runner === 'Vitest') {
    test('a variation moves the date where the test runs', async () => {
      const { outcome } = await runTest('year', { variation: 1, watch: false });
      const year = Number(outcome?.kind === 'raised' && outcome.message);
      expect(year).toBeGreaterThan(new Date().getFullYear());
    });
  }
});
