import { setMaxListeners } from 'node:events';
import pMap, { pMapStop } from 'p-map';

/**
 * Works through the items, a few at a time. If one fails, the signal that the rest were given
 * aborts, and they are waited for, so that nothing outlives the error.
 */
export async function eachAtMost<Item>(
  items: Iterable<Item>,
  atOnce: number,
  signal: AbortSignal | undefined,
  work: (item: Item, signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const failed = new AbortController();
  const stopped = AbortSignal.any(signal ? [signal, failed.signal] : [failed.signal]);
  setMaxListeners(0, stopped);
  const each = async (item: Item): Promise<unknown> => {
    if (stopped.aborted) return pMapStop;
    // A signal for each item, because a long-lived one keeps all that was derived from it.
    const own = new AbortController();
    const abort = (): void => own.abort(stopped.reason);
    stopped.addEventListener('abort', abort);
    await work(item, own.signal).catch((error: unknown) => failed.abort(error));
    return stopped.removeEventListener('abort', abort);
  };
  await pMap(items, each, { concurrency: Math.max(1, atOnce) });
  stopped.throwIfAborted();
}
