import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { onePass } from '../../scripts/tools/one-pass';
import type { PassRequest } from '../../src/languages/protocol';
import type { TargetSpec } from '../../src/languages/target';
import { runtimes } from '../javascript/running';
import { interpreter } from '../python/calls';

export type Spec = TargetSpec & { python?: string };

/** Runs one pass, by default a watched trace. */
export async function pass({ python, ...spec }: Spec, request: Partial<PassRequest> = {}) {
  const chosen = spec.file.endsWith('.py') ? { python: interpreter(python) } : runtimes;
  const { pass = 'trace', options = { maxSteps: 1000, budgetSeconds: 0 }, ...how } = request;
  const result = await onePass({ runtimes: chosen, ...spec }, pass, options, {
    watch: true,
    ...how,
  });
  return {
    ...result,
    value: result.outcome?.kind === 'returned' ? result.outcome.value : result.outcome,
    effects: result.sent.effect.map(({ kind, what }) => `${kind} ${what}`),
    chance: result.sent.chance.map(({ source, at }) => `${source} ${at?.join(':') ?? 'before'}`),
  };
}

/** The port of a server on this machine that lasts for one test. */
export async function serverPort(): Promise<number> {
  const server = createServer((_request, response) => response.end('ok'));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}
