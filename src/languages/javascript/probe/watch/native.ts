import fs from 'node:fs';
import { orNothing } from '../../../../core/errors';
import { before } from '../builtins';
import type { Teller } from './teller';

const DESCRIPTORS = '/proc/self/fd/';

// Taken now, because a program may replace them.
const { lstatSync, readdirSync, readlinkSync, statSync } = fs;
const began = Date.now();

function writtenThrough(link: string): string[] {
  const file = readlinkSync(link);
  if (!file.startsWith('/') || !(lstatSync(link).mode & 0o200)) return [];
  // Reading a SQLite database may make an index and an empty log beside it.
  const { mtimeMs, size } = statSync(file);
  if (mtimeMs <= began || file.endsWith('-shm') || (size === 0 && file.endsWith('-wal'))) return [];
  return [file.replace(/-(wal|journal)$/, '')];
}

/** The files that are open for writing and have changed, where the system tells. */
function writtenFiles(): string[] {
  const numbers = process.platform === 'linux' ? readdirSync(DESCRIPTORS) : [];
  // One may be closed by now, or its file deleted.
  return numbers.flatMap((number) => orNothing(() => writtenThrough(DESCRIPTORS + number)) ?? []);
}

/** Loads `node:sqlite`, where there is one, without the warning that it is experimental. */
function builtInSqlite(): unknown {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is only put back
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule?.('node:sqlite');
  } finally {
    process.emitWarning = emitWarning;
  }
}

/**
 * Finds, after the fact, what native code has written, such as a SQLite driver. It looks as one of
 * its objects is closed, and whenever the function that it gives is called.
 */
export function watchNativeFiles(teller: Teller, wrote: (file: string) => void): () => void {
  const look = teller.quiet(() => writtenFiles().forEach(wrote));
  const watchClasses = teller.quiet((exports: unknown) => {
    for (const { value } of Object.values(Object.getOwnPropertyDescriptors(exports ?? {}))) {
      const { prototype } = (typeof value === 'function' ? value : {}) as { prototype?: object };
      const closing = prototype && Object.getOwnPropertyDescriptor(prototype, 'close');
      if (closing?.writable) before(prototype!, ['close'], () => look());
    }
  });
  watchClasses(builtInSqlite());
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its object
  process.dlopen = new Proxy(process.dlopen, {
    apply(open, self, given: [{ exports: unknown }]) {
      Reflect.apply(open, self, given);
      watchClasses(given[0].exports);
    },
  });
  return look;
}
