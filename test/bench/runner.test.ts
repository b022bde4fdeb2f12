import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { devPython } from '../../scripts/tools/python';
import { chatServer, respond, streamed, type ChatRequest } from '../support/chat-server';
import { CLI, foretrace } from '../support/cli';
import { workspace } from '../support/workspace';

const python = await devPython();
const TOTAL = 'def total(n):\n    t = 0\n    for i in range(n):\n        t += i\n    return t\n';
const traceOf = (n: number) => [2, 3, ...Array.from({ length: n }, () => [4, 3]).flat(), 5];
const sizeIn = ({ prompt }: ChatRequest) => Number(/\n\w+\((\d+)\)\n/.exec(prompt)![1]);
const truth = (request: ChatRequest) => JSON.stringify({ trace: traceOf(sizeIn(request)) });

function project(sizes: number[], more: object[] = [], files = {}) {
  const cases = sizes.map((n) => ({
    id: `n${n}`,
    file: 'total.py',
    language: 'python',
    call: `total(${n})`,
    task: `${n}`,
  }));
  const suite = [...cases, ...more].map((each) => JSON.stringify(each)).join('\n');
  const cwd = workspace({ 'total.py': TOTAL, 'suite.jsonl': suite, ...files });
  const quick = ['--only', 'trace', '--python', python, '--json'];
  const args = (url: string, ...rest: string[]) => [
    'bench',
    'suite.jsonl',
    '--model',
    'm',
    '--base-url',
    url,
    '--no-cache',
    '--out',
    'out',
    ...quick,
    ...rest,
  ];
  const run = async (all: string[]) => {
    const result = await foretrace(all, { cwd });
    return { ...result, json: result.stdout ? JSON.parse(result.stdout) : null };
  };
  const read = (file: string) => readFileSync(path.join(cwd, file), 'utf8');
  return {
    cwd,
    quick,
    args,
    run,
    read,
    bench: (url: string, ...rest: string[]) => run(args(url, ...rest)),
  };
}

test('a killed run resumes with no finished request sent again, and equals two merged shards', async () => {
  const { cwd, args, bench, run, read } = project([0, 1, 2, 3]);
  const reply = (request: ChatRequest) => (sizeIn(request) % 2 ? 'No idea.' : truth(request));
  const server = await chatServer(reply, reply, () => void child.kill('SIGKILL'), reply);
  const child = spawn(process.execPath, [CLI, ...args(server.baseUrl, '--concurrency', '1')], {
    cwd,
  });
  await once(child, 'close');
  appendFileSync(path.join(cwd, 'out/answers.jsonl'), '{"format":1,"key":"torn');
  const measured = read('out/runs.jsonl');

  const { json, code } = await bench(server.baseUrl);
  const sizes = server.requests.map(sizeIn);
  expect([...sizes.slice(0, 2), ...sizes.slice(3)].sort()).toEqual([0, 1, 2, 3]);
  expect(read('out/runs.jsonl')).toBe(measured);
  expect([code, json.cases, json.failedCases, json.models[0].fair.accMean.value]).toEqual([
    0, 4, 0, 0.5,
  ]);

  await Promise.all(
    [1, 2].map((n) => bench(server.baseUrl, '--shard', `${n}/2`, '--out', `s${n}`)),
  );
  expect((await run(['merge', 's1', '--out', 'all'])).stderr).toContain("2 of the suite's 4 cases");
  await run(['merge', 's2', 's1', '--out', 'all', '--json']);
  for (const file of ['summary.json', 'results.csv', 'figures.csv']) {
    expect(read(`all/${file}`)).toBe(read(`out/${file}`));
  }
});

test('wrong, cut, unreadable, failed at the endpoint and not measurable are each counted apart', async () => {
  const broken = { id: 'broken', source: 'import nowhere', language: 'python', call: '1' };
  const { cwd, bench, read } = project([0, 1, 2, 3, 4], [broken]);
  const outcome = { kind: 'returned', value: '0' };
  let down = true;
  const server = await chatServer((request, response) => {
    const size = sizeIn(request);
    if (size === 1) return JSON.stringify({ trace: [2, 3, 5], outcome });
    if (size === 2)
      return streamed('{"trace": [2, 3, 4, ', { finish: 'length' })(request, response);
    if (size === 4 && down) return respond(400, { error: 'No.' })(request, response);
    return size === 3 ? 'Hello.' : truth(request);
  });
  const { json, code } = await bench(server.baseUrl, '--fail-under', '25%');
  expect(json).toMatchObject({ cases: 6, failedCases: 1, failures: [{ id: 'broken' }] });
  expect(json.models).toMatchObject([
    {
      counts: { wanted: 5, answered: 3, cut: 1, unreadable: 1, endpointFailures: 1 },
      fair: { accMean: { value: 0.25 } },
      errors: { 'loop-left-early': 1, cut: 1, unreadable: 1 },
      outcome: { accuracy: { value: 0.25 }, rightByWrongPath: { value: 1 } },
    },
    { model: 'baseline', fair: { accMean: { value: 0.2 } } },
  ]);
  // The answer that never came must not help the gate.
  expect(code).toBe(1);

  down = false;
  expect((await bench(server.baseUrl, '--fail-under', '0.4')).code).toBe(0);
  expect(server.requests).toHaveLength(6);
  writeFileSync(path.join(cwd, 'total.py'), TOTAL.replace('t = 0', 't = 1'));
  const dry = await bench(server.baseUrl, '--dry-run');
  expect([dry.json.estimate.requests, server.requests.length]).toEqual([5, 6]);
  expect(read('out/results.csv')).toContain('not-asked');
});

test('a connection that breaks is not held against the model, which is asked again', async () => {
  const { bench } = project([1]);
  const server = await chatServer(streamed('{"trace": [2, 3, ', { finish: 'error' }), truth);
  const counts = async () => (await bench(server.baseUrl)).json.models[0].counts;
  expect(await counts()).toMatchObject({ answered: 0, endpointFailures: 1 });
  expect(await counts()).toMatchObject({ answered: 1, cut: 0 });
});

test("another endpoint's or effort's answers are not reused, and no query is stored", async () => {
  const { bench, cwd, read } = project([1]);
  const [first, second] = await Promise.all([chatServer(truth), chatServer('[2, 5]')]);
  const url = `${first.baseUrl}?token=hush`;
  const score = async (...args: [string, ...string[]]) =>
    (await bench(...args)).json.models[0].fair.accMean.value;
  expect([await score(url), await score(second.baseUrl), await score(url)]).toEqual([1, 0, 1]);
  expect(first.requests).toHaveLength(1);
  await bench(url, '--reasoning-effort', 'high');
  expect(first.requests).toHaveLength(2);
  for (const file of readdirSync(path.join(cwd, 'out')))
    expect(read(`out/${file}`)).not.toContain('hush');
});

test('a chunked answer goes on from its own state, and a part that came is never paid for again', async () => {
  const { bench } = project([2]);
  const server = await chatServer(
    '{"trace": [2, 3, 4], "state": "i = 0, \\"mine\\""}',
    respond(400, { error: 'No.' }),
    '{"trace": [3, 4, 3], "state": {"i": 1}}',
    '{"trace": [5], "state": null, "outcome": {"kind": "returned", "value": "1"}}',
  );
  const flags = ['--prompt', 'chunked', '--chunk-steps', '3'];
  expect((await bench(server.baseUrl, ...flags)).code).toBe(3);
  const { json } = await bench(server.baseUrl, ...flags);
  expect(server.requests).toHaveLength(4);
  expect(server.requests[2]!.prompt).toMatch(
    /first 3 steps. They ended with \[2,3,4\][^]*i = 0, "mine"/,
  );
  expect(server.requests[3]!.prompt).toContain('{"i": 1}');
  expect(json.models[0]).toMatchObject({
    strict: { accMean: { value: 1 } },
    outcome: { accuracy: { value: 1 } },
  });
});

test('models, prompts and samples multiply, within the budget and past a 429', async () => {
  const { bench } = project([1]);
  const server = await chatServer((request, response) => {
    if (server.requests.length > 1) return truth(request);
    respond(429, { error: 'Slow down.' }, { 'retry-after-ms': '50' })(request, response);
  });
  const flags = ['--prompt', 'cot,stateful', '--samples', '2', '--rpm', '600'];
  const short = await bench(server.baseUrl, ...flags, '--budget', '1750');
  expect([short.code, short.json.budgetExhausted]).toEqual([1, true]);
  expect(short.json.spent.promptTokens + short.json.spent.replyTokens).toBeLessThanOrEqual(1750);
  const { json } = await bench(server.baseUrl, ...flags);
  expect(json.models.map(({ prompt, counts }: never) => [prompt, counts['answered']])).toEqual([
    ['cot', 2],
    ['stateful', 2],
    [null, 1],
  ]);
  expect(server.requests.map(({ body }) => body.temperature)).toEqual(Array(5).fill(0.7));
  expect(
    server.requests.filter(({ prompt }) => prompt.includes('every local variable')).length,
  ).toBe(2);
});

test("a trace is not matched without its other threads, and a variant's loss is brittleness", async () => {
  const source =
    'import threading\ndef work():\n    pass\ndef go(n):\n    t = threading.Thread(target=work)\n    t.start(); t.join()\n';
  const { bench } = project([1], [{ id: 'threads', source, language: 'python', call: 'go(0)' }]);
  const server = await chatServer((request) =>
    request.prompt.includes('threading.Thread')
      ? '[5, 6]'
      : request.prompt.includes('t += i')
        ? truth(request)
        : '[2, 5]',
  );
  const [model] = (await bench(server.baseUrl, '--shake', 'rename')).json.models;
  expect(model.errors).toEqual({ 'wrong-thread': 1 });
  expect(model.brittleness).toMatchObject([
    { variant: 'rename', lost: 1, gained: 0, after: { value: 0 } },
  ]);
});

test('a thread counts against a model only if the prompt asked for threads', async () => {
  const work = 'def work():\n    pass\n';
  const sources = {
    asked: `import asyncio\n${work}def go():\n    asyncio.run(asyncio.to_thread(work))\n`,
    hidden: `import importlib\n${work}def go():\n    t = getattr(importlib.import_module("thr" "eading"), "Thr" "ead")(target=work); t.start(); t.join()\n`,
  };
  const cases = Object.entries(sources).map(([id, source]) => ({
    id,
    source,
    language: 'python',
    call: 'go()',
  }));
  const { bench } = project([], cases);
  const server = await chatServer(({ prompt }) =>
    prompt.includes('"threads"') ? '{"trace": [5], "threads": [[3]]}' : '{"trace": [5]}',
  );
  const [model] = (await bench(server.baseUrl)).json.models;
  expect(server.requests.filter(({ prompt }) => prompt.includes('"threads"'))).toHaveLength(1);
  expect([model.counts.answered, model.fair.accMean.value]).toEqual([2, 1]);
});

test("bench keeps out of a folder that holds another's results", async () => {
  const { bench, read } = project([1], [], { 'out/Results.csv': 'mine' });
  const { code, stderr } = await bench('http://127.0.0.1:1/v1');
  expect([code, stderr, read('out/Results.csv')]).toEqual([
    2,
    expect.stringContaining('already has a Results.csv'),
    'mine',
  ]);
});

test('the export gives true answers, and keeps each family on one side', async () => {
  const more = [2, 3].map((n) => ({
    id: `m${n}`,
    file: 'total.py',
    call: `total(${n})`,
    family: 'twins',
  }));
  const { run, quick, read } = project([1], more);
  await run(['suite', 'export', 'suite.jsonl', '--out', 'data', ...quick]);
  const sides = ['train', 'validation'].map((name) =>
    read(`data/${name}.jsonl`)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(JSON.parse(line).messages[1].content).trace),
  );
  expect(sides.sort((a, b) => a.length - b.length)).toEqual([
    [traceOf(1)],
    [traceOf(2), traceOf(3)],
  ]);
});

test('a folder and a suite in format 1 still open', async () => {
  const formats = path.join(__dirname, '../fixtures/formats');
  const before = readdirSync(path.join(formats, 'bench-1'));
  const { stdout } = await foretrace(['score', path.join(formats, 'bench-1'), '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    cases: 2,
    accMean: 0.5,
    models: [{ model: 'scripted' }, {}],
  });
  expect(readdirSync(path.join(formats, 'bench-1'))).toEqual(before);
  const out = path.join(workspace({}), 'again.jsonl');
  await foretrace(['suite', 'import', path.join(formats, 'suite-1.jsonl'), '--out', out]);
  expect(readFileSync(out, 'utf8')).toBe(readFileSync(path.join(formats, 'suite-1.jsonl'), 'utf8'));
});

test('saying that a test passes is a right result for the whole test, but not for a function in it', async () => {
  const test = 'test_total.py::test_two';
  const cases = [
    { id: 'whole', file: 'test_total.py', test },
    { id: 'inside', file: 'total.py', test, function: 'total' },
  ];
  const files = {
    'test_total.py': 'from total import total\ndef test_two():\n    assert total(2) == 1\n',
  };
  const { run, quick } = project([], cases, files);
  const { json } = await run([
    'bench',
    'suite.jsonl',
    '--model',
    'baseline',
    '--out',
    'out',
    ...quick,
  ]);
  expect(json.models[0].outcome).toMatchObject({ answers: 2, accuracy: { value: 0.5 } });
});
