import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { threadId } from 'node:worker_threads';
import { orNothing } from '../../../../core/errors';
import { bundleStamp } from '../bundles';

/** Slots are reused, so the cache cannot grow without end. */
const SLOTS = 0x8000;
/** A slot also keeps its value before the last, as a review runs two versions in turn. */
const EARLIER = '.earlier';

/** FNV-1a. It only picks a slot, and `node:crypto` takes longer to load than most files to run. */
function slotOf(name: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return `${((hash >>> 0) % SLOTS).toString(16)}.json`;
}

/** Compiled code on disk. A slot holds all that its value was made from, so it is never stale. */
export class Cache {
  private readonly build = bundleStamp('compiler');

  constructor(private readonly folder: string) {}

  read<Value>(name: string, inputs: unknown): Value | undefined {
    const [file, header] = [path.join(this.folder, slotOf(name)), this.header(inputs)];
    const valueIn = (kept: string): Value | undefined =>
      orNothing(() => {
        const text = readFileSync(kept, 'utf8');
        if (text.startsWith(header)) return JSON.parse(text.slice(header.length)) as Value;
        return undefined;
      });
    return valueIn(file) ?? valueIn(file + EARLIER);
  }

  write(name: string, inputs: unknown, value: unknown): void {
    const file = path.join(this.folder, slotOf(name));
    const draft = `${file}.${process.pid}.${threadId}.tmp`;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, this.header(inputs) + JSON.stringify(value));
      orNothing(() => renameSync(file, file + EARLIER));
      renameSync(draft, file);
    } catch {
      // Without a cache, a pass is only slower.
      orNothing(() => rmSync(draft));
    }
  }

  private header(inputs: unknown): string {
    return `${JSON.stringify([this.build, inputs])}\n`;
  }
}
