import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/check/check';
import { isRunning } from '../support/processes';
import { workspace } from '../support/workspace';
import { ReplayClient } from './replay-client';

const COUNT = `
  def count(n):
      open("ran", "w").close()
      while n > 0:
          n -= 1
      return n
`;

test('foretrace dap launches a call with a reply, and exits on disconnect', async () => {
  const dir = workspace({ 'my dir/count.py': COUNT, 'reply.txt': 'So: {"trace": [2, 3, 5]}' });
  const [program, prediction] = [path.join(dir, 'my dir/count.py'), path.join(dir, 'reply.txt')];
  const client = ReplayClient.overStdio();
  client.defaultTimeout = 100_000;
  const launch = { program, prediction, call: 'count(k)', setup: 'k = 2' };
  await client.hitBreakpoint(launch, { path: program, line: 4 });
  expect(await client.scope('Locals')).toEqual({ n: '2' });
  expect((await client.scope('Model')).why).toContain('n > 0 was 2 > 0');
  await client.disconnectRequest();
  expect((await once(client.child!, 'exit'))[0]).toBe(0);
});

test('a saved run replays from its own source, with no interpreter, and runs nothing', async () => {
  const dir = workspace({ 'count.py': COUNT });
  const [file, saved] = [path.join(dir, 'count.py'), path.join(dir, 'saved.ftrace')];
  const run = await check({ file, call: 'count(1)' }, [], { only: ['trace'] });
  writeFileSync(saved, JSON.stringify(run));
  rmSync(path.join(dir, 'ran'));
  const client = ReplayClient.overStdio('--python', 'no-such-python');
  await client.begin({ run: saved });
  expect((await client.frames())[0]!.source).toEqual({ name: 'count.py', path: file });
  expect(client.printed.console).toContain('Variables were not recorded');

  for (const change of [() => writeFileSync(file, '# moved\n'), () => rmSync(file)]) {
    change();
    await client.go('restart');
    const source = (await client.frames())[0]!.source!;
    const { body } = await client.sourceRequest({
      source,
      sourceReference: source.sourceReference!,
    });
    expect(body.content).toBe(run.sources[0]!.text);
    expect(await client.breakAt(file, { line: 4 })).toMatchObject([{ verified: false }]);
    await client.setBreakpointsRequest({ source, breakpoints: [{ line: 4 }] });
    expect(await client.go('continue')).toBe(4);
  }
  expect(existsSync(path.join(dir, 'ran'))).toBe(false);
});

test('a launch that cannot work says why, and the adapter goes on', async () => {
  const dir = workspace({ 'cut.ftrace': '{"format": 1, "id', 'a.py': 'import missing_module\n' });
  const client = ReplayClient.overStdio();
  await client.initializeRequest();
  const launch = (attributes: object) => expect(client.launchRequest(attributes)).rejects;
  await launch({ run: path.join(dir, 'cut.ftrace') }).toThrow('is damaged, or is not a saved run');
  await launch({ run: path.join(dir, 'gone.ftrace') }).toThrow('does not exist');
  await launch({ program: path.join(dir, 'a.py') }).toThrow(
    'Give "program" and "call", or "program" and "script", or else "run"',
  );
  await launch({ program: 7 }).toThrow('The launch attribute "program" cannot be used');
  await launch({ program: path.join(dir, 'a.py'), call: 'f()' }).toThrow("'missing_module'");
  await expect(client.nextRequest({ threadId: 1 })).rejects.toThrow('No replay has begun');
});

test('a client that leaves during a launch leaves no process behind', async () => {
  const dir = workspace({
    'a.py': `
      import os, time
      def wait():
          with open("pid.tmp", "w") as stream:
              stream.write(str(os.getpid()))
          os.rename("pid.tmp", "pid")
          time.sleep(600)
    `,
  });
  const client = ReplayClient.overStdio();
  await client.initializeRequest();
  client
    .launchRequest({ program: path.join(dir, 'a.py'), call: 'wait()' } as object)
    .catch(() => {});
  await expect.poll(() => existsSync(path.join(dir, 'pid')), { timeout: 60_000 }).toBe(true);
  client.child!.stdin.end();
  await once(client.child!, 'exit');
  const pid = Number(readFileSync(path.join(dir, 'pid'), 'utf8'));
  await expect.poll(() => isRunning(pid)).toBe(false);
});
