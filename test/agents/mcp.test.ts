import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { RESULT_CHARS } from '../../src/agents/tool';
import { notebook } from '../notebooks/support';
import { CLI } from '../support/cli';
import { isRunning } from '../support/processes';
import { workspace } from '../support/workspace';

async function connect(files: Record<string, string>) {
  const cwd = workspace(files);
  const client = new Client({ name: 'test', version: '1' });
  const env = process.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd, env }),
  );
  onTestFinished(() => client.close());
  const call = async (name: string, input: Record<string, unknown>, options = {}) => {
    const { content, isError = false } = await client.callTool(
      { name, arguments: input },
      undefined,
      options,
    );
    return { text: (content as { text: string }[])[0]!.text, isError };
  };
  return { client, call, cwd };
}

const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 60_000 });

it("measures a call for the SDK's own client, with progress, in a few lines", async () => {
  const { client, call } = await connect({
    'work.py': `
      def work(n):
          if n < 0:
              raise ValueError(n)
          print('{"jsonrpc": "2.0"}')
          for _ in range(3):
              data = sorted(str(i) for i in range(n))
          return len(data)
    `,
  });
  const { tools } = await client.listTools();
  expect(tools[0]).toMatchObject({
    name: 'measure_call',
    annotations: { readOnlyHint: false },
    inputSchema: { required: ['file'], properties: { call: { description: expect.any(String) } } },
  });

  const progress: unknown[] = [];
  const input = { file: 'work.py', call: 'work(20000)' };
  const { text } = await call('measure_call', input, {
    onprogress: (each) => progress.push(each.message),
  });
  expect(text).toMatch(
    /^Outcome: returned 20000\nTime: \d.*\nPeak memory: [\d.]+ MB\nTrace: 10 steps$/m,
  );
  expect(text).toContain('ran: 2, 4, (5, 6)×3, 5, 7\nLines of work that never ran: 3\n');
  expect(text).toMatch(
    /Hot lines by time( \(sampled, ±\d+%\))?:\n {2}work.py:6 .*ran 3×\): data = sorted/,
  );
  expect(text).toContain('stdout: "{\\"jsonrpc');
  expect(progress).toContain('Tracing the call');
});

it("compares two versions for the SDK's own client, against git or a new text", async () => {
  const { call, cwd } = await connect({ 'm.py': 'def top(xs):\n    return sorted(xs)[-1]\n' });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Start');
  const wrong = 'def top(xs):\n    return xs[-1]\n';
  const input = { file: 'm.py', calls: ['top([1, 2, 3])'] };

  const tried = await call('compare_versions', { ...input, newText: wrong });
  writeFileSync(path.join(cwd, 'm.py'), wrong);
  const made = await call('compare_versions', input);
  for (const { text } of [tried, made]) {
    expect(text).toMatch(/^Behaviour changed: .*\(behaviour-changed\)[^]*top\(\[-?\d+, -?\d+\]\)/);
  }
  writeFileSync(path.join(cwd, 'm.c'), '');
  expect((await call('review_changes', { base: 'HEAD', paths: ['m.c'] })).text).toMatch(
    /^Incomplete: .*\(incomplete\)\n.*\n- m\.c \(whole file\): Not reviewed\. Foretrace runs only/,
  );
  const both = await call('compare_versions', { ...input, ref: 'HEAD', newText: wrong });
  expect(both).toEqual({ isError: true, text: expect.stringContaining('Only one of') });
});

it('measures a script and a cell, loaded as the agent says', async () => {
  const code = 'import os\nprint(BONUS + int(os.environ["BASE"]))\n';
  const { call } = await connect({ 's.py': code, 'n.ipynb': notebook([code]), 'a.env': 'BASE=1' });
  const given = { prepare: 'BONUS = 2', envFile: 'a.env', only: ['trace'] };
  for (const entry of [
    { file: 's.py', script: true },
    { file: 'n.ipynb', cell: 1 },
  ])
    expect((await call('measure_call', { ...entry, ...given })).text).toContain('stdout: "3');
  expect((await call('measure_call', { file: 'n.ipynb' })).text).toMatch(/^A call or a cell/);
});

it('keeps a huge result short, and goes on after bad input', async () => {
  const { call } = await connect({
    'big.py': `
      import random
      def big():
          random.seed(1)
          for i in range(20000):
              if random.random() < 0.5:
                  print(i)
          return list(range(9999))
    `,
  });
  const only = ['trace'];
  const [missing, neither, wrongType, big] = await Promise.all([
    call('measure_call', { file: 'gone.py', call: 'f()' }),
    call('measure_call', { file: 'big.py' }),
    call('measure_call', { file: 'big.py', call: 7 }),
    call('measure_call', { file: 'big.py', call: 'big()', only }),
  ]);
  expect([missing, neither, wrongType]).toEqual(
    [/gone.py does not exist/, /one of call, test and script/, /call/].map((text) => ({
      isError: true,
      text: expect.stringMatching(text),
    })),
  );
  expect(big.text).toMatch(
    /returned \[0, 1.*\(cut\)[^]*Time: not measured[^]*more steps[^]*first 400/,
  );
  expect(big.text.length).toBeLessThan(RESULT_CHARS / 2);
});

it.each(['cancels', 'leaves'])('ends the running code when the client %s', async (how) => {
  const { client, call, cwd } = await connect({
    'wait.py': `
      import os, time
      def wait():
          with open("pid.tmp", "w") as file:
              file.write(str(os.getpid()))
          os.replace("pid.tmp", "pid")
          time.sleep(500)
    `,
  });
  const cancel = new AbortController();
  const input = { file: 'wait.py', call: 'wait()', timeoutSeconds: 600 };
  const calling = call('measure_call', input, { signal: cancel.signal }).catch(() => 'stopped');
  await eventually(() => existsSync(path.join(cwd, 'pid'))).toBe(true);
  const pid = Number(readFileSync(path.join(cwd, 'pid'), 'utf8'));
  expect(isRunning(pid)).toBe(true);
  await (how === 'cancels' ? cancel.abort() : client.close());
  expect(await calling).toBe('stopped');
  await eventually(() => isRunning(pid)).toBe(false);
});
