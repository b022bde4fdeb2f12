import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { orNothing } from '../core/errors';
import { sha256 } from '../host/digest';
import { writeWhole } from '../host/files';
import { cacheDir } from '../host/locations';
import { ChatReply } from './chat';

const CachedReply = z.object({ format: z.literal(1), reply: ChatReply });

export interface CacheEntry {
  /** Undefined if there is none, or it is damaged. */
  load(): ChatReply | undefined;
  store(reply: ChatReply): void;
}

/** The place of one reply. `key` holds all that decides the reply. */
export function cacheEntry(key: unknown): CacheEntry {
  const name = sha256(JSON.stringify(key));
  const file = path.join(cacheDir('replies'), `${name}.json`);
  return {
    load: () => orNothing(() => CachedReply.parse(JSON.parse(readFileSync(file, 'utf8'))).reply),
    // A full or read-only disk must not cost the user a reply that has been paid for.
    store: (reply) => orNothing(() => writeWhole(file, JSON.stringify({ format: 1, reply }))),
  };
}
