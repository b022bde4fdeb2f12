import { types } from 'node:util';
import { before } from './builtins';

/** How a call ended. With `fatal`, it would have taken an ordinary process with it. */
export type Ending =
  { kind: 'returned'; value: unknown } | { kind: 'raised'; error: unknown; fatal?: true };

/** Stands for a call of `process.exit`, which is reported as Python's `SystemExit` is. */
export class ProcessExit extends Error {}

/** Node would exit, with nothing left to run. */
export class NeverSettles extends Error {
  constructor() {
    super('It waits for a promise that nothing is left to settle.');
  }
}

/** So that draining an endless generator runs out of time rather than of memory. */
const MOST_ITEMS = 10_000_000;

// Taken now, because a program may replace them.
const { Promise } = globalThis;
const { getOwnPropertyDescriptor, getPrototypeOf } = Reflect;

let interrupt: ((error: unknown) => void) | undefined;

let catching = false;

function onUncaught(error: unknown): void {
  const programHandlesIt = process.listenerCount('uncaughtException') > 1;
  if (!programHandlesIt) interrupt?.(error);
}

const onIdle = (): void => interrupt?.(new NeverSettles());

/** Turns what would end the process into the ending of the attempt that is under way. */
export function catchInterruptions(): void {
  catching = true;
  process.on('uncaughtException', onUncaught).on('beforeExit', onIdle);
  before(process, ['exit'], ([code]) => {
    if (!catching) return;
    const exit = new ProcessExit(String((code as number | undefined) ?? process.exitCode ?? 0));
    interrupt?.(exit);
    throw exit;
  });
}

/** Leaves them to Node again. */
export function allowInterruptions(): void {
  catching = false;
  process.off('uncaughtException', onUncaught).off('beforeExit', onIdle);
}

/** Looks for `then` without running a getter or a proxy's trap. */
export function isAwaitable(value: unknown): value is PromiseLike<unknown> {
  if (types.isPromise(value)) return true;
  let holder = typeof value === 'object' || typeof value === 'function' ? value : null;
  for (; holder !== null && !types.isProxy(holder); holder = getPrototypeOf(holder)) {
    if (types.isModuleNamespaceObject(holder)) return false;
    const then = getOwnPropertyDescriptor(holder, 'then');
    if (then) return typeof then.value === 'function';
  }
  return false;
}

function drain(generator: Generator): unknown[] | Promise<unknown[]> {
  const items: unknown[] = [];
  const keep = (item: unknown): unknown =>
    items.length < MOST_ITEMS && (items[items.length] = item);
  if (Symbol.asyncIterator in generator) {
    return (async () => {
      for await (const item of generator as unknown as AsyncGenerator) keep(item);
      return items;
    })();
  }
  for (const item of generator) keep(item);
  return items;
}

/**
 * Runs a call to its end: an awaitable result is awaited, and a generator is drained into a list.
 * `begin` and `end` run with as little as possible between them and the call; `end` runs once.
 */
export function attempt(
  call: () => unknown,
  begin: () => void = () => {},
  end: (ending: Ending) => void = () => {},
): Promise<Ending> {
  return new Promise((resolve) => {
    let over = false;
    const finish = (ending: Ending): void => {
      if (over) return;
      over = true;
      end(ending);
      interrupt = undefined;
      resolve(ending);
    };
    const raised = (error: unknown): void => finish({ kind: 'raised', error });
    const settle = (value: unknown): void => {
      if (typeof value !== 'object' && typeof value !== 'function')
        finish({ kind: 'returned', value });
      else if (isAwaitable(value)) void wait(value);
      else if (types.isGeneratorObject(value)) settle(drain(value));
      else finish({ kind: 'returned', value });
    };
    // With `await`, a program that has replaced `Promise` or its `then` is not asked.
    const wait = async (pending: PromiseLike<unknown>): Promise<void> => {
      try {
        settle(await pending);
      } catch (error) {
        raised(error);
      }
    };
    interrupt = (error) => finish({ kind: 'raised', error, fatal: true });
    try {
      begin();
      settle(call());
    } catch (error) {
      raised(error);
    }
  });
}
