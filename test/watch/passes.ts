import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { resolveTarget, type TargetSpec } from '../../src/languages/target';
import { messagesOf, runPass, type PassOptions } from '../../src/observe/pass';
import { runtimes } from '../javascript/running';
import { interpreter } from '../python/calls';

export type Spec = TargetSpec & { python?: string };

/** Runs one pass, by default a watched trace. */
export async function pass({ python, ...spec }: Spec, options: Partial<PassOptions> = {}) {
  const chosen = spec.file.endsWith('.py') ? { python: interpreter(python) } : runtimes;
  const result = await runPass(await resolveTarget({ runtimes: chosen, ...spec }), {
    pass: 'trace',
    options: { maxSteps: 1000, budgetSeconds: 0 },
    timeoutSeconds: 30,
    watch: true,
    ...options,
  });
  return {
    ...result,
    value: result.outcome?.kind === 'returned' ? result.outcome.value : result.outcome,
    effects: messagesOf(result, 'effect').map(({ kind, what }) => `${kind} ${what}`),
    chance: messagesOf(result, 'chance').map(
      ({ source, at }) => `${source} ${at?.join(':') ?? 'before'}`,
    ),
  };
}

/** The port of a server on this machine that lasts for one test. */
export async function serverPort(): Promise<number> {
  const server = createServer((_request, response) => response.end('ok'));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}
