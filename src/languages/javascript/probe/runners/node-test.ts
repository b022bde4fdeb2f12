import type { TestEvent } from 'node:test/reporters';
import { EVERY_TEST } from '../../source/test-ids';
import { loadModules, preload } from './preloads';
import type { Runner, Verdict } from './runner';
import { TEST_EVENT } from './test-event';
import { commandFor, optionIn } from './test-script';

/** After the test, its `after` hooks get this long, if something keeps the runner from ending. */
const CLEAN_UP_MS = 1000;

type GlobalSetup = Partial<Record<'globalSetup' | 'globalTeardown', () => unknown>>;

/** node:test runs tests as their file declares them, so the file is only loaded. */
export const runNodeTest: Runner = async (test, project) => {
  const { setTimeout, clearTimeout } = globalThis;
  const { members } = project.runtime;
  const { nodeArgs } = commandFor(project.recipe.request.root, 'node:test');
  project.hookLoaders();
  const [global] = (await loadModules(
    project,
    optionIn(nodeArgs, 'test-global-setup'),
  )) as GlobalSetup[];
  await global?.globalSetup?.();
  await preload(project, nodeArgs);
  let verdict: Verdict = null;
  let firstError: unknown;
  let unfinished = 0;
  let cleanUp: NodeJS.Timeout | undefined;
  const ended = new Promise<void>((resolve) => {
    (process as NodeJS.EventEmitter).on(TEST_EVENT, (event: TestEvent | null) => {
      if (event === null) return resolve();
      if (event.type === 'test:enqueue' && event.data.nesting === 0) {
        unfinished++;
        clearTimeout(cleanUp);
      }
      if (event.type !== 'test:pass' && event.type !== 'test:fail') return;
      if (test.title === EVERY_TEST) {
        if (event.data.nesting === 0 && --unfinished === 0)
          cleanUp = setTimeout(resolve, CLEAN_UP_MS);
        return;
      }
      if (verdict !== null || event.data.skip !== undefined) return;
      // A subtest is reported before its parent, whose own error only says that one failed.
      const cause: unknown = event.type === 'test:fail' && event.data.details.error.cause;
      if (typeof cause === 'object') firstError ??= cause;
      const isOurs = event.data.name === members.testName;
      const stoppedEarly = members.testName === undefined && firstError !== undefined;
      if (!isOurs && !stoppedEarly) return;
      verdict =
        event.type === 'test:pass'
          ? { passed: true }
          : {
              passed: false,
              error:
                typeof cause === 'object'
                  ? cause
                  : (firstError ?? new Error(event.data.details.error.message)),
            };
      setTimeout(resolve, CLEAN_UP_MS);
    });
    // A file that never reaches its test never starts the runner.
    process.once('beforeExit', () => setTimeout(resolve, CLEAN_UP_MS));
  });
  await project.run(test.file, true);
  await ended;
  await global?.globalTeardown?.();
  return verdict;
};
