import { before } from '../builtins';
import type { Channel } from '../channel';

const WAIT_MS = 100;

// Taken now, because a program may replace them.
const { Promise, setTimeout, clearTimeout } = globalThis;

/** Gives a way to wait briefly for the work that the program has left: timers, promises and I/O. */
export function watchPending(channel: Channel): () => Promise<void> {
  // These keep no process alive, but they do fire in one that repeats the call.
  const background = new Set<object>();
  const sample = setTimeout(() => {});
  clearTimeout(sample);
  before(Object.getPrototypeOf(sample) as object, ['unref'], (_, timer) => background.add(timer!));

  return () =>
    new Promise((resolve) => {
      channel.send({ type: 'waiting' });
      channel.only = { settled: true, done: true };
      background.delete(setTimeout(resolve, WAIT_MS).unref());
      process.on('beforeExit', () => {
        for (const timer of background)
          if (!Reflect.get(timer, '_destroyed')) return void setTimeout(() => {}, 2);
        channel.send({ type: 'settled' });
        resolve();
      });
      // The event may have passed already, and comes again only after more work.
      setTimeout(() => {});
    });
}
