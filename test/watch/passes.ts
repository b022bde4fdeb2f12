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
